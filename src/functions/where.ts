import { composite } from '../circuit/apply.ts'
import * as arithmetic from '../circuit/arithmetic.ts'
import type { CircuitBuilder } from '../circuit/builder.ts'
import { onServer } from '../circuit/client.ts'
import { compare, not } from '../circuit/queries/comparison.ts'
import { heldByClient, knownToBe } from '../circuit/queries/sides.ts'
import { scalar, type Value } from '../circuit/values.ts'
import { commonShape } from '../circuit/views.ts'
import { broadcastShape } from '../math/indexing.ts'
import { hull } from '../math/interval.ts'
import { asFloating, equals, isZero } from '../math/scalar.ts'
import type { Node } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import { broadcastTo } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'

/** Whether a real value is 0 or 1 by the way it is made: a comparison, `a * b` or `1 - a` of such. */
function isFlag(nodes: Node[], index: number): boolean {
  const node = nodes[index]
  const areFlags = (operands: number[]): boolean => operands.every((at) => isFlag(nodes, at))
  if (node.kind === 'approximate') return node.fn === 'greater'
  if (node.kind === 'view' || node.kind === 'multiply') return areFlags(node.operands)
  if (node.kind !== 'subtract') return node.kind === 'compare' || !!node.isFlag
  const first = nodes[node.operands[0]]
  const isOne = first.kind === 'constant' && first.data.values.every((x) => equals(x, 1))
  return isOne && areFlags(node.operands.slice(1))
}

/** 1 where the condition is not 0. */
function flagOf(builder: CircuitBuilder, condition: Value): Value {
  const differs = (x: Value): Value => compare(builder, '!=', x, scalar(0n))
  if (!builder.isSecret(condition)) return differs(condition)
  const { low, high } = builder.rangeOf(condition)
  if (builder.holdsIntegers(condition) && low >= 0 && high <= 1) return condition
  if (builder.exact) return differs(condition)
  if (isFlag(builder.circuit.nodes, builder.indexOf(condition))) return condition
  const held = heldByClient(builder, condition)
  held?.note('one bit')
  if (held) return onServer(builder, differs(held.value))
  const message = `Under ${builder.scheme.label}, a computed condition must be a comparison, such as x > 0.5.`
  return refuse('unsupported', builder.span, message)
}

export const where: FunctionDefinition = {
  group: 'Queries',
  operands: ['condition', 'a', 'b'],
  schemes: ALL_SCHEMES,
  help: 'a where the condition holds, and b elsewhere.',
  words: 'filter if then else case when select sumif choose mask',
  build(builder, [condition, a, b]) {
    commonShape(builder, condition, a)
    const shape =
      broadcastShape(commonShape(builder, condition, b), commonShape(builder, a, b)) ?? []
    const { add, multiply, subtract } = arithmetic
    return composite(builder, [condition, a, b], shape, {
      evaluate(operands) {
        const [tests, ...choices] = operands.map((operand) => broadcastTo(operand, shape))
        const values = Array.from(tests, (test, i) => choices[Number(isZero(test))][i])
        const areAlike = values.every((value) => typeof value === typeof values[0])
        return areAlike ? values : values.map(asFloating)
      },
      expand() {
        const flag = flagOf(builder, condition)
        // Two products leave a real as it was, and one is cheaper where both are encrypted.
        if (!builder.isSecret(flag))
          return add(builder, multiply(builder, flag, a), multiply(builder, not(builder, flag), b))
        const { low, high } = hull([builder.rangeOf(a), builder.rangeOf(b)])
        const result = add(builder, b, multiply(builder, flag, subtract(builder, a, b)))
        return builder.exact ? knownToBe(builder, result, low, high) : result
      },
    })
  },
}
