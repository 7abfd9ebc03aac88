import { tightRange } from '../circuit/declared-ranges.ts'
import { realPart, type Scalar } from '../math/scalar.ts'
import type { Circuit } from '../model/circuit.ts'
import type { Ends, Range, Tensor } from '../model/values.ts'

type End = Range['low']

/** Takes the data at hand for all there can be. */
export function narrowToData({ inputs }: Circuit): void {
  for (const input of inputs) {
    const range = tightRange(input.values)
    Object.assign(input, { range, ends: input.ends && endsWithin(input.ends, range) })
  }
}

/**
 * Moves the ends of the ranges towards 0 by so many steps of a sixteenth. An end stops before it
 * shuts out the data at hand, and so tells no more of that than its size.
 */
export function shrinkRanges({ inputs }: Circuit, steps: number): void {
  for (const input of inputs.filter(({ replaceable }) => replaceable)) {
    const data = tightRange(input.values)
    const range = {
      low: shrunk(input.range.low, steps, (end) => end <= 0 && end <= data.low),
      high: shrunk(input.range.high, steps, (end) => end >= 0 && end >= data.high),
    }
    Object.assign(input, { range, ends: input.ends && endsWithin(input.ends, range) })
  }
}

function shrunk(end: End, steps: number, holds: (end: End) => boolean): End {
  const next =
    typeof end === 'bigint' ? (end * 15n) / 16n : Number(((end * 15) / 16).toPrecision(2))
  return steps > 0 && holds(end) && holds(next) ? shrunk(next, steps - 1, holds) : end
}

function endsWithin(ends: Ends, { low, high }: Range): Ends {
  const clamped = (x: Scalar): Scalar => {
    const real = typeof x === 'bigint' ? x : realPart(x)
    return real < low ? low : real > high ? high : x
  }
  const within = ({ shape, values }: Tensor): Tensor => ({
    shape,
    values: Array.from(values, clamped),
  })
  return { low: within(ends.low), high: within(ends.high) }
}
