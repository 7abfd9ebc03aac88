import { plural } from '../../../model/figures.ts'
import {
  coeffBits,
  hasBatching,
  hasSpecialPrime,
  maxModulusBits,
  slotCount,
  topLevel,
  type Parameters,
} from '../../../model/parameters.ts'

/** What each parameter means for this program, in sentences for comments in any language. */
export function explain(
  parameters: Parameters,
): Record<'degree' | 'primes' | 'plainModulus', string> {
  const { scheme, degree, security, plainModulus, scaleBits } = parameters
  const bits = coeffBits(parameters)
  const total = bits.reduce((a, b) => a + b)
  const numbers = scheme === 'ckks' ? 'approximate numbers' : 'exact integers'
  const holds = hasBatching(parameters)
    ? `${slotCount(parameters)} slots`
    : `${degree} coefficients and no slots`
  const primes = [
    `${bits.length > 1 ? `${bits.join(' + ')} = ` : ''}${total} bits`,
    security === 'none'
      ? ', held to no security standard. DO NOT USE THESE PARAMETERS FOR REAL DATA.'
      : `, of the ${maxModulusBits(degree, security)} that ${security}-bit security allows at this degree.`,
    hasSpecialPrime(parameters) ? ' The last prime serves key switching and holds no data.' : '',
    ` A fresh ciphertext can go down ${plural(topLevel(parameters), 'level')}`,
    scaleBits === null ? '.' : `, and starts with a scale of 2^${scaleBits}.`,
  ]
  return {
    degree: `${scheme.toUpperCase()} computes on ${numbers}. A ciphertext has ${holds}.`,
    primes: primes.join(''),
    plainModulus: `Results are modulo ${plainModulus}: one that does not fit wraps around unnoticed.`,
  }
}
