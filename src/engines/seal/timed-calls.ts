// The SEAL calls that the benchmarks time. Operands and destinations are made beforehand.
import type { Ciphertext, Evaluator, Plaintext } from 'node-seal'
import type { Compression } from '../../model/files.ts'
import type { Packed, Rig } from './rig.ts'
import { scoped, type Deletable, type Own } from './scope.ts'

export interface Operands {
  x: readonly number[]
  y: readonly number[]
  /** Read under CKKS only. */
  scale: number
  /** Encrypting with the secret key gives less noise, which the smallest degrees need. */
  symmetric?: boolean
}

export interface TimedCall {
  call: (index: number) => void
  prepare?: (count: number) => void
  largestBatch?: number
  /** The slots of the last result. A key is put to use, and gives the slots of that. */
  values: () => number[]
  bytes?: (compression: Compression) => number
}

interface Bench {
  rig: Rig
  evaluator: Evaluator
  own: Own
  scale: number
  packedX: Packed
  plainX: Plaintext
  plainY: Plaintext
  x: Ciphertext
  y: Ciphertext
}

type Recipe = (bench: Bench) => TimedCall
type Operand = (bench: Bench) => Ciphertext

const MOST_COPIED_BYTES = 64 * 2 ** 20

const product: Operand = ({ rig, evaluator, own, x, y }) =>
  own(rig.context.ciphertext((into) => evaluator.multiply(x, y, into)))

const inNttForm: Operand = ({ rig, evaluator, own, x }) =>
  x.isNttForm() ? x : own(rig.context.ciphertext((into) => evaluator.cipherTransformToNtt(x, into)))

const outOfNttForm: Operand = ({ rig, evaluator, own, x }) =>
  x.isNttForm()
    ? own(rig.context.ciphertext((into) => evaluator.cipherTransformFromNtt(x, into)))
    : x

const plainProduct: Operand = ({ rig, evaluator, own, x, plainY }) =>
  own(rig.context.ciphertext((into) => evaluator.multiplyPlain(x, plainY, into)))

/** A call that writes to a destination. */
function writing(call: (bench: Bench, into: Ciphertext) => void): Recipe {
  return (bench) => {
    const { rig, own } = bench
    const result = own(new rig.context.seal.Ciphertext())
    return {
      call: () => call(bench, result),
      values: () => rig.read(result),
      bytes: (compression) => rig.context.save(result, compression).length,
    }
  }
}

function writingFrom(
  operand: Operand,
  call: (evaluator: Evaluator, from: Ciphertext, into: Ciphertext) => void,
): Recipe {
  return (bench) => {
    const from = operand(bench)
    return writing(({ evaluator }, into) => call(evaluator, from, into))(bench)
  }
}

/** A call that changes its operand, and so gets a copy each time. */
function inPlace(
  call: (bench: Bench, operand: Ciphertext) => void,
  operand: Operand = ({ x }) => x,
): Recipe {
  return (bench) => {
    const { rig, own } = bench
    const original = operand(bench)
    const bytes = 8 * original.size() * original.coeffModulusSize() * original.polyModulusDegree()
    const copies: Ciphertext[] = []
    let last = 0
    return {
      largestBatch: Math.ceil(MOST_COPIED_BYTES / bytes),
      prepare(count): void {
        while (copies.length < count) copies.push(own(new rig.context.seal.Ciphertext()))
        for (const copy of copies.slice(0, count)) copy.assign(original)
      },
      call: (index) => call(bench, copies[(last = index)]),
      values: () => rig.read(copies[last]),
    }
  }
}

/** A call that returns a new object. Deleting the one before is part of the time. */
function making<Made extends Deletable>(
  make: (bench: Bench) => Made,
  use: (bench: Bench, made: Made, own: Own) => number[],
): Recipe {
  return (bench) => {
    let made: Made | undefined
    bench.own({ delete: () => made?.delete() })
    return {
      call(): void {
        made?.delete()
        made = make(bench)
      },
      values: () => scoped((own) => use(bench, made!, own)),
    }
  }
}

function plainResult(call: (bench: Bench, into: Plaintext) => void): Recipe {
  return (bench) => {
    const result = bench.own(new bench.rig.context.seal.Plaintext())
    return { call: () => call(bench, result), values: () => bench.rig.read(result) }
  }
}

