import { inBasis } from '../ring/bases.ts'
import {
  decodingByDefinition,
  gByDefinition,
  hasSlots,
  slotsByDefinition,
  twaceByDefinition,
} from '../ring/definitions.ts'
import type { Residues } from '../ring/field.ts'
import { divideByG, multiplyByG } from '../ring/g.ts'
import { lift, type Lifted } from '../ring/lifting.ts'
import { createRing, type Basis, type Element, type Ring } from '../ring/ring.ts'
import { uniformElement } from '../ring/samples.ts'
import { multiply } from '../ring/slots.ts'
import { embed, extensionOver, twace, type Extension } from '../ring/subrings.ts'
import type { Group, Row, Suite, Trial } from './suite.ts'

const LETTERS: Record<Basis, string> = { powerful: 'P', decoding: 'D', crt: 'C' }
const BASES: Basis[] = ['powerful', 'decoding', 'crt']

/** One element in each basis, by the definitions and not by the code that is timed. */
type Operand = Record<Basis, Element>
type Trials<Setting> = Record<string, (setting: Setting) => Trial>

function operandIn(ring: Ring, seed: number): Operand {
  const powerful = uniformElement(ring, seed)
  const slots = slotsByDefinition(ring, powerful.coefficients)
  return {
    powerful,
    decoding: { ring, basis: 'decoding', coefficients: decodingByDefinition(ring, slots) },
    crt: { ring, basis: 'crt', coefficients: slots },
  }
}

function trialOf<Result>(make: () => Result, isRight: (result: Result) => boolean): Trial {
  let last: Result
  return {
    call: () => void (last = make()),
    check: () => ({ verdict: isRight(last) ? 'right' : 'wrong' }),
  }
}

const elementTrial = (basis: Basis, slots: Residues, make: () => Element): Trial =>
  trialOf(make, (result) => result.basis === basis && hasSlots(result, slots))

const inEachBasis = <Setting>(
  name: string,
  trial: (setting: Setting, basis: Basis) => Trial,
): Trials<Setting> =>
  Object.fromEntries(
    BASES.map((basis) => [`${name} in ${LETTERS[basis]}`, (setting) => trial(setting, basis)]),
  )

interface OneRing {
  ring: Ring
  a: Operand
  b: Operand
}

const conversion = (from: Basis, to: Basis): Trials<OneRing> => ({
  [`${LETTERS[from]}→${LETTERS[to]}`]: ({ a }) =>
    elementTrial(to, a.crt.coefficients, () => inBasis(a[from], to)),
})

const lifting = (basis: Lifted['basis']): Trials<OneRing> => ({
  [`lift in ${LETTERS[basis]}`]: ({ ring: { field }, a }) =>
    trialOf(
      () => lift(a[basis], basis),
      ({ integers }) =>
        a[basis].coefficients.every(
          (value, j) => integers[j] === (2 * value > field.q ? value - field.q : value),
        ),
    ),
})

const IN_ONE_RING: Trials<OneRing> = {
  ...conversion('powerful', 'crt'),
  ...conversion('crt', 'powerful'),
  'product in C': ({ ring: { field }, a, b }) => {
    const slots = a.crt.coefficients.map((value, i) => (value * b.crt.coefficients[i]) % field.q)
    return elementTrial('crt', slots, () => multiply(a.crt, b.crt))
  },
  ...conversion('decoding', 'powerful'),
  ...conversion('powerful', 'decoding'),
  ...inEachBasis<OneRing>('times g', ({ ring, a }, basis) => {
    const slots = ring.field.pointwise(a.crt.coefficients, gByDefinition(ring))
    return elementTrial(basis, slots, () => multiplyByG(a[basis]))
  }),
  ...inEachBasis<OneRing>('divide by g', ({ ring, a }, basis) => {
    const inverse = gByDefinition(ring).map((value) => ring.field.invert(value))
    const slots = ring.field.pointwise(a.crt.coefficients, inverse)
    return elementTrial(basis, slots, () => divideByG(a[basis]))
  }),
  ...lifting('powerful'),
  ...lifting('decoding'),
}

interface TwoRings {
  extension: Extension
  above: Operand
  below: Operand
}

const BETWEEN_RINGS: Trials<TwoRings> = {
  ...inEachBasis<TwoRings>('twace', ({ extension, above }, basis) => {
    const slots = twaceByDefinition(extension.large, extension.small, above.crt.coefficients)
    return elementTrial(basis, slots, () => twace(extension, above[basis]))
  }),
  ...inEachBasis<TwoRings>('embed', ({ extension, below }, basis) => {
    const { small, large } = extension
    const values = below.crt.coefficients
    const slots = Int32Array.from(large.units, (unit) => values[small.slotOf[unit % small.m]])
    return elementTrial(basis, slots, () => embed(extension, below[basis]))
  }),
}

/** Microseconds for P→C, C→P and the product in C. */
type Published = [number, number, number]

function oneRing(m: number, q: number, lol: Published, helib: Published): Group {
  const rows = Object.keys(IN_ONE_RING).map((operation, i): Row => {
    if (i >= lol.length) return { operation }
    return {
      operation,
      published: { lol: { microseconds: lol[i] }, helib: { microseconds: helib[i] } },
    }
  })
  return {
    parameters: `m = ${m}, q = ${q}`,
    quick: true,
    rows,
    open: async () => {
      const ring = createRing(m, q)
      const setting = { ring, a: operandIn(ring, 1), b: operandIn(ring, 2) }
      return (operation) => IN_ONE_RING[operation](setting)
    },
  }
}

function twoRings(small: number, large: number, q: number): Group {
  return {
    parameters: `m = ${small}, m′ = ${large}, q = ${q}`,
    quick: true,
    rows: Object.keys(BETWEEN_RINGS).map((operation) => ({ operation })),
    open: async () => {
      const extension = extensionOver(createRing(large, q), small)
      const [above, below] = [operandIn(extension.large, 1), operandIn(extension.small, 2)]
      return (operation) => BETWEEN_RINGS[operation]({ extension, above, below })
    },
  }
}

export const RING_SUITE: Suite = {
  id: 'ring',
  title: 'Cyclotomic ring operations',
  summary:
    'The Ring lab’s own arithmetic, in JavaScript and without SEAL. P, D and C are the powerful, decoding and CRT bases, and q is the least prime that is 1 modulo the index.',
  credit:
    'Tables 4.3 to 4.5 of a thesis on the Λ∘λ library, which time its C++ back end and HElib on their author’s machine. They time the other rows too, but our copy of those figures is not legible.',
  references: [
    { id: 'lol', label: 'Λ∘λ (C++)' },
    { id: 'helib', label: 'HElib' },
  ],
  groups: [
    oneRing(1024, 12289, [139, 142, 7.8], [15.9, 38.3, 1.8]),
    oneRing(2048, 12289, [307, 314, 15.6], [32.4, 74.4, 4.4]),
    oneRing(1728, 3457, [99, 122, 9.3], [153, 361, 2.6]),
    oneRing(5184, 10369, [364, 426, 26.3], [638, 1136, 6.2]),
    oneRing(14400, 14401, [1011, 1258, 58.9], [2756, 5659, 11.6]),
    twoRings(728, 2912, 8737),
    twoRings(728, 3640, 14561),
    twoRings(128, 11648, 23297),
  ],
}
