import { applyEdits } from '../../language/edits.ts'
import { allStatements } from '../../language/syntax.ts'
import { hull, isBounded, radius } from '../../math/interval.ts'
import { roundRange } from '../../math/round-range.ts'
import type { Draft } from './draft.ts'

// A range that the compiler works out is kept unless it is this much wider than the data needs.
const TOO_WIDE = 2 ** 12

/** ` in LOW..HIGH` for a client line with these values, or nothing where their own range will do. */
export function rangeClause(draft: Draft, nodes: number[]): string {
  const known = hull(nodes.map((node) => draft.rangeOf(node)))
  if (radius(known) <= TOO_WIDE) return ''
  const data = hull(nodes.map((node) => draft.extentOf(node) ?? known))
  if (!isBounded(data) || radius(known) <= TOO_WIDE * radius(data)) return ''
  // Twice the data leaves room for other data of its kind.
  const [low, high] = roundRange([known.low >= 0 ? 0 : -2 * radius(data), 2 * radius(data)])
  return ` in ${low}..${high}`
}

/** The program with a range on each client line that the server reads and nothing bounds. */
export function withBounds(draft: Draft): string {
  const { program, circuit } = draft
  const sent = new Set(
    circuit.nodes.flatMap(({ kind, operands }) => (kind === 'encrypt' ? operands : [])),
  )
  const edits = allStatements(program.statements).flatMap((statement) => {
    if (statement.kind !== 'assign' || !statement.client || statement.range) return []
    const nodes = circuit.bindings.flatMap(({ span, node }) =>
      span.start === statement.span.start && node !== null ? node : [],
    )
    const { end } = statement.value.span
    return nodes.some((node) => sent.has(node))
      ? { start: end, end, text: rangeClause(draft, nodes) }
      : []
  })
  return applyEdits(program.text, edits)
}
