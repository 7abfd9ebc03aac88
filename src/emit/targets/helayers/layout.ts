import { upTo } from '../../../math/indexing.ts'
import { radius } from '../../../math/interval.ts'
import { entriesOf, type LinearMap } from '../../../math/linear.ts'
import { nextPowerOfTwo } from '../../../math/modular.ts'
import { isZero, type Scalar } from '../../../math/scalar.ts'
import type { Prepared } from '../../../compiler/prepare.ts'
import { ancestry, isManaged } from '../../../model/circuit.ts'
import { lengthOf } from '../../../model/values.ts'
import { flatten, type FlatNode } from '../../../primitives/flat.ts'
import { mapOf } from '../../../primitives/maps.ts'

/** The weights of a linear map may be `given` at run time. It then holds the largest that they can be. */
export type Formula = FlatNode & { given?: { node: number; indices: readonly Scalar[] } }

type Circuit = Omit<Prepared['circuit'], 'nodes'> & { nodes: Formula[] }

export type FlatPrepared = Omit<Prepared, 'circuit'> & { circuit: Circuit }

export function flatPrepared(prepared: Prepared): FlatPrepared {
  const { circuit, ranges } = prepared
  const nodes = flatten(circuit).nodes.map((node, index): Formula => {
    const original = circuit.nodes[index]
    const found = node.kind === 'linear' && isManaged(original) && mapOf(circuit, original)
    if (!found || found.weights === null || circuit.nodes[found.weights].kind === 'constant')
      return node
    const { map, weights } = found
    const entries = entriesOf(map, upTo(lengthOf(circuit.nodes[weights].shape)))
    const largest = entries.weights.map(() => radius(ranges[weights]))
    return {
      ...node,
      map: { ...entries, weights: largest },
      given: { node: weights, indices: entries.weights },
    }
  })
  return { ...prepared, circuit: { ...circuit, nodes } }
}

/** The encrypted nodes that the client reads. */
export const openedIn = ({ nodes, outputs }: Circuit): number[] =>
  [
    ...outputs.map(({ node }) => node),
    ...nodes.flatMap(({ kind, operands }) => (kind === 'decrypt' ? operands : [])),
  ].filter((index) => nodes[index].holds !== 'data')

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
  const { nodes } = circuit
  const needed = ancestry(nodes, openedIn(circuit))
  const live = [...needed].filter((index) => nodes[index].holds !== 'data').sort((a, b) => a - b)
  const longest = live.reduce((most, index) => Math.max(most, lengthOf(nodes[index].shape)), 1)
  const width = nextPowerOfTwo(longest)

  let bits = 0
  let conjugates = false
  for (const node of live.map((index) => nodes[index])) {
    if (node.kind === 'sum' || (node.kind === 'linear' && node.shape.length === 0))
      bits |= width - 1
    else if (node.kind === 'linear') for (const offset of offsetsOf(node.map, width)) bits |= offset
    else if (node.kind === 'concat') {
      for (const start of startsOf(circuit, node.operands)) bits |= (width - start) % width
    }
    conjugates ||= node.kind === 'conjugate'
  }
  const powers = Array.from({ length: Math.log2(width) }, (_, k) => 2 ** k)
  return { live, width, rotationSteps: powers.filter((step) => bits & step), conjugates }
}
