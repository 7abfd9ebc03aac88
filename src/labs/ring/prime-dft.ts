import { cyclicConvolution } from './convolution.ts'
import { Field, type Residues } from './field.ts'
import { leastRoot } from './integers.ts'

/** Writes output[i] = Σ input[j] · root^(ij). */
export type Dft = (input: Residues, output: Residues) => void

/** Below this prime, the plain sums take fewer products than a padded convolution. */
const RADER_FROM = 59

function plainDft(field: Field, root: number, prime: number): Dft {
  const powers = field.powers(root, prime)
  return (input, output) => {
    let total = input[0]
    for (let i = 1; i < prime; i++) {
      total = field.add(total, input[i])
      let sum = input[0]
      for (let j = 1, power = i; j < prime; j++) {
        sum = field.add(sum, field.multiply(input[j], powers[power]))
        power += power + i < prime ? i : i - prime
      }
      output[i] = sum
    }
    output[0] = total
  }
}

/** Rader's algorithm: with i and j as powers of one generator, the sums are a convolution. */
function raderDft(field: Field, root: number, prime: number): Dft {
  const indices = new Field(prime)
  const generator = leastRoot(indices, prime - 1)
  const rising = indices.powers(generator, prime - 1)
  const falling = indices.powers(indices.invert(generator), prime - 1)
  const powers = field.powers(root, prime)
  const kernel = rising.map((i) => powers[i])
  const convolve = cyclicConvolution(field, kernel)
  return (input, output) => {
    const sums = convolve(falling.map((j) => input[j]))
    for (let k = 0; k < sums.length; k++) output[rising[k]] = field.add(input[0], sums[k])
    output[0] = input.reduce((total, value) => field.add(total, value))
  }
}

/** The Fourier transform of a prime length, for a root of unity of that order. */
export const primeDft = (field: Field, root: number, prime: number): Dft =>
  (prime < RADER_FROM ? plainDft : raderDft)(field, root, prime)
