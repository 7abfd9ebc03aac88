import { lengthOf, type Shape } from '../../model/values.ts'
import { count, padShape, reshape, type NdArray } from '../arrays.ts'
import { reject } from '../fault.ts'
import { reshaped, type Layer } from '../layers.ts'
import type { Node } from '../onnx/graph.ts'

/** A node with the values of its inputs. */
export class Call {
  readonly node: Node
  private readonly values: (NdArray | null)[]

  constructor(node: Node, values: (NdArray | null)[]) {
    this.node = node
    this.values = values
  }

  optional(index: number): NdArray | null {
    return this.values.at(index) ?? null
  }

  input(index: number): NdArray {
    return this.optional(index) ?? reject(`lacks its input ${index + 1}`)
  }

  all(): NdArray[] {
    return count(Math.max(1, this.values.length)).map((index) => this.input(index))
  }

  /** A list that newer versions of the operator take as an input, and older ones as an attribute. */
  list(index: number, attribute: string): number[] | null {
    const input = this.optional(index)
    if (input) return [...input.data]
    return this.node.has(attribute) ? this.node.numbers(attribute) : null
  }
}

/** The shape of a row in the program: the model's, less a first axis of size 1. */
export const rowShape = (shape: Shape): Shape => (shape[0] === 1 ? shape.slice(1) : shape)

/** A call that depends on the data. Its values are those for one sample, and give the shapes. */
export class Translation extends Call {
  private readonly layers: (Layer | null)[]
  readonly results: NdArray[]

  constructor(
    node: Node,
    values: (NdArray | null)[],
    layers: (Layer | null)[],
    results: NdArray[],
  ) {
    super(node, values)
    this.layers = layers
    this.results = results
  }

  isSecret(index: number): boolean {
    return Boolean(this.layers.at(index))
  }

  layer(index: number, shape: Shape = rowShape(this.input(index).shape)): Layer {
    const layer = this.layers.at(index)
    if (!layer)
      reject(
        `has a constant as its input ${index + 1} where others depend on the data, which Sealpad does not take`,
      )
    return reshaped(layer, shape)
  }

  /** The first input with rows that have the given axes of the model, and how many they lack in front. */
  framed(axes: number[]): [layer: Layer, dropped: number] {
    const { shape } = this.input(0)
    const frame = axes.includes(0) ? shape : rowShape(shape)
    return [this.layer(0, frame), shape.length - frame.length]
  }

  /** The shape of a row of the first result. */
  get shape(): Shape {
    return rowShape(this.results[0].shape)
  }

  /** An input with as many axes as a row of the result, for broadcasting. */
  alignedLayer(index: number): Layer {
    return this.layer(index, this.alignedShape(index))
  }

  alignedConstant(index: number): NdArray {
    return reshape(this.input(index), this.alignedShape(index))
  }

  private alignedShape(index: number): Shape {
    const rank = this.results[0].shape.length
    return padShape(this.input(index).shape, rank).slice(rank - this.shape.length)
  }
}

export interface Operator {
  /** What ONNX says that the node gives. */
  evaluate(call: Call): NdArray | NdArray[]
  /** The same as layers, of any shape with the right numbers in the right order. Absent: constants only. */
  translate?(call: Translation): Layer | Layer[]
  /** How many of the first inputs may depend on the data; 1 unless stated. */
  secretInputs?: number
  /** From this input on, only the shape or the type counts, and not the numbers. */
  valuesEndAt?: number
}

export type Operators = Record<string, Operator>

export function single(array: NdArray, what: string): number {
  if (lengthOf(array.shape) !== 1) reject(`has ${array.data.length} numbers as its ${what}`)
  return array.data[0]
}
