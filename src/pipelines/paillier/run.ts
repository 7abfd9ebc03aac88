import { afterRounds, allowedError, worstMiss } from '../../analysis/accuracy.ts'
import { ClearValues } from '../../analysis/clear-values.ts'
import { fromFiles, type PaillierPlanned } from '../../compiler/paillier/compile.ts'
import { clearMantissas, evaluateStep, type Arithmetic } from '../../compiler/paillier/evaluate.ts'
import { mantissasOf } from '../../compiler/paillier/factors.ts'
import { ExactValues } from '../../compiler/paillier/oracle.ts'
import { overflows } from '../../compiler/paillier/overflow.ts'
import type { Cipher } from '../../engines/paillier/cipher.ts'
import { paillierCiphertextBytes } from '../../formats/paillier.ts'
import { decode, gap, largestOf, toNumber, withDigits, type Fixed } from '../../math/fixed-point.ts'
import { absolute } from '../../math/modular.ts'
import { distance, formatScalar } from '../../math/scalar.ts'
import {
  attempt,
  error,
  inOrder,
  isError,
  Refusal,
  type Diagnostic,
} from '../../model/diagnostic.ts'
import {
  capacityOf,
  keySetOf,
  type PaillierOutput,
  type PaillierPlan,
  type PaillierStep,
  type Real,
} from '../../model/paillier.ts'
import { type Tolerance, type Values } from '../../model/values.ts'
import { largestError } from '../../runtime/measure.ts'
import type { FinishedRun } from '../pipeline.ts'
import { NO_TIME, NOT_RUN, runResult } from '../results.ts'
import type {
  Failure,
  OutputResult,
  Progress,
  RunOptions,
  RunResult,
  StepDetail,
  StepTrace,
} from '../../model/results.ts'
import { bytesOf, productsIn, summarizePaillier } from './summary.ts'

const PREVIEW_LENGTH = 8
const MOST_INSPECTED = 32
const FROM_FILE = 'It comes from a file, so there is nothing to compare it with.'

/** Under another key a ciphertext decrypts to any residue alike, so almost never to one this far below n. */
const PLAUSIBLE_BITS = 64n

/** Encryptions by key and content. They cost the most by far, so the next run takes them over. */
export type Encryptions = Map<string, { ciphertexts: bigint[]; ms: number }>

export interface Surroundings {
  cipherOf(keySet: string): Cipher
  earlier: Encryptions
  onProgress(progress: Progress): void
}

/** One run of a Paillier plan, with the ciphertexts of all its steps. */
export class PaillierRun implements FinishedRun {
  readonly encryptions: Encryptions = new Map()
  readonly ciphertexts: (bigint[] | null)[] = []
  readonly plan: PaillierPlan
  private readonly compiled: PaillierPlanned
  private readonly around: Surroundings
  private readonly options: RunOptions
  private readonly ms = { ...NO_TIME }
  private readonly stepMs: number[] = []
  private readonly diagnostics: Diagnostic[]
  private readonly mantissas: (bigint[] | null)[]
  private readonly exact: ExactValues
  private readonly clear: ClearValues<{ step: number; keySet: string }>
  private readonly isLoaded: boolean[]
  /** Steps whose file does not decrypt, and those that need them. */
  private readonly garbled = new Set<number>()

  constructor(compiled: PaillierPlanned, around: Surroundings, options: RunOptions) {
    this.compiled = compiled
    this.plan = compiled.plan
    this.around = around
    this.options = options
    this.diagnostics = [...compiled.diagnostics]
    this.isLoaded = fromFiles(compiled).steps
    this.clear = new ClearValues(this.plan.clear, this.plan.inputs, ({ step }) => this.open(step))
    const loaded = new Map<number, Fixed[]>()
    const steps = this.plan.steps.map((planned, index) => {
      const step = this.withClientValues(planned)
      this.ciphertexts.push(step && this.execute(step, index))
      if (planned.operands.some((operand) => this.garbled.has(operand))) this.garbled.add(index)
      const content = this.ciphertexts[index] && this.openFile(planned, index)
      if (content) loaded.set(index, content)
      return step ?? planned
    })
    for (const [key, { kind }] of this.plan.clear) if (kind === 'check') this.onClient(key)
    this.mantissas = clearMantissas(
      { steps },
      new Map(
        [...loaded].map(([index, content]) => [index, content.map(({ mantissa }) => mantissa)]),
      ),
    )
    if (loaded.size > 0) this.diagnostics.push(...overflows(this.plan, this.mantissas))
    this.exact = new ExactValues(
      compiled.circuit,
      new Map([...loaded].map(([index, content]) => [steps[index].node ?? -1, content])),
    )
  }

