import { gainOf } from '../../../math/linear.ts'
import { radius, width as widthOf } from '../../../math/interval.ts'
import { isZero, magnitude, type Scalar } from '../../../math/scalar.ts'
import type { FlatNode as Node } from '../../../primitives/flat.ts'
import { lengthOf } from '../../../model/values.ts'
import { offsetsOf, type Layout, type FlatPrepared } from './layout.ts'

/** Upper bounds for a node as the generated code computes it. */
export interface Forecast {
  /** Levels used. */
  depth: number
  /** The error of a slot, times the scale. */
  noise: number
  /** Of the value, and of all that is computed on the way to it. */
  size: number
  /** For an approximation: the noise of its argument, over the error that this may have. */
  strain?: number
}

const depthOf = (degree: number): number => Math.ceil(Math.log2(Math.max(1, degree)))

function polynomialDepth(coefficients: readonly Scalar[]): number {
  return depthOf(coefficients.findLastIndex((c) => !isZero(c)) + 1)
}

const totalOf = (coefficients: readonly Scalar[], weight: (k: number) => number): number =>
  coefficients.reduce<number>((sum, c, k) => (isZero(c) ? sum : sum + magnitude(c) * weight(k)), 0)

export function forecast(
  prepared: FlatPrepared,
  { live, width }: Layout,
  degree: number,
): Forecast[] {
  const { circuit, reach, approximations } = prepared
  // A little over twice the largest errors that HElayers shows. SEAL's key switch has a bias.
  const rounding = 3 * degree
  const keySwitch = 4 * degree ** 1.5
  const rotation = Math.max(1, Math.log2(width)) * keySwitch
  const encoding = 4 * Math.sqrt(degree)
  const forecasts: Forecast[] = []

  const of = (index: number): Forecast => ({
    depth: forecasts[index]?.depth ?? 0,
    noise: forecasts[index]?.noise ?? encoding,
    size: radius(reach[index]),
  })
  const sum = (a: Forecast, b: Forecast): Forecast => ({
    depth: Math.max(a.depth, b.depth),
    noise: a.noise + b.noise + rounding + a.size + b.size,
    size: a.size + b.size,
  })
  const product = (a: Forecast, b: Forecast): Forecast => ({
    depth: Math.max(a.depth, b.depth) + 1,
    noise: (a.noise + rounding) * b.size + (b.noise + rounding) * a.size + rounding,
    size: a.size * b.size,
  })
  const scaled = (a: Forecast, factor: number): Forecast => ({
    depth: a.depth + 1,
    noise: a.noise * factor + a.size * encoding + rounding,
    size: a.size * factor,
  })
  const summed = (a: Forecast, length: number): Forecast => ({
    depth: a.depth,
    noise: width * (a.noise + rounding) + 2 * rotation,
    size: a.size * length,
  })

  /** A scalar is cut to the length of the vector that it meets. */
  const fitted = (node: Node, operand: number): Forecast => {
    const { shape, holds } = circuit.nodes[operand]
    const spreads = holds !== 'data' && shape.length < node.shape.length
    return spreads ? scaled(of(operand), 1) : of(operand)
  }

  const forecastOf = (node: Node, index: number): Forecast => {
    const [first, second] = node.operands
    if (first === undefined || node.kind === 'encrypt') return { ...of(index), noise: rounding }
    const a = of(first)
    const length = lengthOf(circuit.nodes[first].shape)
    switch (node.kind) {
      case 'add':
      case 'subtract':
        return sum(fitted(node, first), fitted(node, second))
      case 'multiply': {
        const clear = node.operands.find((operand) => circuit.nodes[operand].holds === 'data')
        if (clear === undefined) return product(a, of(second))
        return scaled(of(clear === first ? second : first), of(clear).size)
      }
      case 'conjugate':
        return { ...a, noise: a.noise + keySwitch }
      case 'sum':
        return summed(a, length)
      case 'concat': {
        const pieces = node.operands.map((operand) => fitted(node, operand)).reduce(sum)
        return { ...pieces, noise: pieces.noise + node.operands.length * rotation }
      }
      case 'linear': {
        const gain = gainOf(node.map)
        if (node.shape.length === 0) {
          const largest = node.map.weights.reduce<number>((m, w) => Math.max(m, magnitude(w)), 0)
          return { ...summed(scaled(a, largest), length), size: gain * a.size }
        }
        const diagonals = Math.max(1, offsetsOf(node.map, width).size)
        const giants = Math.min(diagonals, 2 * Math.sqrt(width))
        const perDiagonal = a.size * encoding + rounding
        const noise = gain * (a.noise + rotation) + diagonals * perDiagonal + giants * rotation
        return { depth: a.depth + 1, noise, size: gain * a.size }
      }
      case 'power': {
        const k = node.exponent
        const growth = k * Math.max(1, a.size) ** Math.max(0, k - 1)
        const noise = growth * (a.noise + 2 * rounding) + rounding
        return { depth: a.depth + depthOf(k), noise, size: a.size ** k }
      }
      case 'polynomial': {
        const { coefficients } = node
        const x = Math.max(1, a.size)
        const slope = totalOf(coefficients, (k) => k * x ** (k - 1))
        const size = Math.max(
          totalOf(coefficients, (k) => x ** k),
          x ** (coefficients.length - 1),
        )
        const noise = slope * (a.noise + 2 * rounding) + coefficients.length * rounding * (1 + size)
        return { depth: a.depth + polynomialDepth(coefficients), noise, size }
      }
      case 'approximate': {
        const { series, domain, slope, allowedError } = approximations.get(index)!
        const x = second === undefined ? a : sum(fitted(node, first), fitted(node, second))
        const argument = scaled(x, 2 / widthOf(domain))
        // An error in a low Chebyshev polynomial grows with the square of the degree above it.
        const growth = 4 * totalOf(series, (k) => k ** 2) + 2 * series.length
        const addend = second === undefined ? 0 : fitted(node, second).noise
        return {
          depth: argument.depth + polynomialDepth(series),
          noise: slope * argument.noise + growth * rounding + addend,
          size: Math.max(argument.size, series.length * totalOf(series, () => 2)),
          strain: argument.noise / allowedError,
        }
      }
      case 'negate':
      case 'compare':
      case 'divide':
      case 'raise':
      case 'floor':
      case 'order':
      case 'check':
      case 'decrypt':
      case 'given':
      case 'input':
      case 'constant':
      case 'load':
      case 'raw':
      case 'shaped':
        return a
    }
  }

  for (const index of live) forecasts[index] = forecastOf(circuit.nodes[index], index)
  return forecasts
}
