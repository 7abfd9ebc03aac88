import { multiply, negate } from '../../circuit/arithmetic.ts'
import type { CircuitBuilder } from '../../circuit/builder.ts'
import { onClient, onServer } from '../../circuit/client.ts'
import { subscripted, type Subscript } from '../../circuit/subscripts.ts'
import { clear, scalar, type Value } from '../../circuit/values.ts'
import type { FunctionDefinition, Options } from '../../functions/definition.ts'
import { FUNCTIONS, isFunctionName } from '../../functions/table.ts'
import { helpWithFunction } from '../../language/habits.ts'
import { didYouMean, nearest } from '../../language/spelling.ts'
import type {
  Expression,
  ExpressionOf,
  StatementOf,
  WrittenSubscript,
} from '../../language/syntax.ts'
import * as scalars from '../../math/scalar.ts'
import { refuse, type Span } from '../../model/diagnostic.ts'
import { plural } from '../../model/figures.ts'
import { LIMITS } from '../../model/limits.ts'
import { isOp, OPERATIONS, type Operand } from '../../model/operations.ts'
import { list, OPERATORS } from './operators.ts'
import { rawCall } from './raw-calls.ts'

/** Thrown on reading a name whose own line is in error: that error says all there is to say. */
export class AlreadyReported extends Error {}

/** A number as it is typed, with its sign; null for any other expression. */
function literalOf(expression: Expression): scalars.Scalar | null {
  if (expression.kind === 'number') return expression.value
  const negated = expression.kind === 'negate' ? expression.operand : null
  return negated?.kind === 'number' ? scalars.negate(negated.value) : null
}

/** Turns expressions into values, with the names and functions defined so far. */
export class Evaluator {
  /** Null for a name whose line is in error. */
  readonly names = new Map<string, Value | null>()
  readonly functions = new Map<string, StatementOf<'fn'>>()
  /** The lines of disabled statements, by the name that they would assign. */
  readonly disabled = new Map<string, number>()
  line = 1
  steps = 0
  private depth = 0
  private frame: { caller: Span; names: Map<string, Value> } | null = null
  private readonly builder: CircuitBuilder

  constructor(builder: CircuitBuilder) {
    this.builder = builder
  }

  countSteps(span: Span): void {
    this.expectSteps(span, 1)
    this.steps++
  }

  /** Refuses at once if `count` more steps would pass the limit. */
  expectSteps(span: Span, count: number): void {
    if (this.steps + count <= LIMITS.unrolledSteps) return
    const message = `With its loops and functions unrolled, the program has more than ${LIMITS.unrolledSteps} steps.`
    refuse('limit', span, message)
  }

  evaluate(expression: Expression): Value {
    // Long sums lean to the left; walking down that side in a loop keeps the stack shallow.
    const chain: ExpressionOf<'binary'>[] = []
    let first = expression
    for (; first.kind === 'binary'; first = first.left) chain.push(first)
    if (chain.length > 1) this.expectSteps(expression.span, chain.length)
    let value = this.evaluateSimple(first)
    let previous = value
    for (const { operator, right, span, chained } of chain.reverse()) {
      const operand = this.evaluate(right)
      const builder = this.at(span)
      // As in mathematics, a < b < c says that both comparisons hold.
      const left = chained ? previous : value
      const result = this.noteIfKnown([left, operand], OPERATORS[operator](builder, left, operand))
      value = chained ? multiply(builder, value, result) : result
      previous = operand
    }
    return value
  }

  at({ start, end }: Span): CircuitBuilder {
    this.builder.span = this.frame?.caller ?? { start, end, line: this.line }
    return this.builder
  }

  lookUp(name: string, span: Span): Value {
    const value = this.frame?.names.get(name) ?? this.names.get(name)
    if (value === null) throw new AlreadyReported()
    if (value) return value
    if (name === 'pi') return scalar(Math.PI)
    const offAt = this.disabled.get(name)
    if (offAt) refuse('unknown-name', span, `${name} comes from line ${offAt}, which is disabled.`)
    const meant = nearest(name, this.names.keys())
    const hint = didYouMean(name, this.names.keys())
    return refuse(
      'unknown-name',
      span,
      `Nothing above is named ${name}.${hint}`,
      meant ?? undefined,
    )
  }

  private evaluateSimple(expression: Exclude<Expression, { kind: 'binary' }>): Value {
    const { span } = expression
    switch (expression.kind) {
      case 'number':
        return scalar(expression.value)
      case 'string':
        return { kind: 'text', text: expression.value }
      case 'name': {
        const value = this.lookUp(expression.name, span)
        const builder = this.at(span)
        return (builder.isClientLine ? onClient : onServer)(builder, value)
      }
      case 'list': {
        // Typed data is thousands of numbers, which need not each become a value first.
        const numbers = expression.items.map(literalOf)
        if (numbers.length > 0 && numbers.every((number) => number !== null)) {
          this.at(span).reserve(numbers.length)
          return clear([numbers.length], numbers)
        }
        const items = expression.items.map((item) => this.evaluate(item))
        return this.withinAxes(list(this.at(span), items), span)
      }
      case 'negate': {
        const number = literalOf(expression)
        if (number !== null) return scalar(number)
        const operand = this.evaluate(expression.operand)
        return negate(this.at(span), operand)
      }
      case 'index': {
        const target = this.evaluate(expression.target)
        const subscripts = expression.subscripts.map((subscript) => this.subscript(subscript))
        return this.withinAxes(subscripted(this.at(span), target, subscripts), span)
      }
      case 'call':
        return this.withinAxes(this.call(expression), span)
    }
  }

