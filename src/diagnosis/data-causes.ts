import type { Miss } from '../analysis/accuracy.ts'
import type { Truth } from '../analysis/circuit-oracle.ts'
import { functionLabel } from '../compiler/approximations.ts'
import type { Planned } from '../compiler/compile.ts'
import { radius } from '../math/interval.ts'
import { formatScalar, realPart } from '../math/scalar.ts'
import { ancestry, type Node } from '../model/circuit.ts'
import { error, type Diagnostic } from '../model/diagnostic.ts'
import type { Execution } from '../runtime/execution.ts'
import { describeMiss, type JudgedOutput } from './outputs.ts'

const STEEP: Node['kind'][] = ['compare', 'floor', 'order', 'divide', 'raise', 'approximate']

/** Why an output is wrong although every SEAL call did as it should: the data lies in a bad place. */
export class DataCauses {
  private readonly compiled: Planned
  private readonly execution: Execution
  private readonly truth: Truth

  constructor(compiled: Planned, execution: Execution, truth: Truth) {
    this.compiled = compiled
    this.execution = execution
    this.truth = truth
  }

  /** A value that is too small beside its range for the error that the compiler had to allow. */
  tooFine({ result, node }: JudgedOutput, miss: Miss): Diagnostic {
    const { circuit, ranges, precision } = this.compiled.prepared
    const reach = `Its range reaches ${formatScalar(radius(ranges[node]), 2)}`
    const reason = precision.promised
      ? `${reach}, and the parameters cannot keep all of that range so finely. Declare narrower ranges, or bring the data nearer to 1 in size.`
      : `${reach}, and the approximations were fitted to that. Declare narrower ranges, or ask for more with a precision line.`
    const message = `${describeMiss(result, miss)} ${reason}`
    return error('precision-lost', circuit.nodes[node].span, message)
  }

  /** A client line takes a decryption as exact, and what follows can make its error large. */
  magnifiedByClient({ result, node, miss }: JudgedOutput): Diagnostic | null {
    const { nodes } = this.compiled.prepared.circuit
    const sources = [...ancestry(nodes, [node])].sort((a, b) => a - b).map((index) => nodes[index])
    const steep = sources.find(
      ({ holds, kind, stage }) => holds === 'data' && stage > 0 && STEEP.includes(kind),
    )
    const blamed = steep ?? sources.find(({ kind }) => kind === 'decrypt')
    if (!miss || !blamed) return null
    const message = `${describeMiss(result, miss)} This line reads a decrypted value, which has a small error, and what is done with it makes that error large. Ask for more precision, or round a value that should be whole before you use it.`
    return { ...error('precision-lost', blamed.span, message), isOfData: true }
  }

  insideGap(output: number): Diagnostic | null {
    const { circuit, approximations } = this.compiled.prepared
    for (const index of [...ancestry(circuit.nodes, [output])].sort((a, b) => a - b)) {
      const [node, closest, gap] = [
        circuit.nodes[index],
        this.truth.closest.get(index),
        approximations.get(index)?.gap,
      ]
      if (node.kind !== 'approximate' || !closest || !gap || closest.distance >= gap) continue
      const [which, from] =
        node.operands.length > 1 ? ['the operands', 'apart'] : ['the operand', 'from 0']
      const message = `This ${functionLabel(node)} is a polynomial that is right only with ${which} at least ${formatScalar(gap, 3)} ${from}, a 32nd of the range, but at position ${closest.position} that is ${formatScalar(closest.distance, 3)}. A narrower range makes the gap smaller.`
      return { ...error('precision-lost', node.span, message), isOfData: true }
    }
    return null
  }

  /** Only a loaded value can be outside its range by now, and polynomials rely on that range. */
  outsideDeclaredRange(output: number): Diagnostic | null {
    const { prepared, schedule } = this.compiled
    const { nodes } = prepared.circuit
    const sources = [...ancestry(nodes, [output])]
    if (!sources.some((index) => ['approximate', 'compare'].includes(nodes[index].kind)))
      return null
    for (const index of sources) {
      const node = nodes[index]
      if (node.kind !== 'load' || !node.range) continue
      const [low, high] = node.range
      const values =
        this.execution.loaded.get(schedule.parts[index]?.[0].step ?? -1)?.values.map(realPart) ?? []
      const slot = values.findIndex((x) => Math.max(low - x, x - high) > (high - low) / 1000)
      if (slot < 0) continue
      const message = `Slot ${slot} of "${node.file}" holds ${formatScalar(values[slot], 4)}, outside the declared range ${low}..${high}. Widen the range, or take a slice of the slots that hold data.`
      return error('out-of-range', node.span, message)
    }
    return null
  }
}
