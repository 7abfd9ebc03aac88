// Edits that let the client decrypt and encrypt again, so that no stretch is deeper than a budget.
import { applyEdits, textOf, type TextEdit } from '../../language/edits.ts'
import { allExpressions, allStatements } from '../../language/syntax.ts'
import type { Expression, Statement, StatementOf } from '../../language/syntax.ts'
import { groupBy } from '../../math/group-by.ts'
import type { Draft } from './draft.ts'
import { rangeClause } from './ranges.ts'
import { contains, isAt, lineBreakAt, namerFor, splitLine, type Assignment } from './split-line.ts'

type Loop = StatementOf<'for'>

/** Follows the depth of each node, as refreshes are put in. */
class Refresher {
  readonly edits: TextEdit[] = []
  deepest = 0
  private readonly draft: Draft
  private readonly budget: number
  private readonly depths: number[] = []
  private readonly nameFor: (stem: string) => string

  constructor(draft: Draft, budget: number) {
    this.draft = draft
    this.budget = budget
    this.nameFor = namerFor(draft.program)
    const { nodes } = draft.circuit
    const { statements } = draft.program
    let at = 0
    const ownerOf = (index: number): Statement => {
      while (at < statements.length - 1 && statements[at + 1].span.start <= nodes[index].span.start)
        at++
      return statements[at]
    }
    for (const [statement, own] of groupBy([...nodes.keys()], ownerOf)) {
      if (statement.kind === 'for') this.loop(statement, own)
      else if (statement.kind === 'assign' && !statement.client) this.line(statement, own)
      else own.forEach((index) => this.follow(index))
    }
  }

  private follow(index: number): number {
    const { operands, holds } = this.draft.circuit.nodes[index]
    const before = holds === 'data' ? [] : operands.map((operand) => this.depths[operand])
    this.depths[index] = Math.max(0, ...before) + this.draft.depthOf(index)
    this.deepest = Math.max(this.deepest, this.depths[index])
    return this.depths[index]
  }

  /** The node that a name stands for where a statement begins. */
  private nodeNamed(name: string, { span }: Statement): number | null {
    const { bindings } = this.draft.circuit
    return (
      bindings.findLast((one) => one.name === name && one.span.start < span.start)?.node ?? null
    )
  }

  private line(statement: Assignment, own: number[]): void {
    const { nodes } = this.draft.circuit
    const parts = allExpressions([statement]).slice(1)
    const refreshed = new Map<Expression, string>()
    for (const index of own) {
      if (this.follow(index) <= this.budget) continue
      for (const operand of nodes[index].operands.filter((one) => this.depths[one] > 0)) {
        const { span } = nodes[operand]
        const standing = parts.filter((part) =>
          part.kind === 'name'
            ? this.nodeNamed(part.name, statement) === operand
            : isAt(part.span, span) &&
              span.end - span.start < nodes[index].span.end - nodes[index].span.start,
        )
        for (const part of standing) refreshed.set(part, rangeClause(this.draft, [operand]))
        if (standing.length > 0) this.depths[operand] = 0
      }
      this.follow(index)
    }
    if (refreshed.size === 0) return
    const split = { onClient: new Set<Expression>(), isServers: () => true, refreshed }
    this.edits.push(splitLine(this.draft.program.text, statement, split, this.nameFor))
  }

  /** The secrets that one round of a loop hands to the next, with their nodes in every round. */
  private carriedBy(loop: Loop): Map<string, number[]> {
    const { bindings, nodes } = this.draft.circuit
    const [assigned, readFirst] = [new Set<string>(), new Set<string>()]
    for (const statement of allStatements(loop.body)) {
      for (const part of statement.kind === 'for' ? [] : allExpressions([statement]))
        if (part.kind === 'name' && !assigned.has(part.name)) readFirst.add(part.name)
      if (statement.kind === 'assign') assigned.add(statement.name.text)
    }
    const made = bindings.flatMap(({ name, span, node }) =>
      contains(loop.span, span) &&
      readFirst.has(name) &&
      node !== null &&
      nodes[node].holds !== 'data'
        ? { name, node }
        : [],
    )
    const byName = groupBy(made, ({ name }) => name)
    return new Map([...byName].map(([name, all]) => [name, all.map(({ node }) => node)]))
  }

  private loop(loop: Loop, own: number[]): void {
    const growth = own.reduce((most, index) => Math.max(most, this.follow(index)), 0)
    const carried = this.carriedBy(loop)
    const last = loop.body.at(-1)
    if (growth <= this.budget || carried.size === 0 || !last) return
    const { text } = this.draft.program
    const refreshes = [...carried].map(
      ([name, nodes]) => `client ${name} = ${name}${rangeClause(this.draft, nodes)}`,
    )
    const inTurns = this.inTurns(loop, Math.ceil(growth / this.budget), refreshes)
    const { end } = last.span
    const eachRound = refreshes.map((line) => lineBreakAt(text, last) + line).join('')
    const remark = /^[ \t]*#[^\r\n]*/.exec(text.slice(end))?.[0].length ?? 0
    this.edits.push(inTurns ?? { start: end + remark, end: end + remark, text: eachRound })
    for (const index of own) this.depths[index] = Math.min(this.depths[index], this.budget)
    for (const index of [...carried.values()].flat()) this.depths[index] = 0
  }

  /** A loop over written numbers, as so many turns with refreshes between. Null if each has one round. */
  private inTurns(loop: Loop, turns: number, refreshes: string[]): TextEdit | null {
    const { over, span } = loop
    if (over.kind !== 'binary' || over.left.kind !== 'number' || over.right.kind !== 'number')
      return null
    const [first, last] = [over.left.value, over.right.value].map(Number)
    const size = Math.ceil((last - first + 1) / turns)
    if (!(size > 1)) return null
    const { text } = this.draft.program
    const turn = this.nameFor('turn')
    const end = `${first + size - 1} + ${size} * ${turn}`
    const ends = `(${first} + ${size} * ${turn})..${(last - first + 1) % size ? `min(${end}, ${last})` : `(${end})`}`
    const inner =
      textOf(text, { ...span, end: over.span.start }) + ends + text.slice(over.span.end, span.end)
    const between = lineBreakAt(text, loop)
    const body = [inner.replace(/\r?\n/g, '$&  '), ...refreshes].map(
      (line) => `${between}  ${line}`,
    )
    const count = Math.ceil((last - first + 1) / size)
    return { ...span, text: `for ${turn} in 0..${count - 1} {${body.join('')}${between}}` }
  }
}

// No secure parameters hold a deeper stretch.
const DEEPEST_STRETCH = 26

/** The program with more and more refreshes. */
export function* refreshedTexts(draft: Draft): Generator<string> {
  const { deepest } = new Refresher(draft, Infinity)
  let budget = Infinity
  for (let stretches = Math.max(2, Math.ceil(deepest / DEEPEST_STRETCH)); budget > 1;) {
    budget = Math.ceil(deepest / stretches)
    yield applyEdits(draft.program.text, new Refresher(draft, budget).edits)
    stretches = Math.max(stretches + 1, Math.floor(stretches * 1.4))
  }
}
