// NumPy's .npy format, versions 1 to 3, as `numpy.lib.format` describes it.
import { complex } from '../../math/scalar.ts'
import { LIMITS } from '../../model/limits.ts'
import { lengthOf, type Shape, type Tensor } from '../../model/values.ts'
import { damaged, FileFault } from '../fault.ts'
import { checkLength, tensorOf } from '../tensor.ts'
import { NUMBER_TYPES, type NumberType } from './number-types.ts'

const MAGIC = '\x93NUMPY'
const MAX_HEADER_BYTES = 2 ** 16
const ALIGNMENT = 64

export const isNpy = (bytes: Uint8Array): boolean =>
  String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC

interface Header {
  type: NumberType
  /** Real and imaginary part, or just the one. */
  parts: 1 | 2
  isLittleEndian: boolean
  isByColumns: boolean
  shape: number[]
  dataStart: number
}

const NO_NUMBERS: Record<string, string> = {
  O: 'holds Python objects as a pickle, which Sealpad never opens. Save it with .astype(float).',
  U: 'holds text, not numbers. Save text as a CSV file.',
  S: 'holds text, not numbers. Save text as a CSV file.',
  M: 'holds dates, not numbers. Save it with .astype(int).',
  m: 'holds durations, not numbers. Save it with .astype(int).',
}

const cutShort = (): FileFault => new FileFault('is cut short. Save or copy it again.')

function readHeader(bytes: Uint8Array): Header {
  if (bytes.length < 12) throw cutShort()
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  const version = bytes[MAGIC.length]
  if (version < 1 || version > 3) throw damaged(`it states version ${version} of NumPy's format`)
  const [start, length] =
    version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)]
  if (length > MAX_HEADER_BYTES) throw damaged('its header is too long')
  if (start + length > bytes.length) throw cutShort()
  const text = new TextDecoder().decode(bytes.subarray(start, start + length)).replaceAll('"', "'")

  if (/'descr'\s*:\s*\[/.test(text)) {
    throw new FileFault('holds records with named fields. Save each field as an array of its own.')
  }
  const descr = /'descr'\s*:\s*'([<>|=])([a-zA-Z])(\d*)[^']*'/.exec(text)
  const order = /'fortran_order'\s*:\s*(True|False)/.exec(text)
  const axes = /'shape'\s*:\s*\(([\d\s,L]*)\)/.exec(text)
  if (!descr || !order || !axes) throw damaged('its header does not describe an array')
  const [, byteOrder, kind, size] = descr
  if (Object.hasOwn(NO_NUMBERS, kind)) throw new FileFault(NO_NUMBERS[kind])
  const type = NUMBER_TYPES.get(kind === 'c' ? `f${Number(size) / 2}` : kind + size)
  if (!type)
    throw new FileFault(`holds the type "${kind}${size}", which is none of NumPy's numbers.`)
  return {
    type,
    parts: kind === 'c' ? 2 : 1,
    isLittleEndian: byteOrder !== '>',
    isByColumns: order[1] === 'True',
    shape: (axes[1].match(/\d+/g) ?? []).map(Number),
    dataStart: start + length,
  }
}

/** The position of a number in an array that lies by rows. */
function indicesOf(place: number, shape: Shape): number[] {
  return shape.map((size, axis) => Math.floor(place / lengthOf(shape.slice(axis + 1))) % size)
}

/** Gives, for one number after another by rows, where it lies in a file that is by columns. */
function columnWalk(shape: Shape): () => number {
  const strides = shape.map((_, axis) => lengthOf(shape.slice(0, axis)))
  const indices = shape.map(() => 0)
  let place = 0
  return () => {
    const current = place
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      place += strides[axis]
      if (++indices[axis] < shape[axis]) break
      place -= strides[axis] * shape[axis]
      indices[axis] = 0
    }
    return current
  }
}

/** Throws a FileFault. */
export function readNpy(bytes: Uint8Array): Tensor {
  const { type, parts, isLittleEndian, isByColumns, shape, dataStart } = readHeader(bytes)
  if (shape.length > LIMITS.axes) {
    throw new FileFault(`has ${shape.length} axes; a value may have ${LIMITS.axes}.`, 'limit')
  }
  if (shape.includes(0)) throw new FileFault('holds an array without numbers.')
  const count = lengthOf(shape)
  checkLength(count)
  const end = dataStart + count * parts * type.bytes
  if (bytes.length < end) throw cutShort()
  if (bytes.length > end) {
    throw isNpy(bytes.subarray(end))
      ? new FileFault('holds several arrays, one after another. Save them with numpy.savez.')
      : damaged('it has more bytes than its header says')
  }

  const view = new DataView(bytes.buffer, bytes.byteOffset + dataStart, end - dataStart)
  const nextByColumns = columnWalk(shape)
  const doubles = new Float64Array(count * parts)
  const exact = new Map<number, bigint>()
  for (let place = 0; place < count; place++) {
    const offset = (isByColumns ? nextByColumns() : place) * parts * type.bytes
    for (let part = 0; part < parts; part++) {
      const value = type.read(view, offset + part * type.bytes, isLittleEndian)
      const double = Number(value)
      if (!Number.isFinite(double)) {
        throw new FileFault(
          `has ${double} at [${indicesOf(place, shape).join(', ')}]. Replace it by a number.`,
        )
      }
      if (typeof value === 'bigint' && !Number.isSafeInteger(double)) exact.set(place, value)
      doubles[place * parts + part] = double
    }
  }
  if (parts === 1) return tensorOf(shape, doubles, exact)
  const values = Array.from({ length: count }, (_, at) =>
    complex(doubles[2 * at], doubles[2 * at + 1]),
  )
  return { shape, values }
}

/** In single precision where that loses nothing. */
export function writeNpy(shape: Shape, values: Float64Array): Uint8Array {
  const size = values.every((x) => Math.fround(x) === x) ? 4 : 8
  const axes = shape.map((length) => `${length},`).join(' ')
  const fields = `{'descr': '<f${size}', 'fortran_order': False, 'shape': (${axes}), }`
  const dataStart = Math.ceil((10 + fields.length + 1) / ALIGNMENT) * ALIGNMENT
  const header = `${MAGIC}\x01\0\0\0${fields}`.padEnd(dataStart - 1) + '\n'
  const bytes = new Uint8Array(dataStart + size * values.length)
  bytes.set(Array.from(header, (character) => character.charCodeAt(0)))
  const view = new DataView(bytes.buffer)
  view.setUint16(8, dataStart - 10, true)
  values.forEach((x, at) => {
    if (size === 4) view.setFloat32(dataStart + 4 * at, x, true)
    else view.setFloat64(dataStart + 8 * at, x, true)
  })
  return bytes
}
