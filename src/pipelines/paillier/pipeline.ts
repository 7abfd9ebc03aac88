import { Cipher } from '../../engines/paillier/cipher.ts'
import { findPrimes } from '../../engines/paillier/keys.ts'
import type { Vault } from '../../engines/vault.ts'
import { paillierKeyBytes, readPaillierFile } from '../../formats/paillier.ts'
import { keySetOf, type PaillierKey, type PaillierKeySet } from '../../model/paillier.ts'
import type { Analysis, Failure, Progress, RunOptions, Source } from '../../model/results.ts'
import type { Pipeline, ProgramPart } from '../pipeline.ts'
import { firstError, runResult } from '../results.ts'
import { withPaillierFixes } from './fixes.ts'
import { compileSource } from './program.ts'
import { PaillierRun, type Encryptions } from './run.ts'
import { summarizePaillier } from './summary.ts'

function keySetNamed(source: Source, name: string): PaillierKeySet | Failure {
  const { plan, diagnostics } = compileSource(source).compiled
  if (!plan) return firstError(diagnostics)
  const absent = { failure: `There is no key set ${name}.` }
  return plan.keySets.find((set) => set.name === name) ?? absent
}

export class PaillierPipeline implements Pipeline {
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

  analyze(source: Source): Analysis {
    const { compiled, readers } = compileSource(source)
    const diagnostics = withPaillierFixes(compiled, compiled.diagnostics, readers)
    return { ...summarizePaillier(compiled), diagnostics }
  }

  fit(): Failure {
    return { failure: 'Paillier has only a modulus, and that is chosen for security alone.' }
  }

  async run(source: Source, options: RunOptions): ReturnType<Pipeline['run']> {
    const start = performance.now()
    const { compiled, readers } = compileSource(source)
    const ms = { compile: performance.now() - start, keys: 0 }
    let run: PaillierRun | null = null
    if (compiled.plan) {
      const ciphers = new Map<string, Cipher>()
      const cipherOf = (name: string): Cipher => {
        const asked = performance.now()
        const cipher = ciphers.get(name) ?? new Cipher(this.keyOf(keySetOf(compiled.plan, name)))
        ciphers.set(name, cipher)
        ms.keys += performance.now() - asked
        return cipher
      }
      const earlier: Encryptions = options.fresh ? new Map() : this.encryptions
      run = new PaillierRun(compiled, { cipherOf, earlier, onProgress: this.onProgress }, options)
      this.encryptions = run.encryptions
    }
    const result = run?.result() ?? runResult(summarizePaillier(compiled))
    const diagnostics = withPaillierFixes(compiled, result.diagnostics, readers)
    return { result: { ...result, diagnostics, ms: { ...result.ms, ...ms } }, run }
  }

  async generateKeys(source: Source, keySet: string): Promise<Failure | null> {
    const set = keySetNamed(source, keySet)
    if ('failure' in set) return set
    this.keyOf(set)
    return null
  }

  async save(source: Source, target: ProgramPart): Promise<Uint8Array | Failure> {
    if (target.kind !== 'secretKey' && target.kind !== 'publicKey')
      return { failure: 'Paillier has only a secret key, a public key and ciphertexts to save.' }
    const { keySet, parameters, kind } = target
    if (parameters) {
      const kept = this.vault.bytesOf({ keySet, parameters, kind, galoisStep: null })
      return kept?.slice() ?? { failure: 'That key is no longer kept.' }
    }
    const set = keySetNamed(source, keySet)
    if ('failure' in set) return set
    const key = this.keyOf(set)
    if (kind === 'publicKey') return paillierKeyBytes({ kind, n: key.n })
    return key.kind === kind ? paillierKeyBytes(key) : { failure: 'No secret key is loaded.' }
  }

  dropKeySet(): void {
    this.encryptions = new Map()
  }
}
