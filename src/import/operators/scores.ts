// What scikit-learn's models share: from scores to probabilities and a label.
import { count, integers, map, reduce, reshape, take, type NdArray } from '../arrays.ts'
import { reject } from '../fault.ts'
import { formula, type Layer } from '../layers.ts'
import type { Node } from '../onnx/graph.ts'
import { sigmoid } from './activations.ts'
import { labelled } from './movement.ts'
import type { Call, Translation } from './operator.ts'
import { argmaxOf, logSoftmax } from './reductions.ts'

/** The first input as [samples, features]. */
export function samplesOf(call: Call): NdArray {
  const x = call.input(0)
  if (x.shape.length === 0 || x.shape.length > 2) reject('has an input that is no table')
  return x.shape.length === 1 ? reshape(x, [1, x.data.length]) : x
}

export function featuresOf(call: Translation): Layer {
  const [samples, features] = samplesOf(call).shape
  if (samples !== 1) reject('takes several samples at once; export the model for a batch of 1')
  return call.layer(0, [features])
}

export function classesOf(node: Node): NdArray {
  const texts = node.texts('classlabels_strings')
  if (texts.length > 0) return { ...integers(count(texts.length)), texts }
  const labels = [...node.numbers('classlabels_ints'), ...node.numbers('classlabels_int64s')]
  return labels.length > 0 ? integers(labels) : reject('has no classes')
}

export function transformOf(node: Node): 'NONE' | 'LOGISTIC' | 'SOFTMAX' {
  const name = node.text('post_transform', 'NONE')
  if (name === 'NONE' || name === 'LOGISTIC' || name === 'SOFTMAX') return name
  return reject(`has the transform ${JSON.stringify(name)}, which Sealpad does not take`)
}

export function transformed(node: Node, scores: NdArray): NdArray {
  switch (transformOf(node)) {
    case 'NONE':
      return scores
    case 'LOGISTIC':
      return map(scores, sigmoid)
    case 'SOFTMAX':
      return map(logSoftmax(scores, [1]), Math.exp)
  }
}

export function transformedLayer(node: Node, scores: Layer): Layer {
  switch (transformOf(node)) {
    case 'NONE':
      return scores
    case 'LOGISTIC':
      return formula('sigmoid($0)', 'smooth', [scores], { decides: true })
    case 'SOFTMAX':
      return formula('softmax($0)', 'hard', [scores], { decides: true })
  }
}

/** For each sample, the class with the highest score; the first on a tie. */
export function labelsOf(node: Node, scores: NdArray): NdArray {
  const classes = classesOf(node)
  if (scores.shape[1] !== classes.data.length)
    reject(`has ${scores.shape[1]} scores for ${classes.data.length} classes`)
  return take(classes, 0, [...reduce(scores, [1], argmaxOf).data])
}

export function labelLayer(
  node: Node,
  scores: Layer,
  text = 'argmax($0, axis: 1)',
  constants?: Record<string, NdArray>,
): Layer {
  return labelled(
    formula(text, 'hard', [scores], { shape: [], decides: true, constants }),
    classesOf(node),
  )
}
