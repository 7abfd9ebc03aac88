// Operators that pick numbers out of arrays, or put them in another order.
import {
  axisOf,
  checkShape,
  concat,
  count,
  padShape,
  reshape,
  take,
  times,
  transpose,
  vector,
  map,
  scalar,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { affine, formula, listed, selected, type Layer } from '../layers.ts'
import { rowShape, single, type Call, type Operators, type Translation } from './operator.ts'

/** For some axes, the positions to take along each. NaN is padding. */
type Picks = Map<number, number[]>

const picked = (x: NdArray, picks: Picks, fill = 0): NdArray =>
  [...picks].reduce((array, [axis, positions]) => take(array, axis, positions, fill), x)

/** The axes are those of a row. Padding is any neighbour, times zero. */
export function pickedLayer(x: Layer, picks: Picks, fill = 0): Layer {
  let [layer, mask] = [x, scalar(1)]
  for (const [axis, positions] of picks) {
    layer = selected(
      layer,
      axis,
      positions.map((position) => position || 0),
    )
    if (!positions.some(Number.isNaN)) continue
    const along = vector(positions.map((position) => Number(!Number.isNaN(position))))
    mask = times(mask, reshape(along, padShape([], x.shape.length).with(axis, positions.length)))
  }
  if (mask.shape.length === 0) return layer
  return affine(layer, mask, fill === 0 ? scalar(0) : map(mask, (isKept) => (1 - isKept) * fill))
}

function translatePicks(call: Translation, picks: Picks, fill = 0): Layer {
  const { shape } = call.input(0)
  const changed = [...picks].filter(
    ([axis, positions]) => String(positions) !== String(count(shape[axis])),
  )
  const [x, dropped] = call.framed(changed.map(([axis]) => axis))
  return pickedLayer(
    x,
    new Map(changed.map(([axis, positions]) => [axis - dropped, positions])),
    fill,
  )
}

const clamp = (x: number, low: number, high: number): number => Math.max(low, Math.min(high, x))

function slices(call: Call): Picks {
  const { shape } = call.input(0)
  const [starts, ends] = [call.list(1, 'starts'), call.list(2, 'ends')]
  if (!starts || starts.length !== ends?.length) reject('lacks its starts or ends')
  const axes = call.list(3, 'axes') ?? count(starts.length)
  const steps = call.list(4, 'steps') ?? []
  return new Map(
    starts.map((start, at) => {
      const axis = axisOf(axes[at], shape.length)
      const [size, step] = [shape[axis], steps.at(at) ?? 1]
      if (![start, ends[at], step].every(Number.isInteger) || step === 0)
        reject('has an impossible slice')
      const fromEnd = (position: number): number => (position < 0 ? position + size : position)
      const first = clamp(fromEnd(start), 0, step > 0 ? size : size - 1)
      const end = clamp(fromEnd(ends[at]), step > 0 ? 0 : -1, step > 0 ? size : size - 1)
      const length = size === 0 ? 0 : Math.max(0, Math.ceil((end - first) / step))
      return [axis, count(length).map((index) => first + index * step)]
    }),
  )
}

function splits(call: Call): Picks[] {
  const { shape } = call.input(0)
  const axis = axisOf(call.node.number('axis', 0), shape.length)
  const parts = call.node.outputs.length
  const each = Math.ceil(shape[axis] / parts)
  const sizes =
    call.list(1, 'split') ?? count(parts).map((at) => clamp(shape[axis] - at * each, 0, each))
  if (sizes.some((size) => size < 0) || sizes.reduce((a, b) => a + b, 0) !== shape[axis]) {
    reject(`has parts that do not add up to ${shape[axis]}`)
  }
  let start = 0
  return sizes.map((size) => {
    const first = start
    start += size
    return new Map([[axis, count(size).map((at) => first + at)]])
  })
}

/** The positions of an axis with `before` and `after` more at its ends. */
export function padded(size: number, before: number, after: number, mode: string): number[] {
  checkShape([size + before + after])
  if (!Number.isInteger(before) || size === 0) reject('has an impossible padding')
  const modulo = (x: number, m: number): number => ((x % m) + m) % m
  return count(size + before + after).map((at) => {
    const position = at - before
    if (position >= 0 && position < size) return position
    if (mode === 'constant') return NaN
    if (mode === 'edge' || size === 1) return clamp(position, 0, size - 1)
    if (mode === 'wrap') return modulo(position, size)
    if (mode !== 'reflect') reject(`has the unknown mode ${JSON.stringify(mode)}`)
    return size - 1 - Math.abs(modulo(position, 2 * size - 2) - (size - 1))
  })
}

function padding(call: Call): [picks: Picks, fill: number] {
  const { shape } = call.input(0)
  const pads = call.list(1, 'pads') ?? []
  const axes = (call.list(3, 'axes') ?? count(shape.length)).map((axis) =>
    axisOf(axis, shape.length),
  )
  if (pads.length !== 2 * axes.length) reject(`has ${pads.length} paddings for ${axes.length} axes`)
  const mode = call.node.text('mode', 'constant')
  if (mode !== 'constant' && pads.some((size) => size < 0))
    reject('cuts one end off and fills another from the data, which Sealpad does not do')
  const fill = call.optional(2)
  return [
    new Map(
      axes.map((axis, at) => [axis, padded(shape[axis], pads[at], pads[at + axes.length], mode)]),
    ),
    fill ? single(fill, 'padding') : call.node.number('value', 0),
  ]
}

function gathered(call: Call, axis: number): Picks {
  const size = call.input(0).shape[axis]
  const positions = Array.from(call.input(1).data, (position) => {
    if (!Number.isInteger(position) || position < -size || position >= size)
      reject(`asks for entry ${position} of ${size}`)
    return position < 0 ? position + size : position
  })
  return new Map([[axis, positions]])
}

/** The classes at the given positions. Classes that are texts stay positions. */
export function labelled(positions: Layer, classes: NdArray): Layer {
  const { data } = classes
  if (data.every((label, at) => label === at)) return positions
  return formula('#classes[$0]', 'hard', [positions], {
    constants: { classes: vector(data) },
    decides: true,
  })
}

function translateGather(call: Translation, axis: number): Layer {
  if (!call.isSecret(1)) return translatePicks(call, gathered(call, axis))
  const table = call.input(0)
  if (
    call.isSecret(0) ||
    table.data.length !== table.shape[axis] ||
    call.input(1).data.length !== 1
  ) {
    reject('looks up rows by the data, as an embedding does, which Sealpad does not import')
  }
  return labelled(call.layer(1, []), table)
}

const gatherAxis = (call: Call): number =>
  axisOf(call.node.number('axis', 0), call.input(0).shape.length)
const lastAxis = (call: Call): number => axisOf(-1, call.input(0).shape.length)
const orderOf = (call: Call): number[] =>
  call.list(1, 'perm') ?? count(call.input(0).shape.length).reverse()
const concatAxis = (call: Call): number =>
  axisOf(call.node.number('axis'), call.input(0).shape.length)

function translateTranspose(call: Translation): Layer {
  const order = orderOf(call)
  const moved = order.filter((axis) => call.input(0).shape[axis] > 1)
  if (moved.every((axis, at) => at === 0 || axis > moved[at - 1])) return call.layer(0)
  const [x, dropped] = call.framed(order[0] === 0 ? [] : [0])
  const own = order.slice(dropped).map((axis) => axis - dropped)
  return formula(`transpose($0, ${listed([0, ...own.map((axis) => axis + 1)])})`, 'linear', [x], {
    shape: own.map((axis) => x.shape[axis]),
    order: own,
  })
}

function translateConcat(call: Translation): Layer {
  const axis = concatAxis(call)
  const frame = axis === 0 ? (shape: readonly number[]) => shape : rowShape
  const shape = frame(call.results[0].shape)
  const own = axis - (call.results[0].shape.length - shape.length)
  const indices = count(call.all().length).filter((index) => call.input(index).data.length > 0)
  const secret = indices.find((index) => call.isSecret(index)) ?? 0
  const parts = indices.map((index) => {
    const part = call.input(index)
    if (call.isSecret(index)) return call.layer(index, frame(part.shape))
    // A constant gets its rows from the data, times zero.
    const first = selected(call.layer(secret, frame(call.input(secret).shape)), own, [0])
    return affine(first, scalar(0), reshape(part, frame(part.shape)))
  })
  if (parts.length === 1) return parts[0]
  const operands = parts.map((_, at) => `$${at}`).join(', ')
  return formula(`concat(${operands}, axis: ${own + 1})`, 'linear', parts, { shape })
}

export const MOVEMENT: Operators = {
  Transpose: {
    evaluate: (call) => transpose(call.input(0), orderOf(call)),
    translate: translateTranspose,
  },
  Concat: {
    secretInputs: Infinity,
    evaluate: (call) => concat(call.all(), concatAxis(call)),
    translate: translateConcat,
  },
  Slice: {
    evaluate: (call) => picked(call.input(0), slices(call)),
    translate: (call) => translatePicks(call, slices(call)),
  },
  Split: {
    evaluate: (call) => splits(call).map((picks) => picked(call.input(0), picks)),
    translate: (call) => splits(call).map((picks) => translatePicks(call, picks)),
  },
  Pad: {
    evaluate: (call) => picked(call.input(0), ...padding(call)),
    translate: (call) => translatePicks(call, ...padding(call)),
  },
  Gather: {
    secretInputs: 2,
    evaluate(call) {
      const [x, axis] = [call.input(0), gatherAxis(call)]
      return reshape(
        picked(x, gathered(call, axis)),
        x.shape.toSpliced(axis, 1, ...call.input(1).shape),
      )
    },
    translate: (call) => translateGather(call, gatherAxis(call)),
  },
  ArrayFeatureExtractor: {
    secretInputs: 2,
    evaluate(call) {
      const result = picked(call.input(0), gathered(call, lastAxis(call)))
      return reshape(result, padShape(result.shape, 2))
    },
    translate: (call) => translateGather(call, lastAxis(call)),
  },
}
