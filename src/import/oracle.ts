// The graph, evaluated in the clear by ONNX's definitions and in double precision.
import { LIMITS } from '../model/limits.ts'
import { count, maxOf, minOf, type NdArray } from './arrays.ts'
import { inputsFor, type Batching } from './batch.ts'
import { ModelFault, reject } from './fault.ts'
import { aboutNode, type Graph, type Node } from './onnx/graph.ts'
import { Call } from './operators/operator.ts'
import { operatorOf } from './operators/table.ts'

export type Values = Map<string, NdArray>

export const inputsOf = (node: Node, values: Values): (NdArray | null)[] =>
  node.inputs.map((name) =>
    name === ''
      ? null
      : (values.get(name) ?? reject(`reads "${name}", which nothing before it gives`)),
  )

export function evaluateNode(node: Node, inputs: (NdArray | null)[]): NdArray[] {
  return [operatorOf(node).evaluate(new Call(node, inputs))].flat()
}

/** Notes the results of a node under their names. */
export function store<T>(node: Node, results: T[], values: Map<string, T>): void {
  results.forEach((result, at) => node.outputs.at(at) && values.set(node.outputs[at], result))
}

/** Counts the numbers that a walk through the graph holds, and refuses too many. */
export function memoryGuard(): (results: NdArray[]) => void {
  let held = 0
  return (results) => {
    held += results.reduce((sum, { data }) => sum + data.length, 0)
    if (held > 2 * LIMITS.totalData)
      throw new ModelFault(
        'The model is too large for memory: its layers hold over 100 million numbers.',
      )
  }
}

export function outputOf<T>(name: string, values: Map<string, T>): T {
  const value = values.get(name)
  if (!value)
    throw new ModelFault(`The model's output "${name}" is one that Sealpad does not compute.`)
  return value
}

/** The names of all that depends on the numbers in the data. */
export function secretNames({ nodes, inputs }: Graph): Set<string> {
  const names = new Set(inputs.map(({ name }) => name))
  for (const node of nodes) {
    if (!node.inputs.slice(0, operatorOf(node).valuesEndAt).some((name) => names.has(name)))
      continue
    for (const name of node.outputs) if (name !== '') names.add(name)
  }
  return names
}

export interface Answers {
  /** Each output's numbers for all the rows. */
  outputs: Map<string, Float64Array>
  /** The least and the greatest number that the data gave each value of the graph. */
  extents: Map<string, [low: number, high: number]>
}

/** What the model gives for each row of the data, in batches of the size that it was exported for. */
export function answersOf(graph: Graph, { feeds, size }: Batching, data: NdArray): Answers {
  const [rows] = data.shape
  const secrets = secretNames(graph)
  const values = new Map(graph.weights)
  const answers: Answers = { outputs: new Map(), extents: new Map() }
  for (const batch of count(Math.ceil(rows / size))) {
    for (const [name, value] of inputsFor(feeds, data, batch * size, size)) values.set(name, value)
    const guard = memoryGuard()
    for (const node of graph.nodes) {
      if (batch > 0 && !node.outputs.some((name) => secrets.has(name))) continue
      const results = aboutNode(node, () => evaluateNode(node, inputsOf(node, values)))
      guard(results)
      store(node, results, values)
      const [low, high] = answers.extents.get(node.outputs[0]) ?? [Infinity, -Infinity]
      answers.extents.set(node.outputs[0], [
        Math.min(low, minOf(results[0].data)),
        Math.max(high, maxOf(results[0].data)),
      ])
    }
    for (const name of graph.outputs) {
      const numbers = outputOf(name, values).data
      const width = Math.floor(numbers.length / size)
      if (rows * width > LIMITS.fileDataLength)
        throw new ModelFault(`The output "${name}" is too large for ${rows} rows. Give fewer.`)
      const all = answers.outputs.get(name) ?? new Float64Array(rows * width)
      const start = batch * size * width
      all.set(numbers.subarray(0, all.length - start), start)
      answers.outputs.set(name, all)
    }
  }
  return answers
}
