// A tensor product of maps is applied one axis at a time, so its matrix is never formed.
import type { Residues } from './field.ts'
import type { LineMap } from './prime-power-crt.ts'
import type { Axis, Ring } from './ring.ts'

/** Applies `map`, in place, to every line of an axis. */
export function alongAxis(data: Residues, { length, stride }: Axis, map: LineMap): void {
  if (length === data.length) return map(data)
  const line = new Int32Array(length)
  for (let block = 0; block < data.length; block += length * stride) {
    for (let start = block; start < block + stride; start++) {
      for (let j = 0; j < length; j++) line[j] = data[start + j * stride]
      map(line)
      for (let j = 0; j < length; j++) data[start + j * stride] = line[j]
    }
  }
}

/** The coefficients of 1, ζ_p, …, ζ_p^(p−2) times one monomial are at first, first + step, …, last. */
export type FibreMap = (first: number, last: number, step: number, prime: number) => void

/** Visits every fibre of every odd prime p in m. The decoding basis and g act on these alone. */
export function eachFibre({ axes, dimension }: Ring, map: FibreMap): void {
  for (const { prime, length, stride } of axes) {
    if (prime === 2) continue
    const step = ((length * stride) / (prime - 1)) | 0
    for (let block = 0; block < dimension; block += length * stride) {
      for (let first = block; first < block + step; first++) {
        map(first, first + (prime - 2) * step, step, prime)
      }
    }
  }
}
