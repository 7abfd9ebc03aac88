import { exactly, negated, plus, times, type Fixed } from '../../math/fixed-point.ts'
import { broadcast, type Scalar } from '../../math/scalar.ts'
import type { Circuit } from '../../model/circuit.ts'
import type { Real } from '../../model/paillier.ts'
import { flatten, type FlatNode as Node } from '../../primitives/flat.ts'

const fixed = (x: Scalar): Fixed => exactly(x as Real)

function valuesOf(node: Node, operands: Fixed[][]): Fixed[] | null {
  const [a, b] = operands
  switch (node.kind) {
    case 'input':
    case 'constant':
      return Array.from(node.data.values, fixed)
    case 'add':
      return broadcast(a, b, plus)
    case 'subtract':
      return broadcast(a, b.map(negated), plus)
    case 'multiply':
      return broadcast(a, b, times)
    case 'negate':
      return a.map(negated)
    case 'sum':
      return [a.reduce(plus)]
    case 'concat':
      return operands.flat()
    case 'linear': {
      const { height, rows, columns, weights } = node.map
      const sums = Array.from({ length: height }, () => exactly(0n))
      rows.forEach(
        (row, k) => (sums[row] = plus(sums[row], times(fixed(weights[k]), a[columns[k]]))),
      )
      return sums
    }
    default:
      return null
  }
}

/** What the user meant, by node and without any rounding. `loaded` gives decrypted files, by node. */
export function exactValues(
  circuit: Circuit,
  wanted: (node: number) => boolean,
  loaded: ReadonlyMap<number, Fixed[]>,
): (Fixed[] | null)[] {
  const held: (Fixed[] | null)[] = []
  flatten(circuit).nodes.forEach((node, index) => {
    const operands = node.operands.map((operand) => held[operand])
    const isKnown =
      (node.holds === 'data' || wanted(index)) && operands.every((operand) => operand !== null)
    held.push(loaded.get(index) ?? (isKnown ? valuesOf(node, operands) : null))
  })
  return held
}
