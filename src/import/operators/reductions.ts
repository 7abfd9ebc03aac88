// Operators that sum up, rank or normalize along axes.
import { lengthOf, type Shape } from '../../model/values.ts'
import {
  axisOf,
  count,
  map,
  maxOf,
  meanOf,
  minOf,
  reduce,
  reshape,
  sumOf,
  zip,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { formula, listed, reshaped, type Effort, type Layer } from '../layers.ts'
import type { Call, Operator, Operators, Translation } from './operator.ts'

type Fold = (values: Float64Array) => number

/** Program text that combines $0 along an axis of that size, in a value with the rows in front. */
type Along = (axis: number, size: number) => string

const calling =
  (name: string): Along =>
  (axis) =>
    `${name}($0, axis: ${axis})`

const MOST_FACTORS = 32

const multiplying: Along = (axis, size) =>
  size > MOST_FACTORS
    ? reject(`multiplies ${size} numbers, and Sealpad takes up to ${MOST_FACTORS}`)
    : count(size)
        .map((at) => `$0[${':, '.repeat(axis)}${at}]`)
        .join(' * ')

/** Combines the values over some axes of a row. Neighbouring axes are taken as one. */
function reduced(x: Layer, axes: number[], along: Along, effort: Effort): Layer {
  const long = axes.filter((axis) => x.shape[axis] > 1).sort((a, b) => b - a)
  if (long.length === 0) return x
  const last = long[0]
  const first = long.findLast((axis, at) => axis === last - at) ?? last
  const merged = x.shape.toSpliced(
    first,
    last - first + 1,
    lengthOf(x.shape.slice(first, last + 1)),
  )
  const shape = merged.toSpliced(first, 1)
  const layer = formula(along(first + 1, merged[first]), effort, [reshaped(x, merged)], { shape })
  return reduced(
    layer,
    long.filter((axis) => axis < first),
    along,
    effort,
  )
}

/** Text for `reduction` of the last axis, which stays as an axis of size 1. */
export const keepingLastAxis = (reduction: string, shape: Shape): string =>
  `reshape(${reduction}, ${listed([-1, ...shape.slice(0, -1), 1])})`

function axesOf(call: Call): number[] {
  const { length } = call.input(0).shape
  const axes = call.list(1, 'axes') ?? []
  if (axes.length === 0) return call.node.number('noop_with_empty_axes', 0) ? [] : count(length)
  return [...new Set(axes.map((axis) => axisOf(axis, length)))]
}

function withoutAxes(call: Call, result: NdArray, axes: number[]): NdArray {
  if (call.node.number('keepdims', 1)) return result
  return reshape(
    result,
    result.shape.filter((_, axis) => !axes.includes(axis)),
  )
}

function translateReduction(
  call: Translation,
  axes: number[],
  write: (x: Layer, axes: number[]) => Layer,
): Layer {
  const [x, dropped] = call.framed([])
  return write(
    x,
    axes.map((axis) => axis - dropped).filter((axis) => axis >= 0),
  )
}

function reduction(fold: Fold, write: (x: Layer, axes: number[]) => Layer): Operator {
  return {
    evaluate: (call) => withoutAxes(call, reduce(call.input(0), axesOf(call), fold), axesOf(call)),
    translate: (call) => translateReduction(call, axesOf(call), write),
  }
}

function globalPool(fold: Fold, name: string, effort: Effort): Operator {
  const axes = (call: Call): number[] => count(call.input(0).shape.length).slice(2)
  return {
    evaluate: (call) => reduce(call.input(0), axes(call), fold),
    translate: (call) =>
      translateReduction(call, axes(call), (x, own) => reduced(x, own, calling(name), effort)),
  }
}

const sumOfSquares: Fold = (values) => sumOf(values.map((x) => x * x))
const squaresSummed = (x: Layer, axes: number[]): Layer =>
  reduced(formula('$0 ^ 2', 'product', [x]), axes, calling('sum'), 'linear')

function logSumExp(values: Float64Array): number {
  const largest = maxOf(values)
  return largest + Math.log(sumOf(values.map((x) => Math.exp(x - largest))))
}

/** The largest value is taken out first, so that no power overflows. */
function logOfSummedPowers(x: Layer, axes: number[]): Layer {
  const kept = x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size))
  const largest = reshaped(reduced(x, axes, calling('max'), 'hard'), kept)
  const powers = formula('exp($0 - $1)', 'hard', [x, largest], { range: [0, 1] })
  const sums = reshaped(reduced(powers, axes, calling('sum'), 'hard'), kept)
  return formula('$0 + log($1)', 'hard', [largest, sums])
}

