// Which nodes are affine in the values that can vary, and with what weights.
import { expand, type Bounds } from '../../math/bounds.ts'
import { broadcastIndices } from '../../math/indexing.ts'
import { gatherMap, type RowMap } from '../../math/linear.ts'
import { lengthOf, type Shape } from '../../model/values.ts'
import type { Use } from '../../primitives/primitive.ts'
import { primitiveOf } from '../../primitives/table.ts'
import type { Bounded } from './arrays.ts'

/** What one operand adds to a result. `weights` is read where the map is weighted. */
export interface Contribution {
  position: number
  map: RowMap
  weights: Float64Array | null
  sign: 1 | -1
}

const isKnown = ({ values }: Bounded): boolean => values !== undefined

/** The positions of the operands in which a primitive is affine; none if it is not. */
export function affineIn(use: Use, operands: Bounded[]): number[] {
  const { family } = primitiveOf(use)
  if (use.complex) return []
  if (use.kind === 'multiply' || (family === 'linear' && operands.length === 2)) {
    if (isKnown(operands[1])) return [0]
    return isKnown(operands[0]) && use.kind !== 'convolve' ? [1] : []
  }
  if (use.kind === 'take' || use.kind === 'divide') return isKnown(operands[1]) ? [0] : []
  const adds = ['add', 'subtract', 'negate', 'conjugate'].includes(use.kind)
  return adds || family === 'linear' || family === 'gather' ? [...operands.keys()] : []
}

/** Whether one element of an operand can go into several results. */
export function fansOut(use: Use, operand: Shape): boolean {
  if (lengthOf(use.shape) > lengthOf(operand) && use.kind !== 'concat') return true
  return ['contract', 'convolve', 'take'].includes(use.kind) && lengthOf(use.shape) > 1
}

const hasRows = ({ shape, bounds }: Bounded, rows: number): boolean =>
  shape[0] === rows && bounds.shape[0] === 1

/** Whether each row of the result is the same function of the same row of its operands. */
export function treatsRowsAlike(use: Use, operands: Bounded[]): boolean {
  const [[rows], [x, y]] = [use.shape, operands]
  if (primitiveOf(use).family === 'elementwise') {
    return operands.every((operand) =>
      operand.shape.length < use.shape.length
        ? isKnown(operand)
        : hasRows(operand, rows) || (isKnown(operand) && operand.shape[0] === 1),
    )
  }
  if (!hasRows(x, rows)) return false
  if (use.kind === 'view') return use.strides[0] === lengthOf(x.shape) / rows
  if (use.kind === 'sum' || use.kind === 'take') return (use.axis ?? 0) > 0
  if (use.kind === 'contract') return x.shape.length > 1 && y.shape.length <= 2 && isKnown(y)
  return use.kind === 'convolve'
}

/** The operands' shapes are those of the part that is worked out, which may be a first row. */
export function contributionOf(use: Use, operands: Bounded[], position: number): Contribution {
  const primitive = primitiveOf(use)
  const other = operands[1 - position]
  const valuesOf = (bounds: Bounds, shape: Shape): Float64Array => expand(bounds, shape).low
  if (primitive.family === 'gather') {
    const map = gatherMap(primitive.sources(use, operands, position))
    return { position, map, weights: null, sign: 1 }
  }
  if (primitive.family === 'linear') {
    const map = primitive.map(use, operands, position)
    return {
      position,
      map,
      weights: map.weighted ? valuesOf(other.bounds, other.shape) : null,
      sign: 1,
    }
  }
  const sources = broadcastIndices(operands[position].shape, use.shape)
  if (use.kind !== 'multiply' && use.kind !== 'divide') {
    const isNegated = use.kind === 'negate' || (use.kind === 'subtract' && position === 1)
    return { position, map: gatherMap(sources), weights: null, sign: isNegated ? -1 : 1 }
  }
  const factors = valuesOf(other.bounds, use.shape)
  const row = (result: number, columns: Int32Array, weights: Int32Array): void => {
    columns[0] = sources[result]
    weights[0] = result
  }
  const weights = use.kind === 'divide' ? factors.map((divisor) => 1 / divisor) : factors
  return { position, map: { ...gatherMap(sources), weighted: true, row }, weights, sign: 1 }
}
