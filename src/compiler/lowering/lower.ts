import { CircuitBuilder, type CircuitTarget } from '../../circuit/builder.ts'
import { checked } from '../../circuit/client.ts'
import { asData, isText, rearranged } from '../../circuit/text.ts'
import { scalar, type Clear, type Value } from '../../circuit/values.ts'
import { concat } from '../../circuit/views.ts'
import { keySetNamed } from '../../language/settings.ts'
import type { Expression, Name, Program, Statement, StatementOf } from '../../language/syntax.ts'
import type { Circuit } from '../../model/circuit.ts'
import { Refusal, refuse, type Diagnostic } from '../../model/diagnostic.ts'
import type { FileReader } from '../../model/files.ts'
import type { KeySetSettings } from '../../model/settings.ts'
import { dataLine, endsOf, loadLine, settleReplaceable, textLine } from './data-lines.ts'
import { AlreadyReported, Evaluator } from './evaluator.ts'

export interface Lowered {
  circuit: Circuit
  diagnostics: Diagnostic[]
  /** The same program, with these inputs twice as long. */
  doubling(inputs: number[]): Lowered
}

/** A line in error is left out, with all that needs it; the rest still makes a circuit. */
export function lower(
  program: Program,
  target: CircuitTarget & { keySets: KeySetSettings[] },
  reader: FileReader,
  doubled: number[] = [],
): Lowered {
  const builder = new CircuitBuilder(target, reader)
  const walker = new StatementWalker(builder, target.keySets, doubled)
  walker.block(program.statements, false)
  const warnings = settleReplaceable(builder)
  return {
    circuit: builder.circuit,
    diagnostics: [...walker.diagnostics, ...warnings],
    doubling: (inputs) => lower(program, target, reader, inputs),
  }
}

class StatementWalker {
  readonly diagnostics: Diagnostic[] = []
  private readonly builder: CircuitBuilder
  private readonly keySets: KeySetSettings[]
  private readonly doubled: number[]
  private readonly evaluator: Evaluator
  private readonly reported = new Set<number>()
  private pastLimit = false

  constructor(builder: CircuitBuilder, keySets: KeySetSettings[], doubled: number[]) {
    this.keySets = keySets
    this.doubled = doubled
    this.builder = builder
    this.evaluator = new Evaluator(builder)
  }

  block(statements: Statement[], inLoop: boolean): void {
    const { nodes } = this.builder.circuit
    for (const statement of statements) {
      if (this.pastLimit) return
      const nodesBefore = nodes.length
      try {
        this.statement(statement, inLoop)
      } catch (problem) {
        if (problem instanceof Refusal) this.report(statement, problem.diagnostic)
        else if (!(problem instanceof AlreadyReported)) throw problem
        if (statement.kind === 'data' || statement.kind === 'assign') {
          this.builder.truncate(nodesBefore)
          this.evaluator.names.set(statement.name.text, null)
        }
      }
    }
  }

  private report({ span }: Statement, diagnostic: Diagnostic): void {
    if (!this.reported.has(span.start)) this.diagnostics.push(diagnostic)
    this.reported.add(span.start)
    this.pastLimit = diagnostic.code === 'limit'
  }

  private statement(statement: Statement, inLoop: boolean): void {
    const { evaluator, builder } = this
    evaluator.line = statement.span.line
    evaluator.countSteps(statement.span)
    const using = 'using' in statement ? statement.using : null
    builder.isClientLine = statement.kind === 'assign' && statement.client
    builder.using = using && keySetNamed(this.keySets, using).name
    switch (statement.kind) {
      case 'setting':
        if (inLoop) refuse('syntax', statement.span, 'A setting cannot be inside a loop.')
        return
      case 'data':
        return this.data(statement)
      case 'assign':
        return this.assign(statement)
      case 'output':
        return statement.names.forEach((name) => this.output(name))
      case 'for':
        return this.loop(statement)
      case 'fn':
        evaluator.functions.set(statement.name.text, statement)
        return
      case 'disabled':
        if (statement.name) evaluator.disabled.set(statement.name, statement.span.line)
        return
      case 'broken':
        if (statement.name) evaluator.names.set(statement.name, null)
    }
  }

  private bind(
    { name: { text: name }, span }: StatementOf<'data' | 'assign'>,
    value: Value,
    data: Clear | null = value.kind === 'clear' ? value : null,
    rangeInferred = false,
  ): void {
    this.evaluator.names.set(name, value.kind === 'clear' ? { ...value, name } : value)
    const node = this.builder.nodeOf(value)
    if (node) node.name ??= name
    if (!node && !data) return
    const index = value.kind === 'node' ? value.index : null
    this.builder.circuit.bindings.push({ name, span, node: index, data, rangeInferred })
  }

  private bindText(
    { name: { text: name }, span }: StatementOf<'data'>,
    { value, data, texts }: ReturnType<typeof textLine>,
  ): void {
    this.evaluator.names.set(name, value)
    const node = value.codes.kind === 'node' ? value.codes.index : null
    this.builder.circuit.bindings.push({ name, span, node, data, rangeInferred: false, texts })
  }

  private assign(statement: StatementOf<'assign'>): void {
    const { evaluator } = this
    const { range, span } = statement
    const value = evaluator.evaluate(statement.value)
    if (!range) return this.bind(statement, value)
    const written = this.writtenRange(range)
    const ends = endsOf(
      evaluator.at(range.span),
      written,
      this.builder.shapeOf(value),
      this.builder.holdsIntegers(value),
    )
    this.bind(statement, checked(evaluator.at(span), value, ends))
  }

