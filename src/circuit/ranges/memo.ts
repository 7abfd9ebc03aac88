/**
 * Fills in `known` for a node and for all that it needs, operands first. It does not recurse, since
 * a loop can chain a hundred thousand nodes.
 */
export function workOut<Result>(
  known: Map<number, Result>,
  last: number,
  needs: (index: number) => readonly number[],
  compute: (index: number, resultOf: (operand: number) => Result) => Result,
): Result {
  const resultOf = (index: number): Result => {
    const result = known.get(index)
    if (result === undefined) throw new Error(`Node ${index} was not worked out`)
    return result
  }
  const missing = new Set(known.has(last) ? [] : [last])
  for (const index of missing)
    for (const operand of needs(index)) if (!known.has(operand)) missing.add(operand)
  for (const index of [...missing].sort((a, b) => a - b)) known.set(index, compute(index, resultOf))
  return resultOf(last)
}
