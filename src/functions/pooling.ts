import * as arithmetic from '../circuit/arithmetic.ts'
import type { CircuitBuilder } from '../circuit/builder.ts'
import { convolution, windowsOf } from '../circuit/convolution.ts'
import { scalar, integers, type Value } from '../circuit/values.ts'
import { order } from '../circuit/queries/ranking.ts'
import * as views from '../circuit/views.ts'
import { upTo } from '../math/indexing.ts'
import type { Pair } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import { SCHEMES } from '../model/parameters.ts'
import { describeShape, lengthOf, type Shape } from '../model/values.ts'
import { convolvedShape, type Window } from '../primitives/convolve.ts'
import type { Options, FunctionDefinition } from './definition.ts'
import { pairOf } from './operands.ts'

/** x as `[N, C, H, W]`, the windows over it, and the shape that a result takes in the end. */
function poolingOf(
  builder: CircuitBuilder,
  [x, written]: Value[],
  options: Options,
): { images: Value; size: Pair; window: Window; pooled: Shape; shape: Shape } {
  const own = builder.shapeOf(x)
  if (own.length < 2)
    refuse(
      'type',
      builder.span,
      `Pooling is over the last two axes, but this is ${describeShape(own)}. Write reshape(x, [1, -1]), with a size of [1, k].`,
    )
  const size = pairOf(builder, written, 'The size', 1)
  const stride = options.stride ? pairOf(builder, options.stride, 'The stride', 1) : size
  const padding: Pair = options.padding
    ? pairOf(builder, options.padding, 'The padding', 0)
    : [0, 0]
  if (padding.some((pad, side) => 2 * pad > size[side]))
    refuse('out-of-range', builder.span, 'The padding can be at most half the size.')
  const count = own.length > 3 ? own[0] : 1
  const channels = lengthOf(own.slice(0, -2)) / count
  const image = [count, channels, ...own.slice(-2)]
  const window: Window = { stride, padding, dilation: [1, 1], groups: channels }
  const pooled = convolvedShape(image, [channels, 1, ...size], window)
  if (pooled.some((places) => places < 1))
    refuse(
      'type',
      builder.span,
      `A window of ${size.join(' × ')} does not fit in ${describeShape(own.slice(-2))}.`,
    )
  return {
    images: views.reshape(builder, x, image),
    size,
    window,
    pooled,
    shape: [...own.slice(0, -2), ...pooled.slice(2)],
  }
}

const OPTIONS = { stride: 'size', padding: '0' }

export const avgpool: FunctionDefinition = {
  group: 'Neural networks',
  operands: ['x', 'size'],
  options: OPTIONS,
  schemes: ['ckks', 'paillier'],
  help: 'The average of each window over the last two axes. Padding counts as zeros.',
  words: 'pool average downsample shrink image',
  build(builder, operands, options) {
    const { images, size, window, shape } = poolingOf(builder, operands, options)
    if (builder.isSecret(images))
      builder.refuseIfExact('an average', ', or add each window up with conv')
    const share = arithmetic.divide(builder, scalar(1n), scalar(BigInt(lengthOf(size))))
    const kernel = views.broadcast(builder, share, [window.groups, 1, ...size])
    return views.reshape(builder, convolution(builder, images, kernel, window), shape)
  },
}

export const maxpool: FunctionDefinition = {
  group: 'Neural networks',
  operands: ['x', 'size'],
  options: OPTIONS,
  schemes: SCHEMES,
  help: 'The largest value of each window over the last two axes.',
  words: 'pool largest downsample image',
  build(builder, operands, options) {
    const { images, size, window, pooled, shape } = poolingOf(builder, operands, options)
    // Repeating the edge changes no window's largest value.
    const padded = window.padding.reduce((inner, pad, side) => {
      const length = builder.shapeOf(inner)[2 + side]
      const edged = upTo(length + 2 * pad).map((i) => Math.max(0, Math.min(length - 1, i - pad)))
      return pad === 0 ? inner : views.take(builder, inner, integers(edged), 2 + side)
    }, images)
    const windows = windowsOf(builder, padded, [1, 1, ...size], pooled, window)
    const taps = views.reshape(builder, windows, pooled.toSpliced(2, 0, lengthOf(size)))
    return views.reshape(builder, order(builder, 'max', taps, 2), shape)
  },
}
