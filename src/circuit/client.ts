import { refuse } from '../model/diagnostic.ts'
import type { Ends } from '../model/values.ts'
import type { CircuitBuilder } from './builder.ts'
import { outsideRange } from './declared-ranges.ts'
import { areIntegers } from './numbers.ts'
import type { Value } from './values.ts'

// Values that cross between the key holder and the server.

/** A value as the key holder sees it: its own data, or a decryption. */
export function onClient(builder: CircuitBuilder, value: Value): Value {
  const node = builder.nodeOf(value)
  if (value.kind !== 'node' || !node || node.holds === 'data') return value
  if (node.kind === 'encrypt') return { kind: 'node', index: node.operands[0] }
  const { shape, complex, keySet } = node
  return builder.once(`client ${value.index}`, () => {
    const facts = { holds: 'data', clientOnly: true, complex, keySet } as const
    if (node.kind === 'input' && node.data.input !== undefined) {
      const { range, values } = builder.circuit.inputs[node.data.input]
      const integers = areIntegers(values) && areIntegers([range.low, range.high])
      const body = { kind: 'given', input: node.data.input, period: null } as const
      return builder.add(body, [], shape, { ...facts, ...(integers && { integers }) })
    }
    const integers = builder.holdsIntegers(value)
    return builder.add({ kind: 'decrypt' }, [value.index], shape, {
      ...facts,
      ...(integers && { integers }),
    })
  })
}

/** A value as the server may see it: what only the key holder knows is encrypted first. */
export function onServer(builder: CircuitBuilder, value: Value): Value {
  const node = builder.nodeOf(value)
  if (value.kind !== 'node' || !node?.clientOnly) return value
  if (builder.exact && !node.integers) {
    const message = `${builder.scheme.label} encrypts integers only, and ${node.name ?? 'the value of the client'} can be a fraction. Round it on its client line, as in round(100 * x), or use scheme ckks.`
    refuse('unsupported', builder.span, message)
  }
  if (node.complex) builder.refuseIfAdditive('complex numbers')
  const { shape, span, keySet, name } = node
  return builder.once(`server ${value.index}`, () =>
    builder.add({ kind: 'encrypt' }, [value.index], shape, { span, keySet, name }),
  )
}

/** A clear value that is held to a range before anything reads it. */
export function checked(builder: CircuitBuilder, value: Value, ends: Ends): Value {
  const node = builder.nodeOf(value)
  if (node) return builder.addClear({ kind: 'check', ends }, [value], node.shape, !!node.integers)
  const outside = outsideRange(builder.clearOf(value, 'The value'), ends)
  return outside ? refuse('out-of-range', builder.span, outside) : value
}
