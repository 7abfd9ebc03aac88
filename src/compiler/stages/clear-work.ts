import { areIntegers } from '../../circuit/numbers.ts'
import type { Interval } from '../../math/interval.ts'
import { largestMagnitude } from '../../math/scalar.ts'
import { ancestry, isManaged, type Circuit, type Node } from '../../model/circuit.ts'
import type { ClearValue, ClearWork } from '../../model/clear.ts'

export interface ClearNeeds<Opening> {
  /** The clear nodes and inputs that the client encrypts or shows, and those that the server encodes. */
  client: number[]
  server: number[]
  ranges: readonly Interval[]
  /** The bits to which a decrypted real is right. */
  precisionBits: number
  /** Nodes that are left out of the plan. */
  dropped: ReadonlySet<number>
  /** How the encrypted operand of a `decrypt` node is read. */
  openingOf(node: number): Opening
}

/** What each side computes in the clear. The client also runs every line of its own, and every check. */
export function clearWorkOf<Opening>(
  { nodes }: Circuit,
  needs: ClearNeeds<Opening>,
): ClearWork<Opening> {
  const clearOperands = nodes.map(({ kind, operands }) => ({
    operands: kind === 'decrypt' ? [] : operands,
  }))
  const lines = [...nodes.keys()].filter((index) => {
    const { clientOnly, name, kind } = nodes[index]
    return clientOnly && (name !== undefined || kind === 'check') && !needs.dropped.has(index)
  })
  const onClient = ancestry(clearOperands, [...needs.client, ...lines])
  const onServer = ancestry(clearOperands, needs.server)

  const valueOf = (node: Node, index: number): ClearValue<Opening> => {
    const { shape, complex, stage, name, span, guard } = node
    const facts = {
      ...clearOperands[index],
      shape,
      integers:
        node.kind === 'input' || node.kind === 'constant'
          ? areIntegers(node.data.values)
          : !!node.integers,
      complex,
      onClient: onClient.has(index),
      onServer: onServer.has(index),
      stage,
      ...(name !== undefined && { name }),
      ...(guard && { guard }),
      span,
    }
    if (isManaged(node)) {
      const { meaning: _meaning, claim: _claim, ...body } = node
      return { ...body, ...facts }
    }
    switch (node.kind) {
      case 'given':
        return { ...facts, kind: 'input', input: node.input }
      case 'input':
        return { ...facts, kind: 'input', input: node.data.input }
      case 'constant':
        return { ...facts, kind: 'constant', values: node.data.values }
      case 'decrypt': {
        const { low, high } = needs.ranges[index]
        return { ...facts, kind: 'decrypt', opening: needs.openingOf(index), low, high }
      }
      case 'check': {
        const size = Math.max(
          1,
          largestMagnitude(node.ends.low.values),
          largestMagnitude(node.ends.high.values),
        )
        const isExact = facts.integers || stage === 0 || guard
        return {
          ...facts,
          kind: 'check',
          ends: node.ends,
          slack: isExact ? 0 : size * 2 ** -needs.precisionBits,
        }
      }
      case 'encrypt':
      case 'load':
      case 'raw':
      case 'shaped':
        throw new Error(`${node.kind} is not clear`)
    }
  }
  const keys = [...new Set([...onClient, ...onServer])].sort((a, b) => a - b)
  return new Map(keys.map((index) => [index, valueOf(nodes[index], index)]))
}
