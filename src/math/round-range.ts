import { realPart, type Scalar } from './scalar.ts'

export type Extent = [low: number, high: number]

/**
 * Round ends around some data, with a margin for other data of its kind. A range is public, so it
 * should tell no more than the data's rough size. Data of one sign keeps it.
 */
export function roundRange([low, high]: Extent): Extent {
  const span = high - low || Math.abs(high) || 1
  const exponent = Math.floor(Math.log10(span))
  const margin = span / 10
  const rounded = (x: number, round: (steps: number) => number): number =>
    Number(`${round(x / 10 ** exponent)}e${exponent}`) || 0
  const [below, above] = [rounded(low - margin, Math.floor), rounded(high + margin, Math.ceil)]
  return [low >= 0 ? Math.max(0, below) : below, high <= 0 && low < 0 ? Math.min(0, above) : above]
}

/** The round range of each of `width` columns of numbers that lie by rows. */
export function columnRanges(values: ArrayLike<Scalar>, width: number): Extent[] {
  const extents = Array.from({ length: width }, (): Extent => [Infinity, -Infinity])
  for (let at = 0; at < values.length; at++) {
    const [extent, value] = [extents[at % width], realPart(values[at])]
    extent[0] = Math.min(extent[0], value)
    extent[1] = Math.max(extent[1], value)
  }
  return extents.map(roundRange)
}
