import { compile, type Planned } from '../compiler/compile.ts'
import { tightRange } from '../circuit/declared-ranges.ts'
import { setSetting, textOf } from '../language/edits.ts'
import { allExpressions, allStatements, type SettingName } from '../language/syntax.ts'
import { ancestry, isManaged } from '../model/circuit.ts'
import { isError, type Fix } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import { traitsOf } from '../model/operations.ts'
import { slotCount } from '../model/parameters.ts'
import { isInOrder } from '../model/placement.ts'
import { lengthOf } from '../model/values.ts'
import type { Data, Input, Step } from '../model/plan.ts'
import { unnamedStepNamer } from '../model/step-names.ts'
import { keyOf } from '../analysis/key-checks.ts'
import { pinnedSettings } from './parameters.ts'
import type { Failure } from '../model/results.ts'
import { dataText, listText, tensorText } from './expanding/data-text.ts'
import { OriginalLines } from './expanding/original-lines.ts'

/** The program as the raw calls of its plan, with the parameters written out. */
export function expand(text: string, reader: FileReader): Fix | Failure {
  const compiled = compile(text, reader)
  const problem = compiled.diagnostics.find(isError)
  if (problem) return { failure: `Mend line ${problem.span.line} first: ${problem.message}` }
  if (!compiled.plan) return { failure: 'The program has no SEAL calls.' }
  if (!compiled.prepared.circuit.nodes.some(isManaged))
    return { failure: 'The program has only raw calls already.' }
  const { clear, outputs, parameters } = compiled.plan
  const own = [...clear.values()].find(({ kind, guard }) => kind === 'decrypt' && !guard)
  if (own)
    return { failure: `Line ${own.span.line} is the client's, and raw calls cannot say that.` }
  const shuffled = outputs.find(({ placements }) => !isInOrder(placements, slotCount(parameters)))
  if (shuffled)
    return {
      failure: `The values of ${shuffled.name} do not lie in order, which raw calls cannot say.`,
    }
  const program = new Printer(compiled).print()
  if (
    program.length > LIMITS.programCharacters ||
    compiled.plan.steps.length > LIMITS.unrolledSteps
  ) {
    return {
      failure: `Its ${compiled.plan.steps.length} calls and their data would be more than a program may have.`,
    }
  }
  // A formula gets round a factor that is zero while it runs, and a raw call cannot.
  const fault = compile(program, reader).diagnostics.find(isError)
  if (fault) return { failure: `As raw calls it would fail. ${fault.message}` }
  return { title: 'Expand to raw calls', program }
}

const usingText = (keySet: string): string => (keySet === MAIN_KEY_SET ? '' : ` using ${keySet}`)

/** An encoding without a name is written inside the call that uses it. */
const isInline = ({ op, name }: Step): boolean => op === 'encode' && !name

class Printer {
  private readonly compiled: Planned
  private readonly original: OriginalLines
  private readonly unnamed: (step: number) => string
  /** How each step's result is written where it is an operand. */
  private readonly references: string[] = []
  private readonly taken: Set<string>

  constructor(compiled: Planned) {
    const { program, plan, prepared } = compiled
    this.compiled = compiled
    const stepLines = plan.steps.flatMap((step) => (isInline(step) ? [] : step.span.line))
    // What the client computes or encodes is written as the numbers that it encrypts.
    const clientLines = prepared.circuit.nodes.flatMap(({ encoding, clientOnly, span }) =>
      encoding || clientOnly ? span.line : [],
    )
    this.original = new OriginalLines(program, new Set([...stepLines, ...clientLines]))
    this.unnamed = unnamedStepNamer(prepared.circuit.bindings.map(({ name }) => name))
    this.taken = new Set(['pi', ...this.original.names, ...plan.outputs.map(({ name }) => name)])
  }

  print(): string {
    const blocks: string[][] = []
    let line = 0
    const { steps, outputs } = this.compiled.plan
    // Raw calls make no claims, so they have no guards.
    const shown = [...steps.keys()].filter((index) => steps[index].raw || steps[index].name)
    const needed = ancestry(steps, [...shown, ...outputs.flatMap(({ parts }) => parts)])
    steps.forEach((step, index) => {
      const text = needed.has(index) && this.statement(step, index)
      if (!text) return
      const before = step.span.line === line ? [] : this.original.upTo(step.span.line)
      // A line that stays as it was needs no comment that repeats it.
      blocks.push(before.at(-1) === `# ${text}` ? before.slice(0, -1) : before, [text])
      line = step.span.line
    })
    const lines = [blocks.flat(), this.original.rest(), this.outputs(), ''].flat()
    return this.withSettings(lines.join('\n').replace(/\n{3,}/g, '\n\n'))
  }