/** Multiplies, relinearizes if there is a need, and rescales under CKKS. */
function finished(multiply: (bench: Bench, into: Ciphertext) => void, overwrite = false): Recipe {
  return writing((bench, into) => {
    const { rig, evaluator, scale } = bench
    multiply(bench, into)
    if (into.size() > 2) evaluator.relinearizeInplace(into, rig.relinKeys)
    if (rig.isCkks) evaluator.rescaleToNextInplace(into)
    if (overwrite) into.setScale(scale)
  })
}

/** Makes the keys of `recipe` before the clock starts. */
function withKeys(keys: (rig: Rig) => unknown, recipe: Recipe): Recipe {
  return (bench) => {
    keys(bench.rig)
    return recipe(bench)
  }
}

const relinearizing = (recipe: Recipe): Recipe => withKeys((rig) => rig.relinKeys, recipe)
const rotating = (step: number, recipe: Recipe): Recipe =>
  withKeys((rig) => rig.galoisKey(step), recipe)

const multiply = (b: Bench, into: Ciphertext): void => b.evaluator.multiply(b.x, b.y, into)
const square = (b: Bench, into: Ciphertext): void => b.evaluator.square(b.x, into)
const multiplyPlain = (b: Bench, into: Ciphertext): void =>
  b.evaluator.multiplyPlain(b.x, b.plainY, into)

function sumSlots({ rig, evaluator, x }: Bench, into: Ciphertext): void {
  scoped((own) => {
    const turned = own(new rig.context.seal.Ciphertext())
    evaluator.rotateColumns(x, rig.galoisKey(0), turned)
    evaluator.add(x, turned, into)
    for (let step = rig.context.parameters.degree / 4; step >= 1; step /= 2) {
      evaluator.rotateRows(into, step, rig.galoisKey(step), turned)
      evaluator.addInplace(into, turned)
    }
  })
}

function newGenerator(withPublicKey: boolean): Recipe {
  return making(
    ({ rig: { context } }) => {
      const generator = new context.seal.KeyGenerator(context.native)
      if (withPublicKey) generator.createPublicKey().delete()
      return generator
    },
    ({ rig, plainX }, generator, own) => {
      const { seal, native } = rig.context
      const encryptor = own(new seal.Encryptor(native, own(generator.createPublicKey())))
      const decryptor = own(new seal.Decryptor(native, own(generator.secretKey())))
      return rig.read(
        own(rig.context.ciphertext((into) => encryptor.encrypt(plainX, into))),
        decryptor,
      )
    },
  )
}

