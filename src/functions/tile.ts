import { refuse } from '../model/diagnostic.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

export const tile: FunctionDefinition = {
  group: 'Data',
  operands: ['data', 'period'],
  schemes: SCHEMES,
  help: 'The data, then zeros up to the period, across all slots.',
  build(builder, [data, size]) {
    builder.refuseIfAdditive('tile, which fills slots')
    const source = builder.untouched(data)
    const period = builder.countOf(size, 'The period', source.values.length, 32768)
    if (!Number.isInteger(Math.log2(period)))
      refuse('out-of-range', builder.span, `The period must be a power of two, not ${period}.`)
    const { replaceable } = source
    if (!replaceable) return { ...source, period }
    if (source.input === undefined) return { ...builder.clearOf(source, 'The data'), period }
    const { integers, complex } = builder.circuit.nodes[replaceable.node]
    const tiled = builder.add({ kind: 'given', input: source.input, period }, [], source.shape, {
      holds: 'data',
      integers,
      complex,
    })
    return { ...source, period, replaceable: { ...replaceable, node: builder.indexOf(tiled) } }
  },
}
