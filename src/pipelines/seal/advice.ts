import { keyBytes, valueBytes } from '../../analysis/cost.ts'
import { IntegerNoise } from '../../analysis/noise.ts'
import { largestValue } from '../../compiler/choose.ts'
import type { Planned } from '../../compiler/compile.ts'
import { Ladder } from '../../compiler/ladder.ts'
import { PlanBuilder } from '../../compiler/plan-builder.ts'
import { holds, switchesKeys } from '../../compiler/trial.ts'
import { bitLength } from '../../math/modular.ts'
import { formatScalar } from '../../math/scalar.ts'
import { plural } from '../../model/figures.ts'
import { traitsOf } from '../../model/operations.ts'
import {
  coeffBits,
  hasSpecialPrime,
  maxModulusBits,
  modulusBitsAtLevel,
  topLevel,
  type Parameters,
} from '../../model/parameters.ts'
import type { Plan, Step } from '../../model/plan.ts'
import { hasWrittenPrimes } from '../../model/settings.ts'
import type { Advice, Analysis, ChosenSetting } from '../../model/results.ts'

/** Squarings with a relinearization after each, and under BGV a switch where it helps. */
function integerProducts(parameters: Parameters): number {
  const model = new IntegerNoise(parameters)
  const plan = new PlanBuilder(parameters)
  let value = plan.call('encryptZero', [])
  for (let products = 0; ; products++) {
    const noiseAt = (level: number): number =>
      model.product(model.switched(value, level), model.switched(value, level), level)
    while (value.level > 0 && noiseAt(value.level - 1) < noiseAt(value.level))
      value = plan.call('modSwitchToNext', [value])
    value = plan.call('square', [value])
    if (hasSpecialPrime(parameters)) value = plan.call('relinearize', [value])
    if (!(IntegerNoise.budget(value.noise) >= 0)) return products
  }
}

export function adviceOn(parameters: Parameters): Advice {
  const bytes = {
    ...keyBytes(parameters),
    ciphertext: valueBytes(parameters, { level: topLevel(parameters), size: 2 }),
  }
  if (parameters.plainModulus !== null) {
    return {
      productsInARow: integerProducts(parameters),
      largestValue: Number((parameters.plainModulus - 1n) / 2n),
      bytes,
    }
  }
  const rungs = new Ladder(new PlanBuilder(parameters), 2 ** parameters.scaleBits!).rungs
  const roomAt = ({ level, scale }: (typeof rungs)[number]): number =>
    2 ** (modulusBitsAtLevel(parameters, level) - 1) / scale
  const last = Math.max(
    0,
    rungs.findLastIndex((rung) => roomAt(rung) >= 1),
  )
  return { productsInARow: last, largestValue: roomAt(rungs[last]), bytes }
}

/** The line whose steps take the values furthest down the chain, or use up the most budget. */
function costliestLine({ plan, schedule }: Planned): number | null {
  const spent = new Map<number, number>()
  const reached: number[] = []
  plan.steps.forEach(({ op, operands }, index) => {
    const { noise } = schedule.values[index]
    const own = plan.parameters.scheme === 'ckks' ? Number(traitsOf(op).descent === 'rescale') : 0
    const before = Math.max(-Infinity, ...operands.map((operand) => reached[operand]))
    reached.push(plan.parameters.scheme === 'ckks' ? Math.max(0, before) + own : noise)
  })
  let at: number | undefined = reached.reduce(
    (best, value, index) => (value > reached[best] ? index : best),
    0,
  )
  while (at !== undefined && plan.steps.length > 0) {
    const { operands, span }: Step = plan.steps[at]
    const next: number | undefined = operands.toSorted((a, b) => reached[b] - reached[a] || 0)[0]
    const growth = next === undefined ? 0 : reached[at] - reached[next]
    if (growth > 0 && Number.isFinite(growth))
      spent.set(span.line, (spent.get(span.line) ?? 0) + growth)
    at = next
  }
  return [...spent].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null
}

export function explainChoice(compiled: Planned): Analysis['chosen'] {
  const { settings, prepared, schedule, plan } = compiled
  const { scheme, degree, plainModulus, scaleBits, security, primes } = plan.parameters
  const automatic: Record<ChosenSetting, boolean> = {
    degree: settings.degree === null,
    coeff: !hasWrittenPrimes(settings),
    plain: scheme !== 'ckks' && settings.plain === null,
    scale: scheme === 'ckks' && settings.scaleBits === null,
  }
  const chosen = (Object.keys(automatic) as ChosenSetting[]).filter((name) => automatic[name])
  if (chosen.length === 0) return { settings: chosen, explanation: '' }

  const { largest } = largestValue(prepared)
  const depth =
    schedule.depth === 0
      ? 'no products'
      : `${plural(schedule.depth, 'product')}${schedule.depth > 1 ? ' in a row' : ''}`
  const size = Number.isFinite(largest) ? ` and values up to ${formatScalar(largest, 3)}` : ''
  const goal =
    plainModulus === null
      ? `${prepared.precision.promised ? `; for ${plural(prepared.precision.bits, 'bit')} of precision` : ';'} the scale is 2^${scaleBits}`
      : `; the plain modulus has ${bitLength(plainModulus)} bits`
  const bits = coeffBits(plan.parameters).reduce((a, b) => a + b)
  const allowance =
    security === 'none'
      ? ''
      : `, of the ${maxModulusBits(degree, security)} that degree ${degree} allows`
  const line = costliestLine(compiled)
  const verdict = holds(schedule)
    ? 'That takes'
    : 'Nothing around the written settings is sure to hold that; the nearest is'
  const explanation = `The program has ${depth}${size}${goal}. ${verdict} ${plural(primes.length, 'prime')} of ${bits} bits in all${allowance}${line ? `; line ${line} costs the most` : ''}.`
  return {
    settings: chosen,
    explanation: explanation + (automatic.coeff ? onSpecialPrime(plan) : ''),
  }
}

/** SEAL's examples advise a special prime as large as any other, so a smaller one needs a word. */
function onSpecialPrime({ parameters, steps }: Plan): string {
  const sizes = coeffBits(parameters)
  if (!switchesKeys(steps) || sizes.at(-1)! >= Math.max(...sizes)) return ''
  return ' The special prime is small, to leave more bits for data; the noise that this adds is counted.'
}
