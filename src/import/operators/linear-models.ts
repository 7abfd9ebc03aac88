// scikit-learn's linear models, and support vector machines with a linear kernel.
import {
  broadcast,
  concat,
  count,
  map,
  matmul,
  plus,
  reshape,
  scalar,
  transpose,
  vector,
  zeros,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { dense, type Layer } from '../layers.ts'
import type { Call, Operators, Translation } from './operator.ts'
import {
  classesOf,
  featuresOf,
  labelLayer,
  labelsOf,
  samplesOf,
  transformed,
  transformedLayer,
} from './scores.ts'

/** Scores are `x @ weights + bias`. */
interface Linear {
  weights: NdArray
  bias: NdArray
}

const scoresOf = (call: Call, { weights, bias }: Linear): NdArray =>
  plus(matmul(samplesOf(call), weights), bias)
const scoreLayer = (call: Translation, { weights, bias }: Linear): Layer =>
  dense(featuresOf(call), weights, bias)

/** An attribute that lists rows with a number for each feature. */
function rowsOf(call: Call, name: string): NdArray {
  const [numbers, width] = [call.node.numbers(name), samplesOf(call).shape[1]]
  if (numbers.length === 0 || numbers.length % width !== 0)
    reject(`has ${numbers.length} ${name} for ${width} features`)
  return reshape(vector(numbers), [numbers.length / width, width])
}

function linear(weights: NdArray, intercepts: number[]): Linear {
  return {
    weights,
    bias: broadcast(intercepts.length > 0 ? vector(intercepts) : scalar(0), [weights.shape[1]]),
  }
}

const coefficientsOf = (call: Call): Linear =>
  linear(transpose(rowsOf(call, 'coefficients')), call.node.numbers('intercepts'))

/** One score for two classes is that of the second, and the first has its negative. */
function forBothClasses({ weights, bias }: Linear): Linear {
  const negative = (x: NdArray): NdArray => map(x, (value) => -value)
  return {
    weights: concat([negative(weights), weights], 1),
    bias: concat([negative(bias), bias], 0),
  }
}

function classifierOf(call: Call): Linear {
  const model = coefficientsOf(call)
  return model.bias.data.length === 1 && classesOf(call.node).data.length === 2
    ? forBothClasses(model)
    : model
}

function supportVectors(call: Call): NdArray {
  const kernel = call.node.text('kernel_type', 'LINEAR')
  if (kernel !== 'LINEAR')
    reject(`has the kernel ${JSON.stringify(kernel)}, and Sealpad takes only linear machines`)
  return rowsOf(call, 'support_vectors')
}

function machineRegressor(call: Call): Linear {
  const { node } = call
  if (node.number('one_class', 0)) reject('detects outliers, which Sealpad does not import')
  if (node.number('n_supports', 0) === 0)
    return linear(transpose(rowsOf(call, 'coefficients')), node.numbers('rho'))
  const coefficients = vector(node.numbers('coefficients'))
  const weights = matmul(coefficients, supportVectors(call))
  return linear(reshape(weights, [weights.data.length, 1]), node.numbers('rho'))
}

/** As LIBSVM has it: a score for each pair of classes, which is a vote for the first if it is positive. */
function duelsOf(call: Call): { model: Linear; pairs: [number, number][]; classes: number } {
  const { node } = call
  if (node.numbers('prob_a').length > 0)
    reject('has probabilities, which Sealpad does not import; fit it with probability=False')
  const vectors = supportVectors(call)
  const [total] = vectors.shape
  const sizes = node.numbers('vectors_per_class')
  const coefficients = node.numbers('coefficients')
  const classes = classesOf(node).data.length
  const isWhole = sizes.length === classes && classes > 1 && sizes.reduce((a, b) => a + b) === total
  if (!isWhole || sizes.some((size) => size < 0) || coefficients.length !== (classes - 1) * total) {
    reject('has support vectors that do not match its classes')
  }
  const mixture = zeros([(classes * (classes - 1)) / 2, total])
  const owners = sizes.flatMap((size, owner) => count(size).map(() => owner))
  const pairs = count(classes).flatMap((i) =>
    count(classes)
      .slice(i + 1)
      .map((j): [number, number] => [i, j]),
  )
  pairs.forEach(([i, j], pair) =>
    owners.forEach((owner, at) => {
      if (owner === i || owner === j)
        mixture.data[pair * total + at] = coefficients[(owner === i ? j - 1 : i) * total + at]
    }),
  )
  return { model: linear(transpose(matmul(mixture, vectors)), node.numbers('rho')), pairs, classes }
}

/** Votes are `wins @ ballots + losses`, where a win is 1 for a pair whose first class has it. */
function ballotsOf(
  pairs: [number, number][],
  classes: number,
): { ballots: NdArray; losses: NdArray } {
  const ballots = zeros([pairs.length, classes])
  pairs.forEach(([i, j], pair) => {
    ballots.data[pair * classes + i] = 1
    ballots.data[pair * classes + j] = -1
  })
  return { ballots, losses: vector(count(classes)) }
}

const regressor = (modelOf: (call: Call) => Linear): Operators[string] => ({
  evaluate: (call) => transformed(call.node, scoresOf(call, modelOf(call))),
  translate: (call) => transformedLayer(call.node, scoreLayer(call, modelOf(call))),
})

export const LINEAR_MODELS: Operators = {
  LinearRegressor: regressor(coefficientsOf),
  SVMRegressor: regressor(machineRegressor),
  LinearClassifier: {
    evaluate(call) {
      const scores = scoresOf(call, classifierOf(call))
      return [labelsOf(call.node, scores), transformed(call.node, scores)]
    },
    translate(call) {
      const scores = scoreLayer(call, classifierOf(call))
      return [labelLayer(call.node, scores), transformedLayer(call.node, scores)]
    },
  },
  SVMClassifier: {
    evaluate(call) {
      const { model, pairs, classes } = duelsOf(call)
      const scores = scoresOf(call, model)
      const votes = zeros([scores.shape[0], classes])
      scores.data.forEach((score, at) => {
        const winner = pairs[at % pairs.length][score > 0 ? 0 : 1]
        votes.data[Math.floor(at / pairs.length) * classes + winner]++
      })
      const shown = classes === 2 ? scoresOf(call, forBothClasses(model)) : scores
      return [labelsOf(call.node, votes), transformed(call.node, shown)]
    },
    translate(call) {
      const { model, pairs, classes } = duelsOf(call)
      const scores = scoreLayer(call, classes === 2 ? forBothClasses(model) : model)
      const label =
        classes === 2
          ? labelLayer(call.node, scores, '$0[:, 1] <= 0')
          : labelLayer(
              call.node,
              scores,
              'argmax(($0 > 0) @ #ballots + #losses, axis: 1)',
              ballotsOf(pairs, classes),
            )
      return [label, transformedLayer(call.node, scores)]
    },
  },
}
