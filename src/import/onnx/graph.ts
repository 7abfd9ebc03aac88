// ONNX's ModelProto, as far as Sealpad reads it. The field numbers are those of onnx.proto.
import type { NdArray } from '../arrays.ts'
import { ModelFault, NodeFault, reject } from '../fault.ts'
import { Message, notOnnx } from './message.ts'
import { checkSizes, nameOfTensor, readTensor, type SideFiles } from './tensors.ts'

const MODEL = { graph: 7, opsets: 8 }
const GRAPH = { nodes: 1, weights: 5, inputs: 11, outputs: 12 }
const NODE = { inputs: 1, outputs: 2, name: 3, operator: 4, attributes: 5, domain: 7 }
const ATTRIBUTE = {
  name: 1,
  real: 2,
  integer: 3,
  text: 4,
  tensor: 5,
  reals: 7,
  integers: 8,
  texts: 9,
}
const STANDARD_DOMAINS = ['', 'ai.onnx', 'ai.onnx.ml']
const MAX_NODES = 20_000

export class Node {
  readonly name: string
  /** With its domain in front, unless that is one of ONNX's own. */
  readonly operator: string
  /** An optional one that is left out is "". */
  readonly inputs: string[]
  readonly outputs: string[]
  /** The version of ONNX's operators that the model is written for. */
  readonly opset: number
  private readonly attributes = new Map<
    string,
    { numbers: number[]; texts: string[]; message: Message }
  >()
  private readonly sideFiles: SideFiles

  constructor(node: Message, opset: number, sideFiles: SideFiles) {
    const domain = node.text(NODE.domain)
    this.operator =
      (STANDARD_DOMAINS.includes(domain) ? '' : `${domain}.`) + node.text(NODE.operator)
    this.name = node.text(NODE.name)
    this.inputs = node.texts(NODE.inputs)
    this.outputs = node.texts(NODE.outputs)
    this.opset = opset
    this.sideFiles = sideFiles
    for (const message of node.messages(NODE.attributes)) {
      const numbers = [
        [ATTRIBUTE.real, ATTRIBUTE.reals].flatMap((field) => message.reals(field, 4)),
        [ATTRIBUTE.integer, ATTRIBUTE.integers].flatMap((field) => message.integers(field)),
      ].flat()
      const texts = [ATTRIBUTE.text, ATTRIBUTE.texts].flatMap((field) => message.texts(field))
      this.attributes.set(message.text(ATTRIBUTE.name), { numbers, texts, message })
    }
  }

  has(name: string): boolean {
    return this.attributes.has(name)
  }

  /** Without a fallback, the attribute is required. Some writers leave a zero out of its field. */
  number(name: string, fallback?: number): number {
    const attribute = this.attributes.get(name)
    return attribute
      ? (attribute.numbers.at(0) ?? 0)
      : (fallback ?? reject(`lacks its attribute ${name}`))
  }

  /** Also from the tensor that stands in for the list where doubles are needed. */
  numbers(name: string): number[] {
    return this.attributes.get(name)?.numbers ?? [...(this.tensor(`${name}_as_tensor`)?.data ?? [])]
  }

  text(name: string, fallback: string): string {
    return this.texts(name).at(0) ?? fallback
  }

  texts(name: string): string[] {
    return this.attributes.get(name)?.texts ?? []
  }

  tensor(name: string): NdArray | null {
    const message = this.attributes.get(name)?.message
    return message ? readTensor(message.message(ATTRIBUTE.tensor), this.sideFiles) : null
  }

  /** For a message. */
  get title(): string {
    return JSON.stringify((this.name || this.outputs[0] || '').slice(0, 80))
  }
}

export interface GraphInput {
  name: string
  /** ONNX's number for the type of its elements; 0 if it is no tensor. */
  type: number
  /** Null for a size that is left open, and for a shape that is. */
  shape: (number | null)[] | null
}

export interface Graph {
  /** Only those that an output depends on, each after the ones that it reads. */
  nodes: Node[]
  weights: Map<string, NdArray>
  inputs: GraphInput[]
  outputs: string[]
}

function readInput(value: Message): GraphInput {
  const tensor = value.message(2).message(1)
  const sizes = tensor
    .message(2)
    .messages(1)
    .map((dimension) => dimension.integer(1))
  const shape = tensor.has(2) ? sizes.map((size) => (size > 0 ? size : null)) : null
  return { name: value.text(1), type: tensor.integer(1), shape }
}

/** Runs `work`, and names `subject` in what it rejects. */
function about<T>(subject: string, work: () => T): T {
  try {
    return work()
  } catch (thrown) {
    if (thrown instanceof NodeFault) throw new ModelFault(`${subject} ${thrown.message}.`)
    throw thrown
  }
}

export const aboutNode = <T>(node: Node, work: () => T): T =>
  about(`The ${node.operator} node ${node.title}`, work)

/** `check` sees the nodes before any weight is read. Throws a ModelFault. */
export function readGraph(
  bytes: Uint8Array,
  sideFiles: SideFiles,
  check: (nodes: Node[]) => void,
): Graph {
  if (bytes.length === 0) throw new ModelFault('The model is empty. Export it again.')
  if (bytes[0] === 0x80 || (bytes[0] === 0x50 && bytes[1] === 0x4b)) {
    throw new ModelFault(
      'This is not an ONNX model, but a pickle or a zip, as PyTorch, Keras and scikit-learn save for themselves. Export it to ONNX.',
    )
  }
  const model = new Message(bytes)
  if (!model.has(MODEL.graph)) throw notOnnx()
  const graph = model.message(MODEL.graph)
  const opsets = model.messages(MODEL.opsets)
  // The versions come last in the file, so a cut just before them leaves a whole graph.
  if (opsets.length === 0)
    throw new ModelFault('The model is incomplete: it states no version of its operators.')
  const opset = opsets.findLast((one) => ['', 'ai.onnx'].includes(one.text(1)))?.integer(2) ?? 13
  if (graph.bytes(GRAPH.nodes).length > MAX_NODES) {
    throw new ModelFault(`The model is too large: it has more than ${MAX_NODES} nodes.`)
  }

  const outputs = graph.messages(GRAPH.outputs).map((value) => value.text(1))
  if (outputs.length === 0) throw new ModelFault('The model has no outputs.')
  const needed = new Set(outputs)
  const nodes: Node[] = []
  for (const message of graph.messages(GRAPH.nodes).reverse()) {
    const node = new Node(message, opset, sideFiles)
    if (!node.outputs.some((name) => name !== '' && needed.has(name))) continue
    nodes.push(node)
    for (const name of node.inputs) needed.add(name)
  }
  nodes.reverse()
  check(nodes)

  const tensors = graph.messages(GRAPH.weights).filter((tensor) => needed.has(nameOfTensor(tensor)))
  checkSizes(tensors)
  const weights = new Map(
    tensors.map((tensor) => {
      const name = nameOfTensor(tensor)
      return [name, about(`The model's array "${name}"`, () => readTensor(tensor, sideFiles))]
    }),
  )
  // Old exporters list the weights among the inputs, too.
  const stored = new Set(graph.messages(GRAPH.weights).map(nameOfTensor))
  const inputs = graph
    .messages(GRAPH.inputs)
    .map(readInput)
    .filter(({ name }) => !stored.has(name))
  return { nodes, weights, inputs, outputs }
}
