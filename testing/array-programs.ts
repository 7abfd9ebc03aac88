import { dice } from './dice.ts'

/** An expression in Sealpad and in NumPy, with bounds on its values and on its products in a row. */
interface Term {
  text: string
  python: string
  shape: number[]
  size: number
  depth: number
}

export interface ArrayProgram {
  scheme: string
  program: string
  /** Statements that leave each output in a variable of the same name. */
  python: string
  outputs: string[]
}

/** The functions that NumPy lacks, by their definitions. */
export const NUMPY_PRELUDE = `
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

def windows(x, size, stride, padding, dilation=1):
    padded = np.pad(x, [(0, 0)] * (x.ndim - 2) + [(padding, padding)] * 2)
    reach = [dilation * (k - 1) + 1 for k in size]
    return sliding_window_view(padded, reach, axis=(-2, -1))[..., ::stride, ::stride, ::dilation, ::dilation]

def conv(x, kernel, stride, padding, dilation, groups):
    seen = np.split(windows(x, kernel.shape[-2:], stride, padding, dilation), groups, axis=-5)
    return np.concatenate([np.einsum("...cijhw,fchw->...fij", a, b) for a, b in zip(seen, np.split(kernel, groups))], axis=-3)

def avgpool(x, size, stride, padding):
    return windows(x, [size, size], stride, padding).mean(axis=(-2, -1))
`

const SIZES = [1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 13]
const count = (shape: number[]): number => shape.reduce((a, b) => a * b, 1)
const list = (items: unknown[]): string => `[${items.join(', ')}]`

