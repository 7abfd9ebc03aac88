// Functions of each number by itself.
import { erf } from '../../math/erf.ts'
import { map } from '../arrays.ts'
import { formula, type Effort } from '../layers.ts'
import { single, type Call, type Operator, type Operators } from './operator.ts'

/** The function by its definition, and as program text. */
type Definition = [f: (x: number) => number, text: string]

function activation(effort: Effort, define: (call: Call) => Definition, decides = false): Operator {
  return {
    evaluate: (call) => map(call.input(0), define(call)[0]),
    translate: (call) => formula(define(call)[1], effort, [call.layer(0)], { decides }),
  }
}

/** The shortest decimal that gives the same float, as it was typed into the model. */
function short(x: number): number {
  const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].find(
    (n) => Math.fround(Number(x.toPrecision(n))) === x,
  )
  return digits ? Number(x.toPrecision(digits)) : x
}

export const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x))

/** Where exporters mean no bound, they write the largest float. */
const UNBOUNDED = 1e38

function clip(call: Call): Definition {
  const bound = (index: number, name: string, fallback: number): number => {
    const input = call.optional(index)
    return input ? single(input, name) : call.node.number(name, fallback)
  }
  const [low, high] = [bound(1, 'min', -Infinity), bound(2, 'max', Infinity)]
  const raised = low === 0 ? 'relu($0)' : low > -UNBOUNDED ? `max($0, ${short(low)})` : '$0'
  return [
    (x) => Math.min(Math.max(x, low), high),
    high < UNBOUNDED ? `min(${raised}, ${short(high)})` : raised,
  ]
}

function exponentialUnit(alpha: number, gamma: number): Definition {
  const text = `relu($0) + ${short(alpha)} * (exp(min($0, 0)) - 1)`
  return [
    (x) => gamma * (x > 0 ? x : alpha * Math.expm1(x)),
    gamma === 1 ? text : `${short(gamma)} * (${text})`,
  ]
}

function gelu({ node }: Call): Definition {
  if (node.text('approximate', 'none') !== 'tanh') {
    return [(x) => (x / 2) * (1 + erf(x / Math.SQRT2)), 'gelu($0)']
  }
  const slope = Math.sqrt(2 / Math.PI)
  return [
    (x) => (x / 2) * (1 + Math.tanh(slope * (x + 0.044715 * x ** 3))),
    `$0 * sigmoid(${2 * slope} * ($0 + 0.044715 * $0 ^ 3))`,
  ]
}

const unitClip = (x: number): number => Math.max(0, Math.min(1, x))

export const ACTIVATIONS: Operators = {
  Relu: activation('hard', () => [(x) => Math.max(x, 0), 'relu($0)']),
  LeakyRelu: activation('hard', ({ node }) => {
    const alpha = short(node.number('alpha', 0.01))
    return [(x) => (x < 0 ? alpha * x : x), `${alpha <= 1 ? 'max' : 'min'}($0, ${alpha} * $0)`]
  }),
  Clip: activation('hard', clip),
  Binarizer: activation('hard', ({ node }) => {
    const threshold = short(node.number('threshold', 0))
    return [(x) => Number(x > threshold), `$0 > ${threshold}`]
  }),
  Abs: activation('hard', () => [Math.abs, 'abs($0)']),
  Elu: activation('hard', ({ node }) => exponentialUnit(node.number('alpha', 1), 1)),
  Selu: activation('hard', ({ node }) =>
    exponentialUnit(node.number('alpha', 1.6732632), node.number('gamma', 1.050701)),
  ),
  HardSigmoid: activation('hard', ({ node }) => {
    const [alpha, beta] = [node.number('alpha', 0.2), node.number('beta', 0.5)].map(short)
    return [(x) => unitClip(alpha * x + beta), `min(relu(${alpha} * $0 + ${beta}), 1)`]
  }),
  HardSwish: activation('hard', () => [
    (x) => x * unitClip(x / 6 + 0.5),
    '$0 * min(relu($0 / 6 + 0.5), 1)',
  ]),
  Softplus: activation('hard', () => [
    (x) => (x > 30 ? x : Math.log1p(Math.exp(x))),
    'relu($0) + log(1 + exp(-abs($0)))',
  ]),
  Sigmoid: activation('smooth', () => [sigmoid, 'sigmoid($0)'], true),
  Tanh: activation('smooth', () => [Math.tanh, 'tanh($0)']),
  Swish: activation('smooth', ({ node }) => {
    const alpha = short(node.number('alpha', 1))
    return [
      (x) => x * sigmoid(alpha * x),
      alpha === 1 ? '$0 * sigmoid($0)' : `$0 * sigmoid(${alpha} * $0)`,
    ]
  }),
  Gelu: activation('smooth', gelu),
  Erf: activation('smooth', () => [erf, 'erf($0)']),
  // Not one of ONNX's operators, but Keras writes it for GELU.
  Erfc: activation('smooth', () => [(x) => 1 - erf(x), '1 - erf($0)']),
  Exp: activation('smooth', () => [Math.exp, 'exp($0)']),
  Log: activation('smooth', () => [Math.log, 'log($0)']),
  Sqrt: activation('smooth', () => [Math.sqrt, 'sqrt($0)']),
  Reciprocal: activation('smooth', () => [(x) => 1 / x, '1 / $0']),
}
