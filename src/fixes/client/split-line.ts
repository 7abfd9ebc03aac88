// Cuts one assignment into several, so that some of its parts can be the client's.
import { applyEdits, lineEndOf, textOf, wholeLines, type TextEdit } from '../../language/edits.ts'
import { definedName } from '../../language/statement-edits.ts'
import { allExpressions, allStatements, children } from '../../language/syntax.ts'
import type { Expression, Program, Statement, StatementOf } from '../../language/syntax.ts'
import type { Span } from '../../model/diagnostic.ts'

export type Assignment = StatementOf<'assign'>

export interface Split {
  /** The parts that the client computes. */
  onClient: ReadonlySet<Expression>
  /** Whether the server computes a part that is no name. Any other goes with the part around it. */
  isServers: (part: Expression) => boolean
  /** The parts that the client decrypts and encrypts again, each with its range, if it needs one. */
  refreshed?: ReadonlyMap<Expression, string>
}

export const contains = (outer: Span, inner: Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end

export const isAt = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end

/** The server's assignment around a span, and its expressions from the whole value down to the span. */
export function pathTo(
  program: Program,
  span: Span,
): { statement: Assignment; path: Expression[] } | null {
  const statement = allStatements(program.statements).find(
    (one) => one.kind === 'assign' && contains(one.value.span, span),
  )
  if (statement?.kind !== 'assign' || statement.client) return null
  const path = [statement.value]
  for (const part of path)
    path.push(...children(part).filter((child) => contains(child.span, span)))
  return { statement, path }
}

/** Hands out names that the program does not have. */
export function namerFor({ statements }: Program): (stem: string) => string {
  const taken = new Set([
    ...allStatements(statements).map(definedName),
    ...allExpressions(statements).map((part) => part.kind === 'name' && part.name),
  ])
  return (stem) => {
    let number = 1
    while (taken.has(`${stem}_${number}`)) number++
    taken.add(`${stem}_${number}`)
    return `${stem}_${number}`
  }
}

/** What goes between two lines that take the place of a statement. */
export function lineBreakAt(text: string, { span }: Statement): string {
  const before = text.slice(wholeLines(text, span).start, span.start)
  return lineEndOf(text) + (/^\s*/.exec(before)?.[0] ?? '')
}

export function splitLine(
  text: string,
  statement: Assignment,
  { onClient, isServers, refreshed }: Split,
  nameFor: (stem: string) => string,
): TextEdit {
  const lines: string[] = []
  const names = new Map<string, string>()
  const lead = (isClients: boolean): string => (isClients ? 'client ' : '')

  function written(part: Expression, isClients: boolean): string {
    const { start } = part.span
    const edits = children(part).map((child) => ({
      start: child.span.start - start,
      end: child.span.end - start,
      text: operand(child, isClients),
    }))
    return applyEdits(textOf(text, part.span), edits)
  }

  function operand(part: Expression, besideClient: boolean): string {
    const range = refreshed?.get(part)
    const isClients = onClient.has(part) || (besideClient && !isServers(part))
    const value = written(part, isClients)
    if (isClients === besideClient && range === undefined) return value
    const isNew = !names.has(value)
    const name = names.get(value) ?? (part.kind === 'name' ? value : nameFor(statement.name.text))
    names.set(value, name)
    if (isNew && name !== value) lines.push(`${lead(isClients)}${name} = ${value}`)
    if (isNew && range !== undefined) lines.push(`client ${name} = ${name}${range}`)
    return name
  }

  const { span, value, name } = statement
  const last = `${lead(onClient.has(value))}${name.text} = ${written(value, onClient.has(value))}`
  return {
    start: span.start,
    end: value.span.end,
    text: [...lines, last].join(lineBreakAt(text, statement)),
  }
}
