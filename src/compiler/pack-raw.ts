import type { SlotBuilder } from '../kernels/builder.ts'
import type { Packed } from '../kernels/layout.ts'
import { isBounded, radius, type Interval } from '../math/interval.ts'
import type { Node } from '../model/circuit.ts'
import { multiplies, traitsOf } from '../model/operations.ts'
import { lengthOf } from '../model/values.ts'

/** Records a raw call as it is, and works out the layout that managed math would find after it. */
export function packRaw(
  builder: SlotBuilder,
  source: Extract<Node, { kind: 'raw' | 'load' }>,
  operands: Packed[],
  range: Interval,
): Packed {
  const length = lengthOf(source.shape)
  const op = source.kind === 'raw' ? source.op : 'load'
  const traits = traitsOf(op)
  const isProduct = traits.effect === 'multiply'
  const combines = isProduct || traits.effect === 'add' || traits.effect === 'subtract'
  const sources = operands.slice(0, combines ? 2 : 1)
  const moves = op === 'load' || traits.effect === 'move'
  const period = moves ? builder.slotCount : Math.max(1, ...sources.map((x) => x.period))
  const padsWithZero = (x: Packed): boolean => x.clean && x.period === period
  const clean =
    length === period || (isProduct ? sources.some(padsWithZero) : sources.every(padsWithZero))

  const [a = 0, b = a] = sources.map(({ parts }) => builder.magnitude(parts[0]))
  // Nothing bounds a loaded value that has no range. Its parameters are fixed, so 1 does no harm.
  let magnitude = op === 'load' ? 1 : a
  if (isProduct || op === 'square') magnitude = a * b || 0
  else if (combines) magnitude = a + b
  if (clean && isBounded(range)) magnitude = radius(range)

  const parts = operands.map((operand) => builder.encrypted(operand.parts[0]))
  const levels = Number(multiplies(traits) && !traits.key && !(traits.withPlain && builder.exact))
  return {
    parts: [builder.record({ kind: 'raw', source }, parts, magnitude, levels)],
    length,
    period,
    clean,
  }
}
