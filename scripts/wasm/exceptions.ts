// Rewrites exception handling from its form of 2025 (`try_table` and `exnref`) to the older one
// (`try` and `catch`), which Node 20 and browsers since 2021 have. The module has one tag, whose
// payload is the address of the C++ exception, so that i32 can stand for the `exnref`.
import { list, Reader, SECTION, sized, unsigned, type Bytes, type Module } from './binary.ts'
import { OP, readBody, readHandler, rewrite, writeBody, type Handler } from './instructions.ts'

const [I32, EXNREF, FUNCTION_TYPE] = [0x7f, 0x69, 0x60]
const TAG = 0

const plain = (type: number): number => (type === EXNREF ? I32 : type)

/** What ends a `try_table`. Inside a `catch`, the `try` itself is one more label. */
function catchClause({ hasTag, hasReference, label }: Handler, spareLocal: number[]): number[] {
  const opening = hasTag || hasReference ? [OP.catch, TAG] : [OP.catchAll]
  const twice =
    hasTag && hasReference ? [OP.localTee, ...spareLocal, OP.localGet, ...spareLocal] : []
  return [...opening, ...twice, OP.br, ...unsigned(label + 1), OP.end]
}

function lowerBody(bytes: Uint8Array, parameterCount: number): Uint8Array {
  const { locals, code } = readBody(bytes)
  const spareLocal = unsigned(locals.reduce((sum, { count }) => sum + count, parameterCount))
  /** For each open block, what its `end` becomes. */
  const endings: (Bytes | undefined)[] = []

  const lowered = rewrite(code, (op, operands) => {
    if (op === OP.throwRef) return [OP.throw, TAG]
    if (op === OP.end) return endings.pop()
    if (op === OP.block || op === OP.loop || op === OP.if) {
      endings.push(undefined)
      return code[operands] === EXNREF ? [op, I32] : undefined
    }
    if (op !== OP.tryTable) return undefined
    const reader = new Reader(code.subarray(operands))
    reader.number()
    const [type, ...more] = reader.bytes.subarray(0, reader.offset)
    const handlers = reader.list(() => readHandler(reader))
    if (handlers.length !== 1) throw new Error('A try_table has not just one handler')
    endings.push(catchClause(handlers[0], spareLocal))
    return [OP.try, plain(type), ...more]
  })
  const plainLocals = locals.map(({ count, type }) => ({ count, type: plain(type) }))
  return writeBody({ locals: [...plainLocals, { count: 1, type: I32 }], code: lowered })
}

export function lowerExceptions(module: Module): void {
  const types = module.types()
  for (const own of module.functions)
    own.body = lowerBody(own.body, types[own.type].parameters.length)
  const lowered = types.map(({ parameters, results }) => [
    FUNCTION_TYPE,
    ...sized(parameters.map(plain)),
    ...sized(results.map(plain)),
  ])
  module.write(SECTION.type, list(lowered))
}
