import { lengthOf } from '../../model/values.ts'
import {
  axisOf,
  broadcast,
  count,
  map,
  maxOf,
  meanOf,
  padShape,
  plus,
  reduce,
  reshape,
  scalar,
  sumOf,
  times,
  vector,
  zip,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { affine, formula, reshaped, type Layer } from '../layers.ts'
import { rowShape, type Call, type Operators, type Translation } from './operator.ts'
import { keepingLastAxis } from './reductions.ts'

/** An input with a number for each channel, shaped to broadcast against a sample. */
function byChannel(call: Call, index: number): NdArray {
  const { shape } = call.input(0)
  if (shape.length < 2) reject('has an input without channels')
  return reshape(call.input(index), [shape[1], ...padShape([], shape.length - 2)])
}

const epsilonOf = ({ node }: Call): number => node.number('epsilon', 1e-5)

function standardized(x: NdArray, firstAxis: number, epsilon: number): NdArray {
  const axes = count(x.shape.length).slice(firstAxis)
  const centred = zip(x, reduce(x, axes, meanOf), (value, mean) => value - mean)
  const variances = reduce(times(centred, centred), axes, meanOf)
  return zip(centred, variances, (value, variance) => value / Math.sqrt(variance + epsilon))
}

function standardizedLayer(call: Translation, firstAxis: number): Layer {
  const [framed, dropped] = call.framed([firstAxis])
  const cut = firstAxis - dropped
  const length = lengthOf(framed.shape.slice(cut))
  const x = reshaped(framed, [...framed.shape.slice(0, cut), length])
  const mean = keepingLastAxis('mean($0, axis: -1)', x.shape)
  const variance = keepingLastAxis('variance($0, axis: -1)', x.shape)
  const bound = Math.ceil(Math.sqrt(length))
  const text = `($0 - ${mean}) / sqrt(${variance} + ${Number(epsilonOf(call).toPrecision(7))})`
  return reshaped(formula(text, 'hard', [x], { range: [-bound, bound] }), framed.shape)
}

const layerAxis = (call: Call): number =>
  axisOf(call.node.number('axis', -1), call.input(0).shape.length)

/** Far below any float, so that only a row of zeros meets it. */
const TINY = 1e-100
const NORMS = new Map<string, [fold: (values: Float64Array) => number, text: string]>([
  ['L1', [(values) => sumOf(values.map(Math.abs)), 'sum(abs($0), axis: -1)']],
  ['L2', [(values) => Math.sqrt(sumOf(values.map((x) => x * x))), 'sqrt(sum($0 ^ 2, axis: -1))']],
  // ONNX takes the largest number, where scikit-learn takes the largest magnitude.
  ['MAX', [maxOf, 'max($0, axis: -1)']],
])
const normOf = ({ node }: Call): [fold: (values: Float64Array) => number, text: string] =>
  NORMS.get(node.text('norm', 'MAX')) ?? reject('has an unknown norm')

function scalerTerms(call: Call): [offset: NdArray, scale: NdArray] {
  const width = call.input(0).shape.slice(-1)
  const term = (name: string, fallback: number): NdArray =>
    broadcast(call.node.has(name) ? vector(call.node.numbers(name)) : scalar(fallback), width)
  return [term('offset', 0), term('scale', 1)]
}

export const NORMALIZATION: Operators = {
  BatchNormalization: {
    evaluate(call) {
      if (call.node.number('training_mode', 0))
        reject('is in training mode; export the model after model.eval()')
      const [scale, bias, mean, variance] = [1, 2, 3, 4].map((index) => byChannel(call, index))
      const centred = zip(call.input(0), mean, (x, m) => x - m)
      return plus(
        times(
          zip(centred, variance, (x, v) => x / Math.sqrt(v + epsilonOf(call))),
          scale,
        ),
        bias,
      )
    },
    translate(call) {
      const [scale, bias, mean, variance] = [1, 2, 3, 4].map((index) => byChannel(call, index))
      const factor = zip(scale, variance, (s, v) => s / Math.sqrt(v + epsilonOf(call)))
      return affine(
        call.layer(0),
        factor,
        zip(bias, times(mean, factor), (b, m) => b - m),
      )
    },
  },
  LayerNormalization: {
    evaluate(call) {
      const { shape } = call.input(0)
      const [scale, bias] = [call.input(1), call.optional(2) ?? scalar(0)].map((term) =>
        broadcast(term, shape),
      )
      return plus(times(standardized(call.input(0), layerAxis(call), epsilonOf(call)), scale), bias)
    },
    translate(call) {
      const x = reshaped(standardizedLayer(call, layerAxis(call)), rowShape(call.input(0).shape))
      return affine(
        x,
        call.alignedConstant(1),
        call.optional(2) ? call.alignedConstant(2) : scalar(0),
      )
    },
  },
  InstanceNormalization: {
    evaluate: (call) =>
      plus(
        times(standardized(call.input(0), 2, epsilonOf(call)), byChannel(call, 1)),
        byChannel(call, 2),
      ),
    translate: (call) => affine(standardizedLayer(call, 2), byChannel(call, 1), byChannel(call, 2)),
  },
  Scaler: {
    evaluate(call) {
      const [offset, scale] = scalerTerms(call)
      return times(
        zip(call.input(0), offset, (x, o) => x - o),
        scale,
      )
    },
    translate(call) {
      const [offset, scale] = scalerTerms(call)
      const [x] = call.framed([call.input(0).shape.length - 1])
      return affine(
        x,
        scale,
        map(times(offset, scale), (shift) => -shift),
      )
    },
  },
  Normalizer: {
    evaluate(call) {
      const x = call.input(0)
      return zip(x, reduce(x, [axisOf(-1, x.shape.length)], normOf(call)[0]), (value, norm) =>
        norm ? value / norm : value,
      )
    },
    translate(call) {
      const [x] = call.framed([call.input(0).shape.length - 1])
      const text = `$0 / max(${keepingLastAxis(normOf(call)[1], x.shape)}, ${TINY})`
      return formula(text, 'hard', [x], { range: [-1, 1] })
    },
  },
  // The readers refuse data with gaps, so there is nothing to fill in.
  Imputer: {
    evaluate(call) {
      if (!Number.isNaN(call.node.number('replaced_value_float', 0)))
        reject('replaces a number, and Sealpad takes only imputers of NaN')
      return call.input(0)
    },
    translate: (call) => call.layer(0),
  },
}
