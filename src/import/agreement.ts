// Compares what a program gives with what its model does.
import { realPart } from '../math/scalar.ts'
import type { Values } from '../model/values.ts'
import { count } from './arrays.ts'
import { argmaxOf } from './operators/reductions.ts'

export interface Expected {
  /** In the program. */
  name: string
  /** Labels are classes; scores are a row of numbers, of which the highest names a class. */
  kind: 'labels' | 'scores' | 'numbers'
  /** The model's values, by rows. */
  values: Float64Array
}

export interface Agreement {
  rows: number
  /** On how many rows the class is the model's. Null if the model gives no class. */
  sameLabels: number | null
  /** Over the outputs that are not labels; relative for values beyond ±1. */
  largestDifference: number
}

export function agreementOf(
  expected: Expected[],
  rows: number,
  valuesOf: (name: string) => Values | null,
): Agreement {
  const pairs = expected.map(({ name, kind, values }) => {
    const given = valuesOf(name)
    const actual =
      given?.length === values.length ? Float64Array.from(given, realPart) : values.map(() => NaN)
    return { kind, values, actual }
  })
  let largestDifference = 0
  for (const { values, actual } of pairs.filter(({ kind }) => kind !== 'labels')) {
    values.forEach((right, at) => {
      largestDifference = Math.max(
        largestDifference,
        Math.abs(actual[at] - right) / Math.max(1, Math.abs(right)),
      )
    })
  }
  const classes =
    pairs.find(({ kind }) => kind === 'labels') ?? pairs.find(({ kind }) => kind === 'scores')
  if (!classes) return { rows, sameLabels: null, largestDifference }
  const width = classes.values.length / rows
  const labelOf = (numbers: Float64Array, row: number): number =>
    width === 1
      ? Math.round(numbers[row])
      : argmaxOf(numbers.subarray(row * width, (row + 1) * width))
  const same = count(rows).filter(
    (row) => labelOf(classes.values, row) === labelOf(classes.actual, row),
  )
  return { rows, sameLabels: same.length, largestDifference }
}
