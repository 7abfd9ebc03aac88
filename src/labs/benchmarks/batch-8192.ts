import type { CallName, Operands } from '../../engines/seal/timed-calls.ts'
import { sealGroup, type SealRow } from './seal-rows.ts'
import type { Group, Suite } from './suite.ts'
import { integers } from './values.ts'

const SLOTS = 8192
const OPERATIONS = [
  'add',
  'sub',
  'multiply',
  'square',
  'negate',
  'addPlain',
  'subPlain',
  'multiplyPlain',
] as const

/** Milliseconds, in the order of `OPERATIONS`. */
const PUBLISHED = {
  helayers: [0.155, 0.166, 9.51, 11.8, 0.146, 0.113, 0.11, 4.86],
  pyfhel: [0.151, 0.151, 20.9, 16.3, 16.0, 0.366, 0.379, 0.219],
  'seal-python': [0.144, 0.168, 6.68, 4.45, 0.148, 0.165, 0.173, 3.95],
}

/** HElayers relinearizes and rescales as part of each product. */
const AS_HELAYERS: Partial<Record<CallName, CallName>> = {
  multiply: 'multiplyAndRescale',
  square: 'squareAndRescale',
  multiplyPlain: 'multiplyPlainAndRescale',
}

function rows(libraries: (keyof typeof PUBLISHED)[], calls: typeof AS_HELAYERS = {}): SealRow[] {
  return OPERATIONS.map((operation, column) => ({
    operation,
    call: calls[operation] ?? operation,
    published: Object.fromEntries(
      libraries.map((id) => [id, { microseconds: Math.round(1000 * PUBLISHED[id][column]) }]),
    ),
  }))
}

function random(): Operands {
  const x = integers(SLOTS, 1, 1, 100)
  // No y equals its x, since a difference of zero has no relative error.
  const y = integers(SLOTS, 2, 1, 99).map((value, at) => (value < x[at] ? value : value + 1))
  return { x, y, scale: 2 ** 39 }
}

function hundreds(): Operands {
  const slots = Array<number>(SLOTS).fill(100)
  return { x: slots, y: slots, scale: 1 }
}

/** 100³ and 8192 × 100 both lie between half of a 20-bit modulus and half of a 22-bit one. */
function filledWithHundreds(plainBits: 20 | 22): Group {
  const failure = plainBits === 20 ? 'overflow' : undefined
  return sealGroup({
    scheme: 'bfv',
    degree: SLOTS,
    plainBits,
    remark: 'every slot 100',
    quick: true,
    rows: [
      ...rows([]),
      { operation: 'cube', call: 'cube', failure },
      { operation: 'sumSlots', call: 'sumSlots', failure },
    ],
    operands: hundreds,
  })
}

export const BATCH_SUITE: Suite = {
  id: 'batch-8192',
  title: '8192 slots',
  summary:
    'Arithmetic on 8192 integers from 1 to 100, beside three Python libraries. With every slot at 100, a cube or a sum overflows a 20-bit plain modulus, and fits one of 22 bits.',
  credit: 'A public comparison of three Python libraries, on a Core i5-10210U.',
  references: [
    { id: 'seal-python', label: 'SEAL-Python' },
    { id: 'pyfhel', label: 'Pyfhel' },
    { id: 'helayers', label: 'HElayers' },
  ],
  groups: [
    sealGroup({
      scheme: 'bfv',
      degree: SLOTS,
      plainBits: 22,
      quick: true,
      rows: rows(['seal-python', 'pyfhel']),
      operands: random,
    }),
    sealGroup({
      scheme: 'ckks',
      degree: 2 * SLOTS,
      primeBits: [60, 39, 39, 60],
      remark: 'scale 39',
      quick: true,
      rows: rows(['helayers'], AS_HELAYERS),
      operands: random,
      tolerance: 0.01,
    }),
    filledWithHundreds(20),
    filledWithHundreds(22),
  ],
}