  /** Null where the client refuses the data, or cannot decrypt what the value needs. */
  private onClient(key: number): Values | null {
    const values = attempt(() => this.clear.of(key))
    if (!(values instanceof Refusal)) return values
    this.diagnostics.push(values.diagnostic)
    return null
  }

  /** After a round, the client encrypts what it has really computed. */
  private withClientValues(step: PaillierStep): PaillierStep | null {
    if (step.op !== 'encrypt' || step.plain.source === undefined) return step
    const values = this.onClient(step.plain.source)
    return values && { ...step, plain: { ...step.plain, values: Array.from(values) as Real[] } }
  }

  private open(index: number): Real[] | null {
    const [step, ciphertexts] = [this.plan.steps[index], this.ciphertexts[index]]
    if (!ciphertexts || !this.around.cipherOf(step.keySet).canDecrypt) return null
    const start = performance.now()
    const mantissas = this.decrypt(step, ciphertexts)
    this.ms.decrypt += performance.now() - start
    return mantissas && this.shown(index, this.fixed(index, mantissas))
  }

  private execute(step: PaillierStep, index: number): bigint[] | null {
    const operands =
      step.op === 'load'
        ? [step.numbers.map(({ mantissa }) => mantissa)]
        : step.operands.map((operand) => this.ciphertexts[operand])
    if (
      step.span.line > (this.options.untilLine ?? Infinity) ||
      !operands.every((operand) => operand !== null)
    )
      return null
    const cipher = this.around.cipherOf(step.keySet)
    // Equal data on two lines must still get different ciphertexts.
    let content = step.op === 'encrypt' ? `${cipher.n} ${mantissasOf(step.plain).join()}` : null
    while (content && this.encryptions.has(content)) content += '+'
    const start = performance.now()
    const made = (content && this.around.earlier.get(content)) || {
      ciphertexts: evaluateStep(step, operands, this.reporting(cipher, step, index)),
      ms: performance.now() - start,
    }
    if (content) this.encryptions.set(content, made)
    this.stepMs[index] = made.ms
    this.ms[content ? 'encrypt' : 'evaluate'] += performance.now() - start
    return made.ciphertexts
  }

  private reporting(cipher: Cipher, step: PaillierStep, index: number): Arithmetic {
    const count = productsIn(step)
    let done = 0
    const tick = (): void => {
      const share = Math.min(1, done++ / count)
      this.around.onProgress(
        step.op === 'encrypt'
          ? { phase: 'encrypt', label: `Value ${done} of ${count}`, fraction: share }
          : {
              phase: 'evaluate',
              label: `Line ${step.span.line}`,
              fraction: (index + share) / this.plan.steps.length,
            },
      )
    }
    const counted = (result: bigint): bigint => (tick(), result)
    return {
      encrypt: (mantissa) => counted(cipher.encrypt(mantissa)),
      add: (a, b) => cipher.add(a, b),
      addPlain: (a, mantissa) => counted(cipher.addPlain(a, mantissa)),
      multiplyPlain: (a, mantissa) => counted(cipher.multiplyPlain(a, mantissa)),
    }
  }

  /** Null if one of them lies in the free third of the residues. */
  private decrypt({ keySet }: PaillierStep, ciphertexts: readonly bigint[]): bigint[] | null {
    const cipher = this.around.cipherOf(keySet)
    const mantissas = ciphertexts.map((ciphertext, i) => {
      this.around.onProgress({
        phase: 'decrypt',
        label: `Value ${i + 1} of ${ciphertexts.length}`,
        fraction: i / ciphertexts.length,
      })
      return cipher.decrypt(ciphertext)
    })
    return mantissas.every((mantissa) => mantissa !== null) ? mantissas : null
  }

  /** A loaded value is taken as given once it decrypts, so that the steps after it can be checked. */
  private openFile(step: PaillierStep, index: number): Fixed[] | null {
    const cipher = this.around.cipherOf(step.keySet)
    if (step.op !== 'load' || !cipher.canDecrypt) return null
    const { file, numbers, range, span } = step
    const mantissas = this.decrypt(
      step,
      numbers.map(({ mantissa }) => mantissa),
    )
    const content = mantissas?.map((mantissa, i) => ({ mantissa, digits: numbers[i].digits }))
    const declared = largestOf(step.bounds ?? [])
    const isPlausible = (x: Fixed): boolean =>
      absolute(x.mantissa) <= cipher.n >> PLAUSIBLE_BITS ||
      absolute(withDigits(x, step.digits)) <= declared
    if (!content?.every(isPlausible)) {
      const message = `"${file}" decrypts to noise: it was encrypted under another key, or it overflowed.`
      this.diagnostics.push({ ...error('wrong-key', span, message), step: index })
      this.garbled.add(index)
      return null
    }
    const outside =
      range && content.map(decode).find((x) => Number(x) < range[0] || Number(x) > range[1])
    if (range && outside !== undefined && outside !== null) {
      const message = `"${file}" holds ${formatScalar(outside, 15)}, outside the declared range ${range.join('..')}.`
      this.diagnostics.push({ ...error('out-of-range', span, message), step: index })
    }
    return content
  }

