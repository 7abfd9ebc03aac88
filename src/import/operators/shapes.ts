// Operators that make constants, or give numbers another shape or type.
import { lengthOf, type Shape } from '../../model/values.ts'
import {
  axisOf,
  broadcast,
  broadcastShape,
  checkShape,
  count,
  integers,
  map,
  reshape,
  scalar,
  vector,
  zeros,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { affine, formula, sourceOf, type Layer } from '../layers.ts'
import { ELEMENT, isNumberType, isRealType } from '../onnx/tensors.ts'
import { single, type Call, type Operator, type Operators, type Translation } from './operator.ts'

const asItIs = (call: Translation): Layer => call.layer(0)

const reshaping = (shapeOf: (call: Call, shape: Shape) => Shape): Operator => ({
  evaluate: (call) => reshape(call.input(0), shapeOf(call, call.input(0).shape)),
  translate: asItIs,
})

function wantedShape(call: Call, shape: Shape): Shape {
  const copiesZeros = call.node.number('allowzero', 0) === 0
  const wanted = (call.list(1, 'shape') ?? reject('lacks its shape')).map((size, axis) =>
    size === 0 && copiesZeros ? (shape.at(axis) ?? 0) : size,
  )
  const rest = lengthOf(shape) / lengthOf(wanted.filter((size) => size !== -1))
  return wanted.map((size) => (size === -1 ? rest : size))
}

function constant({ node }: Call): NdArray {
  if (node.has('value_float')) return scalar(node.number('value_float'))
  if (node.has('value_int')) return { ...scalar(node.number('value_int')), isInteger: true }
  if (node.has('value_floats')) return vector(node.numbers('value_floats'))
  if (node.has('value_ints')) return integers(node.numbers('value_ints'))
  return node.tensor('value') ?? reject('has a kind of value that Sealpad does not read')
}

function cast(x: NdArray, type: number): NdArray {
  if (x.texts && type === ELEMENT.text) return x
  if (x.texts || !isNumberType(type) || type === ELEMENT.half) {
    reject(`converts to or from ONNX's type ${type}, which Sealpad does not do`)
  }
  if (isRealType(type)) return { ...x, isInteger: false }
  return {
    ...map(x, type === ELEMENT.bool ? (value) => Number(value !== 0) : Math.trunc),
    isInteger: true,
  }
}

export const SHAPES: Operators = {
  Identity: reshaping((_, shape) => shape),
  // A map from class to probability is kept as a matrix.
  ZipMap: reshaping((_, shape) => shape),
  Dropout: reshaping((call, shape) => {
    if (call.optional(2)?.data[0])
      reject('is in training mode; export the model after model.eval()')
    return shape
  }),
  Reshape: reshaping(wantedShape),
  Flatten: reshaping(({ node }, shape) => {
    const axis = node.number('axis', 1)
    const cut = axis === shape.length ? axis : axisOf(axis, shape.length)
    return [lengthOf(shape.slice(0, cut)), lengthOf(shape.slice(cut))]
  }),
  Squeeze: reshaping((call, shape) => {
    const axes = call.list(1, 'axes')?.map((axis) => axisOf(axis, shape.length))
    return shape.filter((size, axis) => (axes ? !axes.includes(axis) : size !== 1))
  }),
  Unsqueeze: reshaping((call, shape) => {
    const added = call.list(1, 'axes') ?? reject('lacks its axes')
    const axes = added.map((axis) => axisOf(axis, shape.length + added.length))
    return axes.sort((a, b) => a - b).reduce((sizes, axis) => sizes.toSpliced(axis, 0, 1), shape)
  }),
  Expand: {
    evaluate: (call) =>
      broadcast(call.input(0), broadcastShape(call.input(0).shape, [...call.input(1).data])),
    translate(call) {
      const x = call.alignedLayer(0)
      return lengthOf(x.shape) === lengthOf(call.shape)
        ? x
        : affine(x, scalar(1), zeros(call.shape))
    },
  },
  Cast: {
    evaluate: (call) => cast(call.input(0), call.node.number('to')),
    translate(call) {
      const [x, type] = [call.layer(0), call.node.number('to')]
      if (type === ELEMENT.bool) return formula('$0 != 0', 'hard', [x])
      if (call.input(0).isInteger) sourceOf(x).isWhole = true
      if (!isRealType(type) && !sourceOf(x).isWhole)
        reject('rounds the data to whole numbers, which Sealpad does not do')
      return x
    },
  },
  CastLike: {
    valuesEndAt: 1,
    secretInputs: 2,
    evaluate(call) {
      if (call.input(1).isInteger && !call.input(0).isInteger)
        reject('rounds to whole numbers, which Sealpad does not do')
      return { ...call.input(0), isInteger: call.input(1).isInteger }
    },
    translate: asItIs,
  },
  Constant: { evaluate: constant },
  ConstantOfShape: {
    evaluate: (call) =>
      broadcast(reshape(call.node.tensor('value') ?? scalar(0), []), [...call.input(0).data]),
  },
  Shape: {
    valuesEndAt: 0,
    evaluate: (call) =>
      integers(
        call.input(0).shape.slice(call.node.number('start', 0), call.node.number('end', Infinity)),
      ),
  },
  Size: { valuesEndAt: 0, evaluate: (call) => reshape(integers([call.input(0).data.length]), []) },
  Range: {
    evaluate(call) {
      const [start, limit, step] = ['start', 'limit', 'step'].map((what, at) =>
        single(call.input(at), what),
      )
      const length = Math.max(0, Math.ceil((limit - start) / step))
      checkShape([length])
      return {
        ...vector(count(length).map((at) => start + at * step)),
        isInteger: call.input(0).isInteger,
      }
    },
  },
}
