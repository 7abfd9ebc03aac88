import { allExpressions, allStatements } from '../../language/syntax.ts'
import type { Draft } from './draft.ts'

const listed = (names: string[]): string => new Intl.ListFormat('en-GB').format(names)

/** The server's results that the client decrypts for its lines, and the public values that those read. */
function shownIn({ program, circuit: { nodes } }: Draft): { seen: Set<string>; held: Set<string> } {
  const statements = allStatements(program.statements)
  const publics = statements.flatMap((one) =>
    one.kind === 'data' && !one.secret ? one.name.text : [],
  )
  const lines = statements.filter((one) => one.kind === 'assign' && one.client)
  const read = allExpressions(lines).flatMap((part) => (part.kind === 'name' ? part.name : []))
  const seen = nodes.flatMap(
    ({ kind, operands }) => (kind === 'decrypt' && nodes[operands[0]].name) || [],
  )
  return { seen: new Set(seen), held: new Set(read.filter((name) => publics.includes(name))) }
}

/** What the client gains in knowledge by an edit, as the end of a sentence. */
export function disclosure(before: Draft, after: Draft): string {
  const [old, now] = [shownIn(before), shownIn(after)]
  const [seen, held] = (['seen', 'held'] as const).map((what) =>
    [...now[what]].filter((name) => !old[what].has(name)),
  )
  const clauses = [
    ...(seen.length > 0 ? [`sees ${listed(seen)}`] : []),
    ...(held.length > 0 ? [`holds the public ${listed(held)}`] : []),
  ]
  return clauses.length > 0
    ? `which then ${clauses.join(', and ')}`
    : 'which sees only its own data'
}
