// Trees, forests and boosted trees. The client compares features with thresholds. For each leaf the
// server counts the wrong turns on its path, turns a count of 0 into 1, and weighs the leaf by that.
import {
  count,
  map,
  matmul,
  plus,
  reshape,
  scalar,
  times,
  vector,
  zeros,
  broadcast,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { dense, formula, reshaped, type Layer } from '../layers.ts'
import type { Node } from '../onnx/graph.ts'
import { readForest, type Tree } from './forest.ts'
import type { Call, Operators, Translation } from './operator.ts'
import {
  classesOf,
  featuresOf,
  labelLayer,
  labelsOf,
  samplesOf,
  transformed,
  transformedLayer,
  transformOf,
} from './scores.ts'

/** Scores are the sum of the leaves that are reached, `@ spread + base`. */
interface Ensemble {
  trees: Tree[]
  spread: NdArray
  base: NdArray
}

function identity(size: number, factor: number): NdArray {
  const matrix = zeros([size, size])
  for (let at = 0; at < size; at++) matrix.data[at * (size + 1)] = factor
  return matrix
}

function baseOf(node: Node, width: number): NdArray {
  const base = node.numbers('base_values')
  return broadcast(base.length > 0 ? vector(base) : scalar(0), [width])
}

function regressorOf(call: Call): Ensemble {
  const { node } = call
  const width = node.number('n_targets')
  const trees = readForest(node, 'target', width, samplesOf(call).shape[1])
  const aggregate = node.text('aggregate_function', 'SUM')
  if (aggregate !== 'SUM' && aggregate !== 'AVERAGE')
    reject(`joins its trees by ${JSON.stringify(aggregate)}, and Sealpad takes sums and averages`)
  return {
    trees,
    spread: identity(width, aggregate === 'SUM' ? 1 : 1 / trees.length),
    base: baseOf(node, width),
  }
}

function classifierOf(call: Call): Ensemble {
  const { node } = call
  const classes = classesOf(node).data.length
  const isBinary = classes === 2 && new Set(node.numbers('class_ids')).size === 1
  const trees = readForest(node, 'class', isBinary ? 1 : classes, samplesOf(call).shape[1])
  if (!isBinary) return { trees, spread: identity(classes, 1), base: baseOf(node, classes) }
  // One score is the second class's. It is a probability if no leaf is negative, and else a margin.
  const isProbability =
    transformOf(node) === 'NONE' && node.numbers('class_weights').every((weight) => weight >= 0)
  const base = node.numbers('base_values').at(-1) ?? 0
  return {
    trees,
    spread: reshape(vector([-1, 1]), [1, 2]),
    base: vector([Number(isProbability) - base, base]),
  }
}

const ensembles = new WeakMap<Node, Ensemble>()

/** Read once, and walked for every row. */
function remembered(call: Call, read: (call: Call) => Ensemble): Ensemble {
  const ensemble = ensembles.get(call.node) ?? read(call)
  ensembles.set(call.node, ensemble)
  return ensemble
}

function scoresOf(call: Call, { trees, spread, base }: Ensemble): NdArray {
  const {
    shape: [samples, features],
    data,
  } = samplesOf(call)
  const [width] = spread.shape
  const sums = zeros([samples, width])
  for (let sample = 0; sample < samples; sample++) {
    for (let tree of trees) {
      while (tree.kind === 'branch') {
        tree = data[sample * features + tree.feature] <= tree.threshold ? tree.below : tree.above
      }
      tree.values.forEach((value, at) => (sums.data[sample * width + at] += value))
    }
  }
  return plus(matmul(sums, spread), base)
}

type Branch = Extract<Tree, { kind: 'branch' }>
interface Path {
  turns: { branch: Branch; isBelow: boolean }[]
  values: Float64Array
}

function pathsOf(tree: Tree, turns: Path['turns'] = []): Path[] {
  if (tree.kind === 'leaf') return [{ turns, values: tree.values }]
  return [
    ...pathsOf(tree.below, [...turns, { branch: tree, isBelow: true }]),
    ...pathsOf(tree.above, [...turns, { branch: tree, isBelow: false }]),
  ]
}

/** 1 for no wrong turn, and 0 for 1 to `depth` of them, as a product of the least depth. */
function noWrongTurn(from: number, to: number): string {
  if (from === to) return from === 1 ? '(1 - $0)' : `(1 - $0 / ${from})`
  const middle = Math.floor((from + to) / 2)
  const wrap = (first: number, last: number): string =>
    first === last ? noWrongTurn(first, last) : `(${noWrongTurn(first, last)})`
  return `${wrap(from, middle)} * ${wrap(middle + 1, to)}`
}

/** Beyond this, the product loses more bits than a round costs. */
const MAX_POLYNOMIAL_DEPTH = 12

const largest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), 1)

