// A value is a list of ciphertexts. Each holds an integer: one number times 16^digits.
import { generateRandomKeysSync, PrivateKey, PublicKey } from 'paillier-bigint'
import { asKind, type Scalar, type Tensor, type Written } from './tensors.ts'

interface KeyPair {
  publicKey: PublicKey
  privateKey: PrivateKey | null
}

/** The second operand asks for g = n + 1, which python-paillier needs too. */
export function newKeyPair(bits: number): KeyPair {
  return generateRandomKeysSync(bits, true)
}

function storedIn(path: string): unknown {
  return JSON.parse(process.getBuiltinModule('node:fs').readFileSync(path, 'utf8'))
}

/** A secret key or a public key, as pheutil writes it. */
export function readKeyPair(path: string, isSecret: boolean): KeyPair {
  const stored = storedIn(path) as { p: string; q: string; n: string; pub?: { n: string } }
  const integer = (text: string): bigint =>
    BigInt(`0x${Buffer.from(text, 'base64url').toString('hex')}`)
  const n = isSecret ? integer(stored.p) * integer(stored.q) : integer((stored.pub ?? stored).n)
  const publicKey = new PublicKey(n, n + 1n)
  if (!isSecret) return { publicKey, privateKey: null }
  const [p, q] = [integer(stored.p), integer(stored.q)]
  const totient = (p - 1n) * (q - 1n)
  // A factor of -1 is an inverse modulo n², and so modulo n.
  const inverse = publicKey.multiply(totient, -1n) % n
  return { publicKey, privateKey: new PrivateKey(totient, inverse, publicKey, p, q) }
}

/** Ciphertexts as pheutil writes them, all brought to the same digits. */
export function readCiphertexts(key: PublicKey, path: string, digits: number): bigint[] {
  const numbers = [storedIn(path)].flat(Infinity) as { v: string; e: number }[]
  return numbers.map(({ v, e }) => key.multiply(BigInt(v), 16n ** BigInt(digits + e)))
}

/** Each value times 16^digits, to the nearest integer. */
function fixed(numbers: Tensor | Written[], digits: number): bigint[] {
  return (Array.isArray(numbers) ? numbers : numbers.values).map((value) => {
    let [whole, places] = [value, 0]
    for (; typeof whole === 'number' && whole % 1; whole *= 16) places++
    const [mantissa, shift] = [asKind(whole, 'integer') as bigint, BigInt(4 * (places - digits))]
    return shift > 0n ? (mantissa + (1n << (shift - 1n))) >> shift : mantissa << -shift
  })
}

/** A single value pairs with every value of the other list. */
function pairwise(a: bigint[], b: bigint[], combine: (x: bigint, y: bigint) => bigint): bigint[] {
  return Array.from({ length: Math.max(a.length, b.length) }, (_, i) =>
    combine(a[i % a.length], b[i % b.length]),
  )
}

export function encrypt(key: PublicKey, numbers: Tensor | Written[], digits: number): bigint[] {
  return fixed(numbers, digits).map((m) => key.encrypt(m))
}

export function add(key: PublicKey, a: bigint[], b: bigint[]): bigint[] {
  return pairwise(a, b, (x, y) => key.addition(x, y))
}

export function negate(key: PublicKey, a: bigint[]): bigint[] {
  return a.map((x) => key.multiply(x, -1n))
}

export function subtract(key: PublicKey, a: bigint[], b: bigint[]): bigint[] {
  return add(key, a, negate(key, b))
}

export function addPlain(
  key: PublicKey,
  a: bigint[],
  numbers: Tensor | Written[],
  digits: number,
): bigint[] {
  return pairwise(a, fixed(numbers, digits), (x, m) => key.plaintextAddition(x, m))
}

/** The result has the digits of both factors. A factor of 1 only adds digits, as sums need. */
export function multiplyPlain(
  key: PublicKey,
  a: bigint[],
  numbers: Tensor | Written[],
  digits: number,
): bigint[] {
  return pairwise(a, fixed(numbers, digits), (x, m) => key.multiply(x, m))
}

export function addUp(key: PublicKey, a: bigint[]): bigint[] {
  return [a.reduce((x, y) => key.addition(x, y))]
}

export function select(a: bigint[], positions: number[]): bigint[] {
  return positions.map((position) => a[position])
}

export function concat(parts: bigint[][]): bigint[] {
  return parts.flat()
}

/** One sum for each row. A row has the positions of its values, and the indices of their weights. */
export function weightedSums(
  key: PublicKey,
  a: bigint[],
  numbers: Tensor | Written[],
  digits: number,
  rows: number[][][],
): bigint[] {
  const weights = fixed(numbers, digits)
  return rows.flatMap(([positions, indices]) =>
    addUp(
      key,
      positions.map((position, k) => key.multiply(a[position], weights[indices[k]])),
    ),
  )
}

/** The lowest third of the residues is positive, and the highest negative. */
export function decrypt(
  key: PrivateKey,
  a: bigint[],
  { shape, digits, line }: { shape: number[]; digits: number; line: number },
): Tensor {
  const { n } = key
  const values = a.map((ciphertext): Scalar => {
    const residue = key.decrypt(ciphertext)
    if (residue >= n / 3n && residue <= n - n / 3n)
      throw new RangeError(`The result of line ${line} has overflowed`)
    const mantissa = residue < n / 3n ? residue : residue - n
    if (digits === 0) return mantissa
    // The mantissa and 16^digits can each be too large for a double.
    const dropped = Math.max(0, mantissa.toString(2).length - 128)
    return Number(mantissa >> BigInt(dropped)) * 2 ** (dropped - 4 * digits)
  })
  return { shape, values }
}
