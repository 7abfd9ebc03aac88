// ONNX's TensorProto. The field numbers are those of onnx.proto.
import { fromHalf, NUMBER_TYPES } from '../../formats/numpy/number-types.ts'
import { LIMITS } from '../../model/limits.ts'
import { lengthOf } from '../../model/values.ts'
import { showShape, zeros, type NdArray } from '../arrays.ts'
import { ModelFault, reject } from '../fault.ts'
import type { Message } from './message.ts'

const FIELD = {
  dims: 1,
  type: 2,
  floats: 4,
  int32s: 5,
  texts: 6,
  int64s: 7,
  name: 8,
  raw: 9,
  doubles: 10,
  uint64s: 11,
  external: 13,
  location: 14,
}
const IS_EXTERNAL = 1

export const ELEMENT = { float: 1, text: 8, bool: 9, half: 10, double: 11 }
/** By ONNX's number for the type: NumPy's name for it. */
const ELEMENT_TYPES = [
  '',
  'f4',
  'u1',
  'i1',
  'u2',
  'i2',
  'i4',
  'i8',
  '',
  'b1',
  'f2',
  'f8',
  'u4',
  'u8',
]

export const isRealType = (type: number): boolean => ELEMENT_TYPES.at(type)?.[0] === 'f'
export const isNumberType = (type: number): boolean => type > 0 && Boolean(ELEMENT_TYPES.at(type))

/** The bytes of a file beside the model, by its path from the model's folder; null if it is absent. */
export type SideFiles = (path: string) => Uint8Array | null

export const nameOfTensor = (tensor: Message): string => tensor.text(FIELD.name)

/** Refuses weights that would not fit in memory, before any of them is read. */
export function checkSizes(tensors: Message[]): void {
  const shapes = tensors.map((tensor) => tensor.integers(FIELD.dims))
  const total = shapes.reduce((sum, shape) => sum + Math.abs(lengthOf(shape)), 0)
  const largest = shapes.findIndex((shape) => lengthOf(shape) > LIMITS.fileDataLength)
  const figure = (n: number): string => n.toLocaleString('en-US')
  if (largest >= 0) {
    throw new ModelFault(
      `The model is too large for memory: "${nameOfTensor(tensors[largest])}" is ${showShape(shapes[largest])}, and the limit for one array is ${figure(LIMITS.fileDataLength)} numbers.`,
    )
  }
  if (total > LIMITS.totalData) {
    throw new ModelFault(
      `The model is too large for memory: it has ${figure(total)} weights, and the limit is ${figure(LIMITS.totalData)}.`,
    )
  }
}

function externalBytes(tensor: Message, size: number, sideFiles: SideFiles): Uint8Array {
  const entries = new Map(
    tensor.messages(FIELD.external).map((entry) => [entry.text(1), entry.text(2)]),
  )
  const location = entries.get('location') ?? ''
  const steps = location.split(/[/\\]/).filter((step) => step !== '.')
  if (
    steps.length === 0 ||
    steps.some((step) => step === '' || step === '..' || /[:\0]/.test(step))
  ) {
    throw new ModelFault(
      `The model asks for the data file ${JSON.stringify(location)}, which is outside its folder. Sealpad does not read that.`,
    )
  }
  const path = steps.join('/')
  const bytes = sideFiles(path)
  if (!bytes) {
    throw new ModelFault(
      `The model keeps its weights in "${path}", which is missing. It must come with the model.`,
    )
  }
  const offset = Number(entries.get('offset') ?? 0)
  if (!Number.isInteger(offset) || offset < 0 || Number(entries.get('length') ?? size) !== size) {
    reject('has another size than its entry in the data file')
  }
  if (offset + size > bytes.length) {
    throw new ModelFault(
      `"${path}" is cut short, or it belongs to another model. Export or copy it again.`,
    )
  }
  return bytes.subarray(offset, offset + size)
}

function listedNumbers(tensor: Message, type: number): number[] {
  if (type === ELEMENT.float) return tensor.reals(FIELD.floats, 4)
  if (type === ELEMENT.double) return tensor.reals(FIELD.doubles, 8)
  const integers = [FIELD.int32s, FIELD.int64s, FIELD.uint64s].flatMap((field) =>
    tensor.integers(field),
  )
  return type === ELEMENT.half ? integers.map(fromHalf) : integers
}

/** Throws a NodeFault for a tensor that contradicts itself, and a ModelFault for its data file. */
export function readTensor(tensor: Message, sideFiles: SideFiles): NdArray {
  const type = tensor.integer(FIELD.type)
  const { shape, data } = zeros(tensor.integers(FIELD.dims))
  const fill = (numbers: number[]): Float64Array => {
    if (numbers.length !== data.length)
      reject(`has ${numbers.length} values for the shape ${showShape(shape)}`)
    data.set(numbers)
    return data
  }
  if (type === ELEMENT.text) {
    const texts = tensor.texts(FIELD.texts)
    return { shape, data: fill(texts.map((_, at) => at)), isInteger: true, texts }
  }
  const element = isNumberType(type) ? NUMBER_TYPES.get(ELEMENT_TYPES[type]) : undefined
  if (!element)
    reject(
      `has numbers of ONNX's type ${type}, which Sealpad does not read; export the model in float32`,
    )
  const isInteger = !isRealType(type)
  const size = data.length * element.bytes
  const raw =
    tensor.integer(FIELD.location) === IS_EXTERNAL
      ? externalBytes(tensor, size, sideFiles)
      : tensor.bytes(FIELD.raw).at(-1)
  if (!raw) return { shape, data: fill(listedNumbers(tensor, type)), isInteger }
  if (raw.length !== size) reject(`has ${raw.length} bytes for the shape ${showShape(shape)}`)
  const view = new DataView(raw.buffer, raw.byteOffset, raw.length)
  for (let at = 0; at < data.length; at++)
    data[at] = Number(element.read(view, at * element.bytes, true))
  return { shape, data, isInteger }
}
