import { save } from './node-seal-7.ts'
import type { Scope } from './scope.ts'
import type { Ciphertext, Decryptor, Plaintext } from 'node-seal'

export function decrypt(decryptor: Decryptor, scope: Scope, ciphertext: Ciphertext): Plaintext {
  const plaintext = scope.plaintext()
  decryptor.decrypt(ciphertext, plaintext)
  return plaintext
}

/** Only for what this process has computed: another's ciphertext could find out the key this way. */
export function withBudget(decryptor: Decryptor, ciphertext: Ciphertext, line: number): Ciphertext {
  if (decryptor.invariantNoiseBudget(ciphertext) > 0) return ciphertext
  throw new RangeError(`The result of line ${line} has no noise budget left`)
}

/** The coefficients of a plaintext, as a view of its saved form, where they start at byte 88. */
export function wordsOf(plaintext: Plaintext): BigUint64Array {
  return new BigUint64Array(save(plaintext).buffer, 88)
}

/** Binary or base64. The result is no Buffer, which node-seal would refuse. */
export function readSealFile(path: string): Uint8Array {
  const bytes = process.getBuiltinModule('node:fs').readFileSync(path)
  if (bytes[0] === 0x5e && bytes[1] === 0xa1) return new Uint8Array(bytes)
  const text = bytes.toString('latin1').replace(/[^\w+/-]/g, '')
  const start = text.indexOf('XqEQ')
  if (start < 0) throw new Error(`${path} is not a SEAL file`)
  return new Uint8Array(Buffer.from(text.slice(start), 'base64'))
}
