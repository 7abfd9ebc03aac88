import type { MarkedToken, Token, Tokens } from 'marked'
import { createElement, Fragment, type ReactNode } from 'react'
import { known, type Page } from './page.ts'
import { addressOf, resolveLink } from './links.ts'
import './markdown.css'

interface MarkdownProps {
  page: Page
  /** The level of the page's title among the headings of the screen. */
  level: number
  code: (block: Tokens.Code) => ReactNode
  /** May draw a link in its own way. */
  link?: (href: string, children: ReactNode) => ReactNode
  /** Whether its headings can be linked to, which takes being the only page on the screen. */
  anchored?: boolean
}

export const idOf = (anchor: string): string => `manual-${anchor}`

/** A page of the manual as elements. No HTML in it is ever interpreted. */
export function Markdown(props: MarkdownProps): ReactNode {
  return <div className="markdown">{drawAll(props.page.blocks, props)}</div>
}

const drawAll = (tokens: Token[], props: MarkdownProps): ReactNode =>
  known(tokens).map((token, index) => <Fragment key={index}>{draw(token, props)}</Fragment>)

function draw(token: MarkedToken, props: MarkdownProps): ReactNode {
  const inner = 'tokens' in token && token.tokens ? drawAll(token.tokens, props) : null
  switch (token.type) {
    case 'heading': {
      const anchor = props.anchored ? props.page.anchors.get(token) : undefined
      const id = anchor === undefined ? undefined : idOf(anchor)
      const attributes = { id, tabIndex: id && -1, 'data-depth': token.depth }
      return createElement(`h${token.depth + props.level - 1}`, attributes, inner)
    }
    case 'paragraph':
      return <p>{inner}</p>
    case 'list':
      return createElement(token.ordered ? 'ol' : 'ul', null, drawAll(token.items, props))
    case 'list_item':
      return <li>{inner}</li>
    case 'blockquote':
    case 'strong':
    case 'em':
      return createElement(token.type, null, inner)
    case 'table':
      return <Table table={token} cell={({ tokens }) => drawAll(tokens, props)} />
    case 'code':
      return props.code(token)
    case 'codespan':
      return <code>{token.text}</code>
    case 'link':
      return props.link?.(token.href, inner) ?? drawLink(token.href, props.page, inner)
    case 'text':
    case 'del':
      return inner ?? token.text
    case 'escape':
    case 'html':
    case 'image':
      return token.text
    case 'br':
    case 'hr':
      return createElement(token.type)
    case 'checkbox':
    case 'def':
    case 'space':
      return null
  }
}

function drawLink(href: string, { path }: Page, children: ReactNode): ReactNode {
  const link = resolveLink(href, path)
  switch (link.to) {
    case 'page':
      return <a href={addressOf(link.page, link.anchor)}>{children}</a>
    case 'web':
      return (
        <a href={link.url} target="_blank" rel="noreferrer">
          {children}
        </a>
      )
    // The app does not carry its source, so it says where the file is.
    case 'file':
      return (
        <>
          {children} <span className="muted">(in the source, {link.path})</span>
        </>
      )
  }
}

interface TableProps {
  table: Tokens.Table
  cell: (cell: Tokens.TableCell) => ReactNode
}

function Table({ table: { header, rows }, cell }: TableProps): ReactNode {
  const cells = (tag: 'th' | 'td', row: Tokens.TableCell[]): ReactNode =>
    row.map((one, key) =>
      createElement(one.text ? tag : 'td', { key, style: { textAlign: one.align } }, cell(one)),
    )
  return (
    <div className="markdown-table" tabIndex={0}>
      <table>
        {header.some(({ text }) => text) && (
          <thead>
            <tr>{cells('th', header)}</tr>
          </thead>
        )}
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cells('td', row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
