import { ancestry, type Node } from '../../model/circuit.ts'
import { refuse } from '../../model/diagnostic.ts'
import type { CircuitBuilder } from '../builder.ts'
import type { Value } from '../values.ts'

const isExact = (node: Node): boolean =>
  !!node.integers || node.holds !== 'data' || (node.kind === 'approximate' && node.fn === 'sign')

/** The decryptions whose errors a value of the client's still has. Rounding and comparing end them. */
function errorSources(builder: CircuitBuilder, x: Value): number[] {
  if (x.kind !== 'node' || builder.exact) return []
  const { nodes } = builder.circuit
  const carriers = nodes.map((node) => (isExact(node) ? { operands: [] } : node))
  return [...ancestry(carriers, [x.index])]
    .filter((index) => nodes[index].kind === 'decrypt' && !nodes[index].integers)
    .sort((a, b) => a - b)
}

/** Two reals with errors of their own are never equal, whatever their true values. */
export function expectComparable(builder: CircuitBuilder, a: Value, b: Value): void {
  if (String(errorSources(builder, a)) === String(errorSources(builder, b))) return
  const [x, y] = [builder.rangeOf(a), builder.rangeOf(b)]
  // Exported models test a sum of probabilities for 0, which it cannot be.
  if (x.high < y.low || y.high < x.low) return
  const message = `${builder.scheme.label} decrypts reals with a small error, so they are never exactly equal to anything else. Round first, as in round(x) == 3, or ask whether abs(x - y) is small.`
  refuse('type', builder.span, message)
}

/** A whole number is decrypted just below itself half of the time, and no client can tell. */
export function expectFloorable(builder: CircuitBuilder, x: Value): void {
  if (errorSources(builder, x).length === 0) return
  const message = `${builder.scheme.label} decrypts reals with a small error, so floor could turn a 4 into a 3. Round first, as in round(x), or floor(round(100 * x) / 100) for a value with two decimals.`
  refuse('type', builder.span, message)
}
