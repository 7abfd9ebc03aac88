import { join } from 'node:path'
import { compressionsFor, type RECIPIENTS } from '../formats/recipients.ts'
import { MAIN_KEY_SET, type KeyKind } from '../model/keys.ts'
import { layoutFile } from '../session/layout-file.ts'
import type { RunResult, SaveOptions, SaveTarget, SessionApi, Source } from '../session/protocol.ts'
import { CommandError, UsageError } from './errors.ts'
import type { OutputFile } from './write.ts'

const KEY_FILES: Record<KeyKind, string> = {
  secretKey: 'secret-key',
  publicKey: 'public-key',
  relinKeys: 'relin-keys',
  galoisKeys: 'galois-keys',
}

/** TenSEAL takes all public keys in one context, and the secret key in another. */
const CONTEXT_FILES: Record<KeyKind, string> = {
  secretKey: 'secret-context',
  publicKey: 'context',
  relinKeys: 'context',
  galoisKeys: 'context',
}

const SEAL_FLAGS = ['for', 'seeded', 'compression'] as const

export interface SaveFlags {
  save?: string
  for?: keyof typeof RECIPIENTS
  seeded?: boolean
  compression?: string
  secretKey: boolean
}

/** Throws for wrong usage, so call it before a long run. */
export function saveOptions(flags: SaveFlags): SaveOptions {
  const stray = SEAL_FLAGS.find((name) => name in flags)
  if (stray && flags.save === undefined) throw new UsageError(`--${stray} goes with --save.`)
  if (flags.save === '') throw new UsageError('--save needs the name of a folder.')
  const { for: recipient = 'node-seal', compression: asked = 'none', seeded } = flags
  const allowed = compressionsFor(recipient)
  const compression = allowed.find((name) => name === asked)
  if (compression) return { recipient, compression, seeded }
  throw new UsageError(
    `For ${recipient}, --compression can be ${allowed.join(' or ')}, not "${asked}".`,
  )
}

/** The files of a run, without their extension. Names differ even where case is ignored. */
function savedFiles(
  { keySets, outputs, steps, trace, capabilities }: RunResult,
  withSecretKey: boolean,
  { recipient }: SaveOptions,
): Map<string, SaveTarget> {
  const files = new Map<string, SaveTarget>()
  if (capabilities.sealFiles) files.set('parameters', { kind: 'parameters' })
  for (const { name, used, sources, galoisSteps } of keySets) {
    // Galois keys for steps that are written down are wanted even if no step rotates.
    const kinds = new Set<KeyKind>(['secretKey', 'publicKey', ...used, 'galoisKeys'])
    if (galoisSteps.length === 0) kinds.delete('galoisKeys')
    if (!withSecretKey) kinds.delete('secretKey')
    for (const kind of kinds) {
      if (sources[kind].from === 'nowhere') continue
      const file = (recipient === 'tenseal' ? CONTEXT_FILES : KEY_FILES)[kind]
      files.set(name === MAIN_KEY_SET ? file : `${file}-${name}`, { kind, keySet: name })
    }
  }
  for (const { name, steps: parts } of outputs) {
    parts.forEach((step, part) => {
      if (steps[step].result !== 'ciphertext' || trace[step].status !== 'done') return
      let file = part === 0 ? name : `${name}-${part + 1}`
      const clashes = (): boolean =>
        /^(con|prn|aux|nul|com\d|lpt\d)$/i.test(file) ||
        [...files.keys()].some((taken) => taken.toLowerCase() === file.toLowerCase())
      while (clashes()) file = `output-${file}`
      files.set(file, { kind: 'step', step })
    })
  }
  return files
}

/** What `--save` writes. */
export async function filesToSave(
  session: SessionApi,
  source: Source,
  result: RunResult,
  folder: string,
  flags: SaveFlags,
): Promise<OutputFile[]> {
  const options = saveOptions(flags)
  const stray = SEAL_FLAGS.find((name) => name in flags)
  if (!result.capabilities.sealFiles && stray)
    throw new UsageError(`--${stray} is for SEAL's files; Paillier's are python-paillier's JSON.`)
  const files: OutputFile[] = []
  for (const [name, target] of savedFiles(result, flags.secretKey, options)) {
    const path = join(folder, `${name}.${result.capabilities.sealFiles ? 'bin' : 'json'}`)
    const bytes = await session.save(source, target, options)
    if ('failure' in bytes) throw new CommandError(`Cannot save ${path}: ${bytes.failure}`)
    files.push({ path, content: bytes, private: target.kind === 'secretKey' })
    const output = result.outputs.find(({ steps }) => 'step' in target && steps[0] === target.step)
    const layout = output && layoutFile(output)
    if (layout) files.push({ path: join(folder, `${name}.layout.json`), content: layout })
  }
  return files
}
