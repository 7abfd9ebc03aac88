import { itemsOf, type Rules } from './inputs.ts'
import type { Tensor } from './tensors.ts'
import { hashOf } from './hash.ts'

/** A text counts as the first 8 bytes of the BLAKE2b-512 of its NFC, in UTF-8. */
export function checkedText(rules: Rules, inputs: object, name: string): Tensor {
  const { shape } = rules[name]
  const values = itemsOf(inputs, name, shape).map(([path, text]) => {
    if (typeof text !== 'string') throw new TypeError(`${path} must be a string`)
    const hash = hashOf(new TextEncoder().encode(text.normalize('NFC')))
    return new DataView(hash.buffer, hash.byteOffset).getBigInt64(0, true)
  })
  return { shape, values }
}
