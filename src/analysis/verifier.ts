import { largestMagnitude } from '../math/scalar.ts'
import { attempt, Refusal, type Diagnostic } from '../model/diagnostic.ts'
import { formatScale } from '../model/figures.ts'
import { traitsOf, type Op } from '../model/operations.ts'
import * as parameters from '../model/parameters.ts'
import { slotsFilled } from '../model/placement.ts'
import type { Output, Plan, State, Step } from '../model/plan.ts'
import { keyProblem } from './key-checks.ts'
import { labelOf } from './labels.ts'
import { Check, type Call } from './preconditions.ts'
import { transparentSteps } from './transparency.ts'

// SEAL's own preconditions, restated. The compiler has a bookkeeping of its own, so this checks it too.

const CLEAR: State = { level: null, size: 1, scale: 1, ntt: false }

export interface Verification {
  /** Null for a step that SEAL refuses, and for all that need it. */
  states: (State | null)[]
  diagnostics: Diagnostic[]
}

export function verify(plan: Plan): Verification {
  const states: (State | null)[] = []
  const diagnostics: Diagnostic[] = []
  const transparent = plan.parameters.allowTransparent ? null : transparentSteps(plan)
  const check = (call: Call, rule: Rule): State | null => {
    if (call.operands.some((operand) => !states[operand])) return null
    const outcome = attempt(() => rule(new Check(plan, states as State[], call)))
    if (!(outcome instanceof Refusal)) return outcome
    diagnostics.push(outcome.diagnostic)
    return null
  }

  plan.steps.forEach((step, index) => {
    const before = diagnostics.length
    const state = check(step, (it) => {
      const problem = keyProblem(plan, step)
      if (problem) it.fail(...problem)
      const result = RULES[step.op](it)
      if (transparent?.has(index)) it.fail('transparent', transparentMessage(plan, step))
      return result
    })
    if (diagnostics.length > before) diagnostics[before].step = index
    states.push(state)
  })
  for (const output of plan.outputs) {
    for (const part of output.parts) check(readingOf(output, part), readable)
  }
  return { states, diagnostics }
}

export function transparentMessage(plan: Plan, { op, operands }: Step): string {
  const [a, b = a] = operands.map((operand) => labelOf(plan, operand))
  const cause = traitsOf(op).withPlain
    ? `${a} is multiplied by zero${plan.parameters.scheme === 'ckks' ? ', or by values that round to zero at this scale' : ''}`
    : `the random parts of ${a} and ${b} cancel`
  return `The result would be a ciphertext that anyone can read, because ${cause}. SEAL refuses to make one.`
}

const readingOf = ({ span }: Output, part: number): Call => ({
  op: 'output',
  operands: [part],
  span,
})

type Rule = (it: Check) => State

const encode: Rule = (it) => {
  const { data, scale = 1, level = it.top } = it.call
  const room = parameters.slotCount(it.parameters)
  // A large matrix says what its plaintexts hold, which spares working out their slots.
  const known = data?.source && !data.source.replaceable ? data.source : null
  const filled = known ? slotsFilled(known.placement) : data?.values.length
  const count = Math.max(filled ?? 0, data?.period ?? 0)
  if (count > room) {
    it.fail(
      'out-of-range',
      `The data has ${count} values, but a plaintext of degree ${it.parameters.degree} holds ${room}. Only formulas can spread a vector over several.`,
    )
  }
  if (data?.reading === 'slots' && data.period !== 1) it.batching('A vector')
  if (!it.isCkks) return CLEAR
  if (level > it.top) it.fail('out-of-range', `There is no level ${level}; the first is ${it.top}.`)
  it.scaleFits(scale, it.top, 'The plaintext would have', 1)
  // Some coefficient is at least this large, whatever the other slots hold.
  const largest = known?.bound ?? largestMagnitude(data?.values ?? [])
  const bits = parameters.modulusBitsAtLevel(it.parameters, it.top)
  if (Math.log2(largest / it.parameters.degree) + Math.log2(scale) >= Math.min(bits, 1000)) {
    it.fail(
      'overflow',
      `The value ${largest} times the scale ${formatScale(scale)} needs ${Math.ceil(Math.log2(largest) + Math.log2(scale)) + 1} bits, but the modulus has ${bits}.`,
    )
  }
  it.scaleFits(scale, level, 'The plaintext would have')
  return { level, size: 1, scale, ntt: true }
}

const decode: Rule = (it) => {
  it.form(0, it.isCkks)
  it.scaleFits(it.a.scale, it.a.level ?? 0, `${it.name(0)} has`)
  return CLEAR
}

