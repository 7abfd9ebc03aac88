import { definedName } from '../../src/language/statement-edits.ts'
import { allStatements, type Program } from '../../src/language/syntax.ts'
import { isValidName } from '../../src/language/tokens.ts'

export const takenNames = ({ statements }: Program): Set<string> =>
  new Set(['pi', ...allStatements(statements).flatMap((statement) => definedName(statement) ?? [])])

/** The stem, or the stem with a number; without a stem, a letter while there is one. */
export function freeName(taken: ReadonlySet<string>, stem?: string): string {
  const letter = [...'abcdefghjkmnpqrstuvwxyz'].find((name) => !taken.has(name))
  if (stem === undefined && letter) return letter
  let name = stem ?? 'x'
  for (let number = 2; taken.has(name); number++) name = `${stem ?? 'x'}${number}`
  return name
}

export function nameProblem(name: string, taken?: ReadonlySet<string>): string | null {
  if (!isValidName(name)) return 'A name is a letter, then letters, digits or _.'
  return taken?.has(name) ? `The name ${name} is in use.` : null
}
