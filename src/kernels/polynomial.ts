import { isZero, multiply, subtract, type Scalar } from '../math/scalar.ts'
import { constant, type SlotBuilder, type Term } from './builder.ts'

export type Basis = 'powers' | 'chebyshev'

const depthOf = (degree: number): number => Math.ceil(Math.log2(degree))

/**
 * A polynomial of every slot, by Paterson and Stockmeyer's method: about 2√d products of
 * ciphertexts. Depth ⌈log2(d + 1)⌉, the least possible, with the clear factors counted. In the
 * Chebyshev basis the slots must lie in -1..1. `ones` is where constant terms are added, which
 * leaves zero padding at zero.
 */
export function polynomial(
  builder: SlotBuilder,
  x: Term,
  coefficients: readonly Scalar[],
  basis: Basis,
  ones: Term,
): Term {
  const elements = new Map<number, Term>([
    [0, ones],
    [1, x],
  ])
  const element = (k: number): Term => {
    if (!elements.has(k)) {
      const half = 2 ** (depthOf(k) - 1)
      let term = builder.multiply(element(half), element(k - half))
      if (basis === 'chebyshev') {
        term = builder.bound(builder.subtract(builder.add(term, term), element(2 * half - k)), 1)
      }
      elements.set(k, term)
    }
    return elements.get(k)!
  }

  const degreeOf = (list: readonly Scalar[]): number => list.findLastIndex((c) => !isZero(c))
  const fullDepth = depthOf(Math.max(1, degreeOf(coefficients)) + 1)
  const babySteps = 2 ** Math.max(1, Math.floor(fullDepth / 2))

  const evaluate = (list: readonly Scalar[], depthLeft: number): Term => {
    const degree = degreeOf(list)
    if (degree < 2 || (degree < babySteps && (builder.exact || depthOf(degree) < depthLeft))) {
      // Deepest first, so that the other terms are made straight on its level.
      return list.reduceRight<Term>(
        (sum, c, k) =>
          isZero(c) ? sum : builder.add(sum, builder.multiply(element(k), constant(c))),
        builder.zero,
      )
    }
    const giant = 2 ** Math.floor(Math.log2(degree))
    const [low, high] = [list.slice(0, giant), list.slice(giant, degree + 1)]
    if (basis === 'chebyshev') {
      // T(giant + k) = 2·T(giant)·T(k) - T(giant - k)
      for (let k = 1; k < high.length; k++) {
        low[giant - k] = subtract(low[giant - k], high[k])
        high[k] = multiply(high[k], 2)
      }
    }
    const factor = high.length === 1 ? constant(high[0]) : evaluate(high, depthLeft - 1)
    return builder.add(builder.multiply(element(giant), factor), evaluate(low, depthLeft))
  }
  return evaluate(coefficients, fullDepth)
}
