// Coding under CKKS.
import { load, slotReals } from './node-seal-7.ts'
import { asComplex, type Complex, type Written } from './tensors.ts'
import { wordsOf } from './objects.ts'
import { DEGREE, PRIMES, TOP_LEVEL, UNITS, type Tools } from './parameters.ts'
import { scoped, type Scope } from './scope.ts'
import { fill } from './slots.ts'
import type { Ciphertext, GaloisKeys, Plaintext } from 'node-seal'

/** The values go in the first slots, and zeros in the rest. */
export function encode(
  tools: Tools,
  scope: Scope,
  values: Written[],
  scale: number,
  level = TOP_LEVEL,
): Plaintext {
  const plaintext = scope.plaintext()
  tools.encoder.encode(
    Float64Array.from(values, (x) => asComplex(x).re),
    scale,
    plaintext,
  )
  // node-seal encodes on the top level only.
  for (let current = TOP_LEVEL; current > level; current--)
    tools.evaluator.plainModSwitchToNext(plaintext, plaintext)
  return plaintext
}

export function decode({ encoder }: Tools, plaintext: Plaintext): number[] {
  return Array.from(slotReals(encoder, plaintext))
}

/**
 * node-seal's encoder knows only real numbers. This multiplies by X^(DEGREE/2), which is i in even
 * slots and -i in odd ones, and adds `addend`. In NTT form that polynomial is, for each prime, the
 * square root of -1 in UNITS in one half of the words, and its negative in the other.
 */
function timesI({ context }: Tools, plaintext: Plaintext, addend?: Plaintext): void {
  const words = wordsOf(plaintext)
  const added = addend && wordsOf(addend)
  words.forEach((word, index) => {
    const [prime, root] = [PRIMES, UNITS].map((list) => list[Math.floor(index / DEGREE)])
    const unit = index % DEGREE < DEGREE / 2 ? root : prime - root
    words[index] = (word * unit + (added?.[index] ?? 0n)) % prime
  })
  load(plaintext, context, new Uint8Array(words.buffer))
}

export function encodeComplex(
  tools: Tools,
  scope: Scope,
  values: Written[],
  scale: number,
  level = TOP_LEVEL,
): Plaintext {
  const imaginary = values.map((z, slot) => (slot % 2 ? -1 : 1) * asComplex(z).im)
  const plaintext = encode(tools, scope, imaginary, scale, level)
  const real = encode(tools, scope, values, scale, level)
  timesI(tools, plaintext, real)
  scope.free(real)
  return plaintext
}

export function decodeComplex(tools: Tools, plaintext: Plaintext): Complex[] {
  return scoped((scope) => {
    const turned = scope.copy(plaintext)
    timesI(tools, turned)
    const re = decode(tools, plaintext)
    return decode(tools, turned).map((x, slot) => ({ re: re[slot], im: slot % 2 ? x : -x }))
  })
}

/** A fresh random number within ±bound for each 1 of the mask. */
export function randomWhere(mask: Written[], bound: number): number[] {
  const draw = (): number => Number(crypto.getRandomValues(new BigInt64Array(1))[0]) / 2 ** 63
  return mask.map((flag) => (flag ? bound * draw() : 0))
}

export function rotate(
  { evaluator }: Tools,
  keys: GaloisKeys,
  x: Ciphertext,
  step: number,
  into: Ciphertext,
): void {
  evaluator.rotateVector(x, step, keys, into)
}

/** SEAL refuses a product with zero as transparent. This multiplies by the least step of the scale. */
export function timesZero(
  tools: Tools,
  scope: Scope,
  x: Ciphertext,
  into: Ciphertext,
  scale: number,
  level?: number,
): void {
  tools.evaluator.multiplyPlain(x, encode(tools, scope, fill(1 / scale), scale, level), into)
}
