// How rows of data become the inputs of a graph.
import { plural } from '../model/figures.ts'
import { lengthOf, type Shape } from '../model/values.ts'
import { count, showShape, type NdArray } from './arrays.ts'
import { ModelFault } from './fault.ts'
import type { GraphInput } from './onnx/graph.ts'
import { ELEMENT, isNumberType, isRealType } from './onnx/tensors.ts'

export interface Feed {
  input: GraphInput
  /** For one sample. */
  shape: Shape
  /** Where its numbers start in a row of the data. */
  start: number
}

export interface Batching {
  feeds: Feed[]
  /** How many samples the graph was exported for, along the first axis of each input. */
  size: number
}

const known = (sizes: (number | null)[]): number => lengthOf(sizes.map((size) => size ?? 1))

/** How many numbers a row has, where the model says. */
export function expectedWidth(inputs: GraphInput[]): number | null {
  const widths = inputs.map(({ shape }) => {
    const sizes = shape?.length === 1 && inputs.length === 1 ? [shape[0] ?? 1] : shape?.slice(1)
    return sizes && !sizes.includes(null) ? known(sizes) : NaN
  })
  return widths.reduce((a, b) => a + b, 0) || null
}

function wrongWidth(inputs: GraphInput[], row: Shape): ModelFault {
  const [width, wanted] = [lengthOf(row), expectedWidth(inputs)]
  const takes = inputs.map(
    ({ name, shape }) => `"${name}" of [${shape?.map((size) => size ?? 'any').join(', ')}]`,
  )
  const hint = wanted === width - 1 ? ' If one column holds the answers, leave it out.' : ''
  return new ModelFault(
    `The data has ${plural(width, 'number')} in each row, but the model takes ${wanted ?? 'another shape'}: ${takes.slice(0, 4).join(', ')}.${hint}`,
  )
}

/** The sizes with the open ones filled in from a row of data; null if it does not fit. */
function fitted(sizes: (number | null)[], row: Shape): Shape | null {
  const open = sizes.filter((size) => size === null).length
  const rest = lengthOf(row) / known(sizes)
  const shape =
    open > 1
      ? sizes.map((size, axis) => size ?? row.at(axis - sizes.length) ?? 1)
      : sizes.map((size) => size ?? rest)
  return Number.isInteger(rest) && lengthOf(shape) === lengthOf(row) ? shape : null
}

/** The same numbers along other axes, as with channels last for a model that has them first. */
function checkAxes(input: GraphInput, shape: Shape, row: Shape): void {
  const [own, given] = [shape, row].map((sizes) => sizes.filter((size) => size > 1))
  if (own.length < 2 || given.length < 2 || String(own) === String(given)) return
  throw new ModelFault(
    `Each row of the data is ${showShape(row)}, but "${input.name}" takes ${showShape(shape.slice(1))}. Transpose or reshape the data to that.`,
  )
}

export function batchingOf(inputs: GraphInput[], row: Shape): Batching {
  if (inputs.length === 0) throw new ModelFault('The model has no input.')
  const odd = inputs.find(({ type }) => !isNumberType(type))
  if (odd) {
    const holds =
      odd.type === ELEMENT.text ? 'text' : 'something other than an array of plain numbers'
    throw new ModelFault(
      `The model's input "${odd.name}" is ${holds}. Export the model from the step where the data are numbers.`,
    )
  }
  const [first] = inputs
  const size = first.shape?.at(0) ?? 1
  if (inputs.length === 1) {
    const sample = first.shape ? fitted(first.shape.slice(1), row) : row
    const whole = first.shape && fitted(first.shape, row)
    // A model may also have been exported for one sample, without an axis for the batch.
    const shape = sample && first.shape?.length !== 0 ? [1, ...sample] : whole
    if (!shape) throw wrongWidth(inputs, row)
    checkAxes(first, shape, row)
    return { feeds: [{ input: first, shape, start: 0 }], size: sample ? size : 1 }
  }
  if (expectedWidth(inputs) !== lengthOf(row)) throw wrongWidth(inputs, row)
  let end = 0
  const feeds = inputs.map((input): Feed => {
    const shape = [1, ...(input.shape?.slice(1).map((length) => length ?? 1) ?? [])]
    end += lengthOf(shape)
    return { input, shape, start: end - lengthOf(shape) }
  })
  return { feeds, size }
}

/** The graph's inputs for `size` rows from `first` on; the last row is repeated to fill a batch. */
export function inputsFor(
  feeds: Feed[],
  data: NdArray,
  first: number,
  size: number,
): Map<string, NdArray> {
  const [rows] = data.shape
  const width = data.data.length / rows
  return new Map(
    feeds.map(({ input, shape, start }) => {
      const length = lengthOf(shape)
      const values = new Float64Array(size * length)
      for (const sample of count(size)) {
        const from = Math.min(first + sample, rows - 1) * width + start
        values.set(data.data.subarray(from, from + length), sample * length)
      }
      const isInteger = !isRealType(input.type)
      if (isInteger && !values.every(Number.isInteger)) {
        throw new ModelFault(
          `The model's input "${input.name}" takes whole numbers, and the data has fractions.`,
        )
      }
      return [
        input.name,
        { shape: size > 1 ? shape.with(0, size) : shape, data: values, isInteger },
      ]
    }),
  )
}
