// Guards for comparisons under CKKS. Inside its gap a comparison leaves b between 0 and 1, so
// b(1 − b) is near 0 just where b is near its true value.
import type { Budget } from '../../analysis/precision.ts'
import { LARGEST_FACTOR } from '../../kernels/disguise.ts'
import { symmetric } from '../../math/interval.ts'
import { formatScalar } from '../../math/scalar.ts'
import type { NodeOf } from '../../model/circuit.ts'
import { lengthOf } from '../../model/values.ts'
import { GuardBuilder, type Guarded } from './guard-builder.ts'

/** The random number that is added is up to this many times what decided values can give. */
const COVER = 4
/** With these shares of the allowed error, whatever passes the check is within it. */
const RIPPLE_SHARE = 1 / 128
const NOISE_SHARE = 0.3
const SEEN_RIPPLE_SHARE = 0.6
const SEEN_NOISE_SHARE = 0.3
/** Past this error, b(1 − b) is no measure of it. */
const LARGEST_ERROR = 1 / 32

/** How the step of one node is watched. Errors are those of a step from 0 to 1. */
export interface Watch {
  /** `seen` is for a result that the client reads anyway, and so can check by itself. */
  form: 'seen' | 'each' | 'summed'
  /** The error that may pass: that of each value, or when summed that of all together. */
  allowed: number
  /** The error that the polynomial may have outside its gap. */
  ripple: number
}

/** `unit` is the error of the node where its step is off by 1. */
export function watchOf(
  node: NodeOf<'approximate'>,
  budget: Budget,
  unit: number,
  isSeen: boolean,
): Watch {
  const count = lengthOf(node.shape)
  // A sum tells least, and costs no precision or keys where the program adds the values up anyway.
  const isSummed = !isSeen && count > 1 && budget.together > (budget.each * count) / 2
  const allowed = Math.min(LARGEST_ERROR, (isSummed ? budget.together : budget.each) / unit)
  if (isSeen) return { form: 'seen', allowed, ripple: allowed * SEEN_RIPPLE_SHARE }
  const ripple = (allowed * RIPPLE_SHARE) / (isSummed ? count : 1)
  return { form: isSummed ? 'summed' : 'each', allowed, ripple }
}

const SHOWS: Record<Watch['form'], string> = {
  seen: 'nothing more, since the client checks a result that it reads anyway',
  each: 'which values are too close to compare, and roughly how close',
  summed: 'whether any values are too close to compare, and roughly how close',
}

export function undecidedBuilder(
  guarded: Guarded,
  node: NodeOf<'approximate'>,
  gap: number,
  { form }: Watch,
): GuardBuilder {
  const distance = formatScalar(gap, 3)
  const what = node.fn === 'greater' ? 'the comparison' : node.fn
  const which =
    node.operands.length > 1
      ? `its operands are less than ${distance} apart`
      : `its operand is within ${distance} of 0`
  return new GuardBuilder(guarded, node, node.span, {
    problem: `${what} is undecided, because ${which}`,
    shows: SHOWS[form],
  })
}

/** `step` is a node from 0 to 1, or with `isSign` from -1 to 1. */
export function guardStep(
  builder: GuardBuilder,
  step: number,
  isSign: boolean,
  watch: Watch,
  count: number,
): void {
  // For s = 2b − 1, 1 − s² is 4b(1 − b).
  const doubt = { kind: 'polynomial', coefficients: isSign ? [1, 0, -1] : [0, 1, -1] } as const
  const unit = isSign ? 4 : 1
  const allowed = unit * watch.allowed
  if (watch.form === 'seen') {
    const reading = {
      allowedNoise: (isSign ? 2 : 1) * watch.allowed * SEEN_NOISE_SHARE,
      cover: null,
    }
    const seen = builder.decrypt(step, reading, symmetric(2))
    return builder.check(builder.onClient(doubt, seen), allowed * (1 - LARGEST_ERROR))
  }
  const each = builder.add(doubt, [step], symmetric(unit / 4))
  const total =
    watch.form === 'each'
      ? each
      : builder.add({ kind: 'sum', axis: null }, [each], symmetric((count * unit) / 4), [])
  const decided = LARGEST_FACTOR * allowed * RIPPLE_SHARE
  const [allowedNoise, cover] = [allowed * NOISE_SHARE, COVER * decided]
  builder.expectSmall(total, decided + cover + allowedNoise, { allowedNoise, cover })
}
