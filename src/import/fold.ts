// Merges neighbouring linear steps, each of which would cost the server a level.
import { lengthOf } from '../model/values.ts'
import {
  broadcast,
  matmul,
  padShape,
  plus,
  reduce,
  reshape,
  sameShape,
  sumOf,
  times,
  transpose,
  zeros,
  type NdArray,
} from './arrays.ts'
import { affine, inOrder, readersOf, reshaped, type Layer } from './layers.ts'

type Of<Kind extends Layer['kind']> = Extract<Layer, { kind: Kind }>

/** The numbers of an array along one axis of a layer, if it varies along no other. */
function along(array: NdArray, { shape }: Layer, axis: number): NdArray | null {
  const sizes = padShape(array.shape, shape.length)
  if (shape.length === 0 || sizes.some((size, other) => size > 1 && other !== axis)) return null
  return broadcast(reshape(array, [array.data.length]), [shape[axis]])
}

function termsAlong(step: Of<'affine'>, axis: number): [scale: NdArray, shift: NdArray] | null {
  const [scale, shift] = [step.scale, step.shift].map((term) => along(term, step, axis))
  return scale && shift && [scale, shift]
}

const keepsShape = (layer: Layer): boolean => sameShape(layer.shape, layer.inputs[0].shape)

function affineAfter(step: Of<'affine'>, before: Layer): Layer | null {
  if (before.kind === 'affine') {
    const merged = affine(
      before.inputs[0],
      times(before.scale, step.scale),
      plus(times(before.shift, step.scale), step.shift),
    )
    return { ...merged, origin: step.origin }
  }
  if (!keepsShape(step)) return null
  const terms = termsAlong(step, before.kind === 'conv' ? 0 : step.shape.length - 1)
  if (!terms) return null
  const origin = before.origin?.isPart ? step.origin : before.origin
  if (before.kind === 'dense') {
    const [scale, shift] = terms
    return {
      ...before,
      origin,
      weights: times(before.weights, scale),
      bias: plus(times(before.bias, scale), shift),
    }
  }
  if (before.kind !== 'conv') return null
  const [scale, shift] = terms.map((term) => reshape(term, before.bias.shape))
  const kernel = times(before.kernel, reshape(scale, [...scale.shape, 1]))
  return { ...before, origin, kernel, bias: plus(times(before.bias, scale), shift) }
}

function denseAfter(step: Of<'dense'>, before: Layer): Layer | null {
  const [inner, outer] = step.weights.shape
  const through = (shift: NdArray): NdArray =>
    plus(matmul(broadcast(shift, [inner]), step.weights), step.bias)
  if (before.kind === 'dense') {
    const [first] = before.weights.shape
    // Two thin matrices can be far smaller than their product.
    if (first * outer > 2 * inner * (first + outer) || first * inner * outer > 1e9) return null
    return {
      ...step,
      inputs: before.inputs,
      weights: matmul(before.weights, step.weights),
      bias: through(before.bias),
    }
  }
  const terms =
    before.kind === 'affine' && keepsShape(before) && termsAlong(before, before.shape.length - 1)
  if (!terms) return null
  const weights = times(reshape(terms[0], [inner, 1]), step.weights)
  return { ...step, inputs: before.inputs, weights, bias: through(terms[1]) }
}

function convAfter(step: Of<'conv'>, before: Layer): Layer | null {
  const terms = before.kind === 'affine' && keepsShape(before) && termsAlong(before, 0)
  // The padding is zero after the shift, and would not be before it.
  if (!terms || (step.isPadded && terms[1].data.some((shift) => shift !== 0))) return null
  const [filters, depth] = step.kernel.shape
  const [scale, shift] = terms.map(({ data }) => {
    const spread = zeros([filters, depth, 1, 1])
    const channelOf = (at: number): number =>
      Math.floor(at / depth / (filters / step.groups)) * depth + (at % depth)
    return { ...spread, data: spread.data.map((_, at) => data[channelOf(at)]) }
  })
  const shifts = reshape(reduce(times(step.kernel, shift), [1, 2, 3], sumOf), step.bias.shape)
  return {
    ...step,
    inputs: before.inputs,
    kernel: times(step.kernel, scale),
    bias: plus(step.bias, shifts),
  }
}

/** A scaling moves behind a reshaping, to meet the dense layer or convolution that follows. */
function reshapeAfter(step: Of<'reshape'>, before: Layer): Layer | null {
  if (before.kind !== 'affine' || !keepsShape(before)) return null
  const [scale, shift] = [before.scale, before.shift].map((term) =>
    lengthOf(term.shape) === 1
      ? reshape(term, [])
      : reshape(broadcast(term, before.shape), step.shape),
  )
  return { ...affine(reshaped(before.inputs[0], step.shape), scale, shift), origin: before.origin }
}

/** Keras turns its pictures before and after each convolution, and a scaling moves behind that too. */
function transposeAfter(step: Of<'formula'>, before: Layer): Layer | null {
  const { order } = step
  if (!order || before.kind !== 'affine' || !keepsShape(before)) return null
  const [scale, shift] = [before.scale, before.shift].map((term) =>
    transpose(reshape(term, padShape(term.shape, order.length)), order),
  )
  return { ...affine({ ...step, inputs: before.inputs }, scale, shift), origin: before.origin }
}

function merged(step: Layer, before: Layer): Layer | null {
  switch (step.kind) {
    case 'affine':
      return affineAfter(step, before)
    case 'dense':
      return denseAfter(step, before)
    case 'conv':
      return convAfter(step, before)
    case 'reshape':
      return reshapeAfter(step, before)
    case 'formula':
      return transposeAfter(step, before)
    case 'input':
      return null
  }
}

const changesNothing = (layer: Layer): boolean =>
  layer.kind === 'affine' &&
  keepsShape(layer) &&
  layer.scale.data.every((x) => x === 1) &&
  layer.shift.data.every((x) => x === 0)

/** The same outputs from fewer layers. A layer that has another reader stays. */
export function fold(outputs: Layer[]): Layer[] {
  const layers = inOrder(outputs)
  const readers = readersOf(layers)
  const folded = new Map<Layer, Layer>()
  const shared = new Set<Layer>()
  const foldedOf = (layer: Layer): Layer => folded.get(layer) ?? layer
  for (const layer of layers) {
    const inputs = layer.inputs.map(foldedOf)
    let step: Layer =
      layer.kind === 'reshape' ? reshaped(inputs[0], layer.shape) : { ...layer, inputs }
    while (step.inputs.length === 1 && !shared.has(step) && !shared.has(step.inputs[0])) {
      const next = merged(step, step.inputs[0])
      if (!next) break
      step = next
    }
    if (changesNothing(step)) step = step.inputs[0]
    folded.set(layer, step)
    if (readers(layer).length + Number(outputs.includes(layer)) > 1) shared.add(step)
  }
  return outputs.map(foldedOf)
}
