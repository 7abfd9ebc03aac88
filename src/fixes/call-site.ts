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
    const { text, statements } = this.compiled.program
    const { start } = this.call.span
    const statement = allStatements(statements).findLast(({ span }) => span.start <= start)!
    const lineStart = wholeLines(text, statement.span).start
    const hoisted: TextEdit[] = []
    let serial = 0
    const names = this.call.operands.map((operand, position) => {
      // A function has only its one expression, so there the operand is written twice.
      if (operand.kind === 'name' || statement.kind === 'fn') return this.text(position)
      do serial++
      while (text.includes(`part${serial}`))
      const indent = /^\s*/.exec(text.slice(lineStart, statement.span.start))![0]
      hoisted.push(insertLine(text, lineStart, `${indent}part${serial} = ${this.text(position)}`))
      return `part${serial}`
    })
    return this.fix(
      title,
      hoisted,
      ...rewrite(names).map((operand, position) => this.replace(operand, position)),
    )
  }
}
