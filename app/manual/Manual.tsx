import { ArrowLeft, ArrowRight, List } from 'lucide-react'
import { useEffect, useRef, useState, type MouseEvent, type ReactNode } from 'react'
import { useRoute } from '../shell/address.ts'
import { Button } from '../ui/Button.tsx'
import { VERBATIM } from '../ui/Field.tsx'
import { CodeBlock } from './CodeBlock.tsx'
import { Contents } from './Contents.tsx'
import { exampleLink } from './example-link.tsx'
import { Hits } from './Hits.tsx'
import { addressOf, readAddress, resolveLink } from './links.ts'
import { idOf, Markdown } from './Markdown.tsx'
import { CONTENTS, PAGES } from './pages.ts'
import './manual.css'

const IN_ORDER = CONTENTS.flatMap(({ entries }) => entries)

export function Manual(): ReactNode {
  const { page: name, anchor } = readAddress(useRoute().rest)
  const [query, setQuery] = useState('')
  const [showsContents, setShowsContents] = useState(false)
  /** Counts the links followed, since one may lead to the address that is shown already. */
  const [visit, setVisit] = useState(0)
  const reader = useRef<HTMLDivElement>(null)

  const arrive = (): void => {
    setQuery('')
    setShowsContents(false)
    setVisit((count) => count + 1)
  }
  useEffect(() => {
    addEventListener('hashchange', arrive)
    return () => removeEventListener('hashchange', arrive)
  }, [])
  useEffect(() => {
    const heading = document.getElementById(idOf(anchor))
    const target = heading ?? reader.current?.querySelector<HTMLElement>('[data-depth]')
    target?.focus({ preventScroll: true })
    if (heading) heading.scrollIntoView()
    else reader.current?.scrollTo(0, 0)
  }, [name, anchor, visit])
  const onClick = ({ target }: MouseEvent): void => {
    if (target instanceof Element && target.closest('a')?.href === location.href) arrive()
  }

  const isSearching = query.trim() !== ''
  return (
    <div className="manual" data-contents={showsContents && !isSearching} onClickCapture={onClick}>
      <div className="manual-side">
        <search className="row">
          <input
            type="search"
            className="input grow"
            aria-label="Search the manual"
            placeholder="Search the manual"
            value={query}
            onChange={({ target }) => {
              setQuery(target.value)
              reader.current?.scrollTo(0, 0)
            }}
            onKeyDown={({ key }) => {
              if (key === 'Enter' && isSearching) reader.current?.querySelector('a')?.click()
            }}
            {...VERBATIM}
          />
          <Button
            icon={List}
            className="manual-fold"
            aria-expanded={showsContents}
            onClick={() => setShowsContents(!showsContents)}
          >
            Contents
          </Button>
        </search>
        <nav aria-label="Contents">
          <Contents shown={name} />
        </nav>
      </div>
      <div ref={reader} className="manual-reader">
        {isSearching ? <Hits query={query} /> : <Article name={name} />}
      </div>
    </div>
  )
}

function Article({ name }: { name: string }): ReactNode {
  const page = PAGES.get(name)
  if (!page) {
    return (
      <p className="empty">
        The manual has no page “{name}”. Search it, or see <a href={addressOf('')}>all its pages</a>
        .
      </p>
    )
  }
  const place = IN_ORDER.findIndex((entry) => entry.page === name)
  const parent = IN_ORDER.find((entry) => name.startsWith(`${entry.page}/`))
  const previous = parent ?? IN_ORDER[place - 1]
  const next = parent ? undefined : IN_ORDER[place + 1]
  return (
    <article aria-label={page.title}>
      <Markdown
        key={name}
        page={page}
        level={2}
        anchored
        link={(href, children) => exampleLink(resolveLink(href, page.path), children)}
        code={({ text, lang = '' }) => (
          <CodeBlock text={text} language={lang} name={name.slice(name.lastIndexOf('/') + 1)} />
        )}
      />
      <nav className="row manual-turn" aria-label="Nearby pages">
        {previous && (
          <a className="row" href={addressOf(previous.page)} rel="prev">
            <ArrowLeft aria-hidden />
            {previous.title}
          </a>
        )}
        {next && (
          <a className="row" href={addressOf(next.page)} rel="next">
            {next.title}
            <ArrowRight aria-hidden />
          </a>
        )}
      </nav>
    </article>
  )
}
