// The CRT transform for a prime power n = p·n′: one transform of length p − 1, twiddle factors, then
// Fourier transforms of length n′ in radix p (section 3 of the Toolkit).
import type { Field, Residues } from './field.ts'
import type { PrimePower } from './integers.ts'
import { primeDft } from './prime-dft.ts'
import { backwardRadixTwo, forwardRadixTwo } from './radix-two.ts'

/** Changes the φ(n) numbers that it is given. */
export type LineMap = (line: Residues) => void

/** Where `toSlots` leaves the value at root^unit. */
export function slotPlace({ prime, exponent }: PrimePower, unit: number): number {
  let place = (unit % prime) - 1
  for (let digit = 1, rest = unit; digit < exponent; digit++) {
    rest = Math.floor(rest / prime)
    place = place * prime + (rest % prime)
  }
  return place
}

function twist(field: Field, line: Residues, powers: Residues): void {
  for (let j = 1; j < line.length; j++) line[j] = field.multiply(line[j], powers[j])
}

/** From coefficients to the values at the primitive powers of `root`. */
export function toSlots(field: Field, { prime, value }: PrimePower, root: number): LineMap {
  const powers = field.powers(root, value)
  if (prime === 2) {
    return (line) => {
      twist(field, line, powers)
      forwardRadixTwo(field, line, powers)
    }
  }
  const dft = primeDft(field, field.power(root, value / prime), prime)
  const [input, output] = [new Int32Array(prime), new Int32Array(prime)]
  return (line) => {
    for (let span = value; span > 1; span = (span / prime) | 0) {
      // The first round has no top coefficient, and no use for the value at 1.
      const missing = span === value ? 1 : 0
      const stride = (span / prime) | 0
      const step = (value / span) | 0
      input[prime - 1] = 0
      for (let block = 0; block < line.length; block += span) {
        for (let j = 0; j < stride; j++) {
          for (let t = 0; t < prime - missing; t++) input[t] = line[block + j + t * stride]
          dft(input, output)
          for (let t = missing; t < prime; t++) {
            line[block + j + (t - missing) * stride] = field.multiply(
              output[t],
              powers[step * j * t],
            )
          }
        }
      }
    }
  }
}

/** Undoes `toSlots` but for a factor: n, or n/2 if n is even. */
export function fromSlots(field: Field, { prime, value }: PrimePower, root: number): LineMap {
  const inverse = field.invert(root)
  const powers = field.powers(inverse, value)
  if (prime === 2) {
    return (line) => {
      backwardRadixTwo(field, line, powers)
      twist(field, line, powers)
    }
  }
  const dft = primeDft(field, field.power(inverse, value / prime), prime)
  const [input, output] = [new Int32Array(prime), new Int32Array(prime)]
  return (line) => {
    for (let span = prime; span <= value; span *= prime) {
      const missing = span === value ? 1 : 0
      const stride = (span / prime) | 0
      const step = (value / span) | 0
      input[0] = 0
      for (let block = 0; block < line.length; block += span) {
        for (let j = 0; j < stride; j++) {
          for (let t = missing; t < prime; t++) {
            input[t] = field.multiply(
              line[block + j + (t - missing) * stride],
              powers[step * j * t],
            )
          }
          dft(input, output)
          // The last round takes the value at 1 to be 0, and reduces modulo 1 + X + … + X^(p−1).
          const top = missing * output[prime - 1]
          for (let t = 0; t < prime - missing; t++) {
            line[block + j + t * stride] = field.subtract(output[t], top)
          }
        }
      }
    }
  }
}