function scoreLayer(call: Translation, { trees, spread, base }: Ensemble): Layer {
  const forest = trees.map((tree) => pathsOf(tree))
  const leaves = largest(forest.map(({ length }) => length))
  const tests = Math.max(1, leaves - 1)
  const depth = largest(forest.flatMap((paths) => paths.map(({ turns }) => turns.length)))
  const [width] = spread.shape
  const [features, thresholds] = [zeros([trees.length * tests]), zeros([trees.length * tests])]
  const turns = zeros([trees.length, tests, leaves])
  const offsets = zeros([trees.length, 1, leaves])
  const values = zeros([trees.length * leaves, width])

  forest.forEach((paths, tree) => {
    // In sorted order, the thresholds that the client holds do not show the shape of the tree.
    const branches = [...new Set(paths.flatMap((path) => path.turns.map(({ branch }) => branch)))]
    branches.sort((a, b) => a.feature - b.feature || a.threshold - b.threshold)
    const places = new Map(branches.map((branch, at) => [branch, tree * tests + at]))
    for (const [{ feature, threshold }, place] of places) {
      features.data[place] = feature
      thresholds.data[place] = threshold
    }
    paths.forEach((path, leaf) => {
      for (const { branch, isBelow } of path.turns) {
        turns.data[(places.get(branch) ?? 0) * leaves + leaf] = isBelow ? -1 : 1
        offsets.data[tree * leaves + leaf] += Number(isBelow)
      }
      values.data.set(path.values, (tree * leaves + leaf) * width)
    })
  })

  const named = (layer: Layer, name: string): Layer => ({
    ...layer,
    origin: { name, operator: call.node.operator },
  })
  const below = formula('$0[:, #features] <= #thresholds', 'hard', [featuresOf(call)], {
    shape: features.shape,
    constants: { features, thresholds },
  })
  const wrongTurns = formula(
    '$0 @ #paths + #offsets',
    'linear',
    [reshaped(named(below, 'below'), [trees.length, 1, tests])],
    {
      shape: offsets.shape,
      constants: { paths: turns, offsets },
      hasWeights: true,
    },
  )
  const byClient = '$0 < 0.5'
  const counts = [named(wrongTurns, 'wrong_turns')]
  const reached =
    depth > MAX_POLYNOMIAL_DEPTH
      ? formula(byClient, 'hard', counts)
      : formula(noWrongTurn(1, depth), 'product', counts, { onClient: byClient })
  return dense(
    reshaped(named(reached, 'reached'), [trees.length * leaves]),
    matmul(values, spread),
    base,
  )
}

/** Votes often tie exactly, and the noise of encryption must not decide what the model gives to the first. */
const TIE_MARGIN = 2 ** -14

export const TREES: Operators = {
  TreeEnsembleRegressor: {
    evaluate: (call) => transformed(call.node, scoresOf(call, remembered(call, regressorOf))),
    translate: (call) =>
      transformedLayer(call.node, scoreLayer(call, remembered(call, regressorOf))),
  },
  TreeEnsembleClassifier: {
    evaluate(call) {
      const scores = scoresOf(call, remembered(call, classifierOf))
      // The model adds in single precision, where sums that differ only beyond it are ties.
      return [
        labelsOf(
          call.node,
          map(scores, (score) => Math.round(score * 2 ** 20)),
        ),
        transformed(call.node, scores),
      ]
    },
    translate(call) {
      const scores = scoreLayer(call, remembered(call, classifierOf))
      const ties = times(vector(count(scores.shape[0])), scalar(TIE_MARGIN))
      const label =
        transformOf(call.node) === 'NONE'
          ? labelLayer(call.node, scores, 'argmax($0 - #ties, axis: 1)', { ties })
          : labelLayer(call.node, scores)
      return [label, transformedLayer(call.node, scores)]
    },
  },
}
