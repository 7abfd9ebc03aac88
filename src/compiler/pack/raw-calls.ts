import type { SlotBuilder } from '../../kernels/builder.ts'
import { partsOf, type Layout } from '../../kernels/layout.ts'
import { isClean, packed, type Packed } from '../../kernels/packed.ts'
import { isBounded, radius, type Interval } from '../../math/interval.ts'
import type { Node } from '../../model/circuit.ts'
import { multiplies, traitsOf } from '../../model/operations.ts'

/** Records a raw call as it is, and works out what managed math would find in its spare slots. */
export function packRaw(
  builder: SlotBuilder,
  source: Extract<Node, { kind: 'raw' | 'load' }>,
  operands: Packed[],
  layout: Layout,
  range: Interval,
): Packed {
  const traits = traitsOf(source.kind === 'raw' ? source.op : 'load')
  const isProduct = traits.effect === 'multiply'
  const combines = isProduct || traits.effect === 'add' || traits.effect === 'subtract'
  const sources = operands.slice(0, combines ? 2 : 1)
  const padsWithZero = (x: Packed): boolean => isClean(x) && x.layout.period === layout.period
  const isZero = isProduct ? sources.some(padsWithZero) : sources.every(padsWithZero)
  const { padding } = packed([], layout, isZero ? 'residue' : 'leftovers')

  const [a = 0, b = a] = sources.map(({ parts }) => builder.magnitude(parts[0]))
  // Nothing bounds a loaded value that has no range. Its parameters are fixed, so 1 does no harm.
  let magnitude = source.kind === 'load' ? 1 : a
  if (multiplies(traits)) magnitude = a * b || 0
  else if (combines) magnitude = a + b
  if (padding !== 'leftovers' && isBounded(range)) magnitude = radius(range)

  const parts = operands.map((operand) => builder.encrypted(operand.parts[0]))
  const levels = Number(multiplies(traits) && !traits.key && !(traits.withPlain && builder.exact))
  const call = builder.record({ kind: 'raw', source }, parts, magnitude, levels)
  // Data that is too long for one ciphertext stays in one, for SEAL to refuse in its own words.
  return { parts: partsOf(layout).map(() => call), layout, padding }
}
