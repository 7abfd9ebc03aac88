import type { CallName, Operands } from '../../engines/seal/timed-calls.ts'
import { bitLength } from '../../math/modular.ts'
import { defaultPrimes } from '../../model/moduli.ts'
import { DEGREES, SCHEMES, slotCount, type Scheme } from '../../model/parameters.ts'
import table from './published/node-seal.json' with { type: 'json' }
import { sealGroup, type SealRow } from './seal-rows.ts'
import type { Group, Suite } from './suite.ts'
import { integers, reals } from './values.ts'

/** In the order of the table's columns. */
const REFERENCES = [
  { id: 'native', label: 'Native' },
  { id: 'node', label: 'Node 18' },
  { id: 'chrome', label: 'Chrome 108' },
  { id: 'firefox', label: 'Firefox 108' },
  { id: 'safari', label: 'Safari 16.2' },
]

/** Microseconds, by scheme, degree and call. Key generation and the NTT are under BFV. */
const PUBLISHED: Record<Scheme, Record<number, Partial<Record<CallName, number[]>>>> = table

const LARGEST_QUICK_DEGREE = 8192
const CKKS_TOLERANCE = 0.01

/** The calls that the table leaves out. */
function furtherCalls(scheme: Scheme, degree: number): CallName[] {
  if (scheme === 'bgv') return ['sub', 'subPlain']
  return scheme === 'ckks' && degree >= 4096 ? ['complexConjugate', 'modSwitchToNextInplace'] : []
}

const isProduct = (call: CallName): boolean => /^(multiply|square|relin|rescale)/.test(call)

/** The largest scale that leaves room for the result. */
function scaleFor(call: CallName, degree: number): number {
  const bits = defaultPrimes(degree, 128).map(bitLength)
  const dataBits = bits.length > 1 ? bits.slice(0, -1) : bits
  const room = dataBits.reduce((total, size) => total + size) - 3
  return 2 ** Math.min(dataBits.at(-1)! - 3, isProduct(call) ? Math.floor(room / 2) : room)
}

function operandsFor(call: CallName, scheme: Scheme, degree: number): Operands {
  const count = slotCount({ scheme, degree })
  // Under CKKS the two ranges lie apart, so that no difference is near zero.
  const [x, y] =
    scheme === 'ckks'
      ? [reals(count, 1).map((r) => 1 + r / 4), reals(count, 2).map((r) => 0.5 + r / 4)]
      : [integers(count, 1, -70, 70), integers(count, 2, -70, 70)]
  return { x, y, scale: scaleFor(call, degree), symmetric: true }
}

function group(scheme: Scheme, degree: number): Group {
  const published = PUBLISHED[scheme][degree]
  const calls = [...(Object.keys(published) as CallName[]), ...furtherCalls(scheme, degree)]
  const rows = calls.map((call): SealRow => ({
    operation: call,
    call,
    published: Object.fromEntries(
      // A zero is a call that was quicker than that browser's clock.
      (published[call] ?? []).flatMap((microseconds, column) =>
        microseconds > 0 ? [[REFERENCES[column].id, { microseconds }]] : [],
      ),
    ),
    failure: degree === 1024 && isProduct(call) ? 'noise' : undefined,
  }))
  // SEAL's own benchmark has 20 bits throughout, with which the two smallest degrees give wrong values.
  const plainBits = degree <= 2048 ? 14 : 20
  return sealGroup({
    scheme,
    degree,
    ...(scheme === 'ckks' ? { tolerance: CKKS_TOLERANCE } : { plainBits }),
    quick: degree <= LARGEST_QUICK_DEGREE,
    rows,
    operands: (call) => operandsFor(call, scheme, degree),
  })
}

export const SEAL_SUITE: Suite = {
  id: 'seal',
  title: 'SEAL operations',
  summary:
    'Key generation, the calls of the three schemes and the NTT, one bare call at a time, at every degree.',
  credit:
    'The README of node-seal 5.1.0: SEAL 4.1.0 on an Apple M1 Pro, 10 iterations. Times that a browser’s clock rounded to zero are left blank.',
  references: REFERENCES,
  groups: SCHEMES.flatMap((scheme) => DEGREES.map((degree) => group(scheme, degree))),
}
