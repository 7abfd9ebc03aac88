// What a model computes from one row of data, in the terms of the language.
import { lengthOf, type Shape } from '../model/values.ts'
import { broadcastShape, sameShape, scalar, type NdArray } from './arrays.ts'

/** What a formula asks of a server that holds only ciphertexts. */
export type Effort =
  /** Moves or adds numbers. */
  | 'linear'
  /** Multiplies ciphertexts. */
  | 'product'
  /** Can be approximated by a polynomial, at some depth. */
  | 'smooth'
  /** Compares numbers, or divides by one that may be near zero. */
  | 'hard'

export interface Formula {
  kind: 'formula'
  /** Program text, with $0, $1 for the inputs and #role for the constants. */
  text: string
  effort: Effort
  constants?: Record<string, NdArray>
  /** Turns scores into probabilities or a label. */
  decides?: boolean
  /** Multiplies by weights, as a dense layer does. */
  hasWeights?: boolean
  /** Bounds that hold for any input, and that arithmetic on ranges would not find. */
  range?: [low: number, high: number]
  /** For a transposition, the new order of a row's axes. */
  order?: number[]
  /** The same result as a client line, where `text` may be too deep for the server. */
  onClient?: string
}

type Work =
  | { kind: 'input' }
  | { kind: 'reshape' }
  | { kind: 'affine'; scale: NdArray; shift: NdArray }
  /** `weights` is [inputs, outputs], for the last axis. */
  | { kind: 'dense'; weights: NdArray; bias: NdArray }
  /** `bias` is [filters, 1, 1], and `options` are named arguments of `conv`. */
  | {
      kind: 'conv'
      kernel: NdArray
      bias: NdArray
      options: string[]
      isPadded: boolean
      groups: number
    }
  | Formula

interface Origin {
  /** The model's name for it. */
  name: string
  operator: string
  /** The value of the graph that it equals. */
  value?: string
  /** Whether it is only a step towards its node's result. */
  isPart?: boolean
}

export type Layer = Work & {
  inputs: Layer[]
  /** Of one row. In the program, the rows are a further axis in front. */
  shape: Shape
  origin?: Origin
  /** Set once it is seen to hold integers, which a cast to floats and back does not change. */
  isWhole?: true
}

export function reshaped(x: Layer, shape: Shape): Layer {
  if (lengthOf(shape) !== lengthOf(x.shape))
    throw new Error(`A row of ${String(x.shape)} is no ${String(shape)}.`)
  const source = x.kind === 'reshape' ? x.inputs[0] : x
  return sameShape(source.shape, shape) ? source : { kind: 'reshape', inputs: [source], shape }
}

/** A reshaping is only a way of reading a value. */
export const sourceOf = (layer: Layer): Layer =>
  layer.kind === 'reshape' ? sourceOf(layer.inputs[0]) : layer

export function affine(x: Layer, scale: NdArray = scalar(1), shift: NdArray = scalar(0)): Layer {
  const shape = broadcastShape(broadcastShape(x.shape, scale.shape), shift.shape)
  return { kind: 'affine', inputs: [x], shape, scale, shift }
}

export function dense(x: Layer, weights: NdArray, bias: NdArray = scalar(0)): Layer {
  return {
    kind: 'dense',
    inputs: [x],
    shape: [...x.shape.slice(0, -1), weights.shape[1]],
    weights,
    bias,
  }
}

export function formula(
  text: string,
  effort: Effort,
  inputs: Layer[],
  more: Partial<Omit<Formula, 'kind'>> & { shape?: Shape } = {},
): Layer {
  return { kind: 'formula', text, effort, inputs, shape: inputs[0].shape, ...more }
}

/** A list of the language. */
export const listed = (items: readonly (number | string)[]): string => `[${items.join(', ')}]`

/** The given positions along one axis of a row. */
export function selected(x: Layer, axis: number, positions: number[]): Layer {
  const { length } = positions
  const step = length > 1 ? positions[1] - positions[0] : 1
  const isEven =
    step > 0 && positions.every((position, at) => position === positions[0] + at * step)
  if (isEven && length === x.shape[axis]) return x
  const slice = `${positions[0]}:${positions[length - 1] + 1}${step > 1 ? `:${step}` : ''}`
  return formula(`$0[${':, '.repeat(axis + 1)}${isEven ? slice : '#positions'}]`, 'linear', [x], {
    shape: x.shape.with(axis, length),
    ...(!isEven && {
      constants: { positions: { shape: [length], data: Float64Array.from(positions) } },
    }),
  })
}

/** Every layer that the outputs depend on, each after its inputs. */
export function inOrder(outputs: Layer[]): Layer[] {
  const done = new Set<Layer>()
  const pending = outputs.toReversed()
  for (let layer = pending.at(-1); layer; layer = pending.at(-1)) {
    const waiting = layer.inputs.filter((input) => !done.has(input))
    if (waiting.length > 0) pending.push(...waiting.reverse())
    else done.add(pending.pop() ?? layer)
  }
  return [...done]
}

/** The layers that read each layer. */
export function readersOf(layers: Layer[]): (layer: Layer) => Layer[] {
  const readers = new Map<Layer, Layer[]>(layers.map((layer) => [layer, []]))
  for (const layer of layers)
    for (const input of new Set(layer.inputs)) readers.get(input)?.push(layer)
  return (layer) => readers.get(layer) ?? []
}