/** A chain of array operations and queries on awkward sizes. One in twenty passes the slots of a ciphertext. */
export function arrayProgram(seed: number, schemes = ['bfv', 'bgv', 'ckks']): ArrayProgram {
  const { between, chance, pick } = dice(seed)
  const scheme = schemes[seed % schemes.length]
  const isReal = scheme === 'ckks'
  const isAdditive = scheme.startsWith('paillier')
  const [lines, python] = [[`scheme ${scheme}`], [] as string[]]
  const named: Term[] = []

  const bind = (term: Term, prefix = '', suffix = ''): Term => {
    const name = `v${python.length}`
    lines.push(`${prefix}${name} = ${term.text}${suffix}`)
    python.push(`${name} = ${term.python}`)
    return { ...term, text: name, python: name }
  }
  const data = (shape: number[], kind = pick(['written', 'public', 'argument'])): Term => {
    // One roll for each number would take longer than the run.
    const [a, b, c] = [between(1, 97), between(0, 97), pick([5, 7])]
    const numbers = Array.from(
      { length: count(shape) },
      (_, i) => (((a * i * i + b * i + a) % 101) % c) - 3,
    )
    // SEAL refuses a product with zeros, and weights that can be replaced may be just that.
    const factor = kind === 'argument' && chance(10) ? 0 : isReal ? 0.5 : 1
    const flat = list(numbers.map((x) => x * factor))
    const text = shape.length > 0 ? `reshape(${flat}, ${list(shape)})` : `(${flat.slice(1, -1)})`
    const term = {
      text,
      python: `np.array(${flat}).reshape(${list(shape)})`,
      shape,
      size: isReal ? 1.5 : 3,
      depth: 0,
    }
    if (kind === 'written') return term
    return bind(
      term,
      kind === 'secret' ? 'secret ' : 'public ',
      kind === 'public' ? '' : ` in ${-term.size}..${term.size}`,
    )
  }
  const other = (shape: number[], mayBeSecret: boolean): Term => {
    const alike = named.filter((term) => String(term.shape) === String(shape))
    if (!mayBeSecret || chance(50)) return data(shape)
    return alike.length > 0 && chance(70) ? pick(alike) : data(shape, 'secret')
  }
  const axisOf = ({ shape }: Term): number => between(0, shape.length - 1)
  const signed = ({ shape }: Term, axis: number): number =>
    chance(30) ? axis - shape.length : axis

  const arithmetic = (x: Term): Term => {
    const symbol = pick(['+', '-', '*'])
    const narrower = x.shape
      .slice(between(0, x.shape.length))
      .map((size) => (chance(25) ? 1 : size))
    const shape = chance(20) && x.shape.length < 4 ? [pick([2, 3]), ...x.shape] : x.shape
    const y = other(shape === x.shape ? narrower : shape, symbol !== '*' || !isAdditive)
    const [a, b] = chance(50) ? [x, y] : [y, x]
    const size = symbol === '*' ? x.size * y.size : x.size + y.size
    const depth = Math.max(x.depth, y.depth) + (symbol === '*' ? 2 : 1)
    return {
      text: `(${a.text} ${symbol} ${b.text})`,
      python: `(${a.python} ${symbol} ${b.python})`,
      shape,
      size,
      depth,
    }
  }
  const reduction = (x: Term): Term => {
    const axis = chance(20) ? null : axisOf(x)
    const [name, numpy] = pick(
      isReal
        ? [
            ['sum', 'sum'],
            ['mean', 'mean'],
            ['variance', 'var'],
          ]
        : [['sum', 'sum']],
    )
    const along = axis === null ? '' : `, axis=${signed(x, axis)}`
    const size =
      name === 'sum'
        ? x.size * (axis === null ? count(x.shape) : x.shape[axis])
        : x.size ** 2 + x.size
    const shape = axis === null ? [] : x.shape.toSpliced(axis, 1)
    return {
      text: `${name}(${x.text}${along})`,
      python: `np.${numpy}(${x.python}${along})`,
      shape,
      size,
      depth: x.depth + (name === 'variance' ? 3 : 1),
    }
  }
  const centred = (x: Term): Term => {
    const [whole, axis] = [bind(x), axisOf(x)]
    const kept = list(x.shape.with(axis, 1))
    const text = `(${whole.text} - reshape(sum(${whole.text}, axis: ${axis}), ${kept}))`
    const numpy = `(${whole.text} - ${whole.text}.sum(axis=${axis}, keepdims=True))`
    return { ...x, text, python: numpy, size: x.size * (1 + x.shape[axis]), depth: x.depth + 2 }
  }
  const indexing = (x: Term): Term => {
    const listed = chance(30) ? axisOf(x) : -1
    const shape: number[] = []
    const subscripts = x.shape
      .slice(0, Math.max(listed + 1, between(1, x.shape.length)))
      .map((size, axis) => {
        if (axis === listed) {
          shape.push(between(1, 4))
          return list(
            Array.from({ length: shape[shape.length - 1] }, () => between(-size, size - 1)),
          )
        }
        if (listed < 0 && chance(30)) return String(between(-size, size - 1))
        const [from, step] = [between(0, size - 1), pick([1, 1, 2, 3, -1, -2])]
        const length = between(
          1,
          step > 0 ? Math.ceil((size - from) / step) : Math.floor(from / -step) + 1,
        )
        const to = from + (length - 1) * step + Math.sign(step)
        shape.push(length)
        return `${from}:${to < 0 || to === size ? '' : to}:${step}`
      })
    const rest = x.shape.slice(subscripts.length)
    return {
      ...x,
      text: x.text + list(subscripts),
      python: x.python + list(subscripts),
      shape: [...shape, ...rest],
      depth: x.depth + 1,
    }
  }
  const transposition = (x: Term): Term => {
    const order = x.shape
      .map((_, axis) => [between(0, 99), axis])
      .sort(([a], [b]) => a - b)
      .map(([, axis]) => axis)
    const shape = order.map((axis) => x.shape[axis])
    return {
      ...x,
      text: `transpose(${x.text}, ${list(order)})`,
      python: `np.transpose(${x.python}, ${list(order)})`,
      shape,
      depth: x.depth + 1,
    }
  }
  const reshaping = (x: Term): Term => {
    const first = pick([1, ...x.shape, ...[2, 3].filter((size) => count(x.shape) % size === 0)])
    const sizes = chance(30) ? [-1] : [first, -1]
    const shape = sizes.length > 1 ? [first, count(x.shape) / first] : [count(x.shape)]
    return {
      ...x,
      text: `reshape(${x.text}, ${list(sizes)})`,
      python: `np.reshape(${x.python}, ${list(sizes)})`,
      shape,
    }
  }
  const joining = (x: Term): Term => {
    const axis = axisOf(x)
    const y = other(x.shape.with(axis, chance(50) ? x.shape[axis] : between(1, 3)), true)
    const [a, b] = chance(50) ? [x, y] : [y, x]
    return {
      text: `concat(${a.text}, ${b.text}, axis: ${signed(x, axis)})`,
      python: `np.concatenate([${a.python}, ${b.python}], axis=${axis})`,
      shape: x.shape.with(axis, x.shape[axis] + y.shape[axis]),
      size: Math.max(x.size, y.size),
      depth: Math.max(x.depth, y.depth) + 1,
    }
  }
  const matrixProduct = (x: Term): Term => {
    const isLeft = chance(60)
    const { shape } = x
    const inner = shape[shape.length - (isLeft || shape.length === 1 ? 1 : 2)]
    const free = chance(30) ? [] : [pick(SIZES)]
    const batch = free.length > 0 && shape.length > 2 && chance(40) ? shape.slice(0, -2) : []
    const y = other(
      [...batch, ...(isLeft ? [inner, ...free] : [...free, inner])],
      !isAdditive && count(shape) < 300,
    )
    const [a, b] = isLeft ? [x, y] : [y, x]
    const result = shape.toSpliced(isLeft || shape.length === 1 ? -1 : -2, 1, ...free)
    return {
      text: `(${a.text} @ ${b.text})`,
      python: `(${a.python} @ ${b.python})`,
      shape: result,
      size: inner * x.size * y.size,
      depth: Math.max(x.depth, y.depth) + 2,
    }
  }
  const sliding = (x: Term): Term => {
    if (x.shape.length < 3 || x.shape.length > 4) return x
    const [channels, ...image] = x.shape.slice(-3)
    const [taps, stride, padding] = [between(1, 3), between(1, 2), between(0, 1)]
    const isPool = isReal && taps > 1 && chance(30)
    const dilation = isPool ? 1 : between(1, 2)
    const places = image.map(
      (size) => Math.floor((size + 2 * padding - dilation * (taps - 1) - 1) / stride) + 1,
    )
    if (places.some((size) => size < 1)) return x
    if (isPool) {
      const text = `avgpool(${x.text}, ${taps}, stride: ${stride}, padding: ${padding})`
      return {
        ...x,
        text,
        python: `avgpool(${x.python}, ${taps}, ${stride}, ${padding})`,
        shape: [...x.shape.slice(0, -2), ...places],
        depth: x.depth + 1,
      }
    }
    const groups = chance(30) ? channels : 1
    const filters = groups * between(1, 3)
    const kernel = other(
      [filters, channels / groups, taps, taps],
      !isAdditive && count(x.shape) < 100 && chance(30),
    )
    return {
      text: `conv(${x.text}, ${kernel.text}, stride: ${stride}, padding: ${padding}, dilation: ${dilation}, groups: ${groups})`,
      python: `conv(${x.python}, ${kernel.python}, ${stride}, ${padding}, ${dilation}, ${groups})`,
      shape: [...x.shape.slice(0, -3), filters, ...places],
      size: count(kernel.shape.slice(1)) * x.size * kernel.size,
      depth: Math.max(x.depth, kernel.depth) + 2,
    }
  }
  const onClient = (x: Term): Term => {
    const given = bind(x)
    return bind(
      { ...given, text: `abs(${given.text})`, python: `np.abs(${given.text})`, depth: 0 },
      'client ',
    )
  }
  const querying = (x: Term): Term => {
    if (isReal || isAdditive || x.size > 6 || count(x.shape) > 40) return x
    const [y, axis] = [other(x.shape.slice(-1), true), axisOf(x)]
    const forms: [string, string, number[], number][] = [
      [`(${x.text} < ${y.text})`, `(${x.python} < ${y.python}) * 1`, x.shape, 1],
      [`clip(${x.text}, -1, 2)`, `np.clip(${x.python}, -1, 2)`, x.shape, 2],
      [`isin(${x.text}, [0, 2, 9])`, `np.isin(${x.python}, [0, 2, 9]) * 1`, x.shape, 1],
      [
        `histogram(${x.text}, [-9, -1, 0, 1])`,
        `np.histogram(${x.python}, [-9, -1, 0, 1])[0]`,
        [3],
        40,
      ],
      [
        `max(${x.text}, axis: ${axis})`,
        `np.max(${x.python}, axis=${axis})`,
        x.shape.toSpliced(axis, 1),
        x.size,
      ],
    ]
    const [text, numpy, shape, size] = pick(y.size > 6 ? forms.slice(1) : forms)
    return { text, python: `(${numpy})`, shape, size, depth: Math.max(x.depth, y.depth) + 7 }
  }
  const moves = [
    querying,
    arithmetic,
    arithmetic,
    reduction,
    centred,
    indexing,
    transposition,
    reshaping,
    joining,
    matrixProduct,
    matrixProduct,
    sliding,
    sliding,
    onClient,
  ]

  const isLarge = !isAdditive && chance(5)
  const shape = isLarge
    ? pick([[4099], [1031, 5], [3, 37, 41]])
    : Array.from({ length: between(1, 4) }, () => pick(isAdditive ? [1, 2, 3] : SIZES))
  while (!isLarge && count(shape) > 400) shape.pop()
  named.push(data(shape, 'secret'))
  for (let line = between(1, 3); line > 0; line--) {
    let term = chance(75) ? named[named.length - 1] : pick(named)
    for (let step = between(1, 3); step > 0; step--) {
      const next = (term.shape.length > 0 ? pick(moves) : arithmetic)(term)
      const fits =
        next.size < 2 ** (isReal ? 16 : 24) &&
        next.depth <= 8 &&
        count(next.shape) <= (isAdditive ? 60 : isLarge ? 10_000 : 1200)
      if (fits) term = next
    }
    named.push(bind(term))
  }
  const outputs = named
    .filter((_, i) => i === named.length - 1 || chance(20))
    .map(({ text }) => text)
  return {
    scheme,
    program: [...lines, `output ${outputs.join(', ')}`].join('\n'),
    python: python.join('\n'),
    outputs,
  }
}
