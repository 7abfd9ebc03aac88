import * as scalars from '../math/scalar.ts'
import { isComplex, type Scalar } from '../math/scalar.ts'
import { refuse, type Span } from '../model/diagnostic.ts'
import type { SchemeArithmetic } from '../model/schemes.ts'
import type { Values } from '../model/values.ts'

export const isInteger = (x: Scalar): x is bigint => typeof x === 'bigint'

export const areIntegers = (values: Values): boolean =>
  values instanceof BigInt64Array || values.every(isInteger)

export const hasComplex = (values: Values): boolean =>
  !ArrayBuffer.isView(values) && values.some(isComplex)

/** Whether a real could not hold this integer, or cannot say which integer it is. */
export const isPastDoubles = (x: Scalar): boolean => scalars.magnitude(x) > Number.MAX_SAFE_INTEGER

export function refuseAsAdditive({ label }: SchemeArithmetic, span: Span, what: string): never {
  const message = `${label} only adds secrets and multiplies them by public numbers, so it cannot do ${what}.`
  refuse('unsupported', span, message)
}

/** The same numbers in the kind that the scheme computes with. */
export function inScheme(
  scheme: SchemeArithmetic,
  span: Span,
  { values, rounded }: { values: Values; rounded?: true },
): Values {
  if (scheme.additive && hasComplex(values)) refuseAsAdditive(scheme, span, 'complex numbers')
  if (scheme.numbers !== 'reals' && !rounded && areIntegers(values)) return values
  if (scheme.numbers !== 'integers') return asReals(scheme, span, values)
  const whole = (value: Scalar): bigint => {
    if (rounded || (!isInteger(value) && isPastDoubles(value))) {
      const message = `${scalars.formatScalar(value, 17)} went through a real number, which keeps 53 bits, so it may have been rounded. ${scheme.label} is exact: compute it from integers alone.`
      refuse('out-of-range', span, message)
    }
    const message = (): string =>
      `${scheme.label} holds integers only, and ${scalars.formatScalar(value)} is not one. Use scheme ckks, or multiply the data by a power of ten.`
    return scalars.asInteger(value) ?? refuse('unsupported', span, message())
  }
  return ArrayBuffer.isView(values) ? BigInt64Array.from(values, whole) : Array.from(values, whole)
}

function asReals({ label, numbers }: SchemeArithmetic, span: Span, values: Values): Values {
  if (values instanceof Float64Array) return values
  if (values instanceof BigInt64Array)
    return new Float64Array(values.length).map((_, i) => Number(values[i]))
  if (values.every((value) => Number.isFinite(scalars.magnitude(value))))
    return Array.from(values, scalars.asFloating)
  const use = numbers === 'reals' ? `for ${label}` : 'to stand beside reals'
  return refuse('out-of-range', span, `A number here is too large ${use}.`)
}
