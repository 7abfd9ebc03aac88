import type { Ciphertext, Evaluator, GaloisKeys, ParmsIdType, Plaintext } from 'node-seal'
import { reduce } from '../../math/modular.ts'
import type { Scalar } from '../../math/scalar.ts'
import type { Op } from '../../model/operations.ts'
import type { Data, Step } from '../../model/plan.ts'
import type { Coder } from './coder.ts'
import type { Context } from './context.ts'
import type { Keyring } from './keyring.ts'
import { filling, scoped } from './scope.ts'

/** The result of a step: a wasm object, or the numbers that `decode` gave. */
export type Held = Ciphertext | Plaintext | Data

export interface Call {
  step: Step
  /** The operands. The verifier has made sure of their kinds. */
  a: Ciphertext & Plaintext & Data
  b: Ciphertext & Plaintext
  context: Context
  evaluator: Evaluator
  coder: Coder
  keys: Keyring
  galoisKeys(): GaloisKeys
}

type Perform = (call: Call) => Held

const cipher =
  (fill: (call: Call, destination: Ciphertext) => void): Perform =>
  (call) =>
    call.context.ciphertext((destination) => fill(call, destination))

/** For calls that node-seal has once for ciphertexts and once for plaintexts. */
const either =
  (
    onCipher: (call: Call, to: Ciphertext) => void,
    onPlain: (call: Call, to: Plaintext) => void,
  ): Perform =>
  (call) =>
    call.step.result === 'ciphertext'
      ? cipher(onCipher)(call)
      : call.context.plaintext((to) => onPlain(call, to))

const toLevelOf =
  <T>(move: (call: Call, level: ParmsIdType, destination: T) => void) =>
  (call: Call, destination: T): void =>
    scoped((own) => move(call, own(call.b.parmsId()), destination))

const decode: Perform = ({ step, a, coder, context }) => {
  const { reading, signed, complex } = step.decoding!
  const { plainModulus } = context.parameters
  const fromZero = (value: Scalar): Scalar => reduce(value as bigint, plainModulus!)
  const values = coder.decode(a, reading, complex)
  return { values: plainModulus && !signed ? values.map(fromZero) : values, period: null, reading }
}

/**
 * Weights that can be replaced may all be zero, and SEAL refuses that product as transparent. In its
 * place come the least step of the scale under CKKS, and the plain modulus under BFV and BGV.
 */
function timesZero({ a, b, evaluator, coder, context }: Call, to: Ciphertext): void {
  const { plainModulus } = context.parameters
  const { scale, level } = context.stateOf(b)
  const factor = plainModulus === null ? 1 / scale : plainModulus / 2n
  scoped((own) => {
    const plain = own(
      coder.encode({ values: [factor], period: 1, reading: 'slots' }, scale, level ?? undefined),
    )
    evaluator.multiplyPlain(a, plain, to)
  })
  if (plainModulus === null) return
  evaluator.addInplace(to, to)
  if (plainModulus % 2n === 1n) evaluator.addInplace(to, a)
}

export const CALLS: Record<Op | 'load', Perform> = {
  load: ({ step, context }) => {
    const { Ciphertext, Plaintext } = context.seal
    return context.load(
      step.result === 'ciphertext' ? new Ciphertext() : new Plaintext(),
      step.load!.object.bytes,
    )
  },
  encode: ({ step, a, coder }) => coder.encode(step.data ?? a, step.scale, step.level),
  decode,
  encrypt: cipher(({ keys, a }, to) => keys.encryptor.encrypt(a, to)),
  encryptSymmetric: cipher(({ keys, a }, to) => keys.symmetricEncryptor.encryptSymmetric(a, to)),
  encryptZero: cipher(({ keys }, to) => keys.encryptor.encryptZero(to)),
  decrypt: ({ context, keys, a }) => context.plaintext((to) => keys.decryptor.decrypt(a, to)),

  negate: cipher(({ evaluator, a }, to) => evaluator.negate(a, to)),
  add: cipher(({ evaluator, a, b }, to) => evaluator.add(a, b, to)),
  sub: cipher(({ evaluator, a, b }, to) => evaluator.sub(a, b, to)),
  multiply: cipher(({ evaluator, a, b }, to) => evaluator.multiply(a, b, to)),
  square: cipher(({ evaluator, a }, to) => evaluator.square(a, to)),
  exponentiate: cipher(({ evaluator, a, step, keys }, to) =>
    evaluator.exponentiate(a, BigInt(step.integer!), keys.relinKeys, to),
  ),
  addPlain: cipher(({ evaluator, a, b }, to) => evaluator.addPlain(a, b, to)),
  subPlain: cipher(({ evaluator, a, b }, to) => evaluator.subPlain(a, b, to)),
  multiplyPlain: cipher((call, to) =>
    !call.step.raw && call.b.isZero()
      ? timesZero(call, to)
      : call.evaluator.multiplyPlain(call.a, call.b, to),
  ),
  relinearize: cipher(({ evaluator, a, keys }, to) => evaluator.relinearize(a, keys.relinKeys, to)),

  modSwitchToNext: either(
    ({ evaluator, a }, to) => evaluator.cipherModSwitchToNext(a, to),
    ({ evaluator, a }, to) => evaluator.plainModSwitchToNext(a, to),
  ),
  modSwitchTo: either(
    toLevelOf(({ evaluator, a }, level, to) => evaluator.cipherModSwitchTo(a, level, to)),
    toLevelOf(({ evaluator, a }, level, to) => evaluator.plainModSwitchTo(a, level, to)),
  ),
  modReduceToNext: cipher(({ evaluator, a }, to) => evaluator.modReduceToNext(a, to)),
  modReduceTo: cipher(
    toLevelOf(({ evaluator, a }, level, to) => evaluator.modReduceTo(a, level, to)),
  ),
  rescaleToNext: cipher(({ evaluator, a }, to) => evaluator.rescaleToNext(a, to)),
  rescaleTo: cipher(toLevelOf(({ evaluator, a }, level, to) => evaluator.rescaleTo(a, level, to))),
  setScale: ({ a, step }) => filling(a.copy(), (copy) => copy.setScale(step.scale!)),

  rotateRows: cipher((call, to) =>
    call.evaluator.rotateRows(call.a, call.step.integer!, call.galoisKeys(), to),
  ),
  rotateColumns: cipher((call, to) => call.evaluator.rotateColumns(call.a, call.galoisKeys(), to)),
  rotateVector: cipher((call, to) =>
    call.evaluator.rotateVector(call.a, call.step.integer!, call.galoisKeys(), to),
  ),
  complexConjugate: cipher((call, to) =>
    call.evaluator.complexConjugate(call.a, call.galoisKeys(), to),
  ),
  applyGalois: cipher((call, to) =>
    call.evaluator.applyGalois(call.a, call.step.integer!, call.galoisKeys(), to),
  ),

  toNtt: either(
    ({ evaluator, a }, to) => evaluator.cipherTransformToNtt(a, to),
    ({ evaluator, a, context }, to) =>
      evaluator.plainTransformToNtt(a, context.parmsIds[context.top], to),
  ),
  fromNtt: cipher(({ evaluator, a }, to) => evaluator.cipherTransformFromNtt(a, to)),
}
