import type { RealFunctionName } from '../math/real-functions.ts'
import { isComplex, isZero, type Comparison, type Scalar } from '../math/scalar.ts'
import type { PrimitiveBody } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import { apply } from './apply.ts'
import type { CircuitBuilder } from './builder.ts'
import { onServer } from './client.ts'
import { clear, scalar, type Value } from './values.ts'
import { broadcast, commonShape } from './views.ts'

// Elementwise operations, and which of them a scheme can do on secrets.

/** A secret that is no scalar is broadcast by a node of its own, which layout can then place. */
function elementwise(builder: CircuitBuilder, body: PrimitiveBody, ...operands: Value[]): Value {
  const shape = commonShape(builder, operands[0], operands[1] ?? operands[0])
  const met = anySecret(builder, ...operands) ? operands.map((x) => onServer(builder, x)) : operands
  const spread = met.map((x) =>
    builder.isSecret(x) && builder.shapeOf(x).length > 0 ? broadcast(builder, x, shape) : x,
  )
  return apply(builder, body, spread, shape)
}

const anySecret = (builder: CircuitBuilder, ...values: Value[]): boolean =>
  values.some((value) => builder.isSecret(value))

export const add = (builder: CircuitBuilder, a: Value, b: Value): Value =>
  elementwise(builder, { kind: 'add' }, a, b)

export const subtract = (builder: CircuitBuilder, a: Value, b: Value): Value =>
  elementwise(builder, { kind: 'subtract' }, a, b)

export const negate = (builder: CircuitBuilder, x: Value): Value =>
  elementwise(builder, { kind: 'negate' }, x)

export function multiply(builder: CircuitBuilder, a: Value, b: Value): Value {
  if (builder.isSecret(a) && builder.isSecret(b))
    builder.refuseIfAdditive('a product of two secrets')
  return elementwise(builder, { kind: 'multiply' }, a, b)
}

export function conjugate(builder: CircuitBuilder, x: Value): Value {
  if (builder.isSecret(x)) {
    builder.refuseIfExact('conj')
    builder.refuseIfAdditive('conj')
  }
  return elementwise(builder, { kind: 'conjugate' }, x)
}

export function divide(builder: CircuitBuilder, a: Value, b: Value): Value {
  if (b.kind === 'clear' && b.values.some(isZero))
    refuse('out-of-range', builder.span, 'This divides by zero.')
  if (!anySecret(builder, a, b)) return elementwise(builder, { kind: 'divide' }, a, b)
  builder.refuseIfExact('division', ', or divide after decrypting')
  if (builder.isSecret(b)) return multiply(builder, a, realFunction(builder, 'reciprocal', b))
  // No parameters hold every quotient of a range with 0 in it, so such a divisor stays as written.
  const { low, high } = builder.rangeOf(b)
  const divisor =
    b.kind === 'clear' && low <= 0 && high >= 0 ? builder.clearOf(b, 'The divisor') : b
  return multiply(builder, a, divide(builder, scalar(1), divisor))
}

/** The largest integer that is at most a / b, in the clear. */
export function floorDivide(builder: CircuitBuilder, a: Value, b: Value): Value {
  if (anySecret(builder, a, b))
    refuse('unsupported', builder.span, 'No scheme can round a secret. Do that on a client line.')
  expectReal(builder, 'Rounding', a, b)
  return elementwise(builder, { kind: 'floor' }, a, b)
}

export function power(builder: CircuitBuilder, base: Value, exponent: Value): Value {
  if (!anySecret(builder, base, exponent))
    return elementwise(builder, { kind: 'raise' }, base, exponent)
  if (builder.isSecret(exponent)) {
    const message = 'An exponent must be clear. Under ckks, write b ^ x as exp(x * log(b)).'
    refuse('unsupported', builder.span, message)
  }
  const k = Number(builder.realOf(exponent, 'The exponent'))
  if (k === 0.5) return realFunction(builder, 'sqrt', base)
  if (!Number.isInteger(k)) {
    const message = `The exponent of a secret must be whole. Under ckks, write x ^ ${k} as exp(${k} * log(x)).`
    refuse('unsupported', builder.span, message)
  }
  if (k < 0) return divide(builder, scalar(1n), power(builder, base, scalar(-k)))
  if (k > 2 ** 40) refuse('too-deep', builder.span, `No parameters can hold a power of ${k}.`)
  builder.refuseIfAdditive('a power of a secret')
  return elementwise(builder, { kind: 'power', exponent: k }, base)
}

export function compare(
  builder: CircuitBuilder,
  comparison: Comparison,
  a: Value,
  b: Value,
): Value {
  if (!anySecret(builder, a, b)) {
    expectReal(builder, 'A comparison', a, b)
    return elementwise(builder, { kind: 'compare', comparison }, a, b)
  }
  builder.refuseIfAdditive('a comparison of secrets')
  if (builder.exact)
    return elementwise(builder, { kind: 'compare', comparison }, subtract(builder, a, b))
  if (comparison === '>') return realFunction(builder, 'greater', a, b)
  if (comparison === '<') return realFunction(builder, 'greater', b, a)
  const message = `CKKS is approximate, so it cannot tell equal values from close ones, as ${comparison} must. Use < or >, or scheme bfv on integers.`
  return refuse('unsupported', builder.span, message)
}

export function expectReal(builder: CircuitBuilder, what: string, ...values: Value[]): void {
  if (!values.some((value) => builder.isComplex(value))) return
  const instead = what === 'abs' ? ' The squared magnitude is z * conj(z).' : ''
  const code = anySecret(builder, ...values) ? 'unsupported' : 'type'
  refuse(code, builder.span, `${what} needs real numbers, not complex ones.${instead}`)
}

const LABELS: Partial<Record<RealFunctionName, string>> = {
  reciprocal: 'Division by a secret',
  greater: 'Comparison',
}

export function realFunction(
  builder: CircuitBuilder,
  fn: RealFunctionName,
  ...operands: Value[]
): Value {
  if (anySecret(builder, ...operands)) {
    builder.refuseIfExact(fn)
    builder.refuseIfAdditive(fn === 'reciprocal' ? 'a division by a secret' : `${fn} of a secret`)
  }
  expectReal(builder, LABELS[fn] ?? fn, ...operands)
  return elementwise(builder, { kind: 'approximate', fn }, ...operands)
}

/** The coefficients come lowest power first. */
export function polynomial(builder: CircuitBuilder, x: Value, written: readonly Scalar[]): Value {
  if (!builder.isSecret(x))
    return elementwise(builder, { kind: 'polynomial', coefficients: written }, x)
  builder.refuseIfAdditive('a polynomial in a secret')
  const coefficients = Array.from(builder.inScheme(clear([written.length], written)))
  const result = elementwise(builder, { kind: 'polynomial', coefficients }, x)
  const node = builder.nodeOf(result)
  if (node) node.complex ||= coefficients.some(isComplex)
  return result
}