  private writtenRange(range: Expression): [Value, Value] {
    return this.ends(range) ?? refuse('syntax', range.span, 'A range reads: in LOW..HIGH.')
  }

  private data(statement: StatementOf<'data'>): void {
    const { evaluator } = this
    const { secret, name, value: expression, range, span } = statement
    const written = range && this.writtenRange(range)
    if (expression.kind === 'call' && expression.callee.text === 'load') {
      if (expression.operands.length !== 1)
        refuse('type', span, 'The call reads load("file name").')
      const file = evaluator.evaluate(expression.operands[0])
      const builder = evaluator.at(span)
      return this.bind(
        statement,
        loadLine(builder, builder.textOf(file, 'The file name'), secret, written),
      )
    }
    const data = asData(evaluator.at(span), evaluator.evaluate(expression))
    const given = secret ? this.nextInput(data) : data
    if (given.kind === 'texts') {
      if (range) refuse('type', range.span, 'Text has no range. Leave out "in".')
      return this.bindText(
        statement,
        textLine(evaluator.at(span), { name: name.text, secret }, given),
      )
    }
    const numbers = evaluator.at(span).clearOf(given, `The data of ${name.text}`)
    const ends = range && written && endsOf(evaluator.at(range.span), written, numbers.shape)
    const { value, data: shown } = dataLine(
      evaluator.at(span),
      { name: name.text, secret },
      numbers,
      ends,
    )
    this.bind(statement, value, shown, secret && !ends)
  }

  private nextInput(data: Value): Value {
    const { builder, doubled } = this
    if (!doubled.includes(builder.circuit.inputs.length)) return data
    return rearranged(builder, data, (rows) => concat(builder, [rows, rows]))
  }

  private ends(expression: Expression): [Value, Value] | null {
    if (expression.kind !== 'binary' || expression.operator !== '..') return null
    return [this.evaluator.evaluate(expression.left), this.evaluator.evaluate(expression.right)]
  }

  private output({ text: name, span }: Name): void {
    const { evaluator, builder } = this
    const value = evaluator.lookUp(name, span)
    if (isText(value)) {
      const message = `${name} is text, which can be compared but not shown. Output a number that stands for it, such as its position.`
      refuse('type', span, message)
    }
    const { outputs, nodes } = evaluator.at(span).circuit
    const earlier = outputs.find((output) => output.name === name)
    if (earlier && value.kind === 'node' && earlier.node === value.index) return
    if (earlier) {
      const message = `${name} is already an output, at line ${earlier.span.line}. Give this value a name of its own.`
      refuse('type', span, message)
    }
    const node = value.kind === 'node' ? value.index : this.clearOutput(value)
    outputs.push({ name, node, keySet: builder.using ?? nodes[node].keySet, span: builder.span })
  }

  /** Clear data that is only shown, so that any kind of number may stay in it. */
  private clearOutput(value: Value): number {
    const { builder } = this
    if (value.kind === 'clear' && value.replaceable) return value.replaceable.node
    const data = builder.clearOf(value, 'An output')
    return builder.constant({
      ...data,
      values: builder.exact ? data.values : builder.inScheme(data),
    })
  }

  private spent(): number[] {
    const { made } = this.builder
    return [this.evaluator.steps, made.clear, made.secret]
  }

  private loop({ name, over, body, span }: StatementOf<'for'>): void {
    const { evaluator } = this
    const ends = this.ends(over)
    const source = ends ? null : evaluator.evaluate(over)
    const builder = evaluator.at(over.span)
    const [low, high] = ends?.map((end) => builder.integerOf(end, 'Each end of ".."')) ?? [0n, 0n]
    const list = source && builder.clearOf(source, 'What a loop runs over')
    if (list && list.shape.length !== 1) {
      refuse('type', over.span, 'A loop runs over a range such as 1..5, or a list of numbers.')
    }
    const rounds = list ? list.values.length : Math.max(0, Number(high - low) + 1)
    evaluator.expectSteps(span, rounds * Math.max(1, body.length))

    const { nodes, loops } = builder.circuit
    const [starts, loopsBefore] = [[nodes.length], loops.length]
    let firstCost: number[] | undefined
    const shadowed = evaluator.names.get(name.text)
    for (let round = 0; round < rounds && !this.pastLimit; round++) {
      if (body.length === 0) evaluator.countSteps(span)
      evaluator.names.set(name.text, scalar(list ? list.values[round] : low + BigInt(round)))
      const before = this.spent()
      this.block(body, true)
      starts.push(nodes.length)
      const cost = this.spent().map((total, i) => total - before[i])
      // Two rounds that cost the same show what the rest would, before any of it is made.
      if (round === 1 && !this.pastLimit && String(cost) === String(firstCost)) {
        const [steps, inClear, inSecret] = cost.map((each) => each * (rounds - 2))
        evaluator.expectSteps(span, steps)
        evaluator.at(span).expectNumbers(inClear, inSecret)
      }
      firstCost ??= cost
    }
    if (loops.length === loopsBefore) loops.push(starts)
    if (shadowed === undefined) evaluator.names.delete(name.text)
    else evaluator.names.set(name.text, shadowed)
  }
}
