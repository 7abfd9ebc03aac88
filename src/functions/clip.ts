import { add, subtract } from '../circuit/arithmetic.ts'
import { anyFunction } from '../circuit/queries/corners.ts'
import { knownToBe } from '../circuit/queries/sides.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

export const clip: FunctionDefinition = {
  group: 'Approximated',
  operands: ['x', 'low', 'high'],
  schemes: SCHEMES,
  help: 'Each value, or the nearer end if it lies outside low..high.',
  words: 'clamp cap limit saturate',
  build(builder, [x, low, high]) {
    const raised = anyFunction(builder, 'max', x, low)
    const [lows, highs] = [builder.rangeOf(low), builder.rangeOf(high)]
    if (!builder.exact || !builder.isSecret(x) || lows.high > highs.low)
      return anyFunction(builder, 'min', raised, high)
    // An input can be compared at any width, and a computed value cannot, so both ends meet x itself.
    const lowered = anyFunction(builder, 'min', x, high)
    const least = Math.min(builder.rangeOf(raised).low, highs.low)
    const most = Math.max(builder.rangeOf(lowered).high, lows.high)
    return knownToBe(builder, subtract(builder, add(builder, raised, lowered), x), least, most)
  },
}
