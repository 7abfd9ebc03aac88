// The field of q need have no root of unity of a power-of-two order. So a convolution is done over
// the integers, by way of up to three primes that have one, and then reduced modulo q.
import { nextPowerOfTwo } from '../../math/modular.ts'
import { nttPrimes } from '../../math/primes.ts'
import { Field, type Residues } from './field.ts'
import { leastRoot } from './integers.ts'
import { backwardRadixTwo, forwardRadixTwo } from './radix-two.ts'

type Convolution = (input: Residues) => Residues

const CARRIER_BITS = 30

function convolutionIn(carrier: Field, kernel: Residues, size: number): Convolution {
  const root = leastRoot(carrier, size)
  const powers = carrier.powers(root, size)
  const inversePowers = carrier.powers(carrier.invert(root), size)
  const spectrumOf = (values: Residues): Residues => {
    const padded = new Int32Array(size)
    for (let i = 0; i < values.length; i++) padded[i] = carrier.reduce(values[i])
    forwardRadixTwo(carrier, padded, powers)
    return padded
  }
  const scale = carrier.invert(size)
  const spectrum = spectrumOf(kernel).map((value) => carrier.multiply(value, scale))
  return (input) => {
    const linear = carrier.pointwise(spectrumOf(input), spectrum)
    backwardRadixTwo(carrier, linear, inversePowers)
    const { length } = kernel
    return input.map((_, i) => carrier.add(linear[i], linear[i + length]))
  }
}

/** Cyclic convolution modulo q with a fixed kernel, of any length n, in O(n log n). */
export function cyclicConvolution(field: Field, kernel: Residues): Convolution {
  const size = nextPowerOfTwo(2 * kernel.length)
  const bits = Math.log2(kernel.length * field.q ** 2)
  const primes = nttPrimes(size / 2, CARRIER_BITS, Math.ceil(bits / (CARRIER_BITS - 1)))
  const carriers = primes.map((prime) => new Field(Number(prime)))
  const convolutions = carriers.map((carrier) => convolutionIn(carrier, kernel, size))
  const inverses = carriers.map((carrier, k) =>
    carriers.slice(0, k).map(({ q }) => carrier.invert(carrier.reduce(q))),
  )

  // Garner's algorithm: the integer's digits in the mixed radix of the primes.
  return (input) => {
    const digits = convolutions.map((convolve) => convolve(input))
    const result = new Int32Array(input.length)
    let weight = 1
    carriers.forEach((carrier, k) => {
      for (let i = 0; i < result.length; i++) {
        for (let lower = 0; lower < k; lower++) {
          const rest = carrier.subtract(digits[k][i], carrier.reduce(digits[lower][i]))
          digits[k][i] = carrier.multiply(rest, inverses[k][lower])
        }
        result[i] = field.add(result[i], field.multiply(field.reduce(digits[k][i]), weight))
      }
      weight = field.multiply(weight, field.reduce(carrier.q))
    })
    return result
  }
}
