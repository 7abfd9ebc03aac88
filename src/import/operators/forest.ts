// The trees of a TreeEnsembleClassifier or TreeEnsembleRegressor, from their lists of attributes.
import { checkShape, count } from '../arrays.ts'
import { reject } from '../fault.ts'
import type { Node } from '../onnx/graph.ts'

export type Tree =
  | { kind: 'leaf'; values: Float64Array }
  /** `below` is taken where the feature is at most the threshold. */
  | { kind: 'branch'; feature: number; threshold: number; below: Tree; above: Tree }

const MAX_DEPTH = 200

/** Halfway from a float to the next one up or down. */
function halfwayToNext(float: number, direction: 1 | -1): number {
  if (float === 0) return direction * 2 ** -150
  const floats = Float32Array.of(float)
  new Int32Array(floats.buffer)[0] += Math.sign(float) * direction
  return (float + floats[0]) / 2
}

/**
 * The model rounds a feature to a float before it compares. So 13.05 is "at most" a threshold that
 * was stored for 13.05, although the double is a little more than that float.
 */
function boundOf(threshold: number, isIncluded: boolean, isFloat: boolean): number {
  if (!isFloat)
    return isIncluded ? threshold : threshold - Math.max(Math.abs(threshold) * 2 ** -52, 1e-300)
  return halfwayToNext(threshold, isIncluded ? 1 : -1)
}

/** `prefix` is "class" or "target". A leaf has `width` values. */
export function readForest(node: Node, prefix: string, width: number, features: number): Tree[] {
  const [treeIds, nodeIds, featureIds, thresholds, trueIds, falseIds] = [
    'treeids',
    'nodeids',
    'featureids',
    'values',
    'truenodeids',
    'falsenodeids',
  ].map((name) => node.numbers(`nodes_${name}`))
  const [leafTrees, leafNodes, leafColumns, leafValues] = [
    'treeids',
    'nodeids',
    'ids',
    'weights',
  ].map((name) => node.numbers(`${prefix}_${name}`))
  const modes = node.texts('nodes_modes')
  const areAlike = (lists: unknown[][]): boolean =>
    lists.every(({ length }) => length > 0 && length === lists[0].length)
  if (
    !areAlike([treeIds, nodeIds, featureIds, thresholds, trueIds, falseIds, modes]) ||
    !areAlike([leafTrees, leafNodes, leafColumns, leafValues])
  ) {
    reject('has lists of nodes that differ in length')
  }
  checkShape([modes.length, width])

  const places = new Map(treeIds.map((tree, at) => [`${tree}/${nodeIds[at]}`, at]))
  const placeOf = (tree: number, id: number): number =>
    places.get(`${tree}/${id}`) ?? reject(`lacks node ${id} of tree ${tree}`)
  const values = modes.map(() => new Float64Array(width))
  leafValues.forEach((value, at) => {
    const column = width === 1 ? 0 : leafColumns[at]
    if (!(column >= 0 && column < width)) reject(`has a leaf for output ${column} of ${width}`)
    values[placeOf(leafTrees[at], leafNodes[at])][column] += value
  })

  const visited = new Set<number>()
  function build(at: number, depth: number): Tree {
    if (visited.has(at) || depth > MAX_DEPTH)
      reject('has a tree that is too deep, or that runs in a circle')
    visited.add(at)
    if (modes[at] === 'LEAF') return { kind: 'leaf', values: values[at] }
    const mode =
      /^BRANCH_(LEQ|LT|GTE|GT)$/.exec(modes[at])?.[1] ??
      reject(`has a branch of the kind ${JSON.stringify(modes[at])}, which Sealpad does not take`)
    const feature = featureIds[at]
    if (!Number.isInteger(feature) || feature < 0 || feature >= features)
      reject(`asks for feature ${feature} of ${features}`)
    const [yes, no] = [trueIds, falseIds].map((ids) =>
      build(placeOf(treeIds[at], ids[at]), depth + 1),
    )
    const threshold = boundOf(
      thresholds[at],
      mode === 'LEQ' || mode === 'GT',
      node.has('nodes_values'),
    )
    return {
      kind: 'branch',
      feature,
      threshold,
      ...(mode[0] === 'L' ? { below: yes, above: no } : { below: no, above: yes }),
    }
  }
  // Each tree starts with its root.
  const roots = count(treeIds.length).filter((at) => at === 0 || treeIds[at] !== treeIds[at - 1])
  return roots.map((at) => build(at, 0))
}
