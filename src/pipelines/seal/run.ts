import { evaluateCircuit } from '../../analysis/circuit-oracle.ts'
import { valueAncestry } from '../../analysis/hazards.ts'
import { SlotArithmetic } from '../../analysis/slot-arithmetic.ts'
import type { Planned } from '../../compiler/compile.ts'
import { isShownSigned } from '../../compiler/outputs.ts'
import { centre, reduce } from '../../math/modular.ts'
import type { Scalar } from '../../math/scalar.ts'
import { ancestry } from '../../model/circuit.ts'
import { slotCount } from '../../model/parameters.ts'
import { indicesBySlot, slotsFilled } from '../../model/placement.ts'
import { isEncryption } from '../../model/plan.ts'
import { summarize } from './summary.ts'
import { diagnose, type Diagnosis } from '../../diagnosis/diagnose.ts'
import { budgetIsInDoubt } from '../../diagnosis/steps.ts'
import type { PooledEngine } from '../../runtime/engine-pool.ts'
import { execute, type Execution, type ExecutionOptions } from '../../runtime/execution.ts'
import { Gauge } from '../../runtime/measure.ts'
import { NO_TIME, NOT_RUN, runResult } from '../results.ts'
import type { FinishedRun, SaveOptions } from '../pipeline.ts'
import { writerFor } from './saving.ts'
import type {
  Failure,
  Progress,
  RunOptions,
  RunResult,
  StepDetail,
  StepTrace,
} from '../../model/results.ts'
import type { Entry } from '../../runtime/step-cache.ts'

const GONE: Failure = { failure: 'Run the program again to see this value.' }
const SHOWN_COEFFICIENTS = 1024
// An error of exactly 0 has no logarithm, and doubles can show no more than this.
const MOST_PRECISION_BITS = 64

/** One run of a plan, which can be asked about its steps until the next one starts. */
export class SealRun implements FinishedRun {
  private readonly compiled: Planned
  private readonly pooled: PooledEngine
  private readonly options: ExecutionOptions
  private readonly ms: Execution['ms']
  private readonly diagnosis: Diagnosis
  private readonly nodeOfStep: Map<number, number>
  private execution: Execution

  constructor(
    compiled: Planned,
    pooled: PooledEngine,
    options: RunOptions,
    onProgress: (progress: Progress) => void,
  ) {
    const trace = (options.trace ?? true) || budgetIsInDoubt(compiled)
    const { fresh = false, once = false, untilLine = Infinity } = options
    const { steps } = compiled.plan
    const included = ancestry(
      steps,
      [...steps.keys()].filter((index) => steps[index].span.line <= untilLine),
    )
    this.compiled = compiled
    this.pooled = pooled
    this.nodeOfStep = this.nodesByStep()
    const includes = (index: number): boolean => included.has(index)
    this.options = { trace, fresh: false, once, includes, onProgress }
    this.execution = this.execute({ fresh })
    this.ms = this.execution.ms
    this.diagnosis = diagnose(compiled, this.execution)
    // Finding where an output went wrong takes the trace after all.
    if (!trace && this.diagnosis.outputs.some(({ verdict }) => verdict === 'wrong')) {
      this.execution = this.execute({ trace: true })
      this.diagnosis = diagnose(compiled, this.execution)
    }
  }

  /** Whether its values can still be looked at. Two other sets of parameters push them out. */
  private get isHeld(): boolean {
    return !this.pooled.closed
  }

  private execute(changes: Partial<ExecutionOptions>): Execution {
    return execute(this.pooled.engine, this.pooled.cache, this.compiled.plan, {
      ...this.options,
      ...changes,
    })
  }

  result(): RunResult {
    const { diagnostics, outputs } = this.diagnosis
    return runResult(summarize(this.compiled), {
      diagnostics,
      trace: this.execution.entries.map((entry, index) =>
        this.traceOf(entry, index, this.nodeOfStep.get(index)),
      ),
      outputs,
      ms: { ...NO_TIME, ...this.ms },
      heapBytes: this.pooled.engine.heapBytes(),
    })
  }

  /** Views share a step. It then goes by the first named one that has the most axes. */
  private nodesByStep(): Map<number, number> {
    const { schedule, prepared } = this.compiled
    const rank = (index: number): number => {
      const { name, shape } = prepared.circuit.nodes[index]
      return name === undefined ? -1 : shape.length
    }
    const nodes = new Map<number, number>()
    schedule.parts.forEach((parts, node) => {
      for (const { step } of parts ?? []) {
        const earlier = nodes.get(step)
        if (earlier === undefined || rank(node) > rank(earlier)) nodes.set(step, node)
      }
    })
    return nodes
  }

  /** Integers as the outputs show them: signed, or from 0 where the value needs that. */
  private shown(values: readonly Scalar[], node: number | undefined): Scalar[] {
    const { plan, schedule, truth, settings } = this.compiled
    const { plainModulus } = plan.parameters
    if (plainModulus === null) return [...values]
    const signed =
      node === undefined ? settings.wrap !== 'allow' : isShownSigned(schedule, truth, node)
    return values.map((value) => (signed ? centre : reduce)(value as bigint, plainModulus))
  }

