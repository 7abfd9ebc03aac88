import type { Compiled, Planned } from '../compiler/compile.ts'
import { textOf } from '../language/edits.ts'
import { allExpressions, allStatements } from '../language/syntax.ts'
import { isComplex, isZero, type Scalar } from '../math/scalar.ts'
import { isManaged } from '../model/circuit.ts'
import { isError, type Fix } from '../model/diagnostic.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import type { Data, Step } from '../model/plan.ts'
import { nest, type Tensor } from '../model/values.ts'
import { keyOf } from '../analysis/key-checks.ts'
import { pinnedSettings } from './parameters.ts'
import type { Failure } from '../model/results.ts'

/** The program as the raw calls of its plan, with the parameters written out. */
export function expand(compiled: Compiled): Fix | Failure {
  const problem = compiled.diagnostics.find(isError)
  if (problem || !compiled.plan)
    return { failure: `Mend line ${problem!.span.line} first: ${problem!.message}` }
  if (!compiled.prepared.circuit.nodes.some(isManaged))
    return { failure: 'The program has only raw calls already.' }
  const program = new Printer(compiled).print()
  if (
    program.length > LIMITS.programCharacters ||
    compiled.plan.steps.length > LIMITS.unrolledSteps
  ) {
    return {
      failure: `Its ${compiled.plan.steps.length} calls and their data would be more than a program may have.`,
    }
  }
  return { title: 'Expand to raw calls', program }
}

function numberText(x: Scalar): string {
  return isComplex(x) ? `${x.re} ${x.im < 0 ? '-' : '+'} ${Math.abs(x.im)}i` : String(x)
}

const listText = (items: unknown): string =>
  Array.isArray(items) ? `[${items.map(listText).join(', ')}]` : numberText(items as Scalar)

const tensorText = ({ shape, values }: Tensor): string => listText(nest(values, shape))

function dataText({ values, period, reading }: Data, written?: string): string {
  if (period === 1 && !written) return numberText(values[0])
  const used =
    period === null
      ? values
      : values.slice(0, Math.max(1, values.findLastIndex((x) => !isZero(x)) + 1))
  const list = written ?? listText(used)
  if (reading === 'coefficients') return written ?? `coefficients(${list})`
  return period === null ? list : `tile(${list}, ${period})`
}

const usingText = (keySet: string): string => (keySet === MAIN_KEY_SET ? '' : ` using ${keySet}`)

class Printer {
  private readonly compiled: Planned
  private readonly lines: string[] = []
  /** How each step's result is written where it is an operand. */
  private readonly references: string[] = []
  private readonly taken: Set<string>
  private readonly counts = new Map<string, number>()

  constructor(compiled: Planned) {
    this.compiled = compiled
    this.taken = new Set(['pi', ...compiled.plan.outputs.map(({ name }) => name)])
  }

  print(): string {
    const { program, plan } = this.compiled
    const sourceLines = program.text.split(/\r\n?|\n/)
    this.lines.push(...this.settings())
    let line = 0
    plan.steps.forEach((step, index) => {
      const text = this.statement(step, index)
      if (!text) return
      if (step.span.line !== line)
        this.lines.push('', `# ${sourceLines[step.span.line - 1].trim().slice(0, 100)}`)
      line = step.span.line
      this.lines.push(text)
    })
    this.lines.push('', ...this.outputs(), '')
    return this.lines.join('\n')
  }

  private settings(): string[] {
    const { program, plan, settings, prepared } = this.compiled
    const pinned =
      plan.parametersFile === null ? Object.entries(pinnedSettings(plan.parameters)) : []
    if (plan.parametersFile !== null && plan.parameters.scaleBits !== null)
      pinned.push(['scale', `${plan.parameters.scaleBits} bits`])
    const replaced = ['scheme', 'degree', 'coeff', 'primes', 'plain', 'scale', 'precision']
    const kept = program.statements.filter(
      (line) => line.kind === 'setting' && !replaced.includes(line.name),
    )
    // A comparison's polynomial is meant to wrap around.
    const wraps = !settings.wrap && prepared.circuit.nodes.some(({ kind }) => kind === 'compare')
    return [
      `scheme ${plan.parameters.scheme}`,
      ...pinned.filter(([, value]) => value !== null).map(([name, value]) => `${name} ${value}`),
      ...kept.map(({ span }) => textOf(program.text, span)),
      ...(wraps ? ['wrap signed'] : []),
    ]
  }

  private nameFor(index: number, wanted = this.compiled.plan.steps[index].name): string {
    const stem = wanted ? `${wanted}_` : 't'
    let name = wanted
    while (!name || this.taken.has(name)) {
      this.counts.set(stem, (this.counts.get(stem) ?? 0) + 1)
      name = stem + this.counts.get(stem)
    }
    this.taken.add(name)
    return (this.references[index] = name)
  }

  /** Null for an encoding, which is written inside the call that uses it. */
  private statement(step: Step, index: number): string | null {
    const { steps, inputs } = this.compiled.plan
    const { op, data, integer, scale, level, keySet } = step
    const source = op.startsWith('encrypt') ? steps[step.operands[0]]?.data : undefined
    if (source?.input && inputs[source.input.index].secret) return this.secret(step, index, source)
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
    if (op === 'encode' && !step.name) return ((this.references[index] = call), null)
    return `${this.nameFor(index)} = ${call}${keyOf(step) ? usingText(keySet) : ''}`
  }

  private secret(step: Step, index: number, data: Data): string {
    const { program, plan } = this.compiled
    const input = plan.inputs[data.input!.index]
    const statement = allStatements(program.statements).find(
      ({ span }) => span.start === input.span.start,
    )
    // The user's own words are kept where they mean the same anywhere.
    const standsAlone =
      statement?.kind === 'data' &&
      data.values.length === input.values.length &&
      allExpressions([statement]).every(
        (part) =>
          part.kind !== 'name' &&
          (part.kind !== 'call' ||
            ['linspace', 'fill', 'csv', 'coefficients'].includes(part.callee.text)),
      )
    const whole =
      data.values.length === input.values.length && data.reading === 'slots'
        ? tensorText(input)
        : undefined
    const text =
      input.shape.length === 0
        ? tensorText(input)
        : dataText(data, standsAlone ? textOf(program.text, statement.value.span) : whole)
    const value = step.op === 'encryptSymmetric' ? `symmetric(${text})` : text
    return `secret ${this.nameFor(index, input.name)} = ${value} in ${input.range.low}..${input.range.high}${usingText(step.keySet)}`
  }

  private outputs(): string[] {
    const { steps, outputs } = this.compiled.plan
    return outputs.flatMap(({ name, shape, parts, clear, keySet, reading }) => {
      const sources = parts.map((part) => this.references[part])
      const keepsShape =
        !clear && (steps[parts[0]].result !== 'ciphertext' || reading === 'coefficients')
      const shaped = `shaped(${shape.length === 0 ? 1 : listText(shape)}, ${sources.join(', ')})`
      const value = clear ? tensorText({ shape, values: clear }) : keepsShape ? sources[0] : shaped
      return [`${name} = ${value}`, `output ${name}${usingText(keySet)}`]
    })
  }
}
