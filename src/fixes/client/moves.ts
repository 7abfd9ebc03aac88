// Edits that hand some operations to the client, and leave their operands with the server.
import { FUNCTIONS, isFunctionName } from '../../functions/table.ts'
import { applyEdits } from '../../language/edits.ts'
import { definedName } from '../../language/statement-edits.ts'
import { allStatements, children, type Expression } from '../../language/syntax.ts'
import { groupBy } from '../../math/group-by.ts'
import { isSmooth } from '../../math/real-functions.ts'
import type { Span } from '../../model/diagnostic.ts'
import type { Draft } from './draft.ts'
import { isAt, namerFor, pathTo, splitLine } from './split-line.ts'

/**
 * How much goes to the client: the operations alone, also the elementwise steps after them, or also
 * whatever they read that follows from the client's own data. The later ones can save a round.
 */
export const REACHES = ['operation', 'after', 'inputs'] as const
type Reach = (typeof REACHES)[number]

function namesIn(part: Expression): string[] {
  if (part.kind === 'name') return [part.name]
  const callee = part.kind === 'call' ? [part.callee.text] : []
  return [...callee, ...children(part).flatMap(namesIn)]
}

/** The names that can stand for what the server has computed, and those of the client's own data. */
function secretNames({ program, circuit }: Draft): Record<'computed' | 'own', Set<string>> {
  const encrypted = circuit.bindings.flatMap(({ name, node }) =>
    node !== null && circuit.nodes[node].holds !== 'data'
      ? { name, node: circuit.nodes[node] }
      : [],
  )
  const namesWhere = (isInput: boolean): string[] =>
    encrypted.filter(({ node }) => (node.kind === 'input') === isInput).map(({ name }) => name)
  const functions = allStatements(program.statements).filter(({ kind }) => kind === 'fn')
  const computed = [...namesWhere(false), ...functions.flatMap((one) => definedName(one) ?? [])]
  return { computed: new Set(computed), own: new Set(namesWhere(true)) }
}

const isChained = (part: Expression): boolean => part.kind === 'binary' && !!part.chained

function isElementwise(part: Expression): boolean {
  if (part.kind === 'binary') return part.operator !== '@'
  if (part.kind !== 'call') return part.kind === 'negate'
  const name = part.callee.text
  return isFunctionName(name) && FUNCTIONS[name].group === 'Approximated'
}

/** The program with the operations at these spans on client lines. */
export function moved(draft: Draft, spans: Span[], reach: Reach): string {
  const { program, circuit } = draft
  const { computed, own } = secretNames(draft)
  const nameFor = namerFor(program)
  const publics = new Set(circuit.inputs.flatMap(({ name, secret }) => (secret ? [] : name)))
  const reads = (part: Expression, names: Set<string>): boolean =>
    namesIn(part).some((name) => names.has(name))
  // Work with the server's data stays there, whatever that costs.
  const isServers = (part: Expression): boolean =>
    part.kind !== 'name' &&
    (reads(part, computed) || (reads(part, own) && (reach !== 'inputs' || reads(part, publics))))
  const costsNothing = (part: Expression): boolean =>
    isElementwise(part) &&
    children(part).every((child) => isServers(child) || !reads(child, publics))
  // A polynomial whose value the client reads anyway is a great deal of work that hides little.
  const smooth = circuit.nodes.filter(
    (node) => node.kind === 'approximate' && node.holds !== 'data' && isSmooth(node.fn),
  )
  const leadsToPolynomial = (part: Expression): boolean =>
    costsNothing(part) &&
    (smooth.some(({ span }) => isAt(span, part.span)) || children(part).some(leadsToPolynomial))

  const sites = spans.flatMap((span) => pathTo(program, span) ?? [])
  const edits = [...groupBy(sites, ({ statement }) => statement)].map(([statement, here]) => {
    const onClient = new Set<Expression>()
    for (const { path } of here) {
      const parts = path.filter((part, depth) => depth === 0 || children(part).length > 0)
      let first = parts.length - 1
      // The comparisons of a < b < c share an operand, so they stay together.
      const goesAlong = (part: Expression): boolean =>
        isChained(part) || (reach !== 'operation' && costsNothing(part))
      while (first > 0 && goesAlong(parts[first - 1])) first--
      for (const part of parts.slice(first)) onClient.add(part)
    }
    for (const part of onClient) {
      if (part.kind === 'binary' && part.chained) onClient.add(part.left)
      for (const child of children(part).filter(leadsToPolynomial)) onClient.add(child)
    }
    return splitLine(program.text, statement, { onClient, isServers }, nameFor)
  })
  return applyEdits(program.text, edits)
}
