import { create } from 'zustand'
import { findSetting, setSetting } from '../../src/language/edits.ts'
import { renameKeySet } from '../../src/language/statement-edits.ts'
import { KEY_KINDS, MAIN_KEY_SET, type KeyKind, type KeySet } from '../../src/model/keys.ts'
import {
  hasBatching,
  hasSpecialPrime,
  type Parameters,
  type KeyParameters,
  type PaillierParameters,
} from '../../src/model/parameters.ts'
import type { Analysis, Failure, Source } from '../../src/session/protocol.ts'
import { addFile, stemFor } from '../files/names.ts'
import { pinParameters, withSettings } from '../parameters/settings.ts'
import { openDialog } from '../state/dialogs.ts'
import { useKeys } from '../state/keys.ts'
import { notify } from '../state/notices.ts'
import { keyParametersOf } from '../state/results.ts'
import { currentAnalysis, outdateRun } from '../state/running.ts'
import { markKeysInUse } from '../state/unsaved.ts'
import {
  currentSource,
  editProgram,
  editSource,
  syntaxOf,
  useWorkspace,
} from '../state/workspace.ts'
import { CANCELLED, isFailure } from '../worker/connection.ts'
import { belongsTo, forgetKeys, generateKeys, renameKeys, save } from '../worker/runner.ts'
import { roomFor } from './room.ts'

/** The set that the panel shows. */
export const useShownKeySet = create<{ name: string }>(() => ({ name: MAIN_KEY_SET }))

function report(answer: Failure | null | void): void {
  if (isFailure(answer) && answer !== CANCELLED) notify(answer.failure, 'problem')
}

async function generate(keySet: string, kinds: KeyKind[]): Promise<void> {
  markKeysInUse()
  report(await generateKeys(currentSource(), keySet, kinds))
}

/** Writes parameters that allow these keys, if need be. Null if the program has no parameters. */
async function makeRoomFor(name: string, kinds: readonly KeyKind[]): Promise<Analysis | null> {
  const before = await currentAnalysis()
  if (!before) return null
  const program = syntaxOf(currentSource())
  const keySet = before.keySets.find((set) => set.name === name)
  const own = kinds.filter((kind) => keySet?.sources[kind].from === 'generated')
  const hasGaloisSteps = (keySet?.galoisSteps.length ?? 0) > 0 || !!findSetting(program, 'galois')
  const settings = own.length > 0 ? roomFor(own, program, before, hasGaloisSteps) : {}
  if (Object.keys(settings).length === 0) return before
  editProgram(withSettings(program.text, settings))
  if (settings.coeff) notify('The parameters are pinned now, with room for the steps to come.')
  return currentAnalysis()
}

/** Makes keys that the user has asked for, whether or not a step needs them yet. */
export async function askForKeys(name: string, kinds: readonly KeyKind[]): Promise<void> {
  const analysis = await makeRoomFor(name, kinds)
  const parameters = keyParametersOf(analysis)
  const keySet = analysis?.keySets.find((set) => set.name === name)
  if (!keySet || !parameters) return
  const makeable = makeableKinds(keySet, parameters).filter((kind) => kinds.includes(kind))
  await generate(name, makeable)
}

export async function offerKeyAsFile(keySet: string, kind: KeyKind): Promise<void> {
  await makeRoomFor(keySet, [kind])
  openDialog({ kind: 'save', target: { kind, keySet } })
}

/** The parameters are wanted for the keys and ciphertexts that will go with them. */
export async function offerParametersAsFile(): Promise<void> {
  await makeRoomFor(MAIN_KEY_SET, ['secretKey'])
  openDialog({ kind: 'save', target: { kind: 'parameters' } })
}

/** The kinds that the set can make: those of no file, as far as the parameters and steps allow. */
export function makeableKinds(keySet: KeySet, parameters: KeyParameters): KeyKind[] {
  return KEY_KINDS.filter((kind) => {
    if (keySet.sources[kind].from !== 'generated') return false
    const canRotate =
      keySet.galoisSteps.length > 0 && 'primes' in parameters && hasBatching(parameters)
    if (kind === 'galoisKeys' && !canRotate) return false
    return (
      kind === 'secretKey' ||
      kind === 'publicKey' ||
      ('primes' in parameters && hasSpecialPrime(parameters))
    )
  })
}

export async function deleteKeys(keySet: string, parameters: KeyParameters): Promise<void> {
  report(await forgetKeys(keySet, parameters))
}

export async function regenerate(keySet: string, parameters: KeyParameters): Promise<void> {
  const held = useKeys.getState().listed.filter((key) => belongsTo(key, keySet, parameters))
  const done = [deleteKeys(keySet, parameters)]
  done.push(generate(keySet, [...new Set(held.map(({ kind }) => kind))]))
  outdateRun()
  await Promise.all(done)
}

/** Leaves the set as a server would have it: its other keys become files, and it cannot decrypt. */
export async function dropSecretKey(
  keySet: KeySet,
  parameters: Parameters | PaillierParameters,
): Promise<void> {
  const source = currentSource()
  let { files, program } = source
  for (const kind of makeableKinds(keySet, parameters).filter((one) => one !== 'secretKey')) {
    const bytes = await save(source, { kind, keySet: keySet.name }, { compression: 'none' })
    if (isFailure(bytes)) return report(bytes)
    const added = addFile(
      files,
      `${stemFor(kind, keySet.name)}.${'primes' in parameters ? 'bin' : 'json'}`,
      bytes,
    )
    files = added.files
    program = setSetting(program, kind, `load("${added.name}")`, keySet.name)
  }
  if (source !== currentSource()) {
    return notify('The program changed meanwhile, so the secret key was not dropped.', 'problem')
  }
  markKeysInUse()
  program = setSetting(program, 'secretKey', null, keySet.name)
  if ('primes' in parameters) program = pinParameters(program, parameters)
  editSource({ files, program })
  notify(`Key set ${keySet.name} can no longer decrypt. Undo gives it the secret key back.`)
}

const renamings = new WeakMap<Source, { before: Source; from: string; to: string }>()

export function rename(from: string, to: string): void {
  const before = currentSource()
  editProgram(renameKeySet(syntaxOf(before), from, to))
  renamings.set(currentSource(), { before, from, to })
  void renameKeys(from, to).then(report)
}

// Generated keys are not part of the text, so undo and redo of a renaming must bring them along.
useWorkspace.subscribe(({ source }, previous) => {
  const [undone, redone] = [renamings.get(previous.source), renamings.get(source)]
  if (undone?.before === source) void renameKeys(undone.to, undone.from).then(report)
  if (redone?.before === previous.source) void renameKeys(redone.from, redone.to).then(report)
})
