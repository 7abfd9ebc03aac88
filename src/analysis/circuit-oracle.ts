import { isSmooth } from '../math/real-functions.ts'
import * as scalars from '../math/scalar.ts'
import type { Scalar } from '../math/scalar.ts'
import { isManaged, lastUses, type Circuit, type Node } from '../model/circuit.ts'
import { attempt, error, Refusal, type Diagnostic } from '../model/diagnostic.ts'
import type { SealParameters } from '../model/parameters.ts'
import { broadcastTo, lengthOf, type Range, type Tensor, type Values } from '../model/values.ts'
import { evaluate } from '../primitives/table.ts'
import { checkClear, computeClear } from './clear-values.ts'
import { SlotArithmetic, type Content } from './slot-arithmetic.ts'

// Integers are worked out modulo this multiple of the plain modulus, so that sixty squarings do not
// fill the memory. Anything that SEAL could hold is exact, and the rest stays visibly too large.
const HEADROOM = (1n << 521n) - 1n
export const LARGEST_EXACT = 1n << 400n

/** What the user meant, by plain arithmetic. Null stands for what cannot be known. */
export interface Truth {
  /** By node, for those that are outputs. */
  outputs: Map<number, Scalar[] | null>
  /** By node, for what is computed in the clear; none where that needs a value from a file. */
  clear: Map<number, Values>
  /** By node: the least and the greatest value, or ± the magnitude under CKKS. */
  extremes: (Range | null)[]
  /** For sign and its relatives: the position where the operands are closest, and how close. */
  closest: Map<number, { position: number; distance: number }>
  /** By node: an error for each `within` or client line that this data belies. */
  falseClaims: Map<number, Diagnostic>
}

/** `loaded` gives the content of loaded values, by node, once they have been decrypted. */
export function evaluateCircuit(
  circuit: Circuit,
  parameters: Pick<SealParameters, 'scheme' | 'degree' | 'plainModulus'>,
  loaded: ReadonlyMap<number, Content> = new Map(),
): Truth {
  const { nodes } = circuit
  const { plainModulus } = parameters
  const slots = new SlotArithmetic(parameters, plainModulus && plainModulus * HEADROOM)
  const truth: Truth = {
    outputs: new Map(),
    clear: new Map(),
    extremes: [],
    closest: new Map(),
    falseClaims: new Map(),
  }
  for (const { node } of circuit.outputs) truth.outputs.set(node, null)
  const contents: (Content | null)[] = []
  const last = lastUses(
    nodes.map(({ operands, meaning }) => ({
      operands: [...operands, ...(meaning?.operands ?? [])],
    })),
  )
  const valuesOf = (index: number, content: Content): Scalar[] =>
    slots.read(content, nodes[index].reading, lengthOf(nodes[index].shape))
  /** Null if one of them cannot be known. */
  const tensorsOf = (indices: number[]): Tensor[] | null => {
    const tensors = indices.map((index) => {
      const [node, content] = [nodes[index], contents[index]]
      const values =
        node.kind === 'constant'
          ? node.data.values
          : (truth.clear.get(index) ?? (content && valuesOf(index, content)))
      return values && { shape: node.shape, values }
    })
    return tensors.every((tensor) => tensor !== null) ? tensors : null
  }
  const asContent = ({ shape }: Node, values: Values): Content => ({
    values: Array.from(values),
    period: shape.length === 0 ? 1 : null,
    reading: 'slots',
  })
  const contentAt = (index: number): Content | null => {
    const node = nodes[index]
    const clear = truth.clear.get(index)
    if (clear) {
      const period = node.kind === 'given' ? node.period : null
      return { ...asContent(node, clear), reading: node.reading, ...(period && { period }) }
    }
    const isWritten = node.kind === 'input' || node.kind === 'constant'
    return isWritten ? { ...node.data, values: Array.from(node.data.values) } : contents[index]
  }

  const clearValuesOf = (node: Node): Values | null => {
    const operands = tensorsOf(node.operands)
    if (node.kind === 'given') return circuit.inputs[node.input].values
    if (!operands) return null
    const meant = node.meaning && tensorsOf(node.meaning.operands)
    if (node.meaning && meant) return node.meaning.evaluate(meant)
    if (isManaged(node)) return computeClear(node, operands)
    return node.kind === 'check'
      ? checkClear(node, operands[0], loaded.size > 0 && !node.integers ? 1e-3 : 0)
      : operands[0].values
  }

  const contentOf = (node: Node, index: number): Content | null => {
    if (node.guard) return null
    if (node.holds === 'data' && node.kind !== 'constant') {
      const values = attempt(() => clearValuesOf(node))
      if (values instanceof Refusal) truth.falseClaims.set(index, values.diagnostic)
      else if (values) truth.clear.set(index, values)
      return truth.outputs.has(index) ? contentAt(index) : null
    }
    if (node.kind === 'encrypt') {
      const values = truth.clear.get(node.operands[0])
      return values
        ? asContent(node, plainModulus ? values : Array.from(values, scalars.asFloating))
        : null
    }
    if (isManaged(node)) {
      const operands = tensorsOf(node.operands)
      if (!operands) return null
      if (node.kind === 'approximate' && !isSmooth(node.fn))
        truth.closest.set(
          index,
          closest(operands.map((x) => Array.from(broadcastTo(x, node.shape)))),
        )
      const meant = node.meaning && tensorsOf(node.meaning.operands)
      return asContent(
        node,
        meant && node.meaning
          ? node.meaning.evaluate(meant)
          : evaluate(node, operands, slots.reduce),
      )
    }
    if (node.kind === 'load') return loaded.get(index) ?? null
    // Large constants stay as they are, in their typed arrays.
    if (node.kind === 'constant' && !truth.outputs.has(index)) return null
    if (node.kind === 'input' || node.kind === 'constant') return contentAt(index)
    const operands = node.operands.map(contentAt)
    if (!operands.every((content) => content !== null)) return null
    if (node.kind === 'raw') return slots.apply(node.op, operands, node.integer)
    return asContent(
      node,
      operands.flatMap((x) => slots.read(x, 'slots')).slice(0, lengthOf(node.shape)),
    )
  }

  nodes.forEach((node, index) => {
    const content = contentOf(node, index)
    contents.push(content)
    const values = content && valuesOf(index, content)
    truth.extremes.push(values && extremesOf(values))
    const falseClaim = values && checkClaim(node, values, loaded.size > 0)
    if (falseClaim) truth.falseClaims.set(index, falseClaim)
    if (truth.outputs.has(index)) truth.outputs.set(index, values)
    for (const used of [...node.operands, ...(node.meaning?.operands ?? []), index])
      if (last[used] === index) contents[used] = null
  })
  return truth
}

