import type { RowName } from './run.ts'
import type { Outline } from './suite.ts'

export const rowKey = ({ parameters, operation }: RowName): string => `${parameters}: ${operation}`

export function rowsOf({ groups }: Outline, onlyQuick = false): RowName[] {
  return groups
    .filter(({ quick }) => quick || !onlyQuick)
    .flatMap(({ parameters, rows }) => rows.map(({ operation }) => ({ parameters, operation })))
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[^\s,:=[\]]+/g) ?? []

/** Whether each word of `filter` is a whole word of the row's parameters or operation. */
export function matches(row: RowName, filter: string): boolean {
  const words = wordsOf(rowKey(row))
  return wordsOf(filter).every((word) => words.includes(word))
}
