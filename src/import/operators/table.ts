import { ModelFault, reject } from '../fault.ts'
import type { Node } from '../onnx/graph.ts'
import { ACTIVATIONS } from './activations.ts'
import { ARITHMETIC } from './arithmetic.ts'
import { DENSE } from './dense.ts'
import { LINEAR_MODELS } from './linear-models.ts'
import { MOVEMENT } from './movement.ts'
import { NORMALIZATION } from './normalization.ts'
import type { Operator } from './operator.ts'
import { REDUCTIONS } from './reductions.ts'
import { SHAPES } from './shapes.ts'
import { TREES } from './trees.ts'
import { WINDOWS } from './windows.ts'

/** Every operator that can be imported, by its name in ONNX. */
export const OPERATORS: ReadonlyMap<string, Operator> = new Map(
  [
    ACTIVATIONS,
    ARITHMETIC,
    DENSE,
    LINEAR_MODELS,
    MOVEMENT,
    NORMALIZATION,
    REDUCTIONS,
    SHAPES,
    TREES,
    WINDOWS,
  ].flatMap((family) => Object.entries(family)),
)

/** Before this version, arithmetic had another rule for broadcasting. */
const OLDEST_OPSET = 7
const MAX_NAMED_NODES = 3

export const operatorOf = (node: Node): Operator =>
  OPERATORS.get(node.operator) ?? reject('is unknown')

/** Names every unknown operator at once, so that one more export settles them all. */
export function checkOperators(nodes: Node[]): void {
  const unknown = new Map<string, Node[]>()
  for (const node of nodes.filter(({ operator }) => !OPERATORS.has(operator))) {
    const alike = unknown.get(node.operator) ?? []
    unknown.set(node.operator, alike)
    alike.push(node)
  }
  const lines = [...unknown].map(([operator, users]) => {
    const more = users.length > MAX_NAMED_NODES ? ` and ${users.length - MAX_NAMED_NODES} more` : ''
    const titles = users
      .slice(0, MAX_NAMED_NODES)
      .map(({ title }) => title)
      .join(', ')
    return `\n  ${JSON.stringify(operator.slice(0, 80)).slice(1, -1)}, in ${users.length === 1 ? 'node' : 'nodes'} ${titles}${more}`
  })
  if (lines.length > 0)
    throw new ModelFault(`The model has operators that Sealpad does not import:${lines.join('')}`)
  if (nodes.some((node) => node.opset < OLDEST_OPSET && node.has('broadcast'))) {
    throw new ModelFault(
      `The model is written for a version of ONNX's operators before ${OLDEST_OPSET}. Export it for a later one.`,
    )
  }
}
