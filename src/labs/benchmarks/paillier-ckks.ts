import type { CallName } from '../../engines/seal/timed-calls.ts'
import { paillierGroup, type PaillierRow } from './paillier-rows.ts'
import { sealGroup } from './seal-rows.ts'
import type { Group, Row, Suite } from './suite.ts'
import { reals } from './values.ts'

type Operation = 'encrypt' | 'addPlain' | 'add' | 'multiplyPlain' | 'multiply' | 'decrypt'

interface Published {
  ms: Partial<Record<Operation, number>>
  error: Partial<Record<Operation, number>>
  /** How much the Python process grew for each ciphertext. */
  mebibytes: number
}

const PAILLIER: Record<number, Published> = {
  1024: {
    ms: { encrypt: 2.95, addPlain: 0.046, add: 0.022, multiplyPlain: 0.127, decrypt: 0.8 },
    error: { addPlain: 1.13e-15, add: 1.86e-15, multiplyPlain: 3.62e-16 },
    mebibytes: 0.0005,
  },
  2048: {
    ms: { encrypt: 19.6, addPlain: 0.102, add: 0.062, multiplyPlain: 0.391, decrypt: 5.79 },
    error: { addPlain: 7.99e-16, add: 9.13e-16, multiplyPlain: 2.75e-16 },
    mebibytes: 0.000769,
  },
  4096: {
    ms: { encrypt: 110, addPlain: 0.28, add: 0.203, multiplyPlain: 1.11, decrypt: 39.1 },
    error: { addPlain: 8.59e-17, add: 1.35e-16, multiplyPlain: 2.25e-16 },
    mebibytes: 0.00134,
  },
  8192: {
    ms: { encrypt: 630, addPlain: 0.869, add: 0.719, multiplyPlain: 3.16, decrypt: 221 },
    error: { addPlain: 7.12e-17, add: 2.72e-16, multiplyPlain: 3.61e-16 },
    mebibytes: 0.00248,
  },
}

const CKKS: (Published & { degree: number; primeBits: number[] })[] = [
  {
    degree: 4096,
    primeBits: [30, 24, 24, 30],
    ms: {
      encrypt: 6.21,
      addPlain: 1.24,
      add: 0.138,
      multiplyPlain: 2.85,
      multiply: 5.28,
      decrypt: 1.16,
    },
    error: { addPlain: 1.3e-4, add: 1.87e-4, multiplyPlain: 0.39, multiply: 1.03 },
    mebibytes: 0.188,
  },
  {
    degree: 8192,
    primeBits: [60, 40, 40, 60],
    ms: {
      encrypt: 12.5,
      addPlain: 2.6,
      add: 0.464,
      multiplyPlain: 5.8,
      multiply: 11,
      decrypt: 2.35,
    },
    error: { addPlain: 6.81e-9, add: 1.53e-8, multiplyPlain: 5.7e-7, multiply: 5.55e-7 },
    mebibytes: 0.376,
  },
  {
    degree: 16384,
    primeBits: [60, 50, 50, 50, 50, 50, 50, 60],
    ms: {
      encrypt: 42.9,
      addPlain: 9.4,
      add: 1.69,
      multiplyPlain: 26.7,
      multiply: 68.3,
      decrypt: 13.2,
    },
    error: { addPlain: 8.64e-12, add: 1.2e-11, multiplyPlain: 1.16e-9, multiply: 9.69e-10 },
    mebibytes: 1.753,
  },
]

const VALUES = 100
/** python-paillier turns a precision of 1e-15 into a scale of 16^13. */
const FRACTION_BITS = 52

function figures({ ms, error, mebibytes }: Published, operation: Operation): Row['published'] {
  const bytes = operation === 'encrypt' ? Math.round(mebibytes * 2 ** 20) : undefined
  const microseconds = Math.round(1000 * ms[operation]!)
  return { python: { microseconds, error: error[operation], bytes } }
}

const pairs = (count: number): { x: number[]; y: number[] } => ({
  x: reals(count, 1),
  y: reals(count, 2),
})

function paillier(bits: number): Group {
  const operations = ['encrypt', 'addPlain', 'add', 'multiplyPlain', 'decrypt'] as const
  return paillierGroup({
    bits,
    quick: bits <= 2048,
    rows: operations.map((operation): PaillierRow => ({
      operation,
      published: figures(PAILLIER[bits], operation),
    })),
    // Each value costs several powers, and a key twice as long makes them about six times slower.
    operands: (quick) => pairs(Math.ceil((quick ? VALUES / 5 : VALUES) / (bits / 1024) ** 1.5)),
    fractionBits: FRACTION_BITS,
  })
}

const CKKS_ROWS: [name: string, call: CallName, published: Operation][] = [
  ['encrypt', 'encrypt', 'encrypt'],
  ['addPlain', 'addPlain', 'addPlain'],
  ['add', 'add', 'add'],
  ['multiplyPlain', 'multiplyPlainAndRescale', 'multiplyPlain'],
  ['multiplyPlain, scale overwritten', 'multiplyPlainAndOverwriteScale', 'multiplyPlain'],
  ['multiply', 'multiplyAndRescale', 'multiply'],
  ['multiply, scale overwritten', 'multiplyAndOverwriteScale', 'multiply'],
  ['decrypt', 'decrypt', 'decrypt'],
]

function ckks(published: (typeof CKKS)[number]): Group {
  const { degree, primeBits } = published
  const scaleBits = primeBits[1]
  return sealGroup({
    scheme: 'ckks',
    degree,
    primeBits,
    remark: `scale ${scaleBits}`,
    quick: true,
    rows: CKKS_ROWS.map(([operation, call, column]) => ({
      operation,
      call,
      published: figures(published, column),
      saved: call === 'encrypt' ? 'none' : undefined,
    })),
    operands: () => ({ ...pairs(VALUES), scale: 2 ** scaleBits }),
    // Wide enough for an overwritten scale: the error column tells the two ways apart.
    tolerance: 2 ** (-scaleBits / 4),
  })
}

export const PAILLIER_CKKS_SUITE: Suite = {
  id: 'paillier-ckks',
  title: 'Paillier and CKKS',
  summary:
    'Time, error and size for reals between 0 and 1. A CKKS product is relinearized and rescaled, and then keeps its exact scale or has it overwritten with a power of two.',
  credit:
    'A public benchmark of python-paillier and SEAL-Python, on a Xeon E5-2630, with 100 repeats.',
  references: [{ id: 'python', label: 'Python' }],
  groups: [...Object.keys(PAILLIER).map(Number).map(paillier), ...CKKS.map(ckks)],
}
