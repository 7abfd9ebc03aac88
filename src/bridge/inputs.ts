import { fitsModulus } from '../analysis/circuit-oracle.ts'
import { nearest } from '../language/spelling.ts'
import { ClearValues, slotsOf } from '../analysis/clear-values.ts'
import { outsideRange, tightRange } from '../circuit/declared-ranges.ts'
import { asFloating, asInteger, formatScalar, isComplex, type Scalar } from '../math/scalar.ts'
import { textCode } from '../math/text-code.ts'
import { refuse, START } from '../model/diagnostic.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { slotCount, type Parameters } from '../model/parameters.ts'
import type { Placement } from '../model/placement.ts'
import type { Plan, Step } from '../model/plan.ts'
import { describeShape, type Shape } from '../model/values.ts'
import { checksOfInput, encryptionSteps } from './handover.ts'

/** The index of the one secret input of that name. */
export function inputNamed({ inputs }: Plan, name: string): number {
  const secrets = inputs.filter(({ secret }) => secret)
  const [input, another] = secrets.filter((it) => it.name === name)
  if (another)
    refuse(
      'unsupported',
      another.span,
      `Two secret lines are named ${name}; give each a name of its own.`,
    )
  if (input) return inputs.indexOf(input)
  const meant = nearest(
    name,
    secrets.map((it) => it.name),
  )
  return refuse(
    'unknown-name',
    START,
    `The program has no secret named ${name}.${meant ? ` Did you mean ${meant}?` : ''}`,
  )
}

/** Where an input's numbers lie in its ciphertexts; null for data without a name. */
export function placementsOfInput(plan: Plan, name: string | null): Placement[] | null {
  if (name === null) return null
  const placements = encryptionSteps(plan, inputNamed(plan, name)).map((at) => {
    const source = plan.steps[plan.steps[at].operands[0]].data?.source
    return source && plan.clear.get(source.value)?.kind === 'input' ? source.placement : []
  })
  if (placements.some((placement) => placement.length > 0)) return placements
  const message = `${name} is sent only in an encoding, so it cannot be read back.`
  return refuse('unsupported', START, message)
}

/** Data as a caller gives it. A string is a text, or an integer in decimal. */
export interface Given {
  shape: Shape
  values: (Scalar | string)[]
}

function numbersIn({ values }: Given, isText: boolean): Scalar[] {
  return values.map((x) => {
    if (typeof x !== 'string') return isText ? refuse('type', START, 'This input is text.') : x
    if (isText) return textCode(x)
    return /^-?\d{1,400}$/.test(x) ? BigInt(x) : refuse('type', START, `"${x}" is not a number.`)
  })
}

function inScheme({ scheme }: Parameters, values: readonly Scalar[]): Scalar[] {
  if (scheme === 'ckks') return values.map(asFloating)
  return values.map(
    (x) =>
      asInteger(x) ??
      refuse(
        'type',
        START,
        `${scheme.toUpperCase()} holds integers only, and ${formatScalar(x)} is not one.`,
      ),
  )
}

/** The calls that encode and encrypt data: as the program lays out that input, or else plainly. */
export function slotsOfInput(
  plan: Plan,
  name: string | null,
  data: Given,
): [encode: Step, encrypt: Step][] {
  const { parameters, steps } = plan
  const isText = name !== null && !!plan.inputs[inputNamed(plan, name)].texts
  const values = isText ? numbersIn(data, true) : inScheme(parameters, numbersIn(data, false))
  const { low, high } = tightRange(values)
  if (name === null) {
    const [room, { plainModulus, scaleBits }] = [slotCount(parameters), parameters]
    if (values.length > room)
      refuse(
        'out-of-range',
        START,
        `That is ${values.length} values, and a ciphertext holds ${room}.`,
      )
    if (plainModulus && !fitsModulus({ low: low < 0 ? low : -1, high }, plainModulus)) {
      refuse(
        'overflow',
        START,
        `The values run from ${low} to ${high}, but the plain modulus holds ±${(plainModulus - 1n) / 2n}.`,
      )
    }
    const common = { operands: [], keySet: MAIN_KEY_SET, span: START, stage: 0, raw: true }
    const slots = { values, period: data.shape.length === 0 ? 1 : null, reading: 'slots' } as const
    return [
      [
        { ...common, op: 'encode', result: 'plaintext', data: slots, scale: 2 ** (scaleBits ?? 0) },
        { ...common, op: 'encrypt', result: 'ciphertext' },
      ],
    ]
  }

  const index = inputNamed(plan, name)
  const { shape, range, ends, span, values: sample } = plan.inputs[index]
  if (String(shape) !== String(data.shape))
    refuse('type', span, `${name} is ${describeShape(shape)}, not ${describeShape(data.shape)}.`)
  if (values.some(isComplex) && !sample.some(isComplex))
    refuse('type', span, `${name} is real, and these values are complex.`)
  if (low < range.low || high > range.high) {
    refuse(
      'out-of-range',
      span,
      `The values run from ${low} to ${high}, outside the range ${range.low}..${range.high} of ${name}.`,
    )
  }
  const outside = ends && outsideRange({ shape, values }, ends)
  if (outside) refuse('out-of-range', span, `${name}: ${outside}`)
  const inputs = plan.inputs.map((input, at) => (at === index ? { shape, values } : input))
  const clear = new ClearValues(plan.clear, inputs, () => null)
  for (const key of checksOfInput(plan, index)) clear.of(key)
  return encryptionSteps(plan, index).flatMap((at): [Step, Step][] => {
    const encode = steps[steps[at].operands[0]]
    if (!encode.data?.source) return []
    const { period, reading, source } = encode.data
    const slots = slotsOf(source, clear.of(source.value) ?? [], parameters.plainModulus !== null)
    return [[{ ...encode, data: { values: slots, period, reading } }, steps[at]]]
  })
}