  /** What is known of a secret while compiling, such as its `len`, holds only for its present shape. */
  private noteIfKnown(operands: Value[], result: Value): Value {
    if (result.kind === 'clear') for (const operand of operands) this.builder.noteShapeRead(operand)
    return result
  }

  /** The limit is for what a program holds. On the way there, a query takes a few axes more. */
  private withinAxes(value: Value, span: Span): Value {
    const axes = value.kind === 'text' ? 0 : this.builder.shapeOf(value).length
    if (axes <= LIMITS.axes) return value
    return refuse(
      'limit',
      this.at(span).span,
      `This has ${axes} axes; a value may have ${LIMITS.axes}.`,
    )
  }

  private subscript(written: WrittenSubscript): Subscript {
    if (written.kind === 'slice') {
      const { from, to, step } = written
      const [start, end, stride] = [from, to, step].map((part) => part && this.evaluate(part))
      return { kind: 'slice', from: start, to: end, step: stride }
    }
    const { position } = written
    const isNone = position.kind === 'name' && position.name === 'None' && !this.names.has('None')
    return isNone ? { kind: 'newAxis' } : { kind: 'at', position: this.evaluate(position) }
  }

  private call(call: ExpressionOf<'call'>): Value {
    const { text: name, span: callee } = call.callee
    const own = this.functions.get(name)
    if (own) return this.callOwn(call, own)
    if (isOp(name)) {
      if (this.builder.isClientLine) {
        const message = `A client line computes in the clear, so it has no SEAL call ${name}. It decrypts what it names by itself; write a formula.`
        refuse('type', callee, message)
      }
      const wanted: readonly Operand[] = OPERATIONS[name].operands
      const named = call.options.some((option) => option.name.text === 'scale')
      const optional = (operand: Operand): boolean =>
        operand.optional ?? (named && operand.kind === 'scaleBits')
      const operands = this.operands(
        call,
        wanted.map((operand) => operand.name + (optional(operand) ? '?' : '')),
      )
      const options = new Map(call.options.map((o) => [o.name.text, this.evaluate(o.value)]))
      const written = { op: name, callee, origin: call.span, operands, options }
      return rawCall(this.at(call.span), written)
    }
    if (isFunctionName(name)) {
      const definition: FunctionDefinition = FUNCTIONS[name]
      const operands = this.operands(call, definition.operands)
      const options = this.options(call, Object.keys(definition.options ?? {}))
      return this.noteIfKnown(operands, definition.build(this.at(call.span), operands, options))
    }
    if (this.names.get(name) === null) throw new AlreadyReported()
    const known = [...this.functions.keys(), ...Object.keys(OPERATIONS), ...Object.keys(FUNCTIONS)]
    const { hint, meant } = helpWithFunction(name, known)
    return refuse(
      'unknown-name',
      callee,
      `There is no function ${name}.${hint}`,
      meant ?? undefined,
    )
  }

  private operands(call: ExpressionOf<'call'>, wanted: readonly string[]): Value[] {
    const { text: name } = call.callee
    const least = wanted.filter((operand) => !operand.endsWith('?')).length
    const most = wanted.at(-1)?.endsWith('...') ? Infinity : wanted.length
    const given = call.operands.length
    if (given < least || given > most) {
      const message = `The call reads ${name}(${wanted.join(', ')}), but it has ${plural(given, 'operand')} here.`
      refuse('type', call.span, message)
    }
    return call.operands.map((operand) => this.evaluate(operand))
  }

  private options({ callee, options }: ExpressionOf<'call'>, known: string[]): Options {
    const values: Options = {}
    for (const { name, value } of options) {
      if (!known.includes(name.text)) {
        const takes =
          known.length > 0
            ? `takes ${known.join(', ')}, but no ${name.text}`
            : 'takes no named operands'
        refuse('type', name.span, `${callee.text} ${takes}.`)
      }
      if (values[name.text]) refuse('type', name.span, `${name.text} is given twice.`)
      values[name.text] = this.evaluate(value)
    }
    return values
  }

  private callOwn(
    call: ExpressionOf<'call'>,
    { name, parameters, body }: StatementOf<'fn'>,
  ): Value {
    const names = parameters.map(({ text }) => text)
    const operands = this.operands(call, names)
    this.options(call, [])
    const [outer, caller] = [this.frame, this.at(call.span).span]
    this.countSteps(caller)
    if (this.depth >= LIMITS.nesting) {
      const message = `${name.text} is called more than ${LIMITS.nesting} deep. A function cannot call itself; use a for loop.`
      refuse('limit', caller, message)
    }
    this.frame = { caller, names: new Map(names.map((text, i) => [text, operands[i]])) }
    this.depth++
    try {
      return this.evaluate(body)
    } catch (problem) {
      // Deep expressions in deep calls can exhaust the stack before either limit is met.
      if (!(problem instanceof RangeError) || outer) throw problem
      return refuse('limit', caller, `The calls of ${name.text} are nested too deep.`)
    } finally {
      this.frame = outer
      this.depth--
    }
  }
}
