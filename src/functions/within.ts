import { refuse } from '../model/diagnostic.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

/** It makes no call: the claim is about x itself, wherever that is used. */
export const within: FunctionDefinition = {
  group: 'Arrays',
  operands: ['x', 'low', 'high'],
  schemes: SCHEMES,
  help: 'Vouches that x lies in a narrower range than Sealpad can show.',
  build(builder, [x, ...ends]) {
    builder.refuseIfAdditive('within')
    const [low, high] = ends.map((end) =>
      Number(builder.exact ? builder.integerOf(end, 'An end') : builder.realOf(end, 'An end')),
    )
    const [node, { span }] = [builder.nodeOf(x), builder]
    if (!(low < high))
      refuse('out-of-range', span, `The range must rise, but it is ${low}..${high}.`)
    if (!node || !builder.isSecret(x) || node.kind === 'input' || node.kind === 'load')
      refuse(
        'type',
        span,
        'within is for computed secrets. Data takes its range with "in LOW..HIGH".',
      )
    if (node.complex) refuse('type', span, 'within takes real values.')
    if (node.claim)
      refuse('type', span, `Line ${node.claim.span.line} gives this value a range already.`)
    node.claim = { low, high, span }
    builder.forgetRanges()
    return x
  },
}
