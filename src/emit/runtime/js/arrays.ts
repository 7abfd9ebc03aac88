// Work in the clear, on arrays that mean what they do in NumPy.
import { asComplex, asKind, sizeOf, stridedIndices } from './tensors.ts'
import type { Complex, Integer, Scalar, Tensor, Written } from './tensors.ts'

function plus(x: Scalar, y: Scalar): Scalar {
  if (typeof x === 'bigint' && typeof y === 'bigint') return x + y
  if (typeof x !== 'object' && typeof y !== 'object') return Number(x) + Number(y)
  const [a, b] = [asComplex(x), asComplex(y)]
  return { re: a.re + b.re, im: a.im + b.im }
}

function times(x: Scalar, y: Scalar): Scalar {
  if (typeof x === 'bigint' && typeof y === 'bigint') return x * y
  if (typeof x !== 'object' && typeof y !== 'object') return Number(x) * Number(y)
  const [a, b] = [asComplex(x), asComplex(y)]
  return { re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re }
}

function conjugateOf(x: Scalar): Scalar {
  return typeof x === 'object' ? { re: x.re, im: -x.im } : x
}

function over(x: Scalar, y: Scalar): Scalar {
  if (typeof x === 'bigint' && typeof y === 'bigint' && y !== 0n && x % y === 0n) return x / y
  if (typeof y === 'object') return over(times(x, conjugateOf(y)), y.re ** 2 + y.im ** 2)
  return typeof x === 'object'
    ? { re: x.re / Number(y), im: x.im / Number(y) }
    : Number(x) / Number(y)
}

function ordered(x: Scalar): Integer {
  return typeof x === 'object' ? x.re : x
}

function toPower(x: Scalar, y: Scalar): Scalar {
  const exponent = Number(ordered(y))
  if (typeof x === 'bigint' && Number.isInteger(exponent) && exponent >= 0)
    return x ** BigInt(exponent)
  if (typeof x !== 'object') return Number(x) ** exponent
  const [size, angle] = [Math.hypot(x.re, x.im) ** exponent, Math.atan2(x.im, x.re) * exponent]
  return { re: size * Math.cos(angle), im: size * Math.sin(angle) }
}

function floorOver(x: Scalar, y: Scalar): Scalar {
  if (typeof x === 'bigint' && typeof y === 'bigint' && y !== 0n)
    return x / y - BigInt(x % y !== 0n && x < 0n !== y < 0n)
  const quotient = Math.floor(Number(ordered(x)) / Number(ordered(y)))
  return Number.isFinite(quotient) ? BigInt(quotient) : NaN
}

/** Below 0 if x is less than y, and above 0 if it is greater. */
function order(x: Scalar, y: Scalar): number {
  return Number(ordered(x) > ordered(y)) - Number(ordered(x) < ordered(y))
}

