import { broadcastIndices, coordinatesOf } from '../math/indexing.ts'
import { bitLength } from '../math/modular.ts'
import { formatScalar, imaginaryPart, isComplex, type Scalar } from '../math/scalar.ts'
import type { Ends, Range, Tensor, Values } from '../model/values.ts'

const partsOf = (x: Scalar): (bigint | number)[] => (isComplex(x) ? [x.re, imaginaryPart(x)] : [x])

export function tightRange(values: Values): Range {
  let [low] = partsOf(values[0])
  let high = low
  const include = (part: bigint | number): void => {
    if (part < low) low = part
    if (part > high) high = part
  }
  for (const value of values) {
    if (isComplex(value)) partsOf(value).forEach(include)
    else include(value)
  }
  return { low, high }
}

/** The nearest power of two, or its negative or 0, at or above `x`. */
function roundUp(x: bigint | number): bigint | number {
  if (typeof x === 'bigint') {
    if (x === 0n) return x
    return x > 0n ? 1n << BigInt(bitLength(x - 1n)) : -(1n << BigInt(bitLength(x) - 1))
  }
  if (x === 0) return 0
  const near = Math.sign(x) * 2 ** Math.min(1023, Math.round(Math.log2(Math.abs(x))))
  return near >= x ? near : Math.min(Number.MAX_VALUE, x > 0 ? near * 2 : near / 2)
}

/** Ranges are public, so one that is not declared tells no more of the data than its size. */
export function inferredRange(values: Values): Range {
  const outward = ({ low, high }: Range): Range => ({
    low: -roundUp(-low) || 0,
    high: roundUp(high),
  })
  const { low, high } = outward(tightRange(values))
  if (low < high) return { low: typeof high === 'bigint' ? BigInt(low) : low, high }
  if (typeof high === 'bigint') {
    const [below, above] = high === 0n ? [0n, 1n] : [high / 2n, high * 2n]
    return high < 0n ? { low: above, high: below } : { low: below, high: above }
  }
  return high === 0 ? { low: 0, high: 1 } : tightRange([high / 2, high * 2])
}

/** A sentence on the first value that lies more than `slack` outside its range, if there is one. */
export function outsideRange({ shape, values }: Tensor, ends: Ends, slack = 0): string | null {
  const [lowAt, highAt] = [ends.low, ends.high].map((end) => {
    const indices = end.values.length > 1 ? broadcastIndices(end.shape, shape) : null
    return (i: number): bigint | number => partsOf(end.values[indices ? indices[i] : 0])[0]
  })
  const isOutside = (x: bigint | number, i: number): boolean =>
    slack > 0
      ? !(Number(x) >= Number(lowAt(i)) - slack && Number(x) <= Number(highAt(i)) + slack)
      : !(x >= lowAt(i) && x <= highAt(i))
  for (let i = 0; i < values.length; i++) {
    const value = values[i]
    const breaks = isComplex(value)
      ? partsOf(value).some((part) => isOutside(part, i))
      : isOutside(value, i)
    if (!breaks) continue
    const which =
      shape.length > 1
        ? `The value at [${coordinatesOf(i, shape).join(', ')}]`
        : values.length > 1
          ? `Value ${i + 1} of ${values.length}`
          : 'The value'
    return `${which} is ${formatScalar(value, 15)}, outside the declared range ${lowAt(i)}..${highAt(i)}.`
  }
  return null
}