  private traceOf(entry: Entry | null, index: number, node: number | undefined): StepTrace {
    if (!entry)
      return { ...NOT_RUN, status: this.execution.failures.has(index) ? 'failed' : 'skipped' }
    const { state, bytes, ms } = entry
    const measurement = entry.traced?.measurement
    const verdict = this.diagnosis.verdicts[index]
    const error =
      this.compiled.plan.parameters.scheme === 'ckks' && verdict !== 'unchecked'
        ? measurement?.error
        : null
    return {
      status: 'done',
      state,
      verdict,
      noiseBudget: measurement?.noiseBudget ?? null,
      precisionBits:
        typeof error === 'number'
          ? Math.max(-1024, Math.min(MOST_PRECISION_BITS, -Math.log2(error)))
          : null,
      bytes: bytes || null,
      ms,
      preview: measurement ? this.shown(measurement.preview, node) : null,
    }
  }

  /** A step's value, made again if memory did not allow keeping it. */
  private entry(index: number, traced: boolean): Entry | null {
    const entry = this.execution.entries[index]
    if (!entry || (entry.held && (entry.traced?.content || !traced))) return entry ?? null
    this.execution = this.execute({ keep: index, trace: traced || this.options.trace })
    return this.execution.entries[index]
  }

  async save(index: number, options: SaveOptions): Promise<Uint8Array | Failure> {
    const { steps, parameters } = this.compiled.plan
    const writer = await writerFor(parameters, options)
    if (!this.isHeld) return GONE
    const { op, result, operands, keySet } = steps[index] ?? {}
    if (!this.execution.entries[index]) return { failure: 'That step did not run.' }
    if (result === 'clear')
      return { failure: 'Decoded numbers are no SEAL object; save the plaintext.' }
    const { engine } = this.pooled
    const { seeded, compression } = writer.form
    const saved =
      seeded && isEncryption(op) && engine.hasSecretKey(keySet)
        ? engine.saveSeededEncryption(this.entry(operands[0], false)!.held!, keySet, compression)
        : engine.save(this.entry(index, false)!.held!, compression)
    const layout = this.layoutOf(index)
    const length = layout ? slotsFilled(layout.placement) : slotCount(parameters)
    return writer.objection() ?? writer.valueFile(saved, result, length)
  }

  /** Undefined for a step that is no value of the program, such as a partial sum. */
  private layoutOf(index: number): StepDetail['layout'] {
    const { prepared, schedule } = this.compiled
    const node = this.nodeOfStep.get(index)
    const placements = node === undefined ? null : schedule.placements[node]
    if (node === undefined || !placements) return undefined
    const part = schedule.parts[node]?.findIndex(({ step }) => step === index) ?? 0
    const { shape } = prepared.circuit.nodes[node]
    return { shape, placement: placements[part], part, parts: placements.length }
  }

  inspect(index: number): StepDetail | Failure {
    if (!this.isHeld) return GONE
    const entry = this.entry(index, true)
    if (!entry) return { failure: 'That step did not run.' }
    const { plan } = this.compiled
    const { engine } = this.pooled
    const step = plan.steps[index]
    const { content } = entry.traced!
    const slots = new SlotArithmetic(plan.parameters, plan.parameters.plainModulus)
    const read = new Gauge(engine, plan.parameters, slots).read(step, entry.held!, content)
    const fromFile = [...valueAncestry(plan, [index])].some((source) => plan.steps[source].load)
    const reading = read?.reading ?? content?.reading ?? 'slots'

    const node = this.nodeOfStep.get(index)
    const room = slotCount(plan.parameters)
    const layout = this.layoutOf(index)
    const indices = layout ? indicesBySlot(layout.placement) : null
    const length = (indices ?? content?.values)?.length ?? room
    const unreadable =
      step.result === 'ciphertext' && !engine.hasSecretKey(step.keySet)
        ? `Key set ${step.keySet} has no secret key.`
        : 'SEAL cannot decode it in this form.'
    const wrapped = read?.measurement.error === 0 && this.diagnosis.verdicts[index] === 'wrong'
    return {
      reading,
      length: Math.min(room, length),
      ...(layout && { layout }),
      decrypted: read && this.shown(read.values, node),
      expected:
        content && !fromFile
          ? this.expected(
              slots.read(content, reading),
              wrapped ? node : undefined,
              node,
              indices ?? [],
            )
          : null,
      note: read
        ? fromFile
          ? 'An input came from a file, so nothing says what this should be.'
          : null
        : unreadable,
      coefficients: engine.firstCoefficients(entry.held!, SHOWN_COEFFICIENTS),
    }
  }

  /** The plan's slots are residues, so for a value that wrapped around the true numbers go first. */
  private expected(
    residues: Scalar[],
    wrapped: number | undefined,
    node: number | undefined,
    indices: number[],
  ): Scalar[] {
    const shown = this.shown(residues, node)
    if (wrapped === undefined) return shown
    const { circuit } = this.compiled.prepared
    const asOutput = {
      ...circuit,
      outputs: [{ name: '', node: wrapped, keySet: '', span: circuit.nodes[wrapped].span }],
    }
    const meant =
      evaluateCircuit(asOutput, this.compiled.plan.parameters).outputs.get(wrapped) ?? []
    return shown.map((value, slot) => meant[indices[slot]] ?? value)
  }
}
