// Convolution and pooling, over one or two axes. One axis is taken as a picture of height 1.
import { lengthOf, type Shape } from '../../model/values.ts'
import {
  checkWork,
  count,
  reshape,
  scalar,
  showShape,
  vector,
  times,
  zeros,
  type NdArray,
} from '../arrays.ts'
import { reject } from '../fault.ts'
import { affine, listed, formula, selected, type Layer } from '../layers.ts'
import { padded, pickedLayer } from './movement.ts'
import { rowShape, type Call, type Operators, type Translation } from './operator.ts'

/** How a window slides along one axis. */
interface Slide {
  length: number
  size: number
  stride: number
  dilation: number
  before: number
  after: number
  /** How many places it takes. */
  places: number
}

const STILL: Slide = { length: 1, size: 1, stride: 1, dilation: 1, before: 0, after: 0, places: 1 }

function slidesOf(call: Call, sizes: Shape): Slide[] {
  const { node } = call
  const lengths = call.input(0).shape.slice(2)
  if (lengths.length < 1 || lengths.length > 2)
    reject(`slides along ${lengths.length} axes, and Sealpad takes one or two`)
  if (sizes.length !== lengths.length)
    reject(`has a window of ${showShape(sizes)} for ${lengths.length} axes`)
  const mode = node.text('auto_pad', 'NOTSET')
  const pads = mode === 'NOTSET' ? node.numbers('pads') : []
  const slides = lengths.map((length, axis): Slide => {
    const [stride, dilation] = ['strides', 'dilations'].map(
      (name) => node.numbers(name).at(axis) ?? 1,
    )
    const span = (sizes[axis] - 1) * dilation + 1
    let [before, after] = [pads.at(axis) ?? 0, pads.at(axis + lengths.length) ?? 0]
    if (mode.startsWith('SAME')) {
      const total = Math.max(0, (Math.ceil(length / stride) - 1) * stride + span - length)
      before = mode === 'SAME_UPPER' ? Math.floor(total / 2) : Math.ceil(total / 2)
      after = total - before
    }
    const steps = (length + before + after - span) / stride
    const roundsUp = node.number('ceil_mode', 0) && mode === 'NOTSET'
    // A window that would start in the padding at the end is dropped.
    const isUp = roundsUp && Math.ceil(steps) * stride < length + before
    const places = (isUp ? Math.ceil(steps) : Math.floor(steps)) + 1
    const isPossible = [sizes[axis], stride, dilation, places, before + 1, after + 1].every(
      (n) => Number.isSafeInteger(n) && n > 0,
    )
    if (!isPossible) reject(`has a window that does not fit ${showShape(lengths)}`)
    return { length, size: sizes[axis], stride, dilation, before, after, places }
  })
  return slides.length === 1 ? [STILL, ...slides] : slides
}

/** Where each tap of the window lies when it is at `place`; possibly outside the axis. */
const tapsOf = ({ size, stride, dilation, before }: Slide, place: number): number[] =>
  count(size).map((tap) => place * stride + tap * dilation - before)

/** Calls `visit` for each place of the window and each of its taps that falls on the picture. */
function eachTap(
  [down, across]: Slide[],
  visit: (place: number, tap: number, pixel: number) => void,
): void {
  const columns = count(across.places).map((place) => tapsOf(across, place))
  for (let y = 0; y < down.places; y++) {
    tapsOf(down, y).forEach((row, i) => {
      if (row < 0 || row >= down.length) return
      columns.forEach((taps, x) => {
        for (let j = 0; j < taps.length; j++) {
          if (taps[j] >= 0 && taps[j] < across.length) {
            visit(y * across.places + x, i * across.size + j, row * across.length + taps[j])
          }
        }
      })
    })
  }
}

function resultFor(call: Call, channels: number, slides: Slide[], depth: number): NdArray {
  const { shape } = call.input(0)
  const result = zeros([
    shape[0],
    channels,
    ...slides.slice(2 - shape.length).map(({ places }) => places),
  ])
  checkWork((result.data.length || 1) * depth * slides[0].size * slides[1].size)
  return result
}

function convolve(call: Call): NdArray {
  const [x, kernel] = [call.input(0), call.input(1)]
  const slides = slidesOf(call, kernel.shape.slice(2))
  const [[batch, channels], [filters, depth], groups] = [
    x.shape,
    kernel.shape,
    call.node.number('group', 1),
  ]
  if (depth * groups !== channels || filters % groups !== 0 || kernel.data.length === 0) {
    reject(
      `has a kernel of ${showShape(kernel.shape)} in ${groups} groups for ${channels} channels`,
    )
  }
  const bias = reshape(call.optional(2) ?? zeros([filters]), [filters]).data
  const result = resultFor(call, filters, slides, depth)
  const [pixels, taps, places] = [x, kernel, result].map(({ shape }) => lengthOf(shape.slice(2)))
  result.data.forEach((_, at) => (result.data[at] = bias[Math.floor(at / places) % filters]))
  eachTap(slides, (place, tap, pixel) => {
    for (let plane = 0; plane < batch * filters; plane++) {
      const filter = plane % filters
      const first =
        Math.floor(plane / filters) * channels + Math.floor(filter / (filters / groups)) * depth
      for (let c = 0; c < depth; c++) {
        result.data[plane * places + place] +=
          kernel.data[(filter * depth + c) * taps + tap] * x.data[(first + c) * pixels + pixel]
      }
    }
  })
  return result
}

/** The input as [channels, height, width], with further samples in front if the model has them. */
function pictures(call: Translation, [down, across]: Slide[]): Layer {
  const [batch, channels] = call.input(0).shape
  return call.layer(0, rowShape([batch, channels, down.length, across.length]))
}