/** By the series in Abramowitz and Stegun, 7.1.6, whose terms have one sign and so do not cancel. */
function erf(x: number): number {
  if (!(Math.abs(x) < 6)) return Math.sign(x)
  let [term, sum] = [x, x]
  for (let n = 1; Math.abs(term) > 1e-17 * Math.abs(sum); n++) {
    term *= (2 * x * x) / (2 * n + 1)
    sum += term
  }
  return Math.max(-1, Math.min(1, (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum))
}

function onReals(apply: (x: number) => number): (x: Scalar) => number {
  return (x) => apply(Number(ordered(x)))
}

function elementwiseOperation(name: string): (x: Scalar, y: Scalar) => Scalar {
  const operations: Record<string, (x: Scalar, y: Scalar) => Scalar> = {
    '+': plus,
    '-': (x, y) => plus(x, times(y, -1n)),
    '*': times,
    '/': over,
    '//': floorOver,
    '^': toPower,
    '==': (x, y) => BigInt(order(x, y) === 0),
    '!=': (x, y) => BigInt(order(x, y) !== 0),
    '<': (x, y) => BigInt(order(x, y) < 0),
    '<=': (x, y) => BigInt(order(x, y) <= 0),
    '>': (x, y) => BigInt(order(x, y) > 0),
    '>=': (x, y) => BigInt(order(x, y) >= 0),
    negate: (x) => times(x, -1n),
    conjugate: conjugateOf,
    max: (x, y) => (order(x, y) > 0 ? x : y),
    min: (x, y) => (order(x, y) < 0 ? x : y),
    abs: (x) => (typeof x === 'object' ? Math.hypot(x.re, x.im) : x < 0 ? -x : x),
    relu: (x) => (order(x, 0n) > 0 ? x : 0n),
    sign: (x) => BigInt(order(x, 0n)),
    sigmoid: onReals((x) => 1 / (1 + Math.exp(-x))),
    reciprocal: onReals((x) => 1 / x),
    erf: onReals(erf),
    tanh: onReals(Math.tanh),
    exp: onReals(Math.exp),
    log: onReals(Math.log),
    sqrt: onReals(Math.sqrt),
    sin: onReals(Math.sin),
    cos: onReals(Math.cos),
  }
  return operations[name]
}

function broadcastShape(a: number[], b: number[]): number[] {
  const rank = Math.max(a.length, b.length)
  return Array.from({ length: rank }, (_, axis) =>
    Math.max(a[axis - rank + a.length] ?? 1, b[axis - rank + b.length] ?? 1),
  )
}

/** For each element of an array of shape `to`, the one of shape `from` that it repeats. */
function broadcastIndices(from: number[], to: number[]): number[] {
  const strides = from.map((count, axis) => (count === 1 ? 0 : sizeOf(from.slice(axis + 1))))
  return stridedIndices(to, [...Array<number>(to.length - from.length).fill(0), ...strides])
}

/** An operation with one operand has 0 as its second. */
export function elementwise(
  name: string,
  [x, y = { shape: [], values: [0n] }]: Tensor[],
  line: number,
): Tensor {
  const shape = broadcastShape(x.shape, y.shape)
  const [left, right] = [broadcastIndices(x.shape, shape), broadcastIndices(y.shape, shape)]
  const operation = elementwiseOperation(name)
  const values = left.map((index, i) => operation(x.values[index], y.values[right[i]]))
  const isFinite = ({ re, im }: Complex): boolean => Number.isFinite(re + im)
  if (values.every((value) => typeof value === 'bigint' || isFinite(asComplex(value))))
    return { shape, values }
  throw new RangeError(`On line ${line}, ${name} gives no finite number`)
}

/** The coefficients come lowest power first. */
export function polynomialAt({ shape, values }: Tensor, { values: coefficients }: Tensor): Tensor {
  return {
    shape,
    values: values.map((x) => coefficients.reduceRight((sum, c) => plus(times(sum, x), c))),
  }
}

/** A slice, a transposition or a new shape. */
export function viewOf(
  x: Tensor,
  { shape, strides, offset }: { shape: number[]; strides: number[]; offset: number },
): Tensor {
  return { shape, values: stridedIndices(shape, strides, offset).map((index) => x.values[index]) }
}

/** The array seen as `[outer, count, inner]`. */
interface AroundAxis {
  around: number[]
  shape: number[]
}

export function takeAlong(
  x: Tensor,
  indices: Tensor,
  { around: [outer, count, inner], shape }: AroundAxis,
): Tensor {
  const starts = stridedIndices([outer], [count * inner]).flatMap((start) =>
    indices.values.map((index) => start + Number(ordered(index)) * inner),
  )
  return { shape, values: starts.flatMap((start) => x.values.slice(start, start + inner)) }
}

export function concatenated(parts: Tensor[], { shape }: { shape: number[] }): Tensor {
  return { shape, values: parts.flatMap(({ values }) => values) }
}

/** `sum`, `max`, `min`, `argmax`, `argmin` or `sort`. Ties go to the first. */
export function alongAxis(
  name: string,
  x: Tensor,
  { around: [outer, count, inner], shape }: AroundAxis,
): Tensor {
  const values: Scalar[] = []
  const sign = name.endsWith('max') ? 1 : -1
  for (const start of stridedIndices([outer, inner], [count * inner, 1])) {
    const indices = stridedIndices([count], [inner], start)
    const run = indices.map((index) => x.values[index])
    if (name === 'sum') values.push(run.reduce(plus))
    else if (name === 'sort') run.sort(order).forEach((value, i) => (values[indices[i]] = value))
    else {
      const best = run.reduce<number>(
        (at, value, i) => (sign * order(value, run[at]) > 0 ? i : at),
        0,
      )
      values.push(name.startsWith('arg') ? BigInt(best) : run[best])
    }
  }
  return { shape, values }
}

export function matmul(a: Tensor, b: Tensor, { shape }: { shape: number[] }): Tensor {
  const [rows, inner] = [1, ...a.shape].slice(-2)
  const columns = b.shape.length > 1 ? b.shape[b.shape.length - 1] : 1
  const batch = broadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2))
  const rights = broadcastIndices(b.shape.slice(0, -2), batch)
  const values: Scalar[] = []
  broadcastIndices(a.shape.slice(0, -2), batch).forEach((left, product) => {
    for (let i = left * rows; i < (left + 1) * rows; i++) {
      for (let j = 0; j < columns; j++) {
        const top = rights[product] * inner * columns + j
        let sum: Scalar = 0n
        for (let k = 0; k < inner; k++)
          sum = plus(sum, times(a.values[i * inner + k], b.values[top + k * columns]))
        values.push(sum)
      }
    }
  })
  return { shape, values }
}

