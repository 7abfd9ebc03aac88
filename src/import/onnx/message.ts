import { PbfReader } from 'pbf'
import { ModelFault } from '../fault.ts'

const [VARINT, FIXED64, BYTES, FIXED32] = [0, 1, 2, 5]
/** A model's lists of numbers may come unpacked, with a field for each. */
const MAX_FIELDS = 5_000_000

export const notOnnx = (): ModelFault =>
  new ModelFault('This is not an ONNX model, or it is damaged. Export it again.')
const cutShort = (): ModelFault =>
  new ModelFault('The model is cut short, or it is not an ONNX file. Export or copy it again.')

function varint(reader: PbfReader): number {
  try {
    const value = reader.readVarint(true)
    if (reader.pos <= reader.length) return value
  } catch {
    // pbf throws a bare Error for a number without end.
  }
  throw cutShort()
}

/** One protobuf message. pbf reads past the end of its bytes without a word, so that is checked here. */
export class Message {
  /** A number for a varint; bytes for anything else. */
  private readonly fields = new Map<number, (number | Uint8Array)[]>()

  constructor(bytes: Uint8Array) {
    const reader = new PbfReader(bytes)
    const next = (length: number): Uint8Array => {
      if (length < 0 || length > bytes.length - reader.pos) throw cutShort()
      return bytes.subarray(reader.pos, (reader.pos += length))
    }
    const read = (type: number): number | Uint8Array => {
      if (type === VARINT) return varint(reader)
      if (type === BYTES) return next(varint(reader))
      if (type === FIXED32 || type === FIXED64) return next(type === FIXED32 ? 4 : 8)
      throw notOnnx()
    }
    for (let count = 0; reader.pos < bytes.length; count++) {
      if (count === MAX_FIELDS)
        throw new ModelFault('The model is too large: it has millions of parts.')
      const tag = varint(reader)
      if (tag < 8) throw notOnnx()
      const values = this.fields.get(Math.floor(tag / 8)) ?? []
      this.fields.set(Math.floor(tag / 8), values)
      values.push(read(tag % 8))
    }
  }

  has(field: number): boolean {
    return this.fields.has(field)
  }

  bytes(field: number): Uint8Array[] {
    return (this.fields.get(field) ?? []).filter((value) => typeof value !== 'number')
  }

  messages(field: number): Message[] {
    return this.bytes(field).map((bytes) => new Message(bytes))
  }

  /** An absent message reads as an empty one. */
  message(field: number): Message {
    return new Message(this.bytes(field).at(-1) ?? new Uint8Array())
  }

  texts(field: number): string[] {
    return this.bytes(field).map((bytes) => decoder.decode(bytes))
  }

  text(field: number): string {
    return this.texts(field).at(-1) ?? ''
  }

  /** Packed or not. */
  integers(field: number): number[] {
    return (this.fields.get(field) ?? []).flatMap((value) => {
      if (typeof value === 'number') return value
      const [reader, integers] = [new PbfReader(value), [] as number[]]
      while (reader.pos < value.length) integers.push(varint(reader))
      return integers
    })
  }

  integer(field: number): number {
    return this.integers(field).at(-1) ?? 0
  }

  /** Floats or doubles, packed or not. */
  reals(field: number, size: 4 | 8): number[] {
    return this.bytes(field).flatMap((bytes) => {
      if (bytes.length % size !== 0) throw notOnnx()
      const reader = new PbfReader(bytes)
      return Array.from({ length: bytes.length / size }, () =>
        size === 4 ? reader.readFloat() : reader.readDouble(),
      )
    })
  }
}

const decoder = new TextDecoder()