export const argmaxOf: Fold = (values) => values.indexOf(maxOf(values))

function position(extreme: Fold, name: string): Operator {
  const axis = (call: Call): number =>
    axisOf(call.node.number('axis', 0), call.input(0).shape.length)
  return {
    evaluate(call) {
      const isLast = call.node.number('select_last_index', 0)
      const find: Fold = (values) => values[isLast ? 'lastIndexOf' : 'indexOf'](extreme(values))
      return {
        ...withoutAxes(call, reduce(call.input(0), [axis(call)], find), [axis(call)]),
        isInteger: true,
      }
    },
    translate(call) {
      if (call.node.number('select_last_index', 0))
        reject('gives ties to the last, and Sealpad gives them to the first')
      const [x, dropped] = call.framed([axis(call)])
      const own = axis(call) - dropped
      return formula(`${name}($0, axis: ${own + 1})`, 'hard', [x], {
        shape: x.shape.toSpliced(own, 1),
        decides: true,
      })
    },
  }
}

export function logSoftmax(x: NdArray, axes: number[]): NdArray {
  const shifted = zip(x, reduce(x, axes, maxOf), (value, largest) => value - largest)
  const sums = reduce(shifted, axes, (values) => sumOf(values.map(Math.exp)))
  return zip(shifted, sums, (value, sum) => value - Math.log(sum))
}

/** Before version 13, the axis and all after it count as one. */
function softmaxAxes(call: Call): number[] {
  const { length } = call.input(0).shape
  const isOld = call.node.opset < 13
  const axis = axisOf(call.node.number('axis', isOld ? 1 : -1), length)
  return isOld ? count(length).slice(axis) : [axis]
}

function translateSoftmax(call: Translation, isLogarithm: boolean): Layer {
  const axes = softmaxAxes(call)
  const [framed, dropped] = call.framed(axes)
  const axis = axes[0] - dropped
  const { shape } = framed
  const x = reshaped(
    framed,
    shape.toSpliced(axis, axes.length, lengthOf(shape.slice(axis, axis + axes.length))),
  )
  const along = (name: string, operand: string): string =>
    `reshape(${name}(${operand}, axis: ${axis + 1}), ${listed([-1, ...x.shape.with(axis, 1)])})`
  if (!isLogarithm) {
    const text = axis === x.shape.length - 1 ? 'softmax($0)' : `softmax($0, axis: ${axis + 1})`
    return formula(text, 'hard', [x], { decides: true })
  }
  // The logarithm of a softmax itself would be infinite for a very unlikely class.
  const shifted = formula(`$0 - ${along('max', '$0')}`, 'hard', [x], { decides: true })
  const sums = formula(along('sum', 'exp($0)'), 'hard', [shifted], {
    shape: x.shape.with(axis, 1),
    range: [1, x.shape[axis]],
  })
  return formula('$0 - log($1)', 'hard', [shifted, sums])
}

export const REDUCTIONS: Operators = {
  ReduceSum: reduction(sumOf, (x, axes) => reduced(x, axes, calling('sum'), 'linear')),
  ReduceMean: reduction(meanOf, (x, axes) => reduced(x, axes, calling('mean'), 'linear')),
  ReduceMax: reduction(maxOf, (x, axes) => reduced(x, axes, calling('max'), 'hard')),
  ReduceMin: reduction(minOf, (x, axes) => reduced(x, axes, calling('min'), 'hard')),
  ReduceProd: reduction(
    (values) => values.reduce((a, b) => a * b, 1),
    (x, axes) => reduced(x, axes, multiplying, 'product'),
  ),
  ReduceLogSumExp: reduction(logSumExp, logOfSummedPowers),
  ReduceSumSquare: reduction(sumOfSquares, squaresSummed),
  ReduceL2: reduction(
    (values) => Math.sqrt(sumOfSquares(values)),
    (x, axes) => formula('sqrt($0)', 'hard', [squaresSummed(x, axes)]),
  ),
  GlobalAveragePool: globalPool(meanOf, 'mean', 'linear'),
  GlobalMaxPool: globalPool(maxOf, 'max', 'hard'),
  ArgMax: position(maxOf, 'argmax'),
  ArgMin: position(minOf, 'argmin'),
  Softmax: {
    evaluate: (call) => map(logSoftmax(call.input(0), softmaxAxes(call)), Math.exp),
    translate: (call) => translateSoftmax(call, false),
  },
  LogSoftmax: {
    evaluate: (call) => logSoftmax(call.input(0), softmaxAxes(call)),
    translate: (call) => translateSoftmax(call, true),
  },
}
