import { approximate as byChebyshev } from '../kernels/functions.ts'
import { elementwise } from '../kernels/packed.ts'
import { distanceFromZero, image, symmetric, width, type Interval } from '../math/interval.ts'
import { REAL_FUNCTIONS, type RealFunctionName } from '../math/real-functions.ts'
import { realPart } from '../math/scalar.ts'
import type { Elementwise } from './primitive.ts'

/** The functions that keep integers exact. */
export const ON_INTEGERS: Partial<Record<RealFunctionName, (x: bigint, y: bigint) => bigint>> = {
  abs: (x) => (x < 0n ? -x : x),
  relu: (x) => (x > 0n ? x : 0n),
  sign: (x) => BigInt(x > 0n) - BigInt(x < 0n),
  max: (x, y) => (x > y ? x : y),
  min: (x, y) => (x < y ? x : y),
}

function rangeOf(name: RealFunctionName, x: Interval, y: Interval): Interval {
  const f = REAL_FUNCTIONS[name]
  switch (name) {
    case 'max':
    case 'min':
      return { low: f(x.low, y.low), high: f(x.high, y.high) }
    case 'greater':
      return { low: 0, high: 1 }
    case 'sign':
      return { low: x.low > 0 ? 1 : -1, high: x.high < 0 ? -1 : 1 }
    case 'sin':
    case 'cos': {
      if (!(width(x) < 2 * Math.PI)) return symmetric(1)
      const quarter = Math.ceil(x.low / (Math.PI / 2))
      const turns = [0, 1, 2, 3].map((k) => ((quarter + k) * Math.PI) / 2)
      return image(x, (at) => f(at, 0), turns)
    }
    case 'sqrt':
    case 'log':
      return image(x, (at) => f(Math.max(0, at), 0))
    case 'reciprocal':
      return x.low <= 0 && x.high >= 0 ? symmetric(Infinity) : image(x, (at) => 1 / at)
    case 'sigmoid':
    case 'tanh':
    case 'erf':
    case 'exp':
    case 'abs':
    case 'relu':
      return image(x, (at) => f(at, 0), [0])
  }
}

/** The steepest slope over a range. A jump has none outside its gap. */
function slopeOf(name: RealFunctionName, x: Interval): number {
  const nearest = distanceFromZero(x)
  switch (name) {
    case 'sign':
    case 'greater':
      return 0
    case 'sqrt':
      return 0.5 / Math.sqrt(nearest)
    case 'log':
      return 1 / nearest
    case 'reciprocal':
      return 1 / nearest ** 2
    case 'exp':
      return Math.exp(x.high)
    case 'sigmoid':
      return 1 / 4
    case 'erf':
      return 2 / Math.sqrt(Math.PI)
    case 'tanh':
    case 'sin':
    case 'cos':
    case 'abs':
    case 'relu':
    case 'max':
    case 'min':
      return 1
  }
}

export const approximate: Elementwise<'approximate'> = {
  family: 'elementwise',
  value({ fn }, x, y) {
    const exact = ON_INTEGERS[fn]
    if (exact && typeof x === 'bigint' && typeof y === 'bigint') return exact(x, y)
    return REAL_FUNCTIONS[fn](realPart(x), realPart(y))
  },
  range: ({ fn }, x, y) => rangeOf(fn, x, y),
  gain: ({ fn }, _, [x]) => slopeOf(fn, x),
  kernel({ fn }, { builder, approximation }, [x, y]) {
    if (!approximation) throw new Error(`No polynomial was fitted to ${fn}`)
    // With two operands the series is in their difference.
    const result = byChebyshev(
      builder,
      y ? elementwise(builder, 'subtract', x, y) : x,
      approximation,
    )
    return fn === 'max' || fn === 'min' ? elementwise(builder, 'add', result, y) : result
  },
}
