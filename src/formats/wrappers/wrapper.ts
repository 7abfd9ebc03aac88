import { plural } from '../../model/figures.ts'
import { FileFault } from '../fault.ts'

/** What another library stored around SEAL's objects. A scale is null where none was set. */
export type Wrapper =
  | { library: 'Pyfhel'; holds: 'context'; scale: number | null }
  | { library: 'TenSEAL'; holds: 'context'; scale: number | null }
  /** `length` counts the values of all its ciphertexts. */
  | { library: 'TenSEAL'; holds: 'vector'; scale: number | null; length: number }
  /** A ciphertext for each element of `shape`, whose slots hold a `batch` of values if it is batched. */
  | {
      library: 'TenSEAL'
      holds: 'tensor'
      scale: number | null
      shape: number[]
      batch: number | null
    }

export interface Unwrapped {
  wrapper: Wrapper | null
  /** Each holds one SEAL object, or several in a row. */
  streams: Uint8Array[]
}

/** Both libraries write 1 or less for a scale that was never set. */
export const scaleIfSet = (scale: number | undefined): number | null =>
  scale !== undefined && scale > 1 && scale < 2 ** 1000 ? scale : null

/** Such as "a batched TenSEAL tensor of 3 × 2 values in 2 ciphertexts". */
export function valuesPhrase(
  wrapper: Exclude<Wrapper, { holds: 'context' }>,
  ciphertexts: number,
): string {
  const spread = ciphertexts > 1 ? ` in ${ciphertexts} ciphertexts` : ''
  if (wrapper.holds === 'vector')
    return `a TenSEAL vector of ${plural(wrapper.length, 'value')}${spread}`
  const { batch, shape } = wrapper
  const size = (batch === null ? shape : [batch, ...shape]).join(' × ')
  return `a ${batch === null ? '' : 'batched '}TenSEAL tensor of ${size} values${spread}`
}

/** `load` takes one ciphertext, whatever the parameters are. */
export function refuseSeveralCiphertexts(wrapper: Wrapper | null, ciphertexts: number): void {
  if (!wrapper || wrapper.holds === 'context' || ciphertexts === 1) return
  throw new FileFault(
    `is ${valuesPhrase(wrapper, ciphertexts)}, and load takes one ciphertext. ` +
      'Save a ckks_vector or bfv_vector that fits the slots, such as one for each column.',
  )
}
