// Just enough of WebAssembly's binary format to edit a module and leave every other byte as it is.

const HEADER_BYTES = 8

export const SECTION = { custom: 0, type: 1, function: 3, table: 4, element: 9, code: 10 } as const

export class Reader {
  readonly bytes: Uint8Array
  offset = 0

  constructor(bytes: Uint8Array) {
    this.bytes = bytes
  }

  get isDone(): boolean {
    return this.offset >= this.bytes.length
  }

  byte(): number {
    if (this.isDone) throw new Error('The wasm ends before its code does')
    return this.bytes[this.offset++]
  }

  /** An unsigned LEB128 number. A signed one has the same length, so this skips those too. */
  number(): number {
    let value = 0
    for (let weight = 1; ; weight *= 128) {
      const byte = this.byte()
      value += (byte % 128) * weight
      if (byte < 128) return value
    }
  }

  take(count: number): Uint8Array {
    this.offset += count
    return this.bytes.subarray(this.offset - count, this.offset)
  }

  /** Bytes that follow their own length. */
  sized(): Uint8Array {
    return this.take(this.number())
  }

  rest(): Uint8Array {
    return this.take(this.bytes.length - this.offset)
  }

  /** Items that follow their own count. */
  list<Item>(read: () => Item): Item[] {
    return Array.from({ length: this.number() }, read)
  }
}

export type Bytes = Uint8Array | number[]

export const join = (parts: Bytes[]): Uint8Array<ArrayBuffer> =>
  Buffer.concat(parts.map((part) => (Array.isArray(part) ? Uint8Array.from(part) : part)))

export function unsigned(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...unsigned(Math.floor(value / 128))]
}

/** For a value that is not negative. */
export function signed(value: number): number[] {
  return value < 64 ? [value] : [128 + (value % 128), ...signed(Math.floor(value / 128))]
}

export const sized = (bytes: Bytes): Uint8Array => join([unsigned(bytes.length), bytes])
export const list = (items: Bytes[]): Uint8Array => join([unsigned(items.length), ...items])

export class Module {
  private readonly header: Uint8Array
  private readonly sections: { id: number; content: Uint8Array }[] = []
  /** The module's own functions, without the imported ones: each body, and its type's index. */
  readonly functions: { type: number; body: Uint8Array }[]

  constructor(wasm: Uint8Array) {
    const reader = new Reader(wasm)
    this.header = reader.take(HEADER_BYTES)
    while (!reader.isDone) this.sections.push({ id: reader.byte(), content: reader.sized() })
    const [types, code] = [this.read(SECTION.function), this.read(SECTION.code)]
    const bodies = code.list(() => code.sized())
    this.functions = types
      .list(() => types.number())
      .map((type, at) => ({ type, body: bodies[at] }))
  }

  private section(id: number): { content: Uint8Array } {
    const section = this.sections.find((candidate) => candidate.id === id)
    if (!section) throw new Error(`The wasm has no section ${id}`)
    return section
  }

  read(id: number): Reader {
    return new Reader(this.section(id).content)
  }

  write(id: number, content: Uint8Array): void {
    this.section(id).content = content
  }

  /** The types of each function type's parameters and results. */
  types(): { parameters: Uint8Array; results: Uint8Array }[] {
    const reader = this.read(SECTION.type)
    return reader.list(() => {
      reader.byte()
      return { parameters: reader.sized(), results: reader.sized() }
    })
  }

  addCustomSection(name: string, content: Uint8Array): void {
    this.sections.push({ id: SECTION.custom, content: join([sized(Buffer.from(name)), content]) })
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    this.write(SECTION.function, list(this.functions.map(({ type }) => unsigned(type))))
    this.write(SECTION.code, list(this.functions.map(({ body }) => sized(body))))
    return join([
      this.header,
      ...this.sections.flatMap(({ id, content }) => [[id], sized(content)]),
    ])
  }
}
