import { aimedError } from '../analysis/accuracy.ts'
import type { Truth } from '../analysis/circuit-oracle.ts'
import { valueOperands } from '../analysis/hazards.ts'
import { asSentence } from '../analysis/labels.ts'
import { overflows, wrappedNodes } from '../analysis/overflow.ts'
import type { Planned } from '../compiler/compile.ts'
import { formatScalar } from '../math/scalar.ts'
import { ancestry, handedOver } from '../model/circuit.ts'
import { error, inOrder, isError, warning, type Diagnostic } from '../model/diagnostic.ts'
import type { OutputResult, Verdict } from '../model/results.ts'
import type { Execution } from '../runtime/execution.ts'
import { Causes } from './causes.ts'
import { DataCauses } from './data-causes.ts'
import { judgeOutputs, truthOf, type JudgedOutput } from './outputs.ts'
import { foreseen, mayHarm, unforeseen } from './refusals.ts'
import { risks } from './risks.ts'
import { StepVerdicts } from './steps.ts'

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
  private readonly inData: DataCauses
  private readonly steps: StepVerdicts
  private readonly found: Diagnostic[] = []

  constructor(compiled: Planned, execution: Execution) {
    this.compiled = compiled
    this.execution = execution
    this.truth = truthOf(compiled, execution)
    this.steps = new StepVerdicts(compiled, execution)
    this.causes = new Causes(compiled, execution, this.truth)
    this.inData = new DataCauses(compiled, execution, this.truth)
  }

  run(): Diagnosis {
    const { compiled, execution, truth, steps, found } = this
    const { plan, prepared, settings } = compiled
    const judged = judgeOutputs(compiled, execution, truth)
    const outputs = judged.map(({ result }) => result)
    for (const { result, output, decrypted } of judged) {
      // A client line can turn integers that are all noise into the right answer, by luck.
      const isNoise = (step: number): boolean =>
        plan.parameters.scheme !== 'ckks' && !output.parts.includes(step) && steps.isWrong(step)
      if (result.values && decrypted.some((step) => steps.isRuined(step) || isNoise(step)))
        Object.assign(result, { verdict: 'wrong', note: null })
    }

    found.push(
      ...foreseen(compiled, execution, steps.verdicts, judged),
      ...unforeseen(compiled, execution),
    )
    if (truth !== compiled.truth && !settings.wrap)
      found.push(...overflows(prepared, truth, plan.parameters))
    for (const [node, diagnostic] of truth.falseClaims)
      if (!compiled.truth.falseClaims.has(node)) found.push(diagnostic)
    found.push(...execution.refusals)
    for (const output of judged) if (output.result.verdict === 'wrong') this.explain(output)
    this.warnOfOtherSteps(judged)
    if (!found.some(isError)) found.push(...risks(compiled), ...this.alarms())
    this.markDerived(judged)
    return { diagnostics: inOrder(found), outputs, verdicts: steps.verdicts }
  }

  private alarms(): Diagnostic[] {
    const byLine = new Map(this.execution.alarms.map((alarm) => [alarm.span.line, alarm]))
    return [...byLine.values()].map(({ span, message }) =>
      warning(
        'precision-lost',
        span,
        `${message} The outputs are right, but generated code refuses such data.`,
      ),
    )
  }

  private warnOfOtherSteps(outputs: JudgedOutput[]): void {
    const { compiled, steps, found } = this
    // An output on or after a line in error is not among these, and may need the step too.
    const knowsAllOutputs = !compiled.diagnostics.some(isError)
    compiled.plan.steps.forEach((step, index) => {
      const isFirst = steps.isWrong(index) && !valueOperands(step).some((i) => steps.isWrong(i))
      if (!isFirst || found.some((known) => known.step === index)) return
      const { code, span, message } = this.blame(index, steps.allowedAt(index))
      const isHarmless = knowsAllOutputs && !mayHarm(compiled.plan, index, outputs)
      const ending = isHarmless ? ' No output is harmed by it.' : ''
      found.push({ ...warning(code, span, message + ending), step: index })
    })
  }

  private blame(step: number, allowedError: number): Diagnostic {
    const [code, message] = this.causes.of(step, allowedError)
    return { ...error(code, this.compiled.plan.steps[step].span, asSentence(message)), step }
  }

  /** Follows a wrong output back to where it went wrong. It always leaves an error. */
  private explain(judged: JudgedOutput): void {
    const { result, output, node, miss, decrypted } = judged
    const { steps, found } = this
    const { plan, prepared, settings } = this.compiled
    const sources = ancestry(prepared.circuit.nodes, [node])
    if ([...this.truth.falseClaims.keys()].some((claimed) => sources.has(claimed))) return
    const outside = this.inData.outsideDeclaredRange(node)
    if (outside) return void found.push(outside)

    const isGross = decrypted.some((part) => steps.isWrong(part))
    // Inside a gap the polynomial is steep, so there the noise looks too large as well.
    const inGap = isGross ? null : this.inData.insideGap(node)
    if (inGap) return void found.push(inGap)
    const wasForeseen = miss && miss.error <= aimedError(prepared.precision, prepared.ranges[node])
    const isConceded = wasForeseen && prepared.precision.concession > 0
    if (isConceded && !isGross) return void found.push(this.inData.tooFine(judged, miss))

    // The plan holds the polynomial's values, and those have half the tolerance to themselves.
    const allowed = (miss?.allowed ?? Infinity) / (prepared.approximations.size > 0 ? 2 : 1)
    const isWrong = (index: number): boolean =>
      isGross ? steps.isWrong(index) : (steps.errorAt(index) ?? 0) > allowed
    const wrongOperands = plan.steps.map((step) => ({
      operands: valueOperands(step).filter(isWrong),
    }))
    const chain = ancestry(wrongOperands, (isGross ? decrypted : output.parts).filter(isWrong))
    const firsts = [...chain].filter((index) => wrongOperands[index].operands.length === 0)
    for (const index of firsts) {
      if (found.some((known) => known.step === index && isError(known))) continue
      found.push(this.blame(index, isGross ? steps.allowedAt(index) : (miss?.allowed ?? 0)))
    }
    const wrapped = wrappedNodes(prepared, this.truth, plan.parameters.plainModulus)
    const wraps =
      !settings.wrap &&
      handedOver(prepared.circuit).some((read) => sources.has(read) && wrapped.has(read))
    const hasWrongKey = found.some(({ span, code }) => span === output.span && code === 'wrong-key')
    if (firsts.length > 0 || wraps || hasWrongKey) return
    const by = result.maxError === null ? '' : ` by ${formatScalar(result.maxError, 3)}`
    const message = `${output.name} differs from plain arithmetic${by}, although SEAL did what it was told. Please report this program.`
    found.push(
      this.inData.magnifiedByClient(judged) ??
        (wasForeseen ? this.inData.tooFine(judged, miss) : error('internal', output.span, message)),
    )
  }

  /** No tick for a step that wrapped around, holds a wrong output, or stems from a file. */
  private markDerived(outputs: JudgedOutput[]): void {
    const { plan, prepared, schedule, settings } = this.compiled
    const { verdicts } = this.steps
    const fromFile: boolean[] = []
    plan.steps.forEach((step, index) => {
      fromFile.push(!!step.load || valueOperands(step).some((operand) => fromFile[operand]))
      if (fromFile[index] && verdicts[index] === 'right') verdicts[index] = 'unchecked'
    })
    const wrapped = settings.wrap
      ? []
      : wrappedNodes(prepared, this.truth, plan.parameters.plainModulus)
    const wrong = [
      ...[...wrapped].flatMap((node) => schedule.parts[node]?.map(({ step }) => step) ?? []),
      ...outputs.flatMap(({ result, output }) =>
        result.verdict === 'wrong' && output.keySet === plan.steps[output.parts[0]]?.keySet
          ? output.parts
          : [],
      ),
    ]
    for (const index of wrong) if (this.execution.entries[index]) verdicts[index] = 'wrong'
  }
}
