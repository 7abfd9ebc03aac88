import { valueAncestry, valueOperands } from '../analysis/hazards.ts'
import type { Truth } from '../analysis/circuit-oracle.ts'
import { overflows, wrappedNodes } from '../analysis/overflow.ts'
import { asSentence } from '../analysis/labels.ts'
import { grossError } from '../analysis/accuracy.ts'
import { transparentMessage } from '../analysis/verifier.ts'
import { functionLabel } from '../compiler/approximations.ts'
import type { Planned } from '../compiler/compile.ts'
import { holds } from '../compiler/trial.ts'
import { formatScalar, realPart } from '../math/scalar.ts'
import { ancestry, isManaged } from '../model/circuit.ts'
import { error, inOrder, isError, warning, type Diagnostic } from '../model/diagnostic.ts'
import { formatScale } from '../model/figures.ts'
import { Causes } from './causes.ts'
import type { Execution } from '../runtime/execution.ts'
import type { OutputResult, Verdict } from '../model/results.ts'
import { judgeOutputs, truthOf, type JudgedOutput } from './outputs.ts'

export interface Diagnosis {
  diagnostics: Diagnostic[]
  outputs: OutputResult[]
  /** By step. */
  verdicts: Verdict[]
}

/** Judges a run: what is wrong, where it first went wrong, and why. */
export function diagnose(compiled: Planned, execution: Execution): Diagnosis {
  return new Judge(compiled, execution).run()
}

class Judge {
  private readonly compiled: Planned
  private readonly execution: Execution
  private readonly truth: Truth
  private readonly causes: Causes
  private readonly verdicts: Verdict[]
  private readonly found: Diagnostic[] = []

  constructor(compiled: Planned, execution: Execution) {
    this.compiled = compiled
    this.execution = execution
    this.truth = truthOf(compiled, execution)
    this.causes = new Causes(compiled, execution)
    this.verdicts = this.judgeSteps()
  }

  run(): Diagnosis {
    const { compiled, execution, truth, verdicts, found } = this
    const { plan, prepared, settings } = compiled
    const outputs = judgeOutputs(compiled, execution, truth)
    found.push(...this.foreseen(outputs), ...this.unforeseenRefusals())
    if (truth !== compiled.truth && !settings.wrap) {
      found.push(...overflows(prepared.circuit, truth, plan.parameters, prepared.ranges))
    }
    for (const [node, diagnostic] of truth.falseClaims)
      if (!compiled.truth.falseClaims.has(node)) found.push(diagnostic)
    for (const judged of outputs) {
      const isGarbage =
        judged.result.values &&
        judged.output.parts.some(
          (part) => verdicts[part] === 'wrong' && this.errorAt(part) === null,
        )
      if (isGarbage) Object.assign(judged.result, { verdict: 'wrong', note: null })
      if (judged.result.verdict === 'wrong') this.explain(judged)
    }
    verdicts.forEach((verdict, index) => {
      const isFirst =
        verdict === 'wrong' &&
        valueOperands(plan.steps[index]).every((i) => verdicts[i] !== 'wrong')
      if (isFirst && !found.some(({ step }) => step === index))
        this.blame(index, this.allowedAt(index), warning)
    })
    if (!found.some(isError)) found.push(...this.risks())
    this.markDerived(outputs)
    return { diagnostics: inOrder(found), outputs: outputs.map(({ result }) => result), verdicts }
  }

  private errorAt(index: number): number | null {
    return this.execution.entries[index]?.traced?.measurement?.error ?? null
  }

  /** The error past which a step is wrong whatever its part in the program. */
  private allowedAt(index: number): number {
    const { plan, schedule } = this.compiled
    if (plan.parameters.scheme !== 'ckks') return 0
    const largest = this.execution.entries[index]!.traced!.measurement!.largest
    // The compiler sizes errors by what a value can be, not by what it is this time.
    const possible = plan.steps[index].raw ? 0 : schedule.values[index].magnitude / 2 ** 12
    return grossError(Math.max(1, largest, possible))
  }

  private judgeSteps(): Verdict[] {
    const { steps, parameters } = this.compiled.plan
    const verdicts: Verdict[] = []
    const unscaledZeros = new Set<number>()
    steps.forEach((step, index) => {
      const entry = this.execution.entries[index]
      const [measurement, measured] = [entry?.traced?.measurement, this.errorAt(index)]
      // Under CKKS a fresh zero has scale 1 until it is given one, and means nothing till then.
      const awaitsScale =
        step.op === 'encryptZero' ||
        (step.operands.length > 0 && valueOperands(step).every((i) => unscaledZeros.has(i)))
      if (awaitsScale && parameters.scheme === 'ckks' && entry?.state.scale === 1)
        unscaledZeros.add(index)
      const inherits = valueOperands(step).some((operand) => verdicts[operand] === 'wrong')
      if (!entry || unscaledZeros.has(index)) verdicts.push('unchecked')
      else if (measured !== null)
        verdicts.push(measured <= this.allowedAt(index) ? 'right' : 'wrong')
      else
        verdicts.push(
          inherits || (step.op === 'load' && measurement?.random) ? 'wrong' : 'unchecked',
        )
    })
    return verdicts
  }

