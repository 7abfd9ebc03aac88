import { stridesOf } from '../math/indexing.ts'
import { refuse } from '../model/diagnostic.ts'
import { describeShape, lengthOf, type Shape } from '../model/values.ts'
import { convolvedShape, type Window } from '../primitives/convolve.ts'
import { apply } from './apply.ts'
import { matrixProduct } from './arrays.ts'
import type { CircuitBuilder } from './builder.ts'
import { scalar, type Value } from './values.ts'
import { broadcast, concat, reshape, view } from './views.ts'

/** PyTorch's `conv2d`, of `[N, C, H, W]` with `[F, C / groups, h, w]`. */
export function convolution(
  builder: CircuitBuilder,
  x: Value,
  kernel: Value,
  window: Window,
): Value {
  const [image, taps] = [builder.shapeOf(x), builder.shapeOf(kernel)]
  const shape = convolvedShape(image, taps, window)
  if (shape.some((size) => size < 1)) {
    const message = `A window of ${taps.slice(2).join(' × ')} does not fit in ${describeShape(image.slice(2))}. Add padding, or use a smaller window.`
    refuse('type', builder.span, message)
  }
  if (!builder.isSecret(kernel))
    return apply(builder, { kind: 'convolve', ...window }, [x, kernel], shape)

  // A secret kernel is a matrix with a row for each filter, times one with a column for each window.
  const { groups } = window
  const terms = lengthOf(taps.slice(1))
  const windows = windowsOf(builder, padded(builder, x, window), taps, shape, window)
  const columns = reshape(builder, windows, [image[0], groups, terms, lengthOf(shape.slice(2))])
  const rows = reshape(builder, kernel, [groups, taps[0] / groups, terms])
  return reshape(builder, matrixProduct(builder, rows, columns), shape)
}

function padded(builder: CircuitBuilder, x: Value, { padding }: Window): Value {
  return padding.reduce((inner, size, side) => {
    if (size === 0) return inner
    const zeros = broadcast(builder, scalar(0n), builder.shapeOf(inner).with(2 + side, size))
    return concat(builder, [zeros, inner, zeros], 2 + side)
  }, x)
}

/** `[N, C, h, w, rows, columns]`: what each tap sees at each place. */
export function windowsOf(
  builder: CircuitBuilder,
  x: Value,
  taps: Shape,
  result: Shape,
  { stride, dilation }: Window,
): Value {
  const shape = builder.shapeOf(x)
  const [image, channel, row] = stridesOf(shape)
  return view(
    builder,
    x,
    [...shape.slice(0, 2), ...taps.slice(2), ...result.slice(2)],
    [image, channel, row * dilation[0], dilation[1], row * stride[0], stride[1]],
  )
}