/** A named argument with a number for each axis; none where that is the default. */
function option(name: string, values: number[], standard: number[]): string[] {
  if (String(values) === String(standard)) return []
  return [`${name}: ${values[0] === values[1] ? values[0] : listed(values)}`]
}

function translateConv(call: Translation): Layer {
  const [filters, depth] = call.input(1).shape
  const slides = slidesOf(call, call.input(1).shape.slice(2))
  if (call.input(0).shape[0] !== 1)
    reject('convolves several samples at once; export the model for a batch of 1')
  const groups = call.node.number('group', 1)
  // `conv` pads both ends alike, so it may get more padding, whose places are then cut off.
  const surplus = slides.map(({ before, after, stride }) =>
    Math.ceil(Math.max(0, after - before) / stride),
  )
  const padding = slides.map(({ before, stride }, axis) => before + surplus[axis] * stride)
  const places = slides.map(
    ({ length, size, stride, dilation }, axis) =>
      Math.floor((length + 2 * padding[axis] - (size - 1) * dilation - 1) / stride) + 1,
  )
  const layer: Layer = {
    kind: 'conv',
    inputs: [pictures(call, slides)],
    shape: [filters, ...places],
    kernel: reshape(call.input(1), [filters, depth, slides[0].size, slides[1].size]),
    bias: reshape(call.optional(2) ?? zeros([filters]), [filters, 1, 1]),
    options: [
      ...option(
        'stride',
        slides.map(({ stride }) => stride),
        [1, 1],
      ),
      ...option('padding', padding, [0, 0]),
      ...option(
        'dilation',
        slides.map(({ dilation }) => dilation),
        [1, 1],
      ),
      ...option('groups', [groups, groups], [1, 1]),
    ],
    isPadded: padding.some((size) => size > 0),
    groups,
  }
  return slides.reduce(
    (x: Layer, slide, axis) =>
      selected(
        x,
        axis + 1,
        count(slide.places).map((place) => place + surplus[axis]),
      ),
    layer,
  )
}

const poolSlides = (call: Call): Slide[] => slidesOf(call, call.node.numbers('kernel_shape'))

function pool(call: Call, start: number, combine: (a: number, b: number) => number): NdArray {
  const x = call.input(0)
  const slides = poolSlides(call)
  const result = resultFor(call, x.shape[1], slides, 1)
  const [pixels, places] = [x, result].map(({ shape }) => lengthOf(shape.slice(2)))
  const { data } = result
  data.fill(start)
  eachTap(slides, (place, _, pixel) => {
    for (let plane = 0; plane * places < data.length; plane++) {
      data[plane * places + place] = combine(
        data[plane * places + place],
        x.data[plane * pixels + pixel],
      )
    }
  })
  return result
}

/** For each place, [height, width]: the share of the window that each number has in its average. */
function shares(call: Call): NdArray {
  const countsPadding = call.node.number('count_include_pad', 0)
  const [down, across] = poolSlides(call).map((slide) => {
    const [low, high] = countsPadding
      ? [-slide.before, slide.length + slide.after]
      : [0, slide.length]
    return vector(
      count(slide.places).map(
        (place) => 1 / tapsOf(slide, place).filter((at) => at >= low && at < high).length,
      ),
    )
  })
  return times(reshape(down, [down.data.length, 1]), across)
}

function translatePool(call: Translation, name: 'avgpool' | 'maxpool'): Layer {
  const slides = poolSlides(call)
  if (slides.some(({ dilation }) => dilation > 1))
    reject('has a dilated window, which Sealpad takes only in a convolution')
  const source = pictures(call, slides)
  const front = source.shape.slice(0, -2)
  const reach = slides.map(
    ({ places, stride, size, before, length }) => (places - 1) * stride + size - before - length,
  )
  const isPlain = slides.every(
    ({ before, size, stride }, axis) =>
      2 * before <= size && reach[axis] <= before && reach[axis] > before - stride,
  )
  // A repeat of the edge changes no maximum.
  const mode = name === 'maxpool' ? 'edge' : 'constant'
  const picks = slides.map(({ length, before }, axis): [number, number[]] => [
    front.length + axis,
    padded(length, before, reach[axis], mode),
  ])
  const x = isPlain ? source : pickedLayer(source, new Map(picks))
  const sizes = slides.map(({ size }) => size)
  const operands = [
    '$0',
    sizes[0] === sizes[1] ? sizes[0] : listed(sizes),
    ...option(
      'stride',
      slides.map(({ stride }) => stride),
      sizes,
    ),
    ...option(
      'padding',
      slides.map(({ before }) => (isPlain ? before : 0)),
      [0, 0],
    ),
  ]
  const shape = [...front, ...slides.map(({ places }) => places)]
  return formula(`${name}(${operands.join(', ')})`, name === 'maxpool' ? 'hard' : 'linear', [x], {
    shape,
  })
}

export const WINDOWS: Operators = {
  Conv: { evaluate: convolve, translate: translateConv },
  MaxPool: {
    evaluate: (call) => pool(call, -Infinity, Math.max),
    translate: (call) => translatePool(call, 'maxpool'),
  },
  AveragePool: {
    evaluate(call) {
      const sums = pool(call, 0, (a, b) => a + b)
      return times(sums, reshape(shares(call), sums.shape.slice(2)))
    },
    translate(call) {
      const averages = translatePool(call, 'avgpool')
      const area = lengthOf(call.node.numbers('kernel_shape'))
      const corrections = times(shares(call), scalar(area))
      return corrections.data.every((x) => Math.abs(x - 1) < 1e-12)
        ? averages
        : affine(averages, corrections)
    },
  },
}
