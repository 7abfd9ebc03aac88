// `table[i]` for a secret i. The index is cut into up to three digits, each sent as a one-hot code.
// The first picks a block of the table by a product with plaintexts, and the others pick within it.
import { lengthOf } from '../../model/values.ts'
import { evaluate } from '../../primitives/table.ts'
import { composite } from '../apply.ts'
import { compare, floorDivide, multiply, subtract } from '../arithmetic.ts'
import { matrixProduct, sum } from '../arrays.ts'
import type { CircuitBuilder } from '../builder.ts'
import { onServer } from '../client.ts'
import { integers, scalar, type Value } from '../values.ts'
import { broadcast, concat, moveAxis, reshape, slice, transpose } from '../views.ts'
import { heldByClient, keptByServer, knownToBe } from './sides.ts'

const SLOTS = 8192
// Each value of a leading digit takes a ciphertext, so past this a further digit is cheaper.
const LARGEST_LEADING = 32

/** The radices, the top one first. Each entry takes `size` slots. */
function radicesFor(entries: number, size: number): number[] {
  const last = 2 ** Math.max(1, Math.floor(Math.log2(SLOTS / size)))
  if (entries <= Math.max(last, LARGEST_LEADING)) return [entries]
  const blocks = Math.ceil(entries / last)
  if (blocks <= LARGEST_LEADING) return [blocks, last]
  const middle = 2 ** Math.round(Math.log2(blocks) / 2)
  return [Math.ceil(blocks / middle), middle, last]
}

/** For positions in a column, a matrix of flags for each digit. */
function oneHotCodes(builder: CircuitBuilder, positions: Value, radices: number[]): Value[] {
  let rest = positions
  return radices.map((radix, place) => {
    const weight = scalar(BigInt(lengthOf(radices.slice(place + 1))))
    const isLast = place === radices.length - 1
    const digit = isLast ? rest : floorDivide(builder, rest, weight)
    if (!isLast) rest = subtract(builder, rest, multiply(builder, digit, weight))
    return onServer(builder, compare(builder, '==', digit, integers(Array(radix).keys())))
  })
}

/** The rows of a matrix at the positions, which are in range and not negative. */
function rowsAt(builder: CircuitBuilder, matrix: Value, positions: Value): Value {
  const [count, [, width]] = [lengthOf(builder.shapeOf(positions)), builder.shapeOf(matrix)]
  const reach = builder.rangeOf(positions)
  const [first, last] = [Math.ceil(reach.low), Math.floor(reach.high)]
  const entries = last - first + 1
  const held = heldByClient(builder, positions)
  const radices = held ? radicesFor(entries, count * width) : [entries]
  held?.note(
    radices.length > 1
      ? `one-hot codes of ${radices.join(' and ')} values`
      : `a one-hot code of ${entries} values`,
  )
  const column = reshape(builder, held?.value ?? positions, [count, 1])
  const [top, ...others] = oneHotCodes(
    builder,
    subtract(builder, column, scalar(BigInt(first))),
    radices,
  )

  const { low, high } = builder.rangeOf(matrix)
  const anEntry = (x: Value): Value => knownToBe(builder, x, Math.min(0, low), Math.max(0, high))
  const reached = slice(builder, matrix, 0, { start: first, count: entries })
  const spare = lengthOf(radices) - entries
  const zeros = (): Value => broadcast(builder, keptByServer(builder, scalar(0n)), [spare, width])
  const padded = spare > 0 ? concat(builder, [reached, zeros()]) : reached
  const blocks = reshape(builder, padded, [radices[0], (lengthOf(radices) / radices[0]) * width])
  return others.reduce(
    (block, flags) => {
      const [[, radix], [, size]] = [builder.shapeOf(flags), builder.shapeOf(block)]
      const parts = reshape(builder, block, [count, radix, size / radix])
      const picked = multiply(builder, parts, reshape(builder, flags, [count, radix, 1]))
      return anEntry(sum(builder, picked, 1))
    },
    anEntry(matrixProduct(builder, top, blocks)),
  )
}

/** NumPy's `take` with secret positions. It tells the key holder those entries and no others. */
export function lookUp(
  builder: CircuitBuilder,
  table: Value,
  positions: Value,
  axis: number,
): Value {
  const [own, index] = [builder.shapeOf(table), builder.shapeOf(positions)]
  const shape = own.toSpliced(axis, 1, ...index)
  const use = { kind: 'take', axis, shape, span: builder.span, complex: false } as const
  return composite(builder, [table, positions], shape, {
    evaluate: (operands) => evaluate(use, operands),
    expand() {
      const others = own.toSpliced(axis, 1)
      const byRows = moveAxis(builder, keptByServer(builder, table), axis, 0)
      const rows = rowsAt(
        builder,
        reshape(builder, byRows, [own[axis], lengthOf(others)]),
        positions,
      )
      const order = others.map((_, at) => index.length + at).toSpliced(axis, 0, ...index.keys())
      return transpose(builder, reshape(builder, rows, [...index, ...others]), order)
    },
  })
}
