import type { KeyKind } from './keys.ts'
import { SCHEMES, type Scheme } from './parameters.ts'

/**
 * What an operand may be. `plain` is a plaintext or clear data, which is encoded first;
 * `either` is a ciphertext or a plaintext; `integer` and `scaleBits` are clear numbers.
 */
export type OperandKind =
  'ciphertext' | 'plaintext' | 'plain' | 'either' | 'data' | 'integer' | 'scaleBits'

export interface Operand {
  name: string
  kind: OperandKind
  optional?: true
}

type OperationGroup = 'Coding' | 'Arithmetic' | 'Levels and scales' | 'Rotations' | 'NTT form'

/** Which Galois key a call takes: for k steps to the left, for the swap, or for an element. */
export type Motion = 'left' | 'swap' | 'element'

/** What a call does to the numbers. A `power` has its exponent in the call, or else squares. */
export type Effect = 'none' | 'zero' | 'negate' | 'add' | 'subtract' | 'multiply' | 'power' | 'move'

/** How a call drops primes: scaling the ciphertext down, cutting it, or dividing its scale. */
type Descent = 'switch' | 'reduce' | 'rescale'

/** What passes ask about a call. Nothing goes by its name. */
export interface Traits {
  effect: Effect
  /** It makes a fresh ciphertext, another one each time. */
  encrypts?: true
  /** Its second operand is a plaintext. */
  withPlain?: true
  descent?: Descent
  /** It descends to the level of its second operand, not by one level. */
  followsLevel?: true
  /** It overwrites the recorded scale, and leaves the polynomials as they are. */
  setsScale?: true
  /** It transforms to or from NTT form. */
  transforms?: true
  key?: KeyKind
  motion?: Motion
}

export interface Operation extends Traits {
  group: OperationGroup
  operands: readonly Operand[]
  /** `same` is the kind of the first operand. */
  result: 'ciphertext' | 'plaintext' | 'clear' | 'same'
  schemes: readonly Scheme[]
  help: string
}

const cipher = (name = 'c'): Operand => ({ name, kind: 'ciphertext' })
const plain: Operand = { name: 'p', kind: 'plain' }
const either: Operand = { name: 'x', kind: 'either' }
const like: Operand = { name: 'like', kind: 'either' }
const integer = (name: string): Operand => ({ name, kind: 'integer' })

function operation(
  group: OperationGroup,
  operands: Operand[],
  help: string,
  rest: Partial<Operation> = {},
): Operation {
  return { group, operands, help, effect: 'none', result: 'ciphertext', schemes: SCHEMES, ...rest }
}

function rotation(
  motion: Motion,
  operands: Operand[],
  help: string,
  schemes: readonly Scheme[] = SCHEMES,
): Operation {
  return operation('Rotations', operands, help, {
    schemes,
    effect: 'move',
    key: 'galoisKeys',
    motion,
  })
}

const INTEGERS = ['bfv', 'bgv'] as const
const CKKS = ['ckks'] as const
const LEVELS = 'Levels and scales'