const RECIPES = {
  secretKey: newGenerator(false),
  keyPair: newGenerator(true),
  publicKey: making(
    ({ rig }) => rig.generator.createPublicKey(),
    ({ rig, plainX }, key, own) => {
      const encryptor = own(new rig.context.seal.Encryptor(rig.context.native, key))
      return rig.read(own(rig.context.ciphertext((into) => encryptor.encrypt(plainX, into))))
    },
  ),
  relinKeys: making(
    ({ rig }) => rig.generator.createRelinKeys(),
    (bench, keys) => {
      const result = product(bench)
      bench.evaluator.relinearizeInplace(result, keys)
      return bench.rig.read(result)
    },
  ),
  galoisKey: making(
    ({ rig }) => rig.generator.createGaloisKeysWithSteps(Int32Array.of(1)),
    ({ rig, evaluator, x }, key, own) =>
      rig.read(own(rig.context.ciphertext((into) => evaluator.rotateRows(x, 1, key, into)))),
  ),
  encode: plainResult((b, into) => b.rig.encode(b.packedX, b.scale, into)),
  decode: ({ rig, plainX }): TimedCall => {
    let slots: Packed = new Float64Array()
    return {
      call: () => void (slots = rig.decode(plainX)),
      values: () => Array.from<number | bigint, number>(slots, Number),
    }
  },
  encrypt: writing((b, into) => b.rig.encryptor.encrypt(b.plainX, into)),
  encryptSymmetric: writing((b, into) => b.rig.encryptor.encryptSymmetric(b.plainX, into)),
  decrypt: plainResult((b, into) => b.rig.decryptor.decrypt(b.x, into)),

  negate: writing((b, into) => b.evaluator.negate(b.x, into)),
  add: writing((b, into) => b.evaluator.add(b.x, b.y, into)),
  sub: writing((b, into) => b.evaluator.sub(b.x, b.y, into)),
  addPlain: writing((b, into) => b.evaluator.addPlain(b.x, b.plainY, into)),
  subPlain: writing((b, into) => b.evaluator.subPlain(b.x, b.plainY, into)),
  multiply: writing(multiply),
  multiplyPlain: writing(multiplyPlain),
  square: writing(square),
  rotateRows: rotating(
    1,
    writing((b, into) => b.evaluator.rotateRows(b.x, 1, b.rig.galoisKey(1), into)),
  ),
  rotateVector: rotating(
    1,
    writing((b, into) => b.evaluator.rotateVector(b.x, 1, b.rig.galoisKey(1), into)),
  ),
  rotateColumns: rotating(
    0,
    writing((b, into) => b.evaluator.rotateColumns(b.x, b.rig.galoisKey(0), into)),
  ),
  complexConjugate: rotating(
    0,
    writing((b, into) => b.evaluator.complexConjugate(b.x, b.rig.galoisKey(0), into)),
  ),
  toNtt: writingFrom(outOfNttForm, (evaluator, from, into) =>
    evaluator.cipherTransformToNtt(from, into),
  ),
  fromNtt: writingFrom(inNttForm, (evaluator, from, into) =>
    evaluator.cipherTransformFromNtt(from, into),
  ),

  negateInplace: inPlace((b, c) => b.evaluator.negateInplace(c)),
  addInplace: inPlace((b, c) => b.evaluator.addInplace(c, b.y)),
  addPlainInplace: inPlace((b, c) => b.evaluator.addPlainInplace(c, b.plainY)),
  multiplyInplace: inPlace((b, c) => b.evaluator.multiplyInplace(c, b.y)),
  multiplyPlainInplace: inPlace((b, c) => b.evaluator.multiplyPlainInplace(c, b.plainY)),
  squareInplace: inPlace((b, c) => b.evaluator.squareInplace(c)),
  modSwitchToNextInplace: inPlace((b, c) => b.evaluator.cipherModSwitchToNextInplace(c)),
  rescaleToNextInplace: inPlace((b, c) => b.evaluator.rescaleToNextInplace(c), plainProduct),
  relinearizeInplace: relinearizing(
    inPlace((b, c) => b.evaluator.relinearizeInplace(c, b.rig.relinKeys), product),
  ),
  rotateRowsInplace: rotating(
    1,
    inPlace((b, c) => b.evaluator.rotateRowsInplace(c, 1, b.rig.galoisKey(1))),
  ),
  rotateColumnsInplace: rotating(
    0,
    inPlace((b, c) => b.evaluator.rotateColumnsInplace(c, b.rig.galoisKey(0))),
  ),
  toNttInplace: inPlace((b, c) => b.evaluator.cipherTransformToNttInplace(c), outOfNttForm),
  fromNttInplace: inPlace((b, c) => b.evaluator.cipherTransformFromNttInplace(c), inNttForm),

  multiplyAndRescale: relinearizing(finished(multiply)),
  squareAndRescale: relinearizing(finished(square)),
  multiplyPlainAndRescale: finished(multiplyPlain),
  multiplyAndOverwriteScale: relinearizing(finished(multiply, true)),
  multiplyPlainAndOverwriteScale: finished(multiplyPlain, true),
  cube: relinearizing(
    writing(({ rig, evaluator, x }, into) => {
      evaluator.square(x, into)
      evaluator.relinearizeInplace(into, rig.relinKeys)
      evaluator.multiplyInplace(into, x)
    }),
  ),
  sumSlots: (bench): TimedCall => {
    const timed = writing(sumSlots)(bench)
    // This makes the keys.
    timed.call(0)
    return timed
  },
} satisfies Record<string, Recipe>

export type CallName = keyof typeof RECIPES

/** `own` is handed every wasm object that is made for the call, to delete when done. */
export function timedCall(rig: Rig, name: CallName, operands: Operands, own: Own): TimedCall {
  const { context, encryptor } = rig
  const { scale, symmetric } = operands
  const [packedX, packedY] = [rig.pack(operands.x), rig.pack(operands.y)]
  const [plainX, plainY] = [packedX, packedY].map((values) =>
    own(context.plaintext((into) => rig.encode(values, scale, into))),
  )
  const [x, y] = [plainX, plainY].map((plain) =>
    own(
      context.ciphertext((into) =>
        encryptor[symmetric ? 'encryptSymmetric' : 'encrypt'](plain, into),
      ),
    ),
  )
  return RECIPES[name]({
    rig,
    evaluator: context.evaluator,
    own,
    scale,
    packedX,
    plainX,
    plainY,
    x,
    y,
  })
}
