import { stridedIndices, stridesOf } from '../../math/indexing.ts'
import { ancestry, isManaged, type Circuit, type Node } from '../../model/circuit.ts'
import type { FreeRows } from '../../model/clear.ts'
import type { Ends, Shape } from '../../model/values.ts'
import type { Lowered } from '../lowering/lower.ts'

/** The axis of a value that runs over the rows; null for one that is the same for every row. */
type RowAxis = number | null

const MIXED = 'mixed'

/** The axis of an operand that broadcasting pairs with this axis of the result. */
function aligned(operand: Shape, rank: number, axis: number, count: number): RowAxis {
  const own = axis - (rank - operand.length)
  return own >= 0 && operand[own] === count ? own : null
}

const variesByRow = (ends: Ends | undefined, rank: number, axis: number): boolean =>
  !!ends &&
  [ends.low, ends.high].some(({ shape }) => (shape[axis - (rank - shape.length)] ?? 1) > 1)

function throughView(
  node: Node & { kind: 'view' },
  operand: Shape,
  axis: number,
): RowAxis | typeof MIXED {
  const count = node.shape[axis]
  if (count > 1 && node.strides[axis] === 0) return null
  const sources = stridedIndices(node.shape, node.strides, node.offset)
  const stride = stridesOf(node.shape)[axis]
  const own = stridesOf(operand).findIndex(
    (ownStride, at) =>
      operand[at] === count &&
      sources.every(
        (source, i) => Math.floor(source / ownStride) % count === Math.floor(i / stride) % count,
      ),
  )
  return own >= 0 ? own : count === 1 ? null : MIXED
}

/** The row axis of each operand, given that of the result. */
function operandAxes(node: Node, shapes: Shape[], axis: number): (RowAxis | typeof MIXED)[] {
  const [rank, count] = [node.shape.length, node.shape[axis]]
  if (node.kind === 'check' && variesByRow(node.ends, rank, axis)) return [MIXED]
  if (!isManaged(node)) return node.kind === 'raw' || node.kind === 'shaped' ? [MIXED] : [axis]
  switch (node.kind) {
    case 'view':
      return [throughView(node, shapes[0], axis)]
    case 'take': {
      const inIndices = axis - node.axis
      if (inIndices < 0) return [axis, null]
      return inIndices < shapes[1].length ? [null, inIndices] : [axis - shapes[1].length + 1, null]
    }
    case 'concat':
      return shapes.map(() => (axis === 0 ? MIXED : axis))
    case 'sum':
    case 'order':
      if (node.axis === null) return [MIXED]
      if (rank === shapes[0].length) return [axis === node.axis ? MIXED : axis]
      return [axis < node.axis ? axis : axis + 1]
    case 'contract': {
      const [left, right] = shapes
      const batchRank = Math.max(0, left.length - 2, right.length - 2)
      if (axis < batchRank)
        return shapes.map((shape) => aligned(shape.slice(0, -2), batchRank, axis, count))
      return axis === batchRank && left.length > 1
        ? [left.length - 2, null]
        : [null, right.length - 1]
    }
    case 'convolve':
      return [axis === 0 ? 0 : MIXED, null]
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'negate':
    case 'conjugate':
    case 'power':
    case 'polynomial':
    case 'approximate':
    case 'compare':
    case 'divide':
    case 'raise':
    case 'floor':
      return shapes.map((shape) => aligned(shape, rank, axis, count))
  }
}

/** Follows the first axis of the outputs back to the inputs. Null if anything on the way mixes it. */
function traceRows({ nodes, inputs, outputs, shapesRead }: Circuit): FreeRows | null {
  const inputOf = (node: Node): number | undefined =>
    node.kind === 'input' ? node.data.input : node.kind === 'given' ? node.input : undefined
  const isSecret = ({ holds, clientOnly }: Node): boolean => holds !== 'data' || !!clientOnly
  const count = outputs
    .map(({ node }) => nodes[node])
    .find((node) => isSecret(node) && node.shape.length > 0)?.shape[0]
  if (count === undefined) return null
  const withRows = outputs.filter(
    ({ node }) => isSecret(nodes[node]) && nodes[node].shape[0] === count,
  )

  const axes = new Map<number, RowAxis>()
  const inputAxes = new Map<number, RowAxis>()
  const agrees = (known: Map<number, RowAxis>, key: number, axis: RowAxis): boolean =>
    known.has(key) ? known.get(key) === axis : !!known.set(key, axis)
  for (const output of outputs) axes.set(output.node, withRows.includes(output) ? 0 : null)
  for (let index = nodes.length - 1; index >= 0; index--) {
    const [node, axis] = [nodes[index], axes.get(index)]
    if (axis === undefined) continue
    const input = inputOf(node)
    if (input !== undefined && !agrees(inputAxes, input, axis)) return null
    const isRowInput =
      input !== undefined && axis === 0 && !variesByRow(inputs[input].ends, node.shape.length, 0)
    if (axis !== null && node.operands.length === 0 && !isRowInput) return null

    const shapes = node.operands.map((operand) => nodes[operand].shape)
    const found = axis === null ? shapes.map(() => null) : operandAxes(node, shapes, axis)
    for (const [position, operand] of node.operands.entries()) {
      const own = found[position] ?? null
      // Public data has no rows: with one row it is the same for all, and with more it fixes their number.
      if (own === MIXED || (own !== null && count > 1 && !isSecret(nodes[operand]))) return null
      if (!agrees(axes, operand, isSecret(nodes[operand]) ? own : null)) return null
    }
  }

  const rowInputs = [...inputAxes]
    .flatMap(([input, axis]) => (axis === 0 ? [input] : []))
    .sort((a, b) => a - b)
  const readsCount = [...ancestry(nodes, shapesRead)].some((index) =>
    rowInputs.includes(inputOf(nodes[index]) ?? -1),
  )
  if (rowInputs.length === 0 || readsCount) return null
  return { count, inputs: rowInputs, outputs: withRows.map(({ name }) => name) }
}

/** The inputs and outputs of which generated code can take any number of rows, if there are any. */
export function freeRowsOf(lowered: Lowered): FreeRows | null {
  const rows = traceRows(lowered.circuit)
  if (rows?.count !== 1) return rows
  // One row looks like any axis of size 1, and a sum over it like no step at all. Two rows do not.
  const twice = lowered.doubling(rows.inputs)
  const isAlike =
    twice.diagnostics.length === lowered.diagnostics.length &&
    JSON.stringify(traceRows(twice.circuit)) === JSON.stringify({ ...rows, count: 2 })
  return isAlike ? rows : null
}
