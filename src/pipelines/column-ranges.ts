import { lower } from '../compiler/lowering/lower.ts'
import { createFileReader } from '../formats/reader.ts'
import { parse } from '../language/parser.ts'
import { columnRanges, type Extent } from '../math/round-range.ts'
import { DEGREES } from '../model/parameters.ts'
import type { Failure, Source } from '../model/results.ts'

const MOST_COLUMNS = 200
const ANY_NUMBERS = {
  scheme: 'ckks',
  slots: { count: Math.max(...DEGREES), batching: true },
} as const

/** Round ranges around each column of some data, or one around all. The data may name the program's values. */
export function rangesAround({ program, files }: Source, data: string): Extent[] | Failure {
  const parsed = parse(`${program}\npublic _ = ${data}`)
  const { circuit, diagnostics } = lower(
    parsed,
    { ...ANY_NUMBERS, keySets: [] },
    createFileReader(files),
  )
  const isOwn = ({ span }: { span: { start: number } }): boolean => span.start > program.length
  const binding = circuit.bindings.find(isOwn)
  if (!binding?.data || binding.texts) {
    const problem = [...parsed.diagnostics, ...diagnostics].findLast(isOwn) ?? diagnostics.at(0)
    return { failure: binding || !problem ? 'It has no numbers.' : problem.message }
  }
  const { shape, values } = binding.data
  return columnRanges(values, shape.length === 2 && shape[1] <= MOST_COLUMNS ? shape[1] : 1)
}
