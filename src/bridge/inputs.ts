import { fitsModulus } from '../analysis/circuit-oracle.ts'
import { nearest } from '../language/spelling.ts'
import { slotsOf } from '../analysis/clear-values.ts'
import { outsideRange, tightRange } from '../circuit/declared-ranges.ts'
import { asFloating, asInteger, formatScalar, isComplex, type Scalar } from '../math/scalar.ts'
import { refuse, START } from '../model/diagnostic.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { traitsOf } from '../model/operations.ts'
import { slotCount, type Parameters } from '../model/parameters.ts'
import type { Placement } from '../model/placement.ts'
import type { Plan, Step } from '../model/plan.ts'
import { describeShape, type Tensor } from '../model/values.ts'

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

/** The steps that encrypt an input, one for each of its parts. */
export function encryptionSteps({ steps, clear }: Plan, input: number): number[] {
  return [...steps.keys()].filter((i) => {
    const source = traitsOf(steps[i].op).encrypts && steps[steps[i].operands[0]]?.data?.source
    const value = source && clear.get(source.value)
    return value && value.kind === 'input' && value.input === input
  })
}

/** Where an input's numbers lie in its ciphertexts; null for data without a name. */
export function placementsOfInput(plan: Plan, name: string | null): Placement[] | null {
  if (name === null) return null
  const encodes = encryptionSteps(plan, inputNamed(plan, name)).map(
    (at) => plan.steps[plan.steps[at].operands[0]],
  )
  return encodes.map(({ data }) => data?.source?.placement ?? [])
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
  data: Tensor,
): [encode: Step, encrypt: Step][] {
  const { parameters, steps } = plan
  const values = inScheme(parameters, Array.from(data.values))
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
  return encryptionSteps(plan, index).flatMap((at): [Step, Step][] => {
    const encode = steps[steps[at].operands[0]]
    if (!encode.data?.source) return []
    const { period, reading, source } = encode.data
    const slots = slotsOf(source, values, parameters.plainModulus !== null)
    return [[{ ...encode, data: { values: slots, period, reading } }, steps[at]]]
  })
}
