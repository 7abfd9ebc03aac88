import type { SlotBuilder } from './builder.ts'
import { elementwise, type Packed } from './packed.ts'

/** The squares of `base` whose product is its power. */
export function powerFactors(builder: SlotBuilder, base: Packed, exponent: number): Packed[] {
  const factors: Packed[] = []
  let square = base
  for (let rest = exponent; rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2) factors.push(square)
    if (rest > 1) square = elementwise(builder, 'multiply', square, square)
  }
  return factors
}

/** The product of secrets and clear factors, at the least depth: shallowest pair first. */
export function product(builder: SlotBuilder, secrets: Packed[], factors: Packed[]): Packed {
  const depthOf = ({ parts }: Packed): number =>
    parts.reduce<number>((most, part) => Math.max(most, builder.depth(part)), 0)
  const costsLevel = ({ parts }: Packed): boolean =>
    parts.some((part) => typeof part !== 'number' && builder.costsLevel(part))
  const times = (a: Packed, b: Packed): Packed => elementwise(builder, 'multiply', a, b)
  const queue = [...secrets]
  const shallowest = (): Packed => queue.sort((x, y) => depthOf(x) - depthOf(y)).splice(0, 1)[0]
  for (const factor of factors.filter(costsLevel)) queue.push(times(shallowest(), factor))
  while (queue.length > 1) queue.push(times(shallowest(), shallowest()))
  return factors.filter((factor) => !costsLevel(factor)).reduce(times, queue[0])
}
