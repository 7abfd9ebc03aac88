// The magnitude that an error is held against where nothing is promised: a value's own, or for one
// that should be 0, that of its operands.
import type { Truth } from '../analysis/circuit-oracle.ts'
import type { Circuit, Node } from '../model/circuit.ts'
import { traitsOf, type Effect } from '../model/operations.ts'

/** What doubles leave of a sum that should be 0, as a share of its terms. */
const RESIDUE = 2 ** -44

interface Sized {
  operands: readonly number[]
  /** The largest magnitude that it should have. */
  largest: number
  /** Whether its terms can cancel. */
  adds: boolean
}

export const isAdditive = (effect: Effect): boolean => effect === 'add' || effect === 'subtract'

export function sizesOf(values: readonly Sized[]): number[] {
  const sizes: number[] = []
  const isZero: boolean[] = []
  for (const { operands, largest, adds } of values) {
    const inherited = operands.reduce((most, operand) => Math.max(most, sizes[operand]), 0)
    const mayVanish = adds || operands.some((operand) => isZero[operand])
    const vanishes = largest <= (mayVanish ? inherited * RESIDUE : 0)
    isZero.push(vanishes)
    sizes.push(vanishes ? inherited || 1 : largest)
  }
  return sizes
}

const ADDING_KINDS: Node['kind'][] = [
  'add',
  'subtract',
  'sum',
  'contract',
  'convolve',
  'polynomial',
]

export function sizesOfNodes({ nodes }: Circuit, { extremes }: Truth): number[] {
  return sizesOf(
    nodes.map((node, index) => ({
      operands: node.operands,
      largest: Number(extremes[index]?.high ?? 0),
      adds:
        node.kind === 'raw'
          ? isAdditive(traitsOf(node.op).effect)
          : ADDING_KINDS.includes(node.kind),
    })),
  )
}
