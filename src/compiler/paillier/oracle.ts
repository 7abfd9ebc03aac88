import { checkClear, computeClear } from '../../analysis/clear-values.ts'
import { decode, exactly, negated, plus, times, type Fixed } from '../../math/fixed-point.ts'
import { broadcastIndices } from '../../math/indexing.ts'
import { forEachRow } from '../../math/linear.ts'
import { isComplex, realPart, type Scalar } from '../../math/scalar.ts'
import { ancestry, isManaged, type Circuit, type Node } from '../../model/circuit.ts'
import { attempt, Refusal, type Diagnostic } from '../../model/diagnostic.ts'
import type { Values } from '../../model/values.ts'
import { mapOf } from '../../primitives/maps.ts'

const fixed = (x: Scalar): Fixed => exactly(isComplex(x) ? realPart(x) : x)

/** What the user meant, by node. Encrypted values are worked out without any rounding. */
export class ExactValues {
  /** The errors of the client lines that this data belies. */
  readonly refusals: Diagnostic[] = []
  private readonly secret = new Map<number, Fixed[] | null>()
  private readonly clear = new Map<number, Values | null>()
  private readonly unknown: { operands: number[] }[]
  private readonly circuit: Circuit
  private readonly loaded: ReadonlyMap<number, Fixed[]>

  /** `loaded` gives decrypted files, by node. What needs any other file is null. */
  constructor(circuit: Circuit, loaded: ReadonlyMap<number, Fixed[]> = new Map()) {
    this.circuit = circuit
    this.loaded = loaded
    this.unknown = [...circuit.nodes]
  }

  encryptedAt(index: number): Fixed[] | null {
    this.reach(index)
    return this.fixedAt(index)
  }

  clearAt(index: number): Values | null {
    this.reach(index)
    return this.clear.get(index) ?? null
  }

  private fixedAt(index: number): Fixed[] | null {
    const values = this.clear.get(index)
    return values ? Array.from(values, fixed) : (this.secret.get(index) ?? null)
  }

  /** Only what is asked for is worked out: a value that the compiler refused can be huge. */
  private reach(end: number): void {
    for (const index of [...ancestry(this.unknown, [end])].sort((a, b) => a - b)) {
      const node = this.circuit.nodes[index]
      if (this.clear.has(index) || this.secret.has(index)) continue
      this.unknown[index] = { operands: [] }
      if (node.holds !== 'data') {
        this.secret.set(index, this.loaded.get(index) ?? this.onServer(node))
        continue
      }
      const values = attempt(() => this.inTheClear(node))
      if (values instanceof Refusal) this.refusals.push(values.diagnostic)
      this.clear.set(index, values instanceof Refusal ? null : values)
    }
  }

  private inTheClear(node: Node): Values | null {
    const { nodes, inputs } = this.circuit
    if (node.kind === 'constant') return node.data.values
    if (node.kind === 'given') return inputs[node.input].values
    if (node.kind === 'decrypt') {
      const values = this.secret.get(node.operands[0])?.map(decode)
      return (node.integers ? values : values?.map(Number)) ?? null
    }
    const operands = node.operands.map((operand) => {
      const values = this.clear.get(operand)
      return values ? { shape: nodes[operand].shape, values } : null
    })
    if (!operands.every((operand) => operand !== null)) return null
    if (node.kind === 'check') return checkClear(node, operands[0], 0)
    return isManaged(node) ? computeClear(node, operands) : null
  }

  private onServer(node: Node): Fixed[] | null {
    if (node.kind === 'input') return Array.from(node.data.values, fixed)
    const operands = node.operands.map((operand) => this.fixedAt(operand))
    if (node.kind === 'load' || !operands.every((operand) => operand !== null)) return null
    const [a, b] = operands
    const pairwise = (combine: (x: Fixed, y: Fixed) => Fixed): Fixed[] => {
      const [left, right] = node.operands.map((operand) =>
        broadcastIndices(this.circuit.nodes[operand].shape, node.shape),
      )
      return Array.from(left, (i, k) => combine(a[i], b[right[k]]))
    }
    if (node.kind === 'encrypt') return a
    if (node.kind === 'add') return pairwise(plus)
    if (node.kind === 'subtract') return pairwise((x, y) => plus(x, negated(y)))
    if (node.kind === 'multiply') return pairwise(times)
    if (node.kind === 'negate') return a.map(negated)
    if (node.kind === 'concat') return operands.flat()

    const linear = isManaged(node) && mapOf(this.circuit, node)
    if (!linear) return null
    const [x, factors] = node.operands[0] === linear.operand ? [a, b] : [b, a]
    const sums: Fixed[] = []
    forEachRow(linear.map, (row, columns, weights) => {
      sums[row] = exactly(0n)
      columns.forEach((column, k) => {
        if (column < 0) return
        const term = linear.map.weighted ? times(factors[weights[k]], x[column]) : x[column]
        sums[row] = plus(sums[row], term)
      })
    })
    return sums
  }
}