  private fixed(index: number, mantissas: readonly bigint[]): Fixed[] {
    return mantissas.map((mantissa) => ({ mantissa, digits: this.plan.steps[index].digits }))
  }

  /** What the user meant by a step; for one on the way to a value, what it should hold. */
  private meant(index: number): Fixed[] | null {
    const [{ node }, mantissas] = [this.plan.steps[index], this.mantissas[index]]
    return node === null ? mantissas && this.fixed(index, mantissas) : this.exact.encryptedAt(node)
  }

  private shown(index: number, values: Fixed[]): Real[] {
    const { digits } = this.plan.steps[index]
    return values.map((x) => (digits > 0 ? Number(decode(x)) : decode(x)))
  }

  private errorOf(index: number, mantissas: readonly bigint[]): number {
    const found = this.fixed(index, mantissas)
    const meant = this.meant(index) ?? found
    return found.reduce((most, x, i) => Math.max(most, gap(x, meant[i])), 0)
  }

  private traceOf(step: PaillierStep, index: number): StepTrace {
    const [ciphertexts, mantissas] = [this.ciphertexts[index], this.mantissas[index]]
    if (!ciphertexts) return NOT_RUN
    const done: StepTrace = {
      ...NOT_RUN,
      status: 'done',
      bytes: bytesOf(this.plan, step),
      ms: this.stepMs[index],
    }
    const cipher = this.around.cipherOf(step.keySet)
    if (this.garbled.has(index)) return { ...done, verdict: 'wrong' }
    if (this.options.trace === false || !mantissas || !cipher.canDecrypt) return done
    this.around.onProgress({
      phase: 'decrypt',
      label: `Checking line ${step.span.line}`,
      fraction: index / this.plan.steps.length,
    })
    const fits = largestOf(mantissas) <= capacityOf(keySetOf(this.plan, step.keySet))
    if (!fits || !cipher.holds(ciphertexts, mantissas)) return { ...done, verdict: 'wrong' }
    return {
      ...done,
      verdict: this.isLoaded[index] ? 'unchecked' : 'right',
      precisionBits: -Math.log2(this.errorOf(index, mantissas)),
      preview: this.shown(index, this.fixed(index, mantissas.slice(0, PREVIEW_LENGTH))),
    }
  }

  private outputOf({
    name,
    shape,
    step: index,
    clear,
    value,
    tolerance,
    drift,
    span,
  }: PaillierOutput): OutputResult {
    const { keySet } = this.compiled.circuit.outputs.find((output) => output.name === name)!
    const unread: OutputResult = {
      name,
      line: span.line,
      shape,
      values: null,
      expected: null,
      maxError: null,
      verdict: 'unchecked',
      note: null,
      steps: index === null ? [] : [index],
      keySet,
    }
    if (value !== undefined) return { ...unread, ...this.clientOutput(value, tolerance) }
    if (index === null)
      return { ...unread, values: [...clear], expected: [...clear], maxError: 0, verdict: 'right' }
    const [step, ciphertexts, meant] = [
      this.plan.steps[index],
      this.ciphertexts[index],
      this.meant(index),
    ]
    const expected = meant && !this.isLoaded[index] ? this.shown(index, meant) : null
    if (!ciphertexts) return { ...unread, expected, note: 'The run stopped before it.' }
    if (keySet !== step.keySet || this.garbled.has(index))
      return { ...unread, expected, verdict: 'wrong' }
    if (!this.around.cipherOf(keySet).canDecrypt)
      return { ...unread, expected, note: 'No secret key is loaded.' }

    const start = performance.now()
    const mantissas = this.decrypt(step, ciphertexts)
    this.ms.decrypt += performance.now() - start
    const values = mantissas && this.shown(index, this.fixed(index, mantissas))
    const isShowable = values?.every((x) => typeof x === 'bigint' || Number.isFinite(x))
    if (!mantissas || !values || !isShowable) return { ...unread, expected, verdict: 'wrong' }
    const allowedAt = (x: Fixed): number =>
      step.digits > 0 ? allowedError(afterRounds(tolerance, step.stage), Math.abs(toNumber(x))) : 0
    const isRight =
      !!meant &&
      this.fixed(index, mantissas).every((x, i) => gap(x, meant[i]) <= allowedAt(meant[i]))
    const maxError =
      expected &&
      values.reduce<number>(
        (most, x, i) => Math.max(most, Math.min(Number.MAX_VALUE, distance(x, expected[i]))),
        0,
      )
    if (isRight && !expected)
      return {
        ...unread,
        values,
        note: FROM_FILE,
      }
    if (isRight && meant.some((x) => step.digits > 0 && drift > allowedAt(x))) {
      const note = 'The reals that went into it have too few digits to vouch for this precision.'
      return { ...unread, values, expected, maxError, note }
    }
    return { ...unread, values, expected, maxError, verdict: isRight ? 'right' : 'wrong' }
  }