/** Every raw call. Forms, completion, hover and the reference are made from this table. */
export const OPERATIONS = {
  encode: operation(
    'Coding',
    [
      { name: 'data', kind: 'data' },
      { name: 'scaleBits', kind: 'scaleBits', optional: true },
    ],
    'Packs numbers into a plaintext.',
    { result: 'plaintext' },
  ),
  decode: operation('Coding', [{ name: 'p', kind: 'plaintext' }], 'Unpacks a plaintext.', {
    result: 'clear',
  }),
  encrypt: operation('Coding', [plain], 'Encrypts a plaintext with the public key.', {
    key: 'publicKey',
    encrypts: true,
  }),
  encryptSymmetric: operation(
    'Coding',
    [plain],
    'Encrypts a plaintext with the secret key, which is quicker.',
    { key: 'secretKey', encrypts: true },
  ),
  encryptZero: operation('Coding', [], 'Makes a fresh encryption of zero.', {
    key: 'publicKey',
    effect: 'zero',
    encrypts: true,
  }),
  decrypt: operation('Coding', [cipher()], 'Decrypts a ciphertext to a plaintext.', {
    result: 'plaintext',
    key: 'secretKey',
  }),

  negate: operation('Arithmetic', [cipher()], 'Changes the sign of every slot.', {
    effect: 'negate',
  }),
  add: operation('Arithmetic', [cipher('a'), cipher('b')], 'Adds two ciphertexts, slot by slot.', {
    effect: 'add',
  }),
  sub: operation('Arithmetic', [cipher('a'), cipher('b')], 'Subtracts b from a, slot by slot.', {
    effect: 'subtract',
  }),
  multiply: operation(
    'Arithmetic',
    [cipher('a'), cipher('b')],
    'Multiplies two ciphertexts, slot by slot. The result is larger until it is relinearized.',
    { effect: 'multiply' },
  ),
  square: operation('Arithmetic', [cipher()], 'Multiplies a ciphertext by itself.', {
    effect: 'power',
  }),
  exponentiate: operation(
    'Arithmetic',
    [cipher(), integer('k')],
    'Raises every slot to the power k, relinearizing on the way.',
    { schemes: INTEGERS, key: 'relinKeys', effect: 'power' },
  ),
  addPlain: operation('Arithmetic', [cipher(), plain], 'Adds clear values to a ciphertext.', {
    effect: 'add',
    withPlain: true,
  }),
  subPlain: operation(
    'Arithmetic',
    [cipher(), plain],
    'Subtracts clear values from a ciphertext.',
    { effect: 'subtract', withPlain: true },
  ),
  multiplyPlain: operation(
    'Arithmetic',
    [cipher(), plain],
    'Multiplies a ciphertext by clear values.',
    { effect: 'multiply', withPlain: true },
  ),
  relinearize: operation(
    'Arithmetic',
    [cipher()],
    'Shrinks a product from three polynomials back to two.',
    { key: 'relinKeys' },
  ),

  modSwitchToNext: operation(LEVELS, [either], 'Moves one level down; the scale stays.', {
    result: 'same',
    descent: 'switch',
  }),
  modSwitchTo: operation(
    LEVELS,
    [either, like],
    'Moves down to the level of another value; the scale stays.',
    { result: 'same', descent: 'switch', followsLevel: true },
  ),
  modReduceToNext: operation(
    LEVELS,
    [cipher()],
    'Drops the last prime without scaling. Under BFV this destroys the value.',
    { descent: 'reduce' },
  ),
  modReduceTo: operation(
    LEVELS,
    [cipher(), like],
    'Drops primes without scaling, down to the level of another value.',
    { descent: 'reduce', followsLevel: true },
  ),
  rescaleToNext: operation(
    LEVELS,
    [cipher()],
    'Divides the scale by the last prime and moves one level down.',
    { schemes: CKKS, descent: 'rescale' },
  ),
  rescaleTo: operation(
    LEVELS,
    [cipher(), like],
    'Rescales until it is on the level of another value.',
    { schemes: CKKS, descent: 'rescale', followsLevel: true },
  ),
  setScale: operation(
    LEVELS,
    [cipher(), { name: 'scaleBits', kind: 'scaleBits' }],
    'Overwrites the recorded scale. The values shift by the ratio of the two scales.',
    { schemes: CKKS, setsScale: true },
  ),

  rotateRows: rotation(
    'left',
    [cipher(), integer('k')],
    'Rotates both rows of slots left by k.',
    INTEGERS,
  ),
  rotateColumns: rotation('swap', [cipher()], 'Swaps the two rows of slots.', INTEGERS),
  rotateVector: rotation('left', [cipher(), integer('k')], 'Rotates all slots left by k.', CKKS),
  complexConjugate: rotation('swap', [cipher()], 'Conjugates every slot.', CKKS),
  applyGalois: rotation(
    'element',
    [cipher(), integer('element')],
    'Substitutes X^element for X: 3^k rotates left by k, and 2·degree - 1 swaps or conjugates.',
  ),

  toNtt: operation('NTT form', [either], 'Transforms to NTT form, where products are cheap.', {
    result: 'same',
    transforms: true,
  }),
  fromNtt: operation('NTT form', [cipher()], 'Transforms back from NTT form.', {
    transforms: true,
  }),
} as const satisfies Record<string, Operation>

export type Op = keyof typeof OPERATIONS

export const isOp = (name: string): name is Op => Object.hasOwn(OPERATIONS, name)

/** Loading a value from a file is a step too, and changes nothing. */
export const traitsOf = (op: Op | 'load'): Traits =>
  op === 'load' ? { effect: 'none' } : OPERATIONS[op]

/** Whether a call multiplies, by a plaintext or by a ciphertext. */
export const multiplies = ({ effect }: Traits): boolean =>
  effect === 'multiply' || effect === 'power'
