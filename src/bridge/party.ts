import type { Planned } from '../compiler/compile.ts'
import { deployable } from '../compiler/deployable.ts'
import { holds } from '../compiler/trial.ts'
import { createFileReader } from '../formats/reader.ts'
import { Refusal, refuse, START } from '../model/diagnostic.ts'
import type { FileReader, LoadedObject } from '../model/files.ts'
import { KEY_KINDS, KEY_LABELS, MAIN_KEY_SET, type KeyKind, type KeySet } from '../model/keys.ts'
import type { Parameters } from '../model/parameters.ts'
import type { Plan, Step } from '../model/plan.ts'
import type { Shape } from '../model/values.ts'
import type { Source } from '../model/results.ts'
import { encryptionSteps, expectHandles } from './handover.ts'
import { inputNamed } from './inputs.ts'

/** A program and keys for it. Keys and ciphertexts are named, and lie among the source's files. */
export interface Party {
  source: Source
  keys: Partial<Record<KeyKind, string>>
  /** Choose parameters under which a holder of the public key alone can encrypt. */
  publicKeyOnly: boolean
}

export interface PartySummary {
  parameters: Parameters
  galoisSteps: number[]
  /** Whether the parameters are expected to hold all data in the declared ranges. */
  holdsAllData: boolean
}

/** Ciphertexts that hold one value: an input or output of the program if it has a name. */
export interface Sealed<Part> {
  name: string | null
  shape: Shape
  complex: boolean
  parts: Part[]
}

/** A party's program, compiled, with its keys in the place of the program's own. */
interface Setting {
  compiled: Planned
  plan: Plan
  reader: FileReader
  /** Whether some input takes less than its declared range. */
  isNarrowed: boolean
}

export function needKey({ keys }: Party, kind: KeyKind): void {
  if (!keys[kind])
    refuse('missing-key', START, `This needs the ${KEY_LABELS[kind]}, which these keys lack.`)
}

export function objectOf(
  { reader, plan }: Pick<Setting, 'reader' | 'plan'>,
  file: string,
  kind: KeyKind | 'ciphertext',
): LoadedObject {
  const object = reader.object(file, kind, plan.parameters)
  return 'problem' in object ? refuse(object.problem, START, object.message) : object
}

export function loadStep(setting: Setting, file: string): Step {
  const load = { file, object: objectOf(setting, file, 'ciphertext') }
  return {
    op: 'load',
    operands: [],
    result: 'ciphertext',
    load,
    keySet: MAIN_KEY_SET,
    span: START,
    stage: 0,
    raw: true,
  }
}

export function settingOf({ source, keys, publicKeyOnly }: Party): Setting {
  const reader = createFileReader(source.files)
  const found = deployable(source.program, reader, publicKeyOnly)
  if (found && 'code' in found) throw new Refusal(found)
  if (!found || found.compiled.plan.keySets.length > 1) {
    refuse(
      'unsupported',
      START,
      'Handles are for BFV, BGV and CKKS programs with one key set. The method run takes any program.',
    )
  }
  const { compiled, notes } = found
  expectHandles(compiled.plan)
  const keySet: KeySet = {
    ...compiled.plan.keySets[0],
    sources: { ...compiled.plan.keySets[0].sources },
  }
  for (const kind of KEY_KINDS) {
    const file = keys[kind]
    if (file) objectOf({ reader, plan: compiled.plan }, file, kind)
    keySet.sources[kind] = file ? { from: 'file', file } : { from: 'nowhere' }
  }
  return {
    compiled,
    reader,
    isNarrowed: notes.size > 0,
    plan: { ...compiled.plan, keySets: [keySet] },
  }
}

export function summaryOf({ compiled: { plan, schedule }, isNarrowed }: Setting): PartySummary {
  const holdsAllData = holds(schedule) && !isNarrowed
  return { parameters: plan.parameters, galoisSteps: plan.keySets[0].galoisSteps, holdsAllData }
}

/** The plan, loading each secret input where it would encrypt it. */
export function withInputs(setting: Setting, inputs: Record<string, Sealed<string>>): Plan {
  const { plan, compiled } = setting
  const steps = [...plan.steps]
  for (const name of Object.keys(inputs)) inputNamed(plan, name)
  plan.inputs.forEach(({ name, secret, span }, input) => {
    if (!secret) return
    const given = Object.hasOwn(inputs, name)
      ? inputs[name]
      : refuse('unknown-name', span, `The input ${name} is missing.`)
    if (given.name !== name)
      refuse(
        'type',
        span,
        `The ciphertext for ${name} must be encrypted or loaded under that name, which lays it out for the program.`,
      )
    encryptionSteps(plan, input).forEach((index, part) => {
      const step = loadStep(setting, given.parts[part])
      const [{ level, size, scale }, wanted] = [step.load!.object, compiled.states[index]!]
      if (level !== wanted.level || size !== wanted.size || scale !== wanted.scale) {
        refuse(
          'wrong-parameters',
          span,
          `The ciphertext for ${name} is not a fresh one: its level, size or scale differs.`,
        )
      }
      steps[index] = { ...step, span }
    })
  })
  return { ...plan, steps }
}