/** What was loaded has been through a decryption, and under CKKS carries its error. */
function checkClaim({ claim, name }: Node, values: Scalar[], isNoisy: boolean): Diagnostic | null {
  if (!claim) return null
  const { low, high, span } = claim
  const slack = (high - low) * (isNoisy && typeof values[0] !== 'bigint' ? 1e-3 : 1e-12)
  const outside = values.map(scalars.realPart).find((x) => !(x >= low - slack && x <= high + slack))
  if (outside === undefined) return null
  const message = `For this data ${name ?? 'the value'} reaches ${scalars.formatScalar(outside, 4)}, outside the ${low}..${high} that within vouches for. Widen that range.`
  return error('out-of-range', span, message)
}

function closest([a, b = [0]]: Scalar[][]): { position: number; distance: number } {
  const distances = scalars.broadcast(a, b, scalars.distance)
  const position = distances.reduce(
    (best, distance, i) => (distance < distances[best] ? i : best),
    0,
  )
  return { position, distance: distances[position] }
}

function extremesOf(values: Scalar[]): Range {
  const [first] = values
  if (typeof first !== 'bigint') {
    const largest = scalars.largestMagnitude(values)
    return { low: -largest, high: largest }
  }
  let [low, high] = [first, first]
  for (const value of values) {
    if (typeof value !== 'bigint') continue
    if (value < low) low = value
    if (value > high) high = value
  }
  return { low, high }
}

export function fitsSigned({ low, high }: Range, plainModulus: bigint): boolean {
  const half = (plainModulus - 1n) / 2n
  return low >= -half && high <= half
}

/** Whether the residues tell these values apart, read either as signed or from 0. */
export function fitsModulus(range: Range, plainModulus: bigint): boolean {
  return fitsSigned(range, plainModulus) || (range.low >= 0 && range.high < plainModulus)
}
