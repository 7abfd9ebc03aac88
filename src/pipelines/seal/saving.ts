import { keyBytes } from '../../analysis/cost.ts'
import { keySetOf } from '../../analysis/key-checks.ts'
import { compile, type Planned } from '../../compiler/compile.ts'
import type { Engine } from '../../engines/seal/engine.ts'
import type { Vault } from '../../engines/vault.ts'
import { createFileReader } from '../../formats/reader.ts'
import { formatBytes } from '../../model/figures.ts'
import { KEY_KINDS, KEY_LABELS, type KeyKind } from '../../model/keys.ts'
import { LIMITS } from '../../model/limits.ts'
import {
  hasSpecialPrime,
  parametersKey,
  type Parameters,
  type SealParameters,
} from '../../model/parameters.ts'
import type { EnginePool } from '../../runtime/engine-pool.ts'
import type { FileWriter } from './file-writer.ts'
import type { Failure, Source } from '../../model/results.ts'
import type { ProgramPart, SaveOptions } from '../pipeline.ts'
import { firstError } from '../results.ts'

interface Holdings {
  engines: EnginePool
  vault: Vault
}

/** The writers of other libraries' files are kept out of the site's first download. */
export async function writerFor(parameters: Parameters, options: SaveOptions): Promise<FileWriter> {
  const { FileWriter } = await import('./file-writer.ts')
  return new FileWriter(parameters, options)
}

export async function save(
  holdings: Holdings,
  source: Source,
  target: ProgramPart,
  options: SaveOptions,
): Promise<Uint8Array | Failure> {
  if ('keySet' in target && target.parameters && target.parameters.scheme !== 'paillier') {
    return saveKept(holdings, target.keySet, target.kind, target.parameters, options)
  }
  const reader = createFileReader(source.files)
  const compiled = compile(source.program, reader)
  if (!compiled.plan || !compiled.runnable) return firstError(compiled.diagnostics)
  const writer = await writerFor(compiled.plan.parameters, options)
  const problem =
    writer.objection() ?? ('keySet' in target && missingKey(compiled, target.keySet, target.kind))
  if (problem) return problem

  const { engine } = await holdings.engines.forPlan(compiled.plan, reader)
  if (target.kind === 'parameters') return writer.parametersFile(engine)
  if (target.kind === 'variable') return saveVariable(engine, compiled, target, writer)
  const keySet = keySetOf(compiled.plan, target.keySet)
  const available = KEY_KINDS.filter((kind) => !missingKey(compiled, keySet.name, kind))
  return writer.keyFile(engine, keySet, target.kind, available)
}

function saveVariable(
  engine: Engine,
  { prepared, plan }: Planned,
  target: { name: string; line: number },
  writer: FileWriter,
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
    const saved = engine.save(plain, writer.form.compression)
    return writer.valueFile(saved, 'plaintext', data.values.length)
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
  const writer = await writerFor({ ...parameters, ...unsaid }, options)
  return (
    writer.objection() ??
    engines.apart(parameters, (engine) => {
      engine.useKeySet(name, {}, galoisSteps)
      return writer.keyFile(
        engine,
        { name, galoisSteps },
        kind,
        held.map((key) => key.kind),
      )
    })
  )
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
