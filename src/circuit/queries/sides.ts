// A query is cheap where one party has an operand in the clear: the client can then send its own
// data in another encoding, and the server can turn its data into tables that suit that encoding.
import { stridesOf } from '../../math/indexing.ts'
import { isBounded } from '../../math/interval.ts'
import { TEXT_CODES } from '../../math/text-code.ts'
import { ancestry } from '../../model/circuit.ts'
import type { CircuitBuilder } from '../builder.ts'
import { onClient } from '../client.ts'
import { isPrivate } from '../text.ts'
import type { Value } from '../values.ts'
import { view } from '../views.ts'

/** Integers that the client has in the clear. */
export interface Held {
  value: Value
  low: bigint
  high: bigint
  /** Notes how the server gets it, for whoever looks at the variable. */
  note(encoding: string): void
}

/** The secret nodes from x back to an input or a client line; null if the server computes on the way. */
function pathToClient({ circuit: { nodes } }: CircuitBuilder, x: number): number[] | null {
  const path = [x]
  for (const index of path) {
    const { kind, operands, reading } = nodes[index]
    if (kind === 'view' || kind === 'take') path.push(operands[0])
    else if ((kind !== 'input' && kind !== 'encrypt') || reading !== 'slots') return null
  }
  return path
}

/** The client's own copy of a secret that the server has only moved. Null for any other value. */
export function heldByClient(builder: CircuitBuilder, x: Value): Held | null {
  if (!isPrivate(builder, x)) return null
  const { nodes, inputs } = builder.circuit
  const noting = (indices: Iterable<number>) => (encoding: string) => {
    for (const index of indices) nodes[index].encoding = encoding
  }
  if (x.kind === 'texts') {
    const sources = ancestry(nodes, [builder.clearIndexOf(x.codes)])
    return { value: x.codes, ...TEXT_CODES, note: noting(sources) }
  }
  const path = pathToClient(builder, builder.indexOf(x))
  const range = builder.rangeOf(x)
  if (!path || !isBounded(range) || builder.isComplex(x)) return null

  const [root, ...moves] = path.toReversed()
  const value = moves.reduce(
    (inner, index) => {
      const node = nodes[index]
      const others = node.operands.slice(1).map((at): Value => ({ kind: 'node', index: at }))
      const body =
        node.kind === 'take'
          ? { kind: node.kind, axis: node.axis }
          : node.kind === 'view' && { kind: node.kind, offset: node.offset, strides: node.strides }
      if (!body) throw new Error(`${node.kind} does not move values`)
      return builder.addClear(body, [inner, ...others], node.shape, builder.holdsIntegers(inner))
    },
    onClient(builder, { kind: 'node', index: root }),
  )
  // Ranges are doubles, so past 2^53 they are widened, and then cut back to what is declared.
  const outward = (end: number, sign: 1 | -1): bigint =>
    BigInt(
      sign * Math.ceil(sign * end + (Number.isSafeInteger(end) ? 0 : Math.abs(end) * 2 ** -50)),
    )
  let [low, high] = [outward(range.low, -1), outward(range.high, 1)]
  const source = nodes[root]
  const declared = source.kind === 'input' ? inputs[source.data.input].range : null
  if (typeof declared?.low === 'bigint' && declared.low > low) low = declared.low
  if (typeof declared?.high === 'bigint' && declared.high < high) high = declared.high
  return { value, low, high, note: noting(path) }
}

/**
 * Public numbers as a value that is computed when the program runs. The compiler leaves out a
 * product with a constant 0, and the client could tell that from what it is asked to send.
 */
export function keptByServer(builder: CircuitBuilder, x: Value): Value {
  if (x.kind === 'node') return x
  const shape = builder.shapeOf(x)
  return view(builder, { kind: 'node', index: builder.clearIndexOf(x) }, shape, stridesOf(shape))
}

/** Says of a new node what its steps do not show. */
export function knownToBe(builder: CircuitBuilder, x: Value, low: number, high: number): Value {
  const node = builder.nodeOf(x)
  if (node) node.known = { low, high }
  return x
}

/** Says of a new node that it is 0 or 1. */
export function asFlag(builder: CircuitBuilder, x: Value): Value {
  const node = builder.nodeOf(knownToBe(builder, x, 0, 1))
  if (node) node.isFlag = true
  return x
}