const readable: Rule = (it) => {
  if (it.a.size > 1) it.form(0)
  else if (it.isPlaintext(0)) it.form(0, it.isCkks)
  if (it.a.level !== null) it.scaleFits(it.a.scale, it.a.level, `${it.name(0)} has`)
  return CLEAR
}

const encrypt: Rule = (it) => {
  it.form(0, it.isCkks)
  return { level: it.a.level ?? it.top, size: 2, scale: it.a.scale, ntt: it.usualNtt }
}

const sum: Rule = (it) => {
  it.sameLevel()
  if (it.a.ntt !== it.b.ntt) {
    const [inside, outside] = it.a.ntt ? [0, 1] : [1, 0]
    it.fail(
      'ntt-form',
      `${it.name(inside)} is in NTT form and ${it.name(outside)} is not, but ${it.call.op} needs both in the same form.`,
    )
  }
  it.sameScale()
  return { ...it.a, size: Math.max(it.a.size, it.b.size) }
}

const plainSum: Rule = (it) => {
  it.form(0)
  it.form(1, it.isCkks)
  if (it.isCkks) {
    it.sameLevel()
    it.sameScale()
  }
  return it.a
}

const modSwitch: Rule = (it) => {
  if (it.isPlaintext(0)) it.form(0, true)
  const level = it.lowerLevel()
  if (level === it.a.level) return it.a
  if (!it.isPlaintext(0)) it.form(0)
  it.scaleFits(it.a.scale, level, `${it.name(0)} has`)
  return { ...it.a, level }
}

const modReduce: Rule = (it) => {
  if (it.isCkks) return modSwitch(it)
  const level = it.lowerLevel()
  // SEAL marks what it has reduced as being in NTT form, whatever form it had.
  return { ...it.a, level, ntt: it.a.ntt || level < it.a.level! }
}

const rescale: Rule = (it) => {
  const level = it.lowerLevel()
  if (level < it.a.level!) it.form(0)
  const dropped = it.parameters.primes.slice(level + 1, it.a.level! + 1)
  const scale = dropped.reduceRight((rest, prime) => rest / Number(prime), it.a.scale)
  return { ...it.a, level, scale }
}

const galois: Rule = (it) => {
  it.relinearized()
  it.form(0)
  return it.a
}

const rotation: Rule = (it) => {
  it.batching('A rotation')
  return it.call.integer === 0 ? it.a : galois(it)
}

const RULES: Record<Op | 'load', Rule> = {
  load: ({ call }) => {
    const { level, size, scale, ntt } = call.load!.object
    return { level, size, scale, ntt }
  },
  encode,
  decode,
  encrypt,
  encryptSymmetric: encrypt,
  encryptZero: (it) => ({ level: it.top, size: 2, scale: 1, ntt: it.usualNtt }),
  decrypt: (it) => {
    it.form(0)
    return it.isCkks ? { ...it.a, size: 1 } : CLEAR
  },
  negate: (it) => it.a,
  add: sum,
  sub: sum,
  multiply: (it) => it.product(),
  square: (it) => it.product(),
  exponentiate: (it) => {
    if (it.call.integer === 1) return it.a
    it.form(0)
    it.relinearized()
    return it.a
  },
  addPlain: plainSum,
  subPlain: plainSum,
  multiplyPlain: (it) => {
    if (it.b.ntt) it.sameLevel()
    it.scaleFits(it.a.scale * it.b.scale, it.a.level!)
    return { ...it.a, scale: it.a.scale * it.b.scale }
  },
  relinearize: (it) => {
    if (it.a.size > 3) {
      it.fail(
        'not-relinearized',
        `${it.name(0)} has ${it.a.size} polynomials, and relinearization keys can only shrink 3 to 2. An earlier product was multiplied again before it was relinearized.`,
      )
    }
    if (it.a.size === 3) it.form(0)
    return { ...it.a, size: 2 }
  },
  modSwitchToNext: modSwitch,
  modSwitchTo: modSwitch,
  modReduceToNext: modReduce,
  modReduceTo: modReduce,
  rescaleToNext: rescale,
  rescaleTo: rescale,
  setScale: (it) => ({ ...it.a, scale: it.call.scale! }),
  rotateRows: rotation,
  rotateColumns: rotation,
  rotateVector: rotation,
  complexConjugate: galois,
  applyGalois: galois,
  toNtt: (it) => {
    it.form(0, false)
    return { ...it.a, level: it.a.level ?? it.top, ntt: true }
  },
  fromNtt: (it) => {
    it.form(0, true)
    return { ...it.a, ntt: false }
  },
}