interface Convolution {
  shape: number[]
  stride: number[]
  padding: number[]
  dilation: number[]
  groups: number
}

/** PyTorch's conv2d of `[N, C, H, W]` with `[F, C / groups, h, w]`. */
export function convolved(
  x: Tensor,
  kernel: Tensor,
  { shape, stride, padding, dilation, groups }: Convolution,
): Tensor {
  const [, channels, height, width] = x.shape
  const [filters, depth, tall, wide] = kernel.shape
  const [, , rows, columns] = shape
  const taps = depth * tall * wide
  const values = Array.from({ length: sizeOf(shape) }, (_, at) => {
    const plane = Math.floor(at / (rows * columns))
    const filter = plane % filters
    const first =
      Math.floor(plane / filters) * channels + Math.floor((filter * groups) / filters) * depth
    let sum: Scalar = 0n
    for (let tap = 0; tap < taps; tap++) {
      const row =
        (Math.floor(at / columns) % rows) * stride[0] +
        (Math.floor(tap / wide) % tall) * dilation[0] -
        padding[0]
      const column = (at % columns) * stride[1] + (tap % wide) * dilation[1] - padding[1]
      if (row < 0 || row >= height || column < 0 || column >= width) continue
      const pixel =
        x.values[((first + Math.floor(tap / (tall * wide))) * height + row) * width + column]
      sum = plus(sum, times(pixel, kernel.values[filter * taps + tap]))
    }
    return sum
  })
  return { shape, values }
}

/** Lists of ends are repeated over the values. Without a message, any distance is put down to noise. */
interface Bounds {
  low: Written[]
  high: Written[]
  slack: number
  message?: string
}

/** A real that is outside its range by no more than the slack is moved onto its end. */
export function bounded({ shape, values }: Tensor, { low, high, slack, message }: Bounds): Tensor {
  const ends = [low, high].map((list) =>
    list.map((end) => ordered(asKind(end, typeof end === 'number' ? 'real' : 'integer'))),
  )
  function within(x: Integer, i: number): Integer {
    const [least, most] = ends.map((list) => list[i % list.length])
    if (x >= least && x <= most) return x
    const nearest = Number(x < least ? least : most)
    if (!message || (typeof x === 'number' && Math.abs(x - nearest) <= slack)) return nearest
    throw new RangeError(message)
  }
  const each = (x: Scalar, i: number): Scalar =>
    typeof x === 'object'
      ? { re: Number(within(x.re, i)), im: Number(within(x.im, i)) }
      : within(x, i)
  return { shape, values: values.map(each) }
}
