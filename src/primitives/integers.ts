import type { PrimitiveBody } from '../model/circuit.ts'
import { ON_INTEGERS } from './approximate.ts'

/** Whether a primitive's values are integers, whatever data its operands hold. */
export function givesIntegers(
  body: PrimitiveBody,
  operands: { integers: boolean; least: number }[],
): boolean {
  const areIntegers = operands.every(({ integers }) => integers)
  switch (body.kind) {
    case 'compare':
    case 'floor':
      return true
    case 'divide':
      return false
    case 'raise':
      return areIntegers && operands[1].least >= 0
    case 'approximate':
      return areIntegers && body.fn in ON_INTEGERS
    case 'polynomial':
      return areIntegers && body.coefficients.every((c) => typeof c === 'bigint')
    case 'order':
      return areIntegers || body.fn === 'argmax' || body.fn === 'argmin'
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'negate':
    case 'conjugate':
    case 'power':
    case 'view':
    case 'take':
    case 'concat':
    case 'sum':
    case 'contract':
    case 'convolve':
      return areIntegers
  }
}