  /** What the compiler said, with SEAL's own words added. Where SEAL did not refuse, it was wrong. */
  private foreseen(outputs: JudgedOutput[]): Diagnostic[] {
    const { diagnostics, hazards, plan } = this.compiled
    const { entries, failures } = this.execution
    const isHazard = new Set(hazards.values())
    const measured = entries.some((entry) => entry?.traced?.measurement)
    return diagnostics.flatMap((diagnostic) => {
      const { step, span } = diagnostic
      if (isHazard.has(diagnostic)) {
        if (step === undefined || !measured || this.verdicts[step] === 'unchecked')
          return [diagnostic]
        const harms = outputs.some(
          ({ result }) => result.verdict !== 'right' && valueAncestry(plan, result.steps).has(step),
        )
        return this.verdicts[step] === 'wrong'
          ? [{ ...diagnostic, severity: harms ? diagnostic.severity : 'warning' }]
          : []
      }
      if (step !== undefined && entries[step]) return []
      const refused =
        step === undefined
          ? this.execution.outputs[plan.outputs.findIndex((output) => output.span === span)]
          : failures.get(step)
      return [typeof refused === 'string' ? { ...diagnostic, sealMessage: refused } : diagnostic]
    })
  }

  private unforeseenRefusals(): Diagnostic[] {
    const { plan, diagnostics } = this.compiled
    const internal = (what: string): string =>
      `SEAL refused ${what} for a reason that Sealpad does not know. Please report this program.`
    const steps = [...this.execution.failures]
      .filter(([index]) => !diagnostics.some(({ step }) => step === index))
      .filter(([index]) => this.compiled.states[index])
      .map(([index, sealMessage]): Diagnostic => {
        const step = plan.steps[index]
        let diagnostic = error('internal', step.span, internal(step.op))
        if (sealMessage.includes('transparent'))
          diagnostic = error('transparent', step.span, transparentMessage(plan, step))
        else if (step.op === 'load')
          diagnostic = error('bad-file', step.span, `SEAL cannot load "${step.load!.file}".`)
        else if (sealMessage.includes('too large')) {
          const message = `The data times the scale ${formatScale(step.scale ?? 1)} is too large for the modulus.`
          diagnostic = error('overflow', step.span, message)
        }
        return { ...diagnostic, sealMessage, step: index }
      })
    const outputs = plan.outputs.flatMap(({ name, span }, position) => {
      const sealMessage = this.execution.outputs[position]
      const known = diagnostics.some(
        (diagnostic) => diagnostic.span === span && isError(diagnostic),
      )
      return typeof sealMessage === 'string' && !known
        ? [{ ...error('internal', span, internal(`to read ${name}`)), sealMessage }]
        : []
    })
    return [...steps, ...outputs]
  }

  private blame(index: number, allowedError: number, severity: typeof error): void {
    const [code, message] = this.causes.of(index, allowedError)
    const ending = severity === warning ? ' No output is harmed by it.' : ''
    this.found.push({
      ...severity(code, this.compiled.plan.steps[index].span, asSentence(message) + ending),
      step: index,
    })
  }

  /** Follows a wrong output back to where it went wrong. It always leaves an error. */
  private explain({ result, output, node, miss }: JudgedOutput): void {
    const allowedError = miss?.allowed ?? 0
    const { plan, prepared, settings } = this.compiled
    const isCkks = plan.parameters.scheme === 'ckks'
    const gross = (index: number): boolean => this.verdicts[index] === 'wrong'
    // The plan holds the polynomial's values, and those have half the tolerance to themselves.
    const fine = (index: number): boolean =>
      isCkks &&
      (this.errorAt(index) ?? 0) > allowedError / (prepared.approximations.size > 0 ? 2 : 1)
    const isWrong = output.parts.some(gross) ? gross : fine
    const chain = ancestry(
      plan.steps.map((step) => ({ operands: valueOperands(step).filter(isWrong) })),
      output.parts.filter(isWrong),
    )
    const firsts = [...chain].filter((index) => !valueOperands(plan.steps[index]).some(isWrong))

    const sources = ancestry(prepared.circuit.nodes, [node])
    if ([...this.truth.falseClaims.keys()].some((claimed) => sources.has(claimed))) return
    const outside = this.outsideDeclaredRange(node)
    if (outside) return void this.found.push(outside)
    for (const index of firsts) {
      if (this.found.some((known) => known.step === index && isError(known))) continue
      this.blame(
        index,
        isWrong === gross && this.errorAt(index) !== null ? this.allowedAt(index) : allowedError,
        error,
      )
    }
    const wraps =
      !settings.wrap &&
      wrappedNodes(prepared.circuit, this.truth, plan.parameters.plainModulus).has(node)
    if (
      firsts.length > 0 ||
      wraps ||
      this.found.some(({ span, code }) => span === output.span && code === 'wrong-key')
    )
      return
    const message = `${output.name} differs from plain arithmetic${result.maxError === null ? '' : ` by ${formatScalar(result.maxError, 3)}`}, although SEAL did what it was told. Please report this program.`
    this.found.push(this.insideGap(node) ?? error('internal', output.span, message))
  }