  private clientOutput(node: number, tolerance: Tolerance): Partial<OutputResult> {
    const [found, meant] = [this.onClient(node), this.exact.clearAt(node)]
    const values = found && Array.from(found)
    if (fromFiles(this.compiled).nodes[node]) return { values, note: values && FROM_FILE }
    const expected = meant && Array.from(meant)
    if (!values || !expected) return { values, expected, note: 'The run stopped before it.' }
    const { integers, stage } = this.compiled.circuit.nodes[node]
    const allowedAt = (size: number): number =>
      integers ? 0 : allowedError(afterRounds(tolerance, stage), size)
    const verdict = worstMiss(values, expected, allowedAt) ? 'wrong' : 'right'
    return { values, expected, maxError: largestError(values, expected), verdict }
  }

  result(): RunResult {
    const outputs = this.plan.outputs.map((output) => this.outputOf(output))
    const trace = this.plan.steps.map((step, index) => this.traceOf(step, index))
    const wrong = outputs.findIndex(({ verdict }) => verdict === 'wrong')
    if (wrong >= 0 && !this.diagnostics.some(isError)) {
      const { name, span, step, value } = this.plan.outputs[wrong]
      const { stage } =
        step === null ? this.compiled.circuit.nodes[value ?? 0] : this.plan.steps[step]
      const rounded = `${name} is wrong, because a client line magnifies the rounding of the reals that it decrypts.`
      const unexplained = `${name} is wrong, and nothing in the program explains that. This is a fault in Sealpad.`
      this.diagnostics.push(
        stage > 0 && this.plan.digits > 0
          ? error('precision-lost', span, rounded)
          : error('internal', span, unexplained),
      )
    }
    const diagnostics = inOrder(this.diagnostics)
    return runResult(summarizePaillier(this.compiled), { diagnostics, trace, outputs, ms: this.ms })
  }

  inspect(index: number): StepDetail | Failure {
    const [step, all] = [this.plan.steps[index], this.ciphertexts[index]]
    if (!all) return { failure: 'This step did not run.' }
    const ciphertexts = all.slice(0, MOST_INSPECTED)
    const { canDecrypt } = this.around.cipherOf(step.keySet)
    const mantissas = canDecrypt ? this.decrypt(step, ciphertexts) : null
    const meant = this.isLoaded[index] ? null : this.meant(index)
    const notes = [
      !canDecrypt && 'No secret key is loaded.',
      canDecrypt &&
        !mantissas &&
        'It decrypts to no number: it has overflowed, or is under another key.',
      this.isLoaded[index] && FROM_FILE,
      all.length > MOST_INSPECTED &&
        `Each value takes a decryption, so these are the first ${MOST_INSPECTED} of ${all.length}. An output shows them all.`,
    ]
    return {
      reading: 'slots',
      length: ciphertexts.length,
      decrypted: mantissas && this.shown(index, this.fixed(index, mantissas)),
      expected: meant && this.shown(index, meant.slice(0, MOST_INSPECTED)),
      note: notes.filter(Boolean).join(' ') || null,
      coefficients: ciphertexts.slice(0, 1),
    }
  }

  /** A step's ciphertexts, fit to hand on: a computed one would give away what went into it. */
  save(index: number): Uint8Array | Failure {
    const [{ op, keySet, shape }, ciphertexts] = [
      this.plan.steps[index] ?? {},
      this.ciphertexts[index],
    ]
    if (!ciphertexts) return { failure: 'This step did not run.' }
    const blinded = ciphertexts.map((ciphertext, i) => {
      this.around.onProgress({
        phase: 'encrypt',
        label: `Value ${i + 1} of ${ciphertexts.length}`,
        fraction: i / ciphertexts.length,
      })
      return op === 'encrypt' ? ciphertext : this.around.cipherOf(keySet).rerandomize(ciphertext)
    })
    return paillierCiphertextBytes(this.fixed(index, blinded), shape)
  }
}