  private withSettings(text: string): string {
    const { plan, settings, prepared } = this.compiled
    const { parameters, parametersFile } = plan
    const scale = parameters.scaleBits === null ? null : `${parameters.scaleBits} bits`
    const written = {
      ...(parametersFile === null ? pinnedSettings(parameters) : { scale }),
      precision: null,
      // A comparison's polynomial is meant to wrap around.
      ...(!settings.wrap &&
        prepared.circuit.nodes.some(
          ({ kind, holds }) => kind === 'compare' && holds !== 'data',
        ) && { wrap: 'signed' }),
    }
    return Object.entries(written).reduce(
      (program, [name, value]) => setSetting(program, name as SettingName, value),
      text,
    )
  }

  private nameFor(index: number, wanted = this.compiled.plan.steps[index].name): string {
    const stem = wanted ?? this.unnamed(index)
    let name = stem
    for (let number = 1; this.taken.has(name); number++) name = `${stem}_${number}`
    this.taken.add(name)
    this.references[index] = name
    return name
  }

  /** Null for a step that has no line of its own. */
  private statement(step: Step, index: number): string | null {
    const { steps, inputs, clear } = this.compiled.plan
    const { op, data, integer, scale, level, keySet } = step
    const source = traitsOf(op).encrypts ? steps[step.operands[0]]?.data : undefined
    const value = source?.source && clear.get(source.source.value)
    const input = value?.kind === 'input' ? inputs[value.input] : null
    if (input?.secret && source) return this.secret(step, index, source, input)
    if (step.load) {
      const node = this.compiled.prepared.circuit.nodes.find(
        (it) => it.kind === 'load' && it.span === step.span,
      )
      const range = node?.kind === 'load' && node.range ? ` in ${node.range.join('..')}` : ''
      const quote = step.load.file.includes('"') ? "'" : '"'
      return `${step.result === 'ciphertext' ? 'secret' : 'public'} ${this.nameFor(index)} = load(${quote}${step.load.file}${quote})${range}${usingText(keySet)}`
    }
    const operands = [
      ...(data ? [dataText(data)] : step.operands.map((operand) => this.references[operand])),
      ...(integer === undefined ? [] : [integer]),
      ...(scale === undefined ? [] : [`scale: ${scale}`]),
      ...(level === undefined ? [] : [`level: ${level}`]),
    ]
    const call = `${op}(${operands.join(', ')})`
    if (isInline(step)) {
      this.references[index] = call
      return null
    }
    return `${this.nameFor(index)} = ${call}${keyOf(step) ? usingText(keySet) : ''}`
  }

  private secret(step: Step, index: number, data: Data, input: Input): string {
    const { program } = this.compiled
    const statement = allStatements(program.statements).find(
      ({ span }) => span.start === input.span.start,
    )
    const isWhole =
      data.values.length === input.values.length && isInOrder([data.source?.placement ?? []], 0)
    // The user's own words are kept where they mean the same anywhere.
    const standsAlone =
      statement?.kind === 'data' &&
      isWhole &&
      allExpressions([statement]).every(
        (part) =>
          part.kind !== 'name' &&
          (part.kind !== 'call' ||
            ['linspace', 'fill', 'csv', 'npy', 'coefficients'].includes(part.callee.text)),
      )
    const whole = isWhole && data.reading === 'slots' ? tensorText(input) : undefined
    const text =
      input.shape.length === 0 && data.period === 1
        ? tensorText(input)
        : dataText(data, standsAlone ? textOf(program.text, statement.value.span) : whole)
    const value = step.op === 'encryptSymmetric' ? `symmetric(${text})` : text
    // The zeros between numbers that are spread out are data now.
    const { low, high } = isWhole
      ? input.range
      : tightRange([input.range.low, input.range.high, 0n])
    return `secret ${this.nameFor(index, input.name)} = ${value} in ${low}..${high}${usingText(step.keySet)}`
  }

  private outputs(): string[] {
    const { steps, outputs } = this.compiled.plan
    return outputs.flatMap(({ name, shape, parts, value: node, keySet, reading }) => {
      const known = node === undefined ? null : this.compiled.truth.outputs.get(node)
      const clear = known?.slice(0, lengthOf(shape))
      const sources = parts.map((part) => this.references[part])
      const keepsShape =
        !clear && (steps[parts[0]].result !== 'ciphertext' || reading === 'coefficients')
      const shaped = `shaped(${shape.length === 0 ? 1 : listText(shape)}, ${sources.join(', ')})`
      const value = clear ? tensorText({ shape, values: clear }) : keepsShape ? sources[0] : shaped
      return [`${name} = ${value}`, `output ${name}${usingText(keySet)}`]
    })
  }
}
