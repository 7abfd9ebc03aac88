// From a graph to layers. One sample goes through the graph, which gives every shape and constant.
import { lengthOf } from '../model/values.ts'
import { count, type NdArray } from './arrays.ts'
import { inputsFor, type Batching } from './batch.ts'
import { ModelFault, reject } from './fault.ts'
import { reshaped, selected, sourceOf, type Layer } from './layers.ts'
import { aboutNode, type Graph, type Node } from './onnx/graph.ts'
import { rowShape, Translation } from './operators/operator.ts'
import { operatorOf } from './operators/table.ts'
import { evaluateNode, inputsOf, memoryGuard, outputOf, secretNames, store } from './oracle.ts'

export interface Output {
  /** In the model. */
  name: string
  layer: Layer
  /** Whether it holds classes, and not scores. */
  isLabel: boolean
  /** The classes, where the output has their positions for want of text. */
  texts: string[] | null
}

/** A graph that was exported for a fixed batch has its size in the shapes that it asks for. */
function forOneSample(node: Node, inputs: (NdArray | null)[], size: number): (NdArray | null)[] {
  const shape = inputs.at(1)
  const isSized = ['Reshape', 'Expand'].includes(node.operator) && shape && shape.data[0] > 0
  if (!isSized || shape.data[0] % size !== 0) return inputs
  return inputs.with(1, { ...shape, data: shape.data.with(0, shape.data[0] / size) })
}

/** PyTorch's older exporter and Keras name a node by its module, as in "/features/0/Conv". */
function nameOf(node: Node, weights: Graph['weights']): string {
  const path = node.name.split('/').filter(Boolean).slice(0, -1)
  const weight = node.inputs.find((name) => weights.has(name) && name.includes('.'))
  const steps = path.length > 0 ? path.slice(-1) : (weight?.split('.').slice(0, -1) ?? [])
  if (steps.length === 0) {
    return node.outputs[0]
      .replace(/^\/(.*)_output_0$/, (_, own: string) => own.toLowerCase())
      .replace(/:\d+$/, '')
  }
  const name = steps.join('_')
  return /^\d/.test(name) ? `${node.operator.toLowerCase()}_${name}` : name
}

function translateNode(call: Translation): Layer[] {
  const { node } = call
  const operator = operatorOf(node)
  const late = count(node.inputs.length).find(
    (at) => at >= (operator.secretInputs ?? 1) && call.isSecret(at),
  )
  if (!operator.translate || late !== undefined) {
    reject(
      `computes its input ${(late ?? 0) + 1} from the data, and Sealpad needs a constant there`,
    )
  }
  if (call.results.every(({ data }) => data.length === 0)) reject('gives an array without numbers')
  return [operator.translate(call)].flat()
}

/** Gives the layers that a node has made their names. */
function noteOrigins({ operator, outputs }: Node, made: Layer[], name: string): void {
  const results = made.map(sourceOf)
  const notePart = (layer: Layer): void => {
    for (const part of layer.inputs.map(sourceOf).filter(({ origin }) => !origin)) {
      part.origin = {
        name: /Classifier|Regressor/.test(operator) ? 'scores' : name,
        operator,
        isPart: true,
      }
      notePart(part)
    }
  }
  results.forEach((layer, at) => {
    layer.origin ??= {
      name: at === 0 ? name : (outputs.at(at) ?? name),
      operator,
      value: outputs.at(at),
    }
  })
  results.forEach(notePart)
}

export function translate(graph: Graph, { feeds, size }: Batching, data: NdArray): Output[] {
  const secrets = secretNames(graph)
  const values = new Map([...graph.weights, ...inputsFor(feeds, data, 0, 1)])
  const source: Layer = { kind: 'input', inputs: [], shape: data.shape.slice(1) }
  const flat = reshaped(source, [lengthOf(source.shape)])
  const layers = new Map(
    feeds.map(({ input, shape, start }) => [
      input.name,
      selected(
        flat,
        0,
        count(lengthOf(shape)).map((at) => start + at),
      ),
    ]),
  )
  const guard = memoryGuard()
  for (const node of graph.nodes) {
    aboutNode(node, () => {
      const isSecret = node.outputs.some((name) => secrets.has(name))
      const given = inputsOf(node, values)
      const inputs = isSecret ? forOneSample(node, given, size) : given
      const results = evaluateNode(node, inputs)
      guard(results)
      store(node, results, values)
      if (!isSecret) return
      const operands = node.inputs.map((name) => layers.get(name) ?? null)
      const made = translateNode(new Translation(node, inputs, operands, results))
      store(node, made, layers)
      noteOrigins(node, made, nameOf(node, graph.weights))
    })
  }
  return [...new Set(graph.outputs)].map((name) => {
    const { shape, isInteger = false, texts = null } = outputOf(name, values)
    const layer = layers.get(name)
    if (!layer) throw new ModelFault(`The model's output "${name}" does not depend on its input.`)
    if (lengthOf(shape) === 0) throw new ModelFault(`The model's output "${name}" has no numbers.`)
    return {
      name,
      layer: reshaped(layer, rowShape(shape)),
      isLabel: isInteger && lengthOf(shape) === 1,
      texts,
    }
  })
}
