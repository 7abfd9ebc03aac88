import {
  broadcast,
  broadcastShape,
  map,
  matmul,
  padShape,
  plus,
  reshape,
  scalar,
  transpose,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { affine, dense, formula, reshaped, type Layer } from '../layers.ts'
import { rowShape, type Call, type Operators, type Translation } from './operator.ts'

function translateMatMul(call: Translation): Layer {
  const [left, right] = [call.input(0), call.input(1)]
  if (!call.isSecret(1) && right.shape.length <= 2) {
    const [x] = call.framed([left.shape.length - 1])
    return dense(x, reshape(right, [right.shape[0], right.shape.at(1) ?? 1]))
  }
  // Both sides get the same number of axes, so that the rows in front stay a stack of their own.
  const shapes = [
    padShape(left.shape, 2),
    right.shape.length === 1 ? [...right.shape, 1] : right.shape,
  ]
  const stack = broadcastShape(shapes[0].slice(0, -2), shapes[1].slice(0, -2))
  const kept = rowShape(stack)
  const [a, b] = shapes.map((shape) =>
    padShape(shape, stack.length + 2).slice(stack.length - kept.length),
  )
  const shape = [...kept, a[a.length - 2], b[b.length - 1]]
  if (call.isSecret(0) && call.isSecret(1)) {
    return formula('$0 @ $1', 'product', [call.layer(0, a), call.layer(1, b)], { shape })
  }
  const [text, x, weights] = call.isSecret(0)
    ? ['$0 @ #weights', call.layer(0, a), reshape(right, b)]
    : ['#weights @ $0', call.layer(1, b), reshape(left, a)]
  return formula(text, 'linear', [x], { shape, constants: { weights }, hasWeights: true })
}

function gemmTerms(call: Call): { weights: NdArray; bias: NdArray } {
  const { node } = call
  if ([0, 1].some((index) => call.input(index).shape.length !== 2))
    reject('has an input that is no matrix')
  const [alpha, beta] = [node.number('alpha', 1), node.number('beta', 1)]
  const weights = node.number('transB', 0) ? transpose(call.input(1)) : call.input(1)
  return {
    weights: alpha === 1 ? weights : map(weights, (w) => alpha * w),
    bias: map(call.optional(2) ?? scalar(0), (c) => beta * c),
  }
}

export const DENSE: Operators = {
  MatMul: {
    secretInputs: 2,
    evaluate: (call) => matmul(call.input(0), call.input(1)),
    translate: translateMatMul,
  },
  Gemm: {
    secretInputs: 3,
    evaluate(call) {
      const { weights, bias } = gemmTerms(call)
      const product = matmul(
        call.node.number('transA', 0) ? transpose(call.input(0)) : call.input(0),
        weights,
      )
      return plus(product, broadcast(bias, product.shape))
    },
    translate(call) {
      if (call.isSecret(1))
        reject('computes its input 2 from the data, and Sealpad needs a constant there')
      const { weights, bias } = gemmTerms(call)
      const { shape } = call.input(0)
      const x = call.node.number('transA', 0)
        ? formula('transpose($0, [0, 2, 1])', 'linear', [call.layer(0, shape)], {
            shape: shape.toReversed(),
          })
        : call.layer(0)
      const product = dense(reshaped(x, x.shape.length > 1 ? rowShape(x.shape) : x.shape), weights)
      if (call.isSecret(2)) {
        const addend = affine(call.alignedLayer(2), scalar(call.node.number('beta', 1)))
        return formula('$0 + $1', 'linear', [reshaped(product, call.shape), addend])
      }
      return affine(
        product,
        scalar(1),
        reshape(bias, padShape(bias.shape, 2).slice(2 - product.shape.length)),
      )
    },
  },
}
