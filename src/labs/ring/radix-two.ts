// Fourier transforms of a power-of-two length, in place. `powers` is the whole cycle of a root of
// unity whose order is a multiple of that length.
import type { Field, Residues } from './field.ts'

/** Leaves the values in bit-reversed order. */
export function forwardRadixTwo(field: Field, data: Residues, powers: Residues): void {
  for (let half = data.length >> 1; half > 0; half >>= 1) {
    const step = (powers.length / (2 * half)) | 0
    for (let block = 0; block < data.length; block += 2 * half) {
      for (let i = block, power = 0; i < block + half; i++, power += step) {
        const low = data[i]
        const high = data[i + half]
        data[i] = field.add(low, high)
        data[i + half] = field.multiply(field.subtract(low, high), powers[power])
      }
    }
  }
}

/** Given the inverse root's powers, undoes `forwardRadixTwo` but for a factor of the length. */
export function backwardRadixTwo(field: Field, data: Residues, powers: Residues): void {
  for (let half = 1; half < data.length; half <<= 1) {
    const step = (powers.length / (2 * half)) | 0
    for (let block = 0; block < data.length; block += 2 * half) {
      for (let i = block, power = 0; i < block + half; i++, power += step) {
        const low = data[i]
        const high = field.multiply(data[i + half], powers[power])
        data[i] = field.add(low, high)
        data[i + half] = field.subtract(low, high)
      }
    }
  }
}
