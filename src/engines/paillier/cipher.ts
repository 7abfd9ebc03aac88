import type { PrivateKey, PublicKey } from 'paillier-bigint'
import { reduce } from '../../math/modular.ts'
import type { PaillierKey } from '../../model/paillier.ts'
import { add, addPlain, decrypt, encrypt, multiplyPlain, rerandomize } from './arithmetic.ts'
import { keyPairOf, publicKeyOf } from './keys.ts'

/** The operations of one key set. */
export class Cipher {
  readonly n: bigint
  private readonly publicKey: PublicKey
  private readonly privateKey: PrivateKey | null

  constructor(key: PaillierKey) {
    this.n = key.n
    this.publicKey = publicKeyOf(key.n)
    this.privateKey = key.kind === 'secretKey' ? keyPairOf(key.p, key.q).privateKey : null
  }

  get canDecrypt(): boolean {
    return this.privateKey !== null
  }

  encrypt(mantissa: bigint): bigint {
    return encrypt(this.publicKey, mantissa)
  }

  decrypt(ciphertext: bigint): bigint | null {
    return decrypt(this.privateKey!, ciphertext)
  }

  add(a: bigint, b: bigint): bigint {
    return add(this.publicKey, a, b)
  }

  addPlain(a: bigint, mantissa: bigint): bigint {
    return addPlain(this.publicKey, a, mantissa)
  }

  multiplyPlain(a: bigint, mantissa: bigint): bigint {
    return multiplyPlain(this.publicKey, a, mantissa)
  }

  rerandomize(ciphertext: bigint): bigint {
    return rerandomize(this.publicKey, ciphertext)
  }

  /**
   * Whether the ciphertexts hold these mantissas, modulo n. One random combination of them is
   * decrypted in place of each, and a mismatch slips through that once in 2^32 times.
   */
  holds(ciphertexts: readonly bigint[], mantissas: readonly bigint[]): boolean {
    let [combined, expected] = [1n, 0n]
    ciphertexts.forEach((ciphertext, i) => {
      const weight = 1n + BigInt(crypto.getRandomValues(new Uint32Array(1))[0])
      combined = this.add(combined, this.multiplyPlain(ciphertext, weight))
      expected += weight * mantissas[i]
    })
    return this.privateKey!.decrypt(combined) === reduce(expected, this.n)
  }
}
