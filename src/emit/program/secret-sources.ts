import { allExpressions, allStatements } from '../../language/syntax.ts'
import type { Program, Statement } from '../../language/syntax.ts'

const READING_FILES = ['csv', 'npy', 'text']

/** The names and the functions that a line's value is made from. Its range is left out. */
function namesIn(statement: Statement): string[] {
  const own = statement.kind === 'data' ? { ...statement, range: null } : statement
  return allExpressions([own]).flatMap((part) => {
    if (part.kind === 'call') return part.callee.text
    return part.kind === 'name' ? part.name : []
  })
}

/** For each `secret` line, by its number: that line, and those that its data comes from. */
export function sourcesOfSecrets({ statements: top }: Program): Map<number, Statement[]> {
  const statements = allStatements(top)
  const definitions = statements.filter(
    (one) => one.kind === 'data' || one.kind === 'assign' || one.kind === 'fn',
  )
  const sourcesOf = (secret: Statement): Statement[] => {
    const found = new Set([secret])
    for (const statement of found) {
      const names = new Set(namesIn(statement))
      for (const one of names.size > 0 ? definitions : []) {
        if (names.has(one.name.text) && one.span.start < secret.span.start) found.add(one)
      }
    }
    return [...found]
  }
  const secrets = statements.filter((one) => one.kind === 'data' && one.secret)
  return new Map(secrets.map((secret) => [secret.span.line, sourcesOf(secret)]))
}

export const readsFile = (statement: Statement): boolean =>
  allExpressions([statement.kind === 'data' ? { ...statement, range: null } : statement]).some(
    (part) => part.kind === 'call' && READING_FILES.includes(part.callee.text),
  )
