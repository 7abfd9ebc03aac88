import { FileFault } from '../fault.ts'

export interface NumberType {
  bytes: number
  read(view: DataView, at: number, isLittleEndian: boolean): number | bigint
}

/** IEEE 754's binary16, which DataView reads only in browsers since 2025. */
export function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023]
  if (exponent === 31) return fraction ? NaN : sign * Infinity
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25)
}

/**
 * `longdouble` as on x86: 80 bits and padding, rounded here to a double. Other processors write
 * another format under the same name, which shows in the leading bit or in what is padding here.
 */
function fromExtended(view: DataView, at: number, isLittleEndian: boolean): number {
  const [mantissa, top] = [view.getBigUint64(at, true), view.getUint16(at + 8, true)]
  const exponent = (top & 0x7fff) - 16383
  const isZero = mantissa === 0n && exponent === -16383
  const fits = isZero
    ? view.getUint16(at + 14, true) === 0
    : mantissa >> 63n === 1n && (Math.abs(exponent) < 1023 || exponent === 16384)
  if (!isLittleEndian || !fits) {
    throw new FileFault(
      'holds long doubles that a double cannot stand for. Save it with .astype(float).',
    )
  }
  return (top >> 15 ? -1 : 1) * (Number(mantissa) / 2 ** 63) * 2 ** exponent
}

/** By NumPy's letter for the kind and the size in bytes. */
export const NUMBER_TYPES = new Map<string, NumberType>([
  ['b1', { bytes: 1, read: (view, at) => Number(view.getUint8(at) !== 0) }],
  ['i1', { bytes: 1, read: (view, at) => view.getInt8(at) }],
  ['u1', { bytes: 1, read: (view, at) => view.getUint8(at) }],
  ['i2', { bytes: 2, read: (view, at, little) => view.getInt16(at, little) }],
  ['u2', { bytes: 2, read: (view, at, little) => view.getUint16(at, little) }],
  ['i4', { bytes: 4, read: (view, at, little) => view.getInt32(at, little) }],
  ['u4', { bytes: 4, read: (view, at, little) => view.getUint32(at, little) }],
  ['i8', { bytes: 8, read: (view, at, little) => view.getBigInt64(at, little) }],
  ['u8', { bytes: 8, read: (view, at, little) => view.getBigUint64(at, little) }],
  ['f2', { bytes: 2, read: (view, at, little) => fromHalf(view.getUint16(at, little)) }],
  ['f4', { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) }],
  ['f8', { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) }],
  ['f16', { bytes: 16, read: fromExtended }],
])
