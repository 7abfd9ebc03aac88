// Walks the instructions of a function, for the subset of WebAssembly that node-seal's build uses.
import { join, list, Reader, unsigned, type Bytes } from './binary.ts'

export const OP = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  try: 0x06,
  catch: 0x07,
  throw: 0x08,
  throwRef: 0x0a,
  end: 0x0b,
  br: 0x0c,
  brTable: 0x0e,
  call: 0x10,
  callIndirect: 0x11,
  catchAll: 0x19,
  tryTable: 0x1f,
  localGet: 0x20,
  localTee: 0x22,
  i32Const: 0x41,
  /** What follows it says which instruction this is. */
  prefix: 0xfc,
} as const

export const MEMORY_COPY = 10
const MEMORY_FILL = 11
const LAST_SATURATING_TRUNCATION = 7

/** Runs of opcodes, and how many LEB128 numbers follow each. */
const OPERAND_COUNTS: [first: number, last: number, count: number][] = [
  [0x00, 0x01, 0], // unreachable, nop
  [0x02, 0x04, 1], // block, loop, if
  [0x05, 0x05, 0], // else
  [0x08, 0x08, 1], // throw
  [0x0a, 0x0b, 0], // throw_ref, end
  [0x0c, 0x0d, 1], // br, br_if
  [0x0f, 0x0f, 0], // return
  [0x10, 0x10, 1], // call
  [0x11, 0x11, 2], // call_indirect
  [0x1a, 0x1b, 0], // drop, select
  [0x20, 0x24, 1], // locals and globals
  [0x28, 0x3e, 2], // loads and stores
  [0x3f, 0x42, 1], // the memory's size, and integer constants
  [0x45, 0xc4, 0], // arithmetic
]

const skipNumbers =
  (count: number) =>
  (reader: Reader): void => {
    for (let i = 0; i < count; i++) reader.number()
  }

function skipPrefixed(reader: Reader): void {
  const op = reader.number()
  if (op === MEMORY_COPY) reader.take(2)
  else if (op === MEMORY_FILL) reader.take(1)
  else if (op > LAST_SATURATING_TRUNCATION) throw new Error(`Unknown instruction 0xfc ${op}`)
}

export interface Handler {
  hasTag: boolean
  hasReference: boolean
  label: number
}

/** One clause of a `try_table`. */
export function readHandler(reader: Reader): Handler {
  const kind = reader.byte()
  const hasTag = kind < 2
  if (hasTag) reader.number()
  return { hasTag, hasReference: kind % 2 === 1, label: reader.number() }
}

const SKIP_OPERANDS = new Map<number, (reader: Reader) => unknown>([
  [OP.brTable, (reader) => skipNumbers(reader.number() + 1)(reader)],
  [OP.tryTable, (reader) => [reader.number(), reader.list(() => readHandler(reader))]],
  [0x43, (reader) => reader.take(4)], // f32.const
  [0x44, (reader) => reader.take(8)], // f64.const
  [OP.prefix, skipPrefixed],
])
for (const [first, last, count] of OPERAND_COUNTS) {
  for (let op = first; op <= last; op++) SKIP_OPERANDS.set(op, skipNumbers(count))
}

export interface Body {
  locals: { count: number; type: number }[]
  code: Uint8Array
}

export function readBody(bytes: Uint8Array): Body {
  const reader = new Reader(bytes)
  const locals = reader.list(() => ({ count: reader.number(), type: reader.byte() }))
  return { locals, code: reader.rest() }
}

export const writeBody = ({ locals, code }: Body): Uint8Array =>
  join([list(locals.map(({ count, type }) => [...unsigned(count), type])), code])

/** `replace` gets each opcode and the offset of its operands, and may give bytes to stand in its place. */
export function rewrite(
  code: Uint8Array,
  replace: (op: number, operands: number) => Bytes | undefined,
): Uint8Array {
  const reader = new Reader(code)
  const parts: Bytes[] = []
  let copied = 0
  while (!reader.isDone) {
    const start = reader.offset
    const op = reader.byte()
    const skip = SKIP_OPERANDS.get(op)
    if (!skip) throw new Error(`Unknown instruction 0x${op.toString(16)}`)
    skip(reader)
    const replacement = replace(op, start + 1)
    if (!replacement) continue
    parts.push(code.subarray(copied, start), replacement)
    copied = reader.offset
  }
  return join([...parts, code.subarray(copied)])
}
