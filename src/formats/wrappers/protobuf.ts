import { PbfReader } from 'pbf'
import { damaged, FileFault } from '../fault.ts'
import { MAX_OBJECTS } from '../seal/objects.ts'

const [VARINT, DOUBLE, BYTES] = [0, 1, 2]

/** The values of each field of a message, by field number. */
export class Message {
  private readonly fields: [number: number, value: number | Uint8Array, type: number][] = []

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = new PbfReader(bytes)
    const advance = (length: number): number => {
      if (length <= bytes.length - reader.pos) return (reader.pos += length)
      throw new FileFault('is cut short: it ends inside a part. Save or copy it again.')
    }
    while (reader.pos < bytes.length) {
      if (this.fields.length > MAX_OBJECTS) {
        throw new FileFault(`has more than ${MAX_OBJECTS} parts, the limit for a file.`, 'limit')
      }
      const tag = varint(reader)
      const [number, type] = [Math.floor(tag / 8), tag % 8]
      if (type === VARINT) this.fields.push([number, varint(reader), type])
      else if (type === DOUBLE) {
        this.fields.push([number, reader.dataView.getFloat64(advance(8) - 8, true), type])
      } else if (type === BYTES) {
        const length = varint(reader)
        this.fields.push([number, bytes.subarray(reader.pos, advance(length)), type])
      } else throw damaged('it has a part of a kind that TenSEAL does not write')
    }
  }

  private values(field: number): (number | Uint8Array)[] {
    return this.fields.flatMap(([number, value]) => (number === field ? [value] : []))
  }

  bytes(field: number): Uint8Array[] {
    return this.values(field).filter((value) => typeof value !== 'number')
  }

  message(field: number): Message {
    return new Message(this.bytes(field).at(-1))
  }

  private last(field: number, wireType: number): number | undefined {
    const found = this.fields.findLast(([number, , type]) => number === field && type === wireType)
    return found && Number(found[1])
  }

  double(field: number): number | undefined {
    return this.last(field, DOUBLE)
  }

  integer(field: number): number | undefined {
    return this.last(field, VARINT)
  }

  /** A repeated field, packed or not. */
  integers(field: number): number[] {
    return this.values(field).flatMap((value) => {
      if (typeof value === 'number') return value
      if (value.length > 5 * MAX_OBJECTS) throw damaged('its list of lengths is too long')
      const [reader, integers] = [new PbfReader(value), [] as number[]]
      while (reader.pos < value.length) integers.push(varint(reader))
      return integers
    })
  }
}

function varint(reader: PbfReader): number {
  let value = -1
  try {
    value = reader.readVarint()
  } catch {
    // pbf throws a bare Error for a number without end.
  }
  if (value >= 0 && reader.pos <= reader.length) return value
  throw new FileFault('is cut short or damaged: it ends inside a number. Save or copy it again.')
}
