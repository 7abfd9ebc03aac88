// Chooses how to compare: in the clear, by a polynomial, or by digits.
import { width } from '../../math/interval.ts'
import { asInteger, type Comparison } from '../../math/scalar.ts'
import { refuse } from '../../model/diagnostic.ts'
import { evaluate } from '../../primitives/table.ts'
import { composite } from '../apply.ts'
import * as arithmetic from '../arithmetic.ts'
import type { CircuitBuilder } from '../builder.ts'
import { checked } from '../client.ts'
import { asData, expectAlike, isPrivate, isText, numbersOf } from '../text.ts'
import { clear, scalar, type Value } from '../values.ts'
import { commonShape } from '../views.ts'
import { compareDigits } from './digits.ts'
import { expectComparable } from './inexact.ts'
import { heldByClient, keptByServer, type Held } from './sides.ts'

// Up to this many differences a polynomial is cheap, and the input stays one plain ciphertext.
const FEW_DIFFERENCES = 16

const [NO, YES] = [scalar(0n), scalar(1n)]

export const not = (builder: CircuitBuilder, x: Value): Value =>
  arithmetic.subtract(builder, YES, x)

/** Two operands in the clear. The client sends flags for `flagged`, which `isFirst` or the second. */
interface Sides {
  flagged: Held
  other: Value
  isFirst: boolean
  held: Held[]
}

/** Null where the server has computed an operand, so that nobody knows its digits. */
function sidesOf(builder: CircuitBuilder, operands: [Value, Value]): Sides | null {
  if (builder.target.slots?.batching === false) return null
  const held = operands.map((x) => heldByClient(builder, x))
  if (operands.some((x, i) => isPrivate(builder, x) && !held[i])) return null
  const [a, b] = held
  const isFirst = !!a && (!b || a.high - a.low <= b.high - b.low)
  const flagged = isFirst ? a : b
  const other = Number(isFirst)
  if (!flagged) return null
  return {
    flagged,
    other: held[other]?.value ?? keptByServer(builder, numbersOf(builder, operands[other])),
    isFirst,
    held: held.filter((one) => one !== null),
  }
}

/** With a null `orEqual`, whether the operands are equal; otherwise whether the first is less. */
function byDigits(builder: CircuitBuilder, sides: Sides, orEqual: Value | null): Value {
  // a < b is the opposite of b <= a.
  const isTurned = orEqual !== null && !sides.isFirst
  const tie = isTurned ? not(builder, orEqual) : orEqual
  const { result, encoding } = compareDigits(builder, sides.flagged, sides.other, tie)
  for (const held of sides.held) held.note(encoding)
  return isTurned ? not(builder, result) : result
}

/** Null where a polynomial is the better or the only way. The choice reads no public value. */
function integerSides(builder: CircuitBuilder, a: Value, b: Value): Sides | null {
  const hasOwnRange = (x: Value): boolean =>
    x.kind !== 'clear' || !!x.replaceable || x.shape.length === 0
  if (!builder.exact || ![a, b].every((x) => builder.holdsIntegers(x))) return null
  const differences = width(builder.rangeOf(a)) + width(builder.rangeOf(b))
  if (differences < FEW_DIFFERENCES && [a, b].every(hasOwnRange)) return null
  return sidesOf(builder, [a, b])
}

function textSides(builder: CircuitBuilder, a: Value, b: Value): Sides {
  const sides = builder.exact && sidesOf(builder, [a, b])
  if (sides) return sides
  const message = builder.exact
    ? 'Comparing secret text needs slots, and this plain modulus gives none.'
    : `${builder.scheme.label} cannot compare secret text. Use scheme bfv, or compare it on a client line.`
  return refuse('unsupported', builder.span, message)
}

/** Any of the six comparisons, as 0 or 1. */
export function compare(
  builder: CircuitBuilder,
  comparison: Comparison,
  left: Value,
  right: Value,
): Value {
  const [a, b] = [asData(builder, left), asData(builder, right)]
  expectAlike(builder, a, b)
  const asksEquality = comparison === '==' || comparison === '!='
  if (isText(a) && !asksEquality)
    refuse('type', builder.span, `Text has no order, so it takes == and != but not ${comparison}.`)
  const numbers = [a, b].map((x) => numbersOf(builder, x))
  const isEncrypted = isPrivate(builder, a) || isPrivate(builder, b)
  const sides = isEncrypted && (isText(a) ? textSides : integerSides)(builder, a, b)
  if (asksEquality && !isEncrypted) expectComparable(builder, numbers[0], numbers[1])
  if (!sides) return arithmetic.compare(builder, comparison, numbers[0], numbers[1])

  const shape = commonShape(builder, numbers[0], numbers[1])
  const use = { kind: 'compare', comparison, shape, span: builder.span, complex: false } as const
  return composite(builder, numbers, shape, {
    evaluate: (operands) => evaluate(use, operands),
    expand() {
      const orEqual = comparison === '<=' || comparison === '>' ? YES : NO
      const result = byDigits(builder, sides, asksEquality ? null : orEqual)
      return ['!=', '>', '>='].includes(comparison) ? not(builder, result) : result
    },
  })
}

/** Whether a < b, or a <= b in the places where `orEqual` is 1. CKKS takes no notice of ties. */
export function precedes(builder: CircuitBuilder, a: Value, b: Value, orEqual: Value): Value {
  const sides = integerSides(builder, a, b)
  if (sides) return byDigits(builder, sides, orEqual)
  return arithmetic.compare(
    builder,
    '<',
    a,
    builder.exact ? arithmetic.add(builder, b, orEqual) : b,
  )
}

/** Under CKKS an input is real, so the client makes sure that a key is a whole number. */
function wholeKeys(builder: CircuitBuilder, keys: Value): Value {
  if (keys.kind === 'node') {
    const whole = arithmetic.floorDivide(builder, keys, YES)
    const fraction = builder.nodeOf(
      checked(builder, arithmetic.subtract(builder, keys, whole), { low: NO, high: NO }),
    )
    if (fraction) fraction.name = 'the fraction of a key'
    return whole
  }
  const { shape, values } = builder.clearOf(keys, 'A key')
  const message = `Under ${builder.scheme.label}, keys are whole numbers.`
  const whole = Array.from(values, (x) => asInteger(x) ?? refuse('type', builder.span, message))
  return clear(shape, whole)
}

/** Whether keys are equal. Unlike `==` it works under CKKS too, on keys that are inputs or public. */
export function sameKeys(builder: CircuitBuilder, a: Value, b: Value): Value {
  const isEncrypted = isPrivate(builder, a) || isPrivate(builder, b)
  if (!isEncrypted || isText(a) || isText(b) || builder.scheme.numbers !== 'reals')
    return compare(builder, '==', a, b)
  const [left, right] = [a, b].map((x) => (builder.isSecret(x) ? x : wholeKeys(builder, x)))
  const sides = sidesOf(builder, [left, right])
  if (!sides) {
    const message = `${builder.scheme.label} is approximate, so it can match keys that are inputs, but not computed ones. Use scheme bfv.`
    refuse('unsupported', builder.span, message)
  }
  const flagged = { ...sides.flagged, value: wholeKeys(builder, sides.flagged.value) }
  const other = sides.held.length > 1 ? wholeKeys(builder, sides.other) : sides.other
  return byDigits(builder, { ...sides, flagged, other }, null)
}
