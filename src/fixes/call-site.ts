import type { Planned } from '../compiler/compile.ts'
import { applyEdits, insertLine, textOf, wholeLines, type TextEdit } from '../language/edits.ts'
import {
  allExpressions,
  allStatements,
  type Expression,
  type ExpressionOf,
} from '../language/syntax.ts'
import type { Fix } from '../model/diagnostic.ts'
import { traitsOf, type Traits } from '../model/operations.ts'
import type { State, Step } from '../model/plan.ts'

/** Insertions around an expression, which can nest inside other such insertions. */
function wrap({ span }: Expression, before: string, after = ')'): TextEdit[] {
  return [
    { start: span.start, end: span.start, text: before },
    { start: span.end, end: span.end, text: after },
  ]
}

/** A raw call in the program text, with the means to edit it. */
export class CallSite {
  readonly step: Step
  readonly traits: Traits
  readonly call: ExpressionOf<'call'>
  private readonly compiled: Planned

  static of(compiled: Planned, index: number): CallSite | null {
    const step = compiled.plan.steps[index]
    const { origin } = step
    const call =
      origin &&
      allExpressions(compiled.program.statements).find(
        (it): it is ExpressionOf<'call'> =>
          it.kind === 'call' && it.span.start === origin.start && it.span.end === origin.end,
      )
    return call?.callee.text === step.op ? new CallSite(compiled, step, call) : null
  }

  private constructor(compiled: Planned, step: Step, call: ExpressionOf<'call'>) {
    this.compiled = compiled
    this.step = step
    this.traits = traitsOf(step.op)
    this.call = call
  }

  state(position: number): State {
    const operand = this.step.operands[position]
    return this.compiled.states[operand] ?? this.compiled.schedule.values[operand]
  }

  text(position: number): string {
    return textOf(this.compiled.program.text, this.call.operands[position].span)
  }

  /** What a title calls an operand. */
  label(position: number): string {
    return this.text(position).length <= 24
      ? this.text(position)
      : `the ${['first', 'second'][position]} operand`
  }

  wrap(position: number, before: string, after?: string): TextEdit[] {
    return wrap(this.call.operands[position], before, after)
  }

  /** Wraps several operands. Where they are the same name, it is wrapped once, on a line above. */
  wrapEach(
    positions: number[],
    before: string,
    after = ')',
    taken = new Set<string>(),
  ): TextEdit[] {
    const isRepeated =
      positions.length > 1 &&
      this.text(positions[0]) === this.text(positions[1]) &&
      this.call.operands[0].kind === 'name'
    const named = isRepeated && this.hoister(taken)?.(before + this.text(positions[0]) + after)
    if (!named) return positions.flatMap((position) => this.wrap(position, before, after))
    return [named.line, ...positions.flatMap((position) => this.replace(named.name, position))]
  }

  /** Gives values lines of their own above the call. Null in a function, which has only one line. */
  private hoister(
    taken = new Set<string>(),
  ): ((value: string) => { name: string; line: TextEdit }) | null {
    const { text, statements } = this.compiled.program
    const { start } = this.call.span
    const statement = allStatements(statements).findLast(({ span }) => span.start <= start)
    if (!statement || statement.kind === 'fn') return null
    const lineStart = wholeLines(text, statement.span).start
    const indent = text.slice(lineStart, statement.span.start).replace(/\S.*/s, '')
    return (value) => {
      let name = 'part1'
      for (let n = 2; text.includes(name) || taken.has(name); n++) name = `part${n}`
      taken.add(name)
      return { name, line: insertLine(text, lineStart, `${indent}${name} = ${value}`) }
    }
  }

  replace(text: string, position?: number): TextEdit[] {
    const { start, end } =
      position === undefined ? this.call.span : this.call.operands[position].span
    return [{ start, end, text }]
  }

  rename(callee: string): TextEdit[] {
    return [{ ...this.call.callee.span, text: callee }]
  }

  fix(title: string, ...edits: TextEdit[][]): Fix {
    return { title, program: applyEdits(this.compiled.program.text, edits.flat()) }
  }

  /** Rewrites both operands in terms of each other. One that is no name gets a line of its own. */
  withNames(title: string, rewrite: (names: string[]) => string[]): Fix {
    const hoist = this.hoister()
    const hoisted: TextEdit[] = []
    const names = this.call.operands.map((operand, position) => {
      if (operand.kind === 'name' || !hoist) return this.text(position)
      const { name, line } = hoist(this.text(position))
      hoisted.push(line)
      return name
    })
    return this.fix(
      title,
      hoisted,
      ...rewrite(names).map((operand, position) => this.replace(operand, position)),
    )
  }
}
