import { groupBy } from '../math/group-by.ts'
import { definedName } from './statement-edits.ts'
import { allExpressions, allStatements, children } from './syntax.ts'
import type { Expression, ExpressionOf, Statement, StatementOf } from './syntax.ts'

// Follows a program backwards from where data is encrypted or encoded to where it is typed.
// It reads the text alone, so it also works on lines that are in error or never run.

/** A number, a text, or a run of numbers such as `5..9` or `linspace(5, 9, 3)`. */
export type Literal = ExpressionOf<'number' | 'string' | 'binary' | 'call'>

/** Calls of which only so many leading operands are data; the rest are counts, shapes and the like. */
const DATA_OPERANDS = new Map([
  ...['load', 'csv', 'npy', 'text', 'random', 'decrypt', 'len', 'shape'].map((name) => [name, 0]),
  ...['encode', 'fill', 'tile', 'reshape', 'transpose', 'rotate', 'within'].map((name) => [
    name,
    1,
  ]),
  ...['avgpool', 'maxpool'].map((name) => [name, 1]),
  ['linspace', 2],
] as [string, number][])

const ENCRYPTING = ['encrypt', 'encryptSymmetric']

const isCall = (expression: Expression): expression is ExpressionOf<'call'> =>
  expression.kind === 'call'

/** A loop's head, without the steps in it. */
const ownExpressions = (statement: Statement): Expression[] =>
  allExpressions([statement.kind === 'for' ? { ...statement, body: [] } : statement])

class Flow {
  readonly literals = new Map<Literal, Statement>()
  private readonly top: readonly Statement[]
  private readonly definitions: Map<string | null, Statement[]>
  private readonly calls: Map<string, { call: ExpressionOf<'call'>; owner: Statement }[]>
  private readonly seen = new Set<Expression>()
  private readonly waiting: { expression: Expression; owner: Statement }[] = []

  constructor(top: readonly Statement[]) {
    const statements = allStatements(top)
    this.top = top
    this.definitions = groupBy(statements, definedName)
    const calls = statements.flatMap((owner) =>
      ownExpressions(owner)
        .filter(isCall)
        .map((call) => ({ call, owner })),
    )
    this.calls = groupBy(calls, ({ call }) => call.callee.text)

    for (const statement of statements) {
      if (statement.kind === 'data' && statement.secret) this.follow(statement.value, statement)
    }
    // An encoding that is written inside another raw call is a constant of the computation.
    const constants = new Set(
      calls.flatMap(({ call }) => (this.definitions.has(call.callee.text) ? [] : call.operands)),
    )
    for (const { call, owner } of calls) {
      const name = call.callee.text
      const isSink = ENCRYPTING.includes(name) || (name === 'encode' && !constants.has(call))
      if (isSink) this.follow(call, owner)
    }
    for (const { expression, owner } of this.waiting) this.visit(expression, owner)
  }

  private follow(expression: Expression | undefined, owner: Statement): void {
    if (!expression || this.seen.has(expression)) return
    this.seen.add(expression)
    this.waiting.push({ expression, owner })
  }

  private visit(expression: Expression, owner: Statement): void {
    if (expression.kind === 'number' || expression.kind === 'string') {
      this.literals.set(expression, owner)
    } else if (expression.kind === 'binary' && isTypedRun(expression)) {
      this.literals.set(expression, owner)
    } else if (expression.kind === 'call' && isTypedLinspace(expression)) {
      this.literals.set(expression, owner)
    } else if (expression.kind === 'name') {
      this.followName(expression.name, owner)
    } else {
      if (expression.kind === 'call') this.followFunction(expression.callee.text)
      for (const part of dataParts(expression)) this.follow(part, owner)
    }
  }

  private followFunction(name: string): void {
    for (const definition of this.definitions.get(name) ?? []) {
      if (definition.kind === 'fn') this.follow(definition.body, definition)
    }
  }

  private followName(name: string, user: Statement): void {
    if (user.kind === 'fn' && user.parameters.some(({ text }) => text === name)) {
      return this.followParameter(user, name)
    }
    for (const definition of this.definitions.get(name) ?? []) {
      if (!this.mayReach(definition, user)) continue
      if (definition.kind === 'for') this.follow(definition.over, definition)
      else if ('value' in definition) this.follow(definition.value, definition)
    }
  }

  private followParameter({ name, parameters }: StatementOf<'fn'>, parameter: string): void {
    const position = parameters.findIndex(({ text }) => text === parameter)
    for (const { call, owner } of this.calls.get(name.text) ?? []) {
      this.follow(call.operands.at(position), owner)
    }
  }

  /** A function reads a name when it is called, and a loop reads what its last round assigned. */
  private mayReach(definition: Statement, user: Statement): boolean {
    if (user.kind === 'fn' || definition.span.start < user.span.start) return true
    const holds = (loop: Statement, { span }: Statement): boolean =>
      loop.kind === 'for' && loop.span.start < span.start && span.end < loop.span.end
    return this.top.some((loop) => holds(loop, definition) && holds(loop, user))
  }
}

const isNumeral = (expression: Expression): boolean =>
  (expression.kind === 'negate' ? expression.operand : expression).kind === 'number'

/** Both ends are written as plain numbers. */
export const isTypedRun = ({ operator, left, right }: ExpressionOf<'binary'>): boolean =>
  operator === '..' && isNumeral(left) && isNumeral(right)

const isTypedLinspace = ({ callee, operands }: ExpressionOf<'call'>): boolean =>
  callee.text === 'linspace' && operands.length === 3 && operands.slice(0, 2).every(isNumeral)

function dataParts(expression: Expression): Expression[] {
  if (expression.kind === 'call') {
    return expression.operands.slice(0, DATA_OPERANDS.get(expression.callee.text))
  }
  if ('target' in expression) return [expression.target]
  if (expression.kind === 'binary' && expression.operator === '^') return [expression.left]
  return children(expression)
}

/** What is typed and reaches a `secret` line, `encrypt` or `encode`, each with its statement. */
export const secretLiterals = (statements: readonly Statement[]): Map<Literal, Statement> =>
  new Flow(statements).literals
