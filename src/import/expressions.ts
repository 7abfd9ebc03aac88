// Program text for one layer.
import { lengthOf } from '../model/values.ts'
import type { NdArray } from './arrays.ts'
import { listed, type Layer } from './layers.ts'

/** Text with $0, $1 for the layer's inputs and #role for its constants. */
export interface Template {
  text: string
  constants: Record<string, NdArray>
}

const isAll = ({ data }: NdArray, value: number): boolean => data.every((x) => x === value)

function withBias(text: string, constants: Template['constants'], bias: NdArray): Template {
  return isAll(bias, 0)
    ? { text, constants }
    : { text: `${text} + #bias`, constants: { ...constants, bias } }
}

export function templateOf(layer: Layer, isOnClient: boolean): Template {
  switch (layer.kind) {
    case 'input':
      return { text: '', constants: {} }
    case 'reshape':
      return { text: `reshape($0, ${listed([-1, ...layer.shape])})`, constants: {} }
    case 'affine': {
      const { scale, shift } = layer
      // A term that changes no number may still spread the row over a larger shape.
      const spreads = lengthOf(layer.shape) > lengthOf(layer.inputs[0].shape)
      const [scales, shifts] = [spreads || !isAll(scale, 1), spreads || !isAll(shift, 0)]
      return {
        text: `$0${scales ? ' * #scale' : ''}${shifts ? ' + #shift' : ''}`,
        constants: { ...(scales && { scale }), ...(shifts && { shift }) },
      }
    }
    case 'dense':
      return withBias('$0 @ #weights', { weights: layer.weights }, layer.bias)
    case 'conv':
      return withBias(
        `conv(${['$0', '#kernel', ...layer.options].join(', ')})`,
        { kernel: layer.kernel },
        layer.bias,
      )
    case 'formula':
      return {
        text: (isOnClient && layer.onClient) || layer.text,
        constants: layer.constants ?? {},
      }
  }
}

/** Whether an operator beside it would bind to a part of it. */
function needsBrackets(expression: string): boolean {
  let outer = expression
  for (let last = ''; outer !== last;) {
    last = outer
    outer = outer.replace(/\([^()]*\)|\[[^[\]]*\]/g, '')
  }
  return /[\s-]/.test(outer)
}

/** `operand` gives the text for a placeholder such as "$0". */
export function filled(template: string, operand: (placeholder: string) => string): string {
  const text = template.replace(/\$\d+|#\w+/g, (placeholder, at: number) => {
    const [before, after] = [template.slice(0, at), template.slice(at + placeholder.length)]
    const standsAlone = /(?:^|[([]|, )$/.test(before) && /^(?:$|[)\],])/.test(after)
    const expression = operand(placeholder)
    return standsAlone || !needsBrackets(expression) ? expression : `(${expression})`
  })
  return text.replace(/ \+ \(-([\d.]+(?:e[+-]?\d+)?)\)$/, ' - $1')
}
