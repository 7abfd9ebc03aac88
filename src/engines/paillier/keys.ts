import { modInv, primeSync } from 'bigint-crypto-utils'
import { PrivateKey, PublicKey } from 'paillier-bigint'
import { bitLength } from '../../math/modular.ts'

export interface KeyPair {
  publicKey: PublicKey
  privateKey: PrivateKey
}

/** The generator is always n + 1, the only one that python-paillier knows. */
export const publicKeyOf = (n: bigint): PublicKey => new PublicKey(n, n + 1n)

export function keyPairOf(p: bigint, q: bigint): KeyPair {
  const publicKey = publicKeyOf(p * q)
  const totient = (p - 1n) * (q - 1n)
  const privateKey = new PrivateKey(totient, modInv(totient, publicKey.n), publicKey, p, q)
  return { publicKey, privateKey }
}

/**
 * Two primes whose product has exactly `bits` bits. paillier-bigint's own search is silent, and
 * drops both primes when their product has the wrong length; this one keeps them for the next pair.
 */
export function findPrimes(
  bits: number,
  onProgress?: (label: string, fraction: number) => void,
): [p: bigint, q: bigint] {
  if (!Number.isInteger(bits / 2) || bits < 64) {
    throw new RangeError(`A Paillier modulus has an even number of bits, from 64 up, not ${bits}`)
  }
  const found: bigint[] = []
  for (;;) {
    const label = found.length < 2 ? `Prime ${found.length + 1} of 2` : 'A better matching prime'
    onProgress?.(`${label} for the ${bits}-bit key`, 1 - 2 ** -found.length)
    const prime = primeSync(bits / 2)
    const partner = found.find((other) => other !== prime && bitLength(other * prime) === bits)
    if (partner) return [partner, prime]
    found.push(prime)
  }
}

export function generateKeyPair(...search: Parameters<typeof findPrimes>): KeyPair {
  return keyPairOf(...findPrimes(...search))
}