  private insideGap(output: number): Diagnostic | null {
    const { circuit, approximations } = this.compiled.prepared
    for (const index of [...ancestry(circuit.nodes, [output])].sort((a, b) => a - b)) {
      const [node, closest, gap] = [
        circuit.nodes[index],
        this.truth.closest.get(index),
        approximations.get(index)?.gap,
      ]
      if (node.kind !== 'approximate' || !closest || !gap || closest.distance >= gap) continue
      const [which, from] =
        node.operands.length > 1 ? ['the operands', 'apart'] : ['the operand', 'from 0']
      const message = `${functionLabel(node)} is a polynomial that is right only with ${which} at least ${formatScalar(gap, 3)} ${from}, a 32nd of the range, but at position ${closest.position} that is ${formatScalar(closest.distance, 3)}. A narrower range makes the gap smaller.`
      return error('precision-lost', node.span, message)
    }
    return null
  }

  /** Only a loaded value can be outside its range by now, and polynomials rely on that range. */
  private outsideDeclaredRange(output: number): Diagnostic | null {
    const { prepared, schedule } = this.compiled
    const { nodes } = prepared.circuit
    const sources = [...ancestry(nodes, [output])]
    if (!sources.some((index) => ['approximate', 'compare'].includes(nodes[index].kind)))
      return null
    for (const index of sources) {
      const node = nodes[index]
      if (node.kind !== 'load' || !node.range) continue
      const [low, high] = node.range
      const values =
        this.execution.loaded.get(schedule.parts[index]![0].step)?.values.map(realPart) ?? []
      const slot = values.findIndex((x) => Math.max(low - x, x - high) > (high - low) / 1000)
      if (slot < 0) continue
      const message = `Slot ${slot} of "${node.file}" holds ${formatScalar(values[slot], 4)}, outside the declared range ${low}..${high}. Widen the range, or take a slice of the slots that hold data.`
      return error('out-of-range', node.span, message)
    }
    return null
  }

  /** Written parameters that held this data, but are not expected to hold all data in range. */
  private risks(): Diagnostic[] {
    const { schedule, prepared, plan } = this.compiled
    const { nodes, bindings } = prepared.circuit
    const declared =
      !bindings.some(({ rangeInferred }) => rangeInferred) &&
      !nodes.some(({ kind }) => kind === 'load')
    if (!declared || !nodes.some(isManaged) || holds(schedule)) return []
    const tight = schedule.capacity.bits < 0
    const [code, risk] =
      plan.parameters.scheme !== 'ckks'
        ? (['noise-exhausted', 'the noise budget could run out here'] as const)
        : tight
          ? (['overflow', 'this could outgrow the modulus'] as const)
          : (['precision-lost', `this could miss ${prepared.precision.bits} bits`] as const)
    const { span } = tight ? schedule.capacity : schedule.precision
    return [
      warning(
        code,
        span,
        `This run came out right, but with the written parameters and other data in range, ${risk}.`,
      ),
    ]
  }

  /** No tick for a step that wrapped around, holds a wrong output, or stems from a file. */
  private markDerived(outputs: JudgedOutput[]): void {
    const { plan, prepared, schedule, settings } = this.compiled
    const { verdicts } = this
    const fromFile: boolean[] = []
    plan.steps.forEach((step, index) => {
      fromFile.push(step.op === 'load' || valueOperands(step).some((operand) => fromFile[operand]))
      if (fromFile[index] && verdicts[index] === 'right') verdicts[index] = 'unchecked'
    })
    const wrapped = settings.wrap
      ? []
      : wrappedNodes(prepared.circuit, this.truth, plan.parameters.plainModulus)
    const wrong = [
      ...[...wrapped].flatMap((node) => schedule.parts[node]?.map(({ step }) => step) ?? []),
      ...outputs.flatMap(({ result, output }) =>
        result.verdict === 'wrong' && output.keySet === plan.steps[output.parts[0]].keySet
          ? output.parts
          : [],
      ),
    ]
    for (const index of wrong) if (this.execution.entries[index]) verdicts[index] = 'wrong'
  }
}
