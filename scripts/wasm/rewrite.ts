// Makes Sealpad's wasm from node-seal's. docs/wasm.md says what each step is for.
import type { Build } from '../../src/engines/seal/instance.ts'
import { LINKS, REPLACEABLE, VECTOR_SECTION, type Link } from '../../src/engines/seal/links.ts'
import { join, list, Module, SECTION, signed, unsigned } from './binary.ts'
import { bodiesOf, compileVectorArithmetic } from './compile.ts'
import { lowerExceptions } from './exceptions.ts'
import { MEMORY_COPY, OP, readBody, rewrite, writeBody } from './instructions.ts'
import { checkStock, IMPORTED_FUNCTIONS, POSITIONS } from './stock.ts'

const [I32, FUNCREF, HAS_MAXIMUM] = [0x7f, 0x70, 1]

/** Sealpad's own code, which is the same for both builds. */
export interface Additions {
  /** Bodies that take the place of SEAL's in every engine. */
  scalar: [Link, Uint8Array][]
  shortCopy: Uint8Array
  vector: Uint8Array
}

export async function compileAdditions(): Promise<Additions> {
  const [divide] = await bodiesOf('division.wat')
  const [transform, transformBack, product] = await bodiesOf('residues.wat')
  const [shortCopy] = await bodiesOf('copy.wat')
  return {
    scalar: Object.entries({ divide, transform, transformBack, product }) as Additions['scalar'],
    shortCopy,
    vector: await compileVectorArithmetic(),
  }
}

/** Gives the new function's index. */
const addFunction = (module: Module, type: number, body: Uint8Array): number =>
  IMPORTED_FUNCTIONS + module.functions.push({ type, body }) - 1

function routeCopies(module: Module, shortCopy: Uint8Array): void {
  const call = [OP.call, ...unsigned(IMPORTED_FUNCTIONS + module.functions.length)]
  for (const own of module.functions) {
    const { locals, code } = readBody(own.body)
    const routed = rewrite(code, (op, at) =>
      op === OP.prefix && code[at] === MEMORY_COPY ? call : undefined,
    )
    own.body = writeBody({ locals, code: routed })
  }
  const type = module
    .types()
    .findIndex(
      ({ parameters, results }) =>
        parameters.join() === [I32, I32, I32].join() && results.length === 0,
    )
  addFunction(module, type, shortCopy)
}

/** Moves a function's body to a new one, and leaves a call through the table. Gives the new index. */
function redirect(module: Module, position: number, slot: number): number {
  const own = module.functions[position]
  const moved = addFunction(module, own.type, own.body)
  const { parameters } = module.types()[own.type]
  const code = join([
    ...Array.from(parameters, (_, index) => [OP.localGet, index]),
    [OP.i32Const, ...signed(slot), OP.callIndirect, ...unsigned(own.type), 0, OP.end],
  ])
  own.body = writeBody({ locals: [], code })
  return moved
}

/** Gives each link a slot at the end of the function table. */
function addLinks(module: Module, positions: Record<Link, number>): void {
  const table = module.read(SECTION.table)
  // The count of tables, the type of their elements, and whether they have a maximum.
  table.take(3)
  const firstSlot = table.number()
  const size = unsigned(firstSlot + LINKS.length)
  module.write(SECTION.table, list([[FUNCREF, HAS_MAXIMUM, ...size, ...size]]))

  const indices = LINKS.map((name, at) =>
    REPLACEABLE.some((other) => other === name)
      ? redirect(module, positions[name], firstSlot + at)
      : IMPORTED_FUNCTIONS + positions[name],
  )
  const elements = module.read(SECTION.element)
  const segment = [[0, OP.i32Const, ...signed(firstSlot), OP.end], list(indices.map(unsigned))]
  module.write(
    SECTION.element,
    join([unsigned(elements.number() + 1), elements.rest(), ...segment]),
  )
}

export function rewriteStock(stock: Uint8Array, build: Build, additions: Additions): Uint8Array {
  checkStock(stock, build)
  const module = new Module(stock)
  const positions = POSITIONS[build]
  for (const [name, body] of additions.scalar) module.functions[positions[name]].body = body
  routeCopies(module, additions.shortCopy)
  lowerExceptions(module)
  addLinks(module, positions)
  module.addCustomSection(VECTOR_SECTION, additions.vector)
  return module.toBytes()
}
