// Exact comparison of wide integers, digit by digit. A digit that is sent as flags makes any
// function of it linear, so only joining the digits takes products: log2(digits) in a row.
import { refuse } from '../../model/diagnostic.ts'
import { lengthOf } from '../../model/values.ts'
import { add, compare, floorDivide, multiply, subtract } from '../arithmetic.ts'
import { sum } from '../arrays.ts'
import type { CircuitBuilder } from '../builder.ts'
import { onServer } from '../client.ts'
import { clear, scalar, type Value } from '../values.ts'
import { commonShape, reshape, slice } from '../views.ts'
import { chooseDigitCode, describeCode, type DigitCode } from './digit-code.ts'
import { asFlag, knownToBe, type Held } from './sides.ts'

/** Of a run of digits: whether they are equal on both sides, and whether the client's come first. */
interface Verdict {
  equal: Value
  less: Value | null
}

/** Compares some digits at once. They lie along a new first axis, the least first. */
class Digits {
  private readonly builder: CircuitBuilder
  private readonly code: DigitCode
  private readonly places: number[]
  private readonly rank: number

  constructor(builder: CircuitBuilder, code: DigitCode, places: number[], rank: number) {
    this.builder = builder
    this.code = code
    this.places = places
    this.rank = rank
  }

  private isTop(place: number): boolean {
    return place === this.code.digits - 1
  }

  private column(at: (place: number) => bigint): Value {
    return clear([this.places.length, ...Array<number>(this.rank).fill(1)], this.places.map(at))
  }

  /** The top digit takes all that is left, so a number outside the range still compares rightly. */
  of(x: Value): Value {
    const { builder, code } = this
    const radix = BigInt(code.radix)
    const shifted = code.base === 0n ? x : subtract(builder, x, scalar(code.base))
    const over = (offset: (place: number) => number): Value =>
      floorDivide(
        builder,
        shifted,
        this.column((place) => radix ** BigInt(place + offset(place))),
      )
    const carry = over((place) => Number(!this.isTop(place)))
    const weights = this.column((place) => (this.isTop(place) ? 0n : radix))
    return subtract(
      builder,
      over(() => 0),
      multiply(builder, carry, weights),
    )
  }

  private first(): Value {
    return this.column((place) => (this.isTop(place) ? this.code.leastTop : 0n))
  }

  /** The other values that a digit can have, along a further axis if there are several. */
  private others(): Value {
    const { builder, code } = this
    const steps = Array.from({ length: code.radix - 1 }, (_, i) => BigInt(i + 1))
    const shape = code.radix > 2 ? [steps.length, ...Array<number>(this.rank + 1).fill(1)] : []
    return add(builder, this.first(), clear(shape, steps))
  }

  flags(digits: Value): Value {
    return onServer(this.builder, compare(this.builder, '==', this.others(), digits))
  }

  /** The answer for a digit's first value, and what its flag changes about that. */
  test(flags: Value, comparison: '==' | '<', digits: Value): Value {
    const { builder } = this
    const usual = compare(builder, comparison, this.first(), digits)
    const changes = subtract(builder, compare(builder, comparison, this.others(), digits), usual)
    const terms = multiply(builder, flags, changes)
    const change = this.code.radix > 2 ? knownToBe(builder, sum(builder, terms, 0), -1, 1) : terms
    return asFlag(builder, add(builder, change, usual))
  }

  /** Counts a tie as less, where `orEqual` is 1. */
  raised(digits: Value, orEqual: Value): Value {
    const lowest = this.column((place) => BigInt(place === 0))
    return add(this.builder, digits, multiply(this.builder, lowest, orEqual))
  }
}

function joined(builder: CircuitBuilder, lower: Verdict, upper: Verdict): Verdict {
  const less =
    upper.less && lower.less && add(builder, multiply(builder, lower.less, upper.equal), upper.less)
  return {
    equal: multiply(builder, lower.equal, upper.equal),
    less: less && asFlag(builder, less),
  }
}

function everyOther(builder: CircuitBuilder, { equal, less }: Verdict, start: 0 | 1): Verdict {
  const stretch = { start, count: builder.shapeOf(equal)[0] / 2, step: 2 }
  return {
    equal: slice(builder, equal, 0, stretch),
    less: less && slice(builder, less, 0, stretch),
  }
}

/**
 * Whether x equals `other`, or with `orEqual` whether it is less, as 0 or 1. `other` is in the
 * clear, on either side. Where `orEqual` is 1, a tie counts as less.
 */
export function compareDigits(
  builder: CircuitBuilder,
  x: Held,
  other: Value,
  orEqual: Value | null,
): { result: Value; encoding: string } {
  const shape = commonShape(builder, x.value, other)
  const code = chooseDigitCode(x.low, x.high, {
    count: lengthOf(shape),
    isOrdered: orEqual !== null,
    areBothSecret: !!builder.nodeOf(other)?.clientOnly,
  })
  if (!code) refuse('too-deep', builder.span, 'These integers are too wide to compare.')

  // Digits of different ciphertexts are joined first, since that takes no rotation.
  const groups = code.digits / code.together
  const verdictOf = (first: number, count: number): Verdict => {
    if (count > 1)
      return joined(builder, verdictOf(first, count / 2), verdictOf(first + count / 2, count / 2))
    const places = Array.from({ length: code.together }, (_, i) => first + i * groups)
    const digits = new Digits(builder, code, places, shape.length)
    const [flags, theirs] = [digits.flags(digits.of(x.value)), digits.of(other)]
    return {
      equal: digits.test(flags, '==', theirs),
      less: orEqual && digits.test(flags, '<', first > 0 ? theirs : digits.raised(theirs, orEqual)),
    }
  }
  let verdict = verdictOf(0, groups)
  for (let left = code.together; left > 1; left /= 2)
    verdict = joined(builder, everyOther(builder, verdict, 0), everyOther(builder, verdict, 1))
  return {
    result: reshape(builder, verdict.less ?? verdict.equal, shape),
    encoding: describeCode(code),
  }
}
