import { keyBytes } from '../../analysis/cost.ts'
import { keySetOf } from '../../analysis/key-checks.ts'
import { compile, type Compiled, type Planned } from '../../compiler/compile.ts'
import type { Engine } from '../../engines/seal/engine.ts'
import type { Vault } from '../../engines/seal/vault.ts'
import { createFileReader } from '../../formats/reader.ts'
import { isError } from '../../model/diagnostic.ts'
import { formatBytes } from '../../model/figures.ts'
import { KEY_KINDS, KEY_LABELS, type KeyKind } from '../../model/keys.ts'
import { LIMITS } from '../../model/limits.ts'
import { hasSpecialPrime, parametersKey, type SealParameters } from '../../model/parameters.ts'
import type { Engines } from '../../runtime/engine-pool.ts'
import { Packer } from './file-writer.ts'
import type { Failure, Source } from '../../model/results.ts'
import type { SaveOptions, SaveTarget } from '../pipeline.ts'
import type { Run } from './run.ts'

/** What a session holds that can be saved. */
export interface Holdings {
  engines: Engines
  vault: Vault
  lastRun: Run | null
}

export async function save(
  holdings: Holdings,
  source: Source,
  target: SaveTarget,
  options: SaveOptions,
): Promise<Uint8Array | Failure> {
  if (target.kind === 'step') {
    const saved = holdings.lastRun?.save(
      target.step,
      (parameters) => new Packer(parameters, options),
    )
    return saved ?? { failure: 'Run the program first.' }
  }
  if ('keySet' in target && target.parameters && target.parameters.scheme !== 'paillier') {
    return saveKept(holdings, target.keySet, target.kind, target.parameters, options)
  }
  const reader = createFileReader(source.files)
  const compiled = compile(source.program, reader)
  if (!compiled.plan || !compiled.runnable) return firstError(compiled)
  const packer = new Packer(compiled.plan.parameters, options)
  const problem =
    packer.objection() ?? ('keySet' in target && missingKey(compiled, target.keySet, target.kind))
  if (problem) return problem

  const { engine } = await holdings.engines.forPlan(compiled.plan, reader)
  if (target.kind === 'parameters') return packer.parametersFile(engine)
  if (target.kind === 'variable') return saveVariable(engine, compiled, target, packer)
  const keySet = keySetOf(compiled.plan, target.keySet)
  const available = KEY_KINDS.filter((kind) => !missingKey(compiled, keySet.name, kind))
  return packer.keyFile(engine, keySet, target.kind, available)
}

function saveVariable(
  engine: Engine,
  { prepared, plan }: Planned,
  target: { name: string; line: number },
  packer: Packer,
): Uint8Array | Failure {
  const data = prepared.circuit.bindings.findLast(
    ({ name, span }) => name === target.name && span.line === target.line,
  )?.data
  const { scheme, scaleBits } = plan.parameters
  if (!data || (scheme !== 'ckks' && data.values.some((value) => typeof value !== 'bigint'))) {
    return {
      failure: `${target.name} is not data that a ${scheme.toUpperCase()} plaintext can hold.`,
    }
  }
  const plain = engine.encode({ ...data, values: Array.from(data.values) }, 2 ** (scaleBits ?? 0))
  try {
    const saved = engine.save(plain, packer.form.compression)
    return packer.valueFile(saved, 'plaintext', data.values.length)
  } finally {
    engine.free(plain)
  }
}

/** A generated key as the vault has it, whatever the program says by now. */
async function saveKept(
  { vault, engines }: Holdings,
  name: string,
  kind: KeyKind,
  parameters: SealParameters,
  options: SaveOptions,
): Promise<Uint8Array | Failure> {
  const held = vault
    .list()
    .filter(
      (key) => key.keySet === name && parametersKey(key.parameters) === parametersKey(parameters),
    )
  if (held.length === 0) return { failure: `Key set ${name} has no keys for those parameters.` }
  const galoisSteps = held.flatMap(({ galoisStep }) => galoisStep ?? [])
  // The vault keeps no more of the settings than keys depend on.
  const unsaid = { security: 128, scaleBits: null, allowTransparent: false } as const
  const packer = new Packer({ ...parameters, ...unsaid }, options)
  return (
    packer.objection() ??
    engines.apart(parameters, (engine) => {
      engine.useKeySet(name, {}, galoisSteps)
      return packer.keyFile(
        engine,
        { name, galoisSteps },
        kind,
        held.map((key) => key.kind),
      )
    })
  )
}

export function firstError({ diagnostics }: Compiled): Failure {
  const { span, message } = diagnostics.find(isError)!
  return { failure: `Line ${span.line}: ${message}` }
}

/** Why a key can be neither loaded nor made, if that is so. */
export function missingKey({ plan }: Planned, name: string, kind: KeyKind): Failure | null {
  const keySet = plan.keySets.find((set) => set.name === name)
  if (!keySet) return { failure: `There is no key set ${name}.` }
  const { from } = keySet.sources[kind]
  if (from === 'nowhere')
    return {
      failure: `Key set ${name} has no ${KEY_LABELS[kind]}, and no secret key to make one from.`,
    }
  if (from === 'file' || kind === 'secretKey' || kind === 'publicKey') return null
  if (!hasSpecialPrime(plan.parameters))
    return { failure: `There can be no ${KEY_LABELS[kind]} with a single coefficient prime.` }
  if (kind === 'relinKeys') return null
  if (keySet.galoisSteps.length === 0)
    return {
      failure: 'The program rotates nothing. Choose the steps that the Galois keys are for.',
    }
  const bytes = keySet.galoisSteps.length * keyBytes(plan.parameters).galoisKeys
  return bytes <= LIMITS.memoryBytes
    ? null
    : {
        failure: `Those Galois keys would take ${formatBytes(bytes)}; the limit is ${formatBytes(LIMITS.memoryBytes)}. Choose fewer steps.`,
      }
}
