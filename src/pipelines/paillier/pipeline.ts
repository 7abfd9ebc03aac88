import { Cipher } from '../../engines/paillier/cipher.ts'
import { findPrimes } from '../../engines/paillier/keys.ts'
import type { Vault } from '../../engines/seal/vault.ts'
import {
  paillierCiphertextBytes,
  paillierKeyBytes,
  readPaillierFile,
} from '../../formats/paillier.ts'
import { isError } from '../../model/diagnostic.ts'
import type { PaillierKey, PaillierKeySet } from '../../model/paillier.ts'
import type {
  Analysis,
  Failure,
  Progress,
  RunOptions,
  RunResult,
  Source,
} from '../../model/results.ts'
import type { SaveTarget } from '../pipeline.ts'
import { withPaillierFixes } from './fixes.ts'
import { asPaillier, type PaillierSource } from './program.ts'
import { PaillierRun, type Encryptions } from './run.ts'
import { summarizePaillier } from './summary.ts'

export function analyzePaillier({ compiled, readers }: PaillierSource): Analysis {
  return {
    ...summarizePaillier(compiled),
    diagnostics: withPaillierFixes(compiled, compiled.diagnostics, readers),
  }
}

function keySetNamed({ compiled }: PaillierSource, name: string): PaillierKeySet | Failure {
  if (!compiled.plan) return { failure: compiled.diagnostics.find(isError)!.message }
  return (
    compiled.plan.keySets.find((set) => set.name === name) ?? {
      failure: `There is no key set ${name}.`,
    }
  )
}

/** The part of a session that Paillier programs go to. Its keys lie in the same vault. */
export class PaillierSession {
  /** Null unless the session's latest run was of a Paillier program. */
  lastRun: PaillierRun | null = null
  private encryptions: Encryptions = new Map()
  private readonly vault: Vault
  private readonly onProgress: (progress: Progress) => void

  constructor(vault: Vault, onProgress: (progress: Progress) => void) {
    this.vault = vault
    this.onProgress = onProgress
  }

  private keyOf({
    name,
    loaded,
    modulusBits,
  }: Pick<PaillierKeySet, 'name' | 'loaded' | 'modulusBits'>): PaillierKey {
    if (loaded) return loaded
    const address = {
      keySet: name,
      parameters: { scheme: 'paillier', modulusBits },
      galoisStep: null,
    } as const
    const kept = this.vault.bytesOf({ ...address, kind: 'secretKey' })
    const stored = kept && readPaillierFile(kept, name)
    if (stored && 'p' in stored) return stored
    const [p, q] = findPrimes(modulusBits, (label, fraction) =>
      this.onProgress({ phase: 'keys', label, fraction }),
    )
    const key = { kind: 'secretKey', n: p * q, p, q } as const
    for (const part of [key, { kind: 'publicKey', n: key.n } as const]) {
      const bytes = paillierKeyBytes(part)
      this.vault.keep({ ...address, kind: part.kind }, bytes.length, () => bytes)
    }
    return key
  }

  run(source: PaillierSource, options: RunOptions): RunResult {
    const { compiled, readers, compileMs } = source
    this.lastRun = null
    if (!compiled.plan) {
      const ms = { compile: compileMs, context: 0, keys: 0, encrypt: 0, evaluate: 0, decrypt: 0 }
      return { ...analyzePaillier(source), ok: false, trace: [], outputs: [], ms, heapBytes: 0 }
    }
    const { keySets, steps } = compiled.plan
    const start = performance.now()
    const used = keySets.filter(({ name }) => steps.some(({ keySet }) => keySet === name))
    const ciphers = new Map(used.map((set) => [set.name, new Cipher(this.keyOf(set))]))
    const keys = performance.now() - start
    const earlier: Encryptions = options.fresh ? new Map() : this.encryptions
    this.lastRun = new PaillierRun(
      compiled,
      { cipherOf: (name) => ciphers.get(name)!, earlier, onProgress: this.onProgress },
      options,
    )
    this.encryptions = this.lastRun.encryptions
    const result = this.lastRun.result()
    return {
      ...result,
      diagnostics: withPaillierFixes(compiled, result.diagnostics, readers),
      ms: { ...result.ms, compile: compileMs, keys },
    }
  }

  generateKeys(source: PaillierSource, keySet: string): Failure | null {
    const set = keySetNamed(source, keySet)
    if ('failure' in set) return set
    this.keyOf(set)
    return null
  }

  /** Null for what is SEAL's to save. */
  save(source: Source, target: SaveTarget): Uint8Array | Failure | null {
    if (target.kind === 'step' && this.lastRun) {
      const numbers = this.lastRun.exported(target.step)
      if (!numbers) return { failure: 'This step did not run.' }
      return paillierCiphertextBytes(numbers, this.lastRun.plan.steps[target.step].shape)
    }
    if ('parameters' in target && target.parameters) {
      const { keySet, parameters, kind } = target
      if (parameters.scheme !== 'paillier') return null
      const kept = this.vault.bytesOf({ keySet, parameters, kind, galoisStep: null })
      return kept?.slice() ?? { failure: 'That key is no longer kept.' }
    }
    const paillier = asPaillier(source)
    if (!paillier) return null
    if (target.kind === 'step') return { failure: 'Run the program first.' }
    if (target.kind !== 'secretKey' && target.kind !== 'publicKey') {
      return { failure: 'Paillier has only a secret key, a public key and ciphertexts to save.' }
    }
    const set = keySetNamed(paillier, target.keySet)
    if ('failure' in set) return set
    const key = this.keyOf(set)
    if (target.kind === 'publicKey') return paillierKeyBytes({ kind: 'publicKey', n: key.n })
    return key.kind === 'secretKey'
      ? paillierKeyBytes(key)
      : { failure: 'No secret key is loaded.' }
  }
}
