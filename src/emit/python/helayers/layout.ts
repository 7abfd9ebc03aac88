import type { LinearMap } from '../../../math/linear.ts'
import { nextPowerOfTwo } from '../../../math/modular.ts'
import { isZero } from '../../../math/scalar.ts'
import type { Prepared } from '../../../compiler/prepare.ts'
import { ancestry } from '../../../model/circuit.ts'
import type { FlatCircuit as Circuit } from '../../../primitives/flat.ts'
import { lengthOf } from '../../../model/values.ts'

export type FlatPrepared = Omit<Prepared, 'circuit'> & { circuit: Circuit }

/**
 * Every value is one ciphertext. A scalar fills its slots; a vector is padded with zeros to
 * `width` and repeated, so that rotations are cyclic over that width.
 */
export interface Layout {
  /** The encrypted nodes that an output needs, in order. */
  live: number[]
  width: number
  /** The powers of two from which all rotations are made. */
  rotationSteps: number[]
  conjugates: boolean
}

/** How far the operand must be rotated for each diagonal that has an entry. */
export function offsetsOf({ rows, columns, weights }: LinearMap, width: number): Set<number> {
  const offsets = new Set<number>()
  rows.forEach((row, k) => isZero(weights[k]) || offsets.add((columns[k] - row + width) % width))
  return offsets
}

/** Where each operand of a `concat` starts. */
export function startsOf({ nodes }: Circuit, operands: number[]): number[] {
  let end = 0
  return operands.map((operand) => {
    const start = end
    end += lengthOf(nodes[operand].shape)
    return start
  })
}

export function layoutOf(circuit: Circuit): Layout {
  const { nodes, outputs } = circuit
  const needed = ancestry(
    nodes,
    outputs.map(({ node }) => node),
  )
  const live = [...needed].filter((index) => nodes[index].holds !== 'data').sort((a, b) => a - b)
  const longest = live.reduce((most, index) => Math.max(most, lengthOf(nodes[index].shape)), 1)
  const width = nextPowerOfTwo(longest)

  let bits = 0
  let conjugates = false
  for (const node of live.map((index) => nodes[index])) {
    const sums = node.kind === 'sum' || node.kind === 'variance'
    if (sums || (node.kind === 'linear' && node.shape.length === 0)) bits |= width - 1
    else if (node.kind === 'linear') for (const offset of offsetsOf(node.map, width)) bits |= offset
    else if (node.kind === 'concat') {
      for (const start of startsOf(circuit, node.operands)) bits |= (width - start) % width
    }
    conjugates ||=
      node.kind === 'conjugate' || (node.kind === 'variance' && nodes[node.operands[0]].complex)
  }
  const powers = Array.from({ length: Math.log2(width) }, (_, k) => 2 ** k)
  return { live, width, rotationSteps: powers.filter((step) => bits & step), conjugates }
}
