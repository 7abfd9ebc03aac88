import type { Span } from '../model/diagnostic.ts'
import { applyEdits, textOf, withDisabledLines, type TextEdit } from './edits.ts'
import { parse } from './parser.ts'
import { definedName, replaceStatement } from './statement-edits.ts'
import { allExpressions, allStatements } from './syntax.ts'
import type { Name, Program, Statement, StatementOf } from './syntax.ts'

// A new name reaches all that the old one reached, and nothing else, so the results stay the same.
// Functions and values have names apart: `f(1)` and `f` never mean the same thing.

type Namespace = 'function' | 'value'

const namespaceOf = ({ kind }: Statement): Namespace => (kind === 'fn' ? 'function' : 'value')

const hasParameter = ({ parameters }: StatementOf<'fn'>, name: string): boolean =>
  parameters.some(({ text }) => text === name)

/** The names in a statement's own expressions; those of a loop's steps are theirs. */
function namesIn(statement: Statement, namespace: Namespace): Name[] {
  if (statement.kind === 'setting') return []
  if (statement.kind === 'output') return namespace === 'value' ? statement.names : []
  const own = statement.kind === 'for' ? { ...statement, body: [] } : statement
  return allExpressions([own]).flatMap((part) => {
    if (namespace === 'function') return part.kind === 'call' ? part.callee : []
    return part.kind === 'name' ? { text: part.name, span: part.span } : []
  })
}

function usesOf(statement: Statement, name: string, namespace: Namespace): Span[] {
  if (namespace === 'value' && statement.kind === 'fn' && hasParameter(statement, name)) return []
  return namesIn(statement, namespace).flatMap(({ text, span }) => (text === name ? span : []))
}

function definitionOf(statement: Statement, name: string, namespace: Namespace): Span[] {
  if (statement.kind === 'setting' || namespaceOf(statement) !== namespace) return []
  const defined = 'name' in statement ? statement.name : null
  return typeof defined === 'object' && defined?.text === name ? [defined.span] : []
}

/** Where `from` stands for what `own` defines. Where that cannot be told, every `from` is meant. */
function reachOf(top: readonly Statement[], own: Statement, from: string): Span[] {
  const namespace = namespaceOf(own)
  const uses = (statement: Statement): Span[] => usesOf(statement, from, namespace)
  const defines = (statement: Statement): boolean =>
    definitionOf(statement, from, namespace).length > 0
  const everywhere = (statements: readonly Statement[]): Span[] =>
    allStatements(statements).flatMap((one) => [
      ...definitionOf(one, from, namespace),
      ...uses(one),
    ])
  if (own.kind === 'for') return everywhere(own.body)

  const later = allStatements(top).filter(({ span }) => span.start > own.span.start)
  const next = later.find(defines)
  const isStraight =
    top.includes(own) &&
    (!next || (top.includes(next) && next.kind !== 'for')) &&
    !allStatements(top).some((one) => one.kind === 'fn' && uses(one).length > 0)
  if (!isStraight) return everywhere(top)
  return later.slice(0, next ? later.indexOf(next) + 1 : undefined).flatMap(uses)
}

/** A function whose parameter has the new name would take the renamed value for that parameter. */
function uncapturing(program: Program, from: string, to: string): TextEdit[] {
  let fresh = to
  for (let number = 2; program.text.includes(fresh); number++) fresh = `${to}${number}`
  return allStatements(program.statements).flatMap((statement) => {
    if (statement.kind !== 'fn' || !hasParameter(statement, to)) return []
    if (usesOf(statement, from, 'value').length === 0) return []
    return [...statement.parameters, ...namesIn(statement, 'value')]
      .filter(({ text }) => text === to)
      .map(({ span }) => renamed(program.text, span, to, fresh))
  })
}

/** The span of a bracketed name includes its brackets. */
const renamed = (text: string, span: Span, from: string, to: string): TextEdit => ({
  ...span,
  text: textOf(text, span).replace(from, to),
})

function isDefined({ statements }: Program, name: string, namespace: Namespace): boolean {
  return allStatements(statements).some((one) => definitionOf(one, name, namespace).length > 0)
}

/** Why a statement cannot take this name without changing what other lines compute. */
export function renameProblem({ text }: Program, statement: Statement, to: string): string | null {
  if (definedName(statement) === to) return null
  const [program, namespace] = [parse(withDisabledLines(text)), namespaceOf(statement)]
  const statements = allStatements(program.statements)
  // A step may assign an earlier name again on purpose, and its form says that it does.
  const replacesEarlier =
    statement.kind === 'assign' &&
    statements.some(
      (one) =>
        one.span.start < statement.span.start &&
        one.kind !== 'for' &&
        definitionOf(one, to, namespace).length > 0,
    )
  if (replacesEarlier) return null
  const isUsed = statements.some((one) => usesOf(one, to, namespace).length > 0)
  return isUsed || isDefined(program, to, namespace) ? `The name ${to} is in use.` : null
}

/**
 * Replaces a statement that defines a name. If the name changes to a free one, the lines that use
 * it follow, disabled ones too.
 */
export function redefine(program: Program, statement: Statement, written: string): string {
  const [from, to] = [definedName(statement), definedName(parse(written).statements[0])]
  const replaced = replaceStatement(program, statement, written)
  if (from === null || to === null || from === to) return replaced
  const namespace = namespaceOf(statement)
  if (isDefined(program, to, namespace)) return replaced

  const all = parse(withDisabledLines(replaced))
  const own = allStatements(all.statements).find(({ span }) => span.start === statement.span.start)
  if (!own) return replaced
  return applyEdits(replaced, [
    ...reachOf(all.statements, own, from).map((span) => renamed(replaced, span, from, to)),
    ...(namespace === 'value' ? uncapturing(all, from, to) : []),
  ])
}
