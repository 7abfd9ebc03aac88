// Operators that combine arrays number by number.
import { map, scalar, zip, type NdArray } from '../arrays.ts'
import { reject } from '../fault.ts'
import { affine, formula, type Effort, type Formula, type Layer } from '../layers.ts'
import type { Call, Operator, Operators, Translation } from './operator.ts'

type Combine = (a: number, b: number) => number

function combined(call: Call, f: Combine): NdArray {
  const inputs = call.all()
  const isInteger = inputs.every((input) => input.isInteger)
  return { ...inputs.reduce((a, b) => zip(a, b, f)), isInteger }
}

function pair(call: Call, f: Combine): NdArray {
  return { ...zip(call.input(0), call.input(1), f), isInteger: call.input(0).isInteger }
}

/** A formula over all the inputs, each of which may be a constant. */
function over(
  call: Translation,
  write: (operands: string[]) => string,
  effort: Effort,
  more: Partial<Formula> = {},
): Layer {
  const inputs: Layer[] = []
  const constants: Record<string, NdArray> = {}
  const operands = call.all().map((_, index) => {
    if (call.isSecret(index)) {
      const layer = call.alignedLayer(index)
      if (!inputs.includes(layer)) inputs.push(layer)
      return `$${inputs.indexOf(layer)}`
    }
    const role = `value${Object.keys(constants).length || ''}`
    constants[role] = call.alignedConstant(index)
    return `#${role}`
  })
  return formula(write(operands), effort, inputs, { shape: call.shape, constants, ...more })
}

/** `withConstant` gives the layer for one secret and one constant; `isFirst` if the secret is. */
function binary(
  f: Combine,
  sign: string,
  effort: Effort,
  withConstant: (x: Layer, constant: NdArray, isFirst: boolean) => Layer | null,
): Required<Pick<Operator, 'secretInputs' | 'evaluate' | 'translate'>> {
  return {
    secretInputs: 2,
    evaluate: (call) => pair(call, f),
    translate(call) {
      const [secret, other] = call.isSecret(0) ? [0, 1] : [1, 0]
      const simple = call.isSecret(other)
        ? null
        : withConstant(call.alignedLayer(secret), call.alignedConstant(other), secret === 0)
      return simple ?? over(call, ([a, b]) => `${a} ${sign} ${b}`, effort)
    },
  }
}

const division = binary(
  (a, b) => a / b,
  '/',
  'hard',
  (x, divisor, isFirst) =>
    isFirst
      ? affine(
          x,
          map(divisor, (d) => 1 / d),
        )
      : null,
)

function comparison(test: (a: number, b: number) => boolean, sign: string): Operator {
  return {
    secretInputs: 2,
    evaluate: (call) => ({ ...pair(call, (a, b) => Number(test(a, b))), isInteger: true }),
    translate: (call) => over(call, ([a, b]) => `${a} ${sign} ${b}`, 'hard', { decides: true }),
  }
}

function extreme(f: Combine, name: string): Operator {
  return {
    secretInputs: Infinity,
    evaluate: (call) => combined(call, f),
    translate: (call) =>
      over(call, (operands) => operands.reduce((a, b) => `${name}(${a}, ${b})`), 'hard'),
  }
}

const sum = (call: Translation): Layer => over(call, (operands) => operands.join(' + '), 'linear')

function power(call: Translation): Layer {
  const { data } = call.input(1)
  const [exponent] = data
  if (
    !data.every((other) => other === exponent) ||
    call.results[0].data.length !== call.input(0).data.length
  ) {
    reject('has several exponents, and Sealpad takes one')
  }
  const x = [call.layer(0)]
  if (exponent === 0.5) return formula('sqrt($0)', 'hard', x)
  if (exponent === -0.5) return formula('1 / sqrt($0)', 'hard', x)
  if (!Number.isInteger(exponent) || exponent === 0)
    reject(`has the exponent ${exponent}, and Sealpad takes whole ones and 0.5`)
  return exponent > 0
    ? formula(`$0 ^ ${exponent}`, 'product', x)
    : formula(`1 / $0 ^ ${-exponent}`, 'hard', x)
}

export const ARITHMETIC: Operators = {
  Add: binary(
    (a, b) => a + b,
    '+',
    'linear',
    (x, constant) => affine(x, scalar(1), constant),
  ),
  Sub: binary(
    (a, b) => a - b,
    '-',
    'linear',
    (x, constant, isFirst) =>
      isFirst
        ? affine(
            x,
            scalar(1),
            map(constant, (c) => -c),
          )
        : affine(x, scalar(-1), constant),
  ),
  Mul: binary(
    (a, b) => a * b,
    '*',
    'product',
    (x, constant) => affine(x, constant),
  ),
  Div: {
    secretInputs: 2,
    evaluate: (call) =>
      pair(call, call.input(0).isInteger ? (a, b) => Math.trunc(a / b) : (a, b) => a / b),
    translate(call) {
      if (call.input(0).isInteger)
        reject('divides whole numbers with rounding, which Sealpad does not do')
      return division.translate(call)
    },
  },
  Pow: {
    evaluate: (call) =>
      pair(call, (a, b) => (call.input(0).isInteger ? Math.trunc(a ** b) : a ** b)),
    translate: power,
  },
  Neg: {
    evaluate: (call) => ({ ...call.input(0), ...map(call.input(0), (x) => -x) }),
    translate: (call) => affine(call.layer(0), scalar(-1)),
  },
  Not: {
    evaluate: (call) => ({ ...call.input(0), ...map(call.input(0), (x) => 1 - x) }),
    translate: (call) => affine(call.layer(0), scalar(-1), scalar(1)),
  },
  Sum: {
    secretInputs: Infinity,
    evaluate: (call) => combined(call, (a, b) => a + b),
    translate: sum,
  },
  Mean: {
    secretInputs: Infinity,
    evaluate: (call) =>
      map(
        combined(call, (a, b) => a + b),
        (x) => x / call.all().length,
      ),
    translate: (call) => affine(sum(call), scalar(1 / call.all().length)),
  },
  Max: extreme(Math.max, 'max'),
  Min: extreme(Math.min, 'min'),
  Less: comparison((a, b) => a < b, '<'),
  LessOrEqual: comparison((a, b) => a <= b, '<='),
  Greater: comparison((a, b) => a > b, '>'),
  GreaterOrEqual: comparison((a, b) => a >= b, '>='),
  Equal: comparison((a, b) => a === b, '=='),
  Where: {
    secretInputs: 3,
    evaluate(call) {
      const [condition, a, b] = [0, 1, 2].map((index) => call.input(index))
      const chosen = zip(condition, a, (is, x) => (is ? x : 0))
      const others = zip(condition, b, (is, x) => (is ? 0 : x))
      return { ...zip(chosen, others, (x, y) => x + y), isInteger: a.isInteger }
    },
    translate: (call) => over(call, (operands) => `where(${operands.join(', ')})`, 'product'),
  },
  PRelu: {
    evaluate: (call) => pair(call, (x, slope) => (x < 0 ? slope * x : x)),
    translate: (call) => over(call, ([x, slope]) => `relu(${x}) - ${slope} * relu(-${x})`, 'hard'),
  },
}
