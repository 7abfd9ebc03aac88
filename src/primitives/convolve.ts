import { coordinatesOf } from '../math/indexing.ts'
import { add, multiply, type Scalar } from '../math/scalar.ts'
import type { PrimitiveBodies } from '../model/circuit.ts'
import { lengthOf, type Shape } from '../model/values.ts'
import type { Linear } from './primitive.ts'

export type Window = PrimitiveBodies['convolve']

/** A size is 0 or less where the kernel does not fit the image. */
export function convolvedShape(
  [images, , ...image]: Shape,
  [filters, , ...taps]: Shape,
  { stride, padding, dilation }: Window,
): Shape {
  const places = image.map((size, axis) => {
    const reach = dilation[axis] * (taps[axis] - 1) + 1
    return Math.floor((size + 2 * padding[axis] - reach) / stride[axis]) + 1
  })
  return [images, filters, ...places]
}

/** A cross-correlation over zero padding, as neural networks have it. */
export const convolve: Linear<'convolve'> = {
  family: 'linear',
  evaluate({ shape, stride, padding, dilation, groups }, [x, kernel]) {
    const [, channels, height, width] = x.shape
    const [filters, depth, ...taps] = kernel.shape
    const offsets = Array.from({ length: depth * lengthOf(taps) }, (_, k) =>
      coordinatesOf(k, [depth, ...taps]),
    )
    return Array.from({ length: lengthOf(shape) }, (_, result) => {
      const [image, filter, i, j] = coordinatesOf(result, shape)
      const firstPlane = image * channels + Math.floor((filter * groups) / filters) * depth
      return offsets.reduce<Scalar>(
        (total, [plane, down, across], k) => {
          const row = i * stride[0] + down * dilation[0] - padding[0]
          const column = j * stride[1] + across * dilation[1] - padding[1]
          if (row < 0 || row >= height || column < 0 || column >= width) return total
          const pixel = x.values[((firstPlane + plane) * height + row) * width + column]
          return add(total, multiply(pixel, kernel.values[filter * offsets.length + k]))
        },
        multiply(x.values[0], 0n),
      )
    })
  },
  map({ shape, stride, padding, dilation, groups }, [x, kernel]) {
    const [, channels, height, width] = x.shape
    const [filters, depth, tapRows, tapColumns] = kernel.shape
    const [, , rows, columns] = shape
    const terms = depth * tapRows * tapColumns
    const fitsImage = (rows - 1) * stride[0] < height && (columns - 1) * stride[1] < width
    return {
      height: lengthOf(shape),
      terms,
      weighted: true,
      batch: shape[0],
      anchor: fitsImage
        ? (result) => {
            const plane = Math.floor(result / (rows * columns))
            const [image, filter] = [Math.floor(plane / filters), plane % filters]
            const [y, at] = [
              (Math.floor(result / columns) % rows) * stride[0],
              (result % columns) * stride[1],
            ]
            const column = ((image * channels + (filter % channels)) * height + y) * width + at
            return { column, copy: Math.floor(filter / channels) }
          }
        : undefined,
      row(result, pixels, weights) {
        const plane = Math.floor(result / (rows * columns))
        const filter = plane % filters
        const first = Math.floor(plane / filters) * channels
        const group = Math.floor(filter / (filters / groups))
        const top = (Math.floor(result / columns) % rows) * stride[0] - padding[0]
        const left = (result % columns) * stride[1] - padding[1]
        let k = 0
        for (let c = first + group * depth; k < terms; c++) {
          for (let i = 0, y = top; i < tapRows; i++, y += dilation[0]) {
            for (let j = 0, at = left; j < tapColumns; j++, at += dilation[1], k++) {
              const isInside = y >= 0 && y < height && at >= 0 && at < width
              pixels[k] = isInside ? (c * height + y) * width + at : -1
              weights[k] = filter * terms + k
            }
          }
        }
      },
    }
  },
}
