import { keyOf } from '../analysis/key-checks.ts'
import { SlotArithmetic } from '../analysis/slot-arithmetic.ts'
import type { Planned } from '../compiler/compile.ts'
import type { WasmSource } from '../engines/seal/instance.ts'
import { Vault } from '../engines/vault.ts'
import { reduce } from '../math/modular.ts'
import { isComplex, type Scalar } from '../math/scalar.ts'
import { refuse, START } from '../model/diagnostic.ts'
import type { Compression } from '../model/files.ts'
import { MAIN_KEY_SET, type KeyKind } from '../model/keys.ts'
import { hasBatching, slotCount } from '../model/parameters.ts'
import type { Output, Plan, Step } from '../model/plan.ts'
import { gathered } from '../model/placement.ts'
import { lengthOf, type Tensor } from '../model/values.ts'
import { EnginePool } from '../runtime/engine-pool.ts'
import { execute } from '../runtime/execution.ts'
import { Gauge } from '../runtime/measure.ts'
import type { Progress } from '../model/results.ts'
import { encryptionSteps, openingsFor } from './handover.ts'
import { inputNamed, placementsOfInput, slotsOfInput, type Given } from './inputs.ts'
import { outcomeOf, refusalBySeal, type Outcome } from './outcome.ts'
import { readable, readOutput, type Slots } from './outputs.ts'
import {
  loadStep,
  needKey,
  objectOf,
  settingOf,
  summaryOf,
  withInputs,
  type Party,
  type PartySummary,
  type Sealed,
} from './party.ts'

const partsOf = (plan: Plan, output: Output): number[] =>
  openingsFor(plan, output).flatMap(({ parts }) => parts)

function readInput(
  { plan, settings }: Planned,
  { name, shape }: Sealed<string>,
  parts: Slots[],
): Scalar[] {
  const { plainModulus } = plan.parameters
  const slots = parts.map(readable)
  const [placements, length] = [placementsOfInput(plan, name), lengthOf(shape)]
  const values = placements ? gathered(placements, slots, length, 0) : slots.flat().slice(0, length)
  const isUnsigned = plainModulus && settings.wrap === 'allow'
  return values.map((x) => (isUnsigned && typeof x === 'bigint' ? reduce(x, plainModulus) : x))
}

const UNCOMPRESSED = { compression: 'none', seeded: false } as const

/**
 * A program's work in separate steps, for apps in which keys, data and evaluation are apart. It keeps
 * nothing that it cannot make again, so a caller may replace it at any time.
 */
export class BridgeService {
  private readonly wasm: WasmSource
  private readonly engines: EnginePool
  private readonly onProgress: (progress: Progress) => void

  constructor(wasm: WasmSource, onProgress: (progress: Progress) => void = () => {}) {
    this.wasm = wasm
    this.engines = new EnginePool(wasm, new Vault())
    this.onProgress = onProgress
  }

  generateKeys(
    party: Party,
  ): Promise<Outcome<PartySummary & { keys: Partial<Record<KeyKind, Uint8Array>> }>> {
    return outcomeOf(async () => {
      const setting = settingOf(party)
      const { compiled, reader } = setting
      const [keySet] = compiled.plan.keySets
      const { engine } = await new EnginePool(this.wasm, new Vault()).forPlan(compiled.plan, reader)
      const wanted: KeyKind[] = ['secretKey', 'publicKey', ...keySet.used]
      if (keySet.galoisSteps.length > 0) wanted.push('galoisKeys')
      const kinds = [...new Set(wanted)].filter((kind) => keySet.sources[kind].from !== 'nowhere')
      engine.prepareKeys([{ ...keySet, used: kinds }], (label, fraction) =>
        this.onProgress({ phase: 'keys', label, fraction }),
      )
      const keys = kinds.map(
        (kind) =>
          [kind, engine.saveKey(keySet.name, kind, keySet.galoisSteps, UNCOMPRESSED)] as const,
      )
      return { ...summaryOf(setting), keys: Object.fromEntries(keys) }
    })
  }

  /** Checks that the party's keys are what they are said to be. */
  describe(party: Party): Promise<Outcome<PartySummary>> {
    return outcomeOf(() => summaryOf(settingOf(party)))
  }

  /** Checks ciphertexts from elsewhere, and finds their shape. */
  adopt(party: Party, name: string | null, parts: string[]): Promise<Outcome<Sealed<string>>> {
    return outcomeOf(() => {
      const setting = settingOf(party)
      const { plan } = setting
      for (const part of parts) objectOf(setting, part, 'ciphertext')
      const room = slotCount(plan.parameters)
      const output = plan.outputs.find((it) => it.name === name)
      const input = name !== null && !output ? plan.inputs[inputNamed(plan, name)] : null
      const shape = (output ?? input)?.shape ?? [parts.length * room]
      const count =
        (output && partsOf(plan, output).length) ??
        (input ? encryptionSteps(plan, plan.inputs.indexOf(input)).length : parts.length)
      if (count !== parts.length)
        refuse('bad-file', START, `${name} lies in ${count} ciphertexts, not ${parts.length}.`)
      return {
        name,
        shape,
        complex: output?.complex ?? input?.values.some(isComplex) ?? false,
        parts,
      }
    })
  }

