import type { CircuitBuilder } from '../circuit/builder.ts'
import { convolution } from '../circuit/convolution.ts'
import * as views from '../circuit/views.ts'
import type { Pair } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import { describeShape, type Shape } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'
import { pairOf } from './operands.ts'

/** The image and the kernel with the four axes of `conv2d`, and how many leading ones were added. */
function inFourAxes(
  builder: CircuitBuilder,
  image: Shape,
  kernel: Shape,
): { image: Shape; kernel: Shape; added: number; isLine: boolean } {
  const isLine = kernel.length === 1 || kernel.length === 3
  const wanted = isLine ? 3 : 4
  const fits =
    kernel.length > 2
      ? [wanted - 1, wanted].includes(image.length) && kernel.length === wanted
      : kernel.length > 0 && image.length === kernel.length
  if (!fits) {
    const message = `conv cannot slide ${describeShape(kernel)} over ${describeShape(image)}. It takes x as [C, H, W] or [N, C, H, W] with a kernel [F, C, h, w], the same without H and h, two matrices, or two vectors.`
    refuse('type', builder.span, message)
  }
  const full = (shape: Shape): Shape => {
    const padded = [...Array<number>(wanted - shape.length).fill(1), ...shape]
    return isLine ? padded.toSpliced(2, 0, 1) : padded
  }
  return { image: full(image), kernel: full(kernel), added: wanted - image.length, isLine }
}

export const conv: FunctionDefinition = {
  group: 'Neural networks',
  operands: ['x', 'kernel'],
  options: { stride: '1', padding: '0', dilation: '1', groups: '1' },
  schemes: ALL_SCHEMES,
  help: "Slides filters over a signal or an image, as PyTorch's conv1d and conv2d do without a bias.",
  words: 'convolution filter blur edge image kernel',
  build(builder, [x, filters], options) {
    const { image, kernel, added, isLine } = inFourAxes(
      builder,
      builder.shapeOf(x),
      builder.shapeOf(filters),
    )
    const setting = (name: string, least: number): Pair => {
      const written = options[name]
      const [rows, columns] = written
        ? pairOf(builder, written, `The ${name}`, least)
        : [least, least]
      return [isLine ? least : rows, columns]
    }
    const groups = options.groups ? builder.countOf(options.groups, 'The groups', 1) : 1
    if (kernel[1] * groups !== image[1] || kernel[0] % groups !== 0) {
      const message = `The channels do not fit: x is ${describeShape(builder.shapeOf(x))} with ${image[1]}, and the kernel is ${describeShape(builder.shapeOf(filters))} for ${kernel[1]}. A kernel is [F, C / groups, …], where groups divides F; groups is ${groups} here.`
      refuse('type', builder.span, message)
    }
    const window = {
      stride: setting('stride', 1),
      padding: setting('padding', 0),
      dilation: setting('dilation', 1),
      groups,
    }
    const result = convolution(
      builder,
      views.reshape(builder, x, image),
      views.reshape(builder, filters, kernel),
      window,
    )
    const shape = builder.shapeOf(result)
    return views.reshape(builder, result, (isLine ? shape.toSpliced(2, 1) : shape).slice(added))
  },
}