  encrypt(party: Party, name: string | null, data: Given): Promise<Outcome<Sealed<Uint8Array>>> {
    return outcomeOf(async () => {
      const { plan, reader } = settingOf(party)
      const calls = slotsOfInput(plan, name, data)
      const { engine } = await this.engines.forPlan(plan, reader)
      const parts = calls.map(([encode, encrypt]) => {
        const op = party.keys.secretKey && !party.keys.publicKey ? 'encryptSymmetric' : encrypt.op
        if (op === 'encryptSymmetric' && !party.keys.secretKey) {
          const message = `The parameters were chosen for encrypting ${name} with the secret key, which these keys lack. Pass publicKeyOnly: true wherever they are generated and loaded.`
          refuse('missing-key', encrypt.span, message)
        }
        needKey(party, op === 'encrypt' ? 'publicKey' : 'secretKey')
        const plain = engine.call(encode, [], [])
        try {
          const cipher = engine.call({ ...encrypt, op }, [plain], [])
          const bytes = engine.save(cipher, 'none')
          engine.free(cipher)
          return bytes
        } finally {
          engine.free(plain)
        }
      })
      return {
        name,
        shape: data.shape,
        complex: data.values.some((x) => typeof x === 'object'),
        parts,
      }
    })
  }

  /** Runs the program with these ciphertexts in the place of its `secret` data. */
  evaluate(
    party: Party,
    inputs: Record<string, Sealed<string>>,
  ): Promise<Outcome<Record<string, Sealed<Uint8Array>>>> {
    return outcomeOf(async () => {
      const setting = settingOf(party)
      const plan = withInputs(setting, inputs)
      const secretData = ({ data }: Step): boolean =>
        !!data?.source && !plan.clear.get(data.source.value)?.onServer
      for (const kind of plan.keySets[0].used) {
        if (!party.keys.secretKey && plan.steps.some((step) => keyOf(step) === kind))
          needKey(party, kind)
      }
      const { engine, cache } = await this.engines.forPlan(plan, setting.reader)
      const options = {
        trace: false,
        fresh: true,
        includes: (i: number) => !secretData(plan.steps[i]),
        onProgress: this.onProgress,
      }
      const { entries, failures } = execute(engine, cache, plan, options)
      for (const [index, message] of failures) throw refusalBySeal(message, plan.steps[index])

      const saved = (part: number): Uint8Array => {
        const held = entries[part]?.held
        if (!held) throw new Error(`Step ${part} did not run`)
        return engine.save(held, 'none')
      }
      const sealed = plan.outputs.map((output) => {
        const { name, shape, complex } = output
        return { name, shape, complex, parts: partsOf(plan, output).map(saved) }
      })
      return Object.fromEntries(
        sealed.filter(({ parts }) => parts.length > 0).map((one) => [one.name, one]),
      )
    })
  }

  /** Refuses what is plainly wrong: random numbers, and values that the program cannot give. */
  decrypt(
    party: Party,
    sealed: Sealed<string>,
  ): Promise<Outcome<Tensor & { noiseBudget: number | null }>> {
    return outcomeOf(async () => {
      needKey(party, 'secretKey')
      const setting = settingOf(party)
      const { plan, reader, compiled } = setting
      const { parameters } = plan
      const { engine } = await this.engines.forPlan(plan, reader)
      const gauge = new Gauge(
        engine,
        parameters,
        new SlotArithmetic(parameters, parameters.plainModulus),
      )
      const output = plan.outputs.find(({ name }) => name === sealed.name)
      const reading = output?.reading ?? (hasBatching(parameters) ? 'slots' : 'coefficients')
      const budgets: number[] = []
      const slots = sealed.parts.map((part) => {
        const step = loadStep(setting, part)
        const held = engine.call(step, [], [])
        try {
          const measurement = gauge.read(step, held, null)?.measurement
          if (measurement?.random) return null
          if (typeof measurement?.noiseBudget === 'number') budgets.push(measurement.noiseBudget)
          return engine.open(held, MAIN_KEY_SET, { reading, complex: sealed.complex })
        } finally {
          engine.free(held)
        }
      })
      const values = output
        ? readOutput(compiled, output, slots)
        : readInput(compiled, sealed, slots)
      return {
        shape: sealed.shape,
        values,
        noiseBudget: budgets.length > 0 ? Math.min(...budgets) : null,
      }
    })
  }

  /** A key, the parameters or one ciphertext, as a file. */
  save(
    party: Party,
    what: { key: KeyKind } | { part: string } | 'parameters',
    compression: Compression,
  ): Promise<Outcome<Uint8Array>> {
    return outcomeOf(async () => {
      const setting = settingOf(party)
      const { engine } = await this.engines.forPlan(setting.plan, setting.reader)
      if (what === 'parameters') return engine.saveParameters(compression)
      if ('key' in what) {
        needKey(party, what.key)
        return engine.saveKey(MAIN_KEY_SET, what.key, [], { compression, seeded: false })
      }
      const held = engine.call(loadStep(setting, what.part), [], [])
      try {
        return engine.save(held, compression)
      } finally {
        engine.free(held)
      }
    })
  }
}
