import { galoisStepOf, keyOf } from '../analysis/key-checks.ts'
import { defaultGaloisSteps, galoisAction, galoisElement, shortestStep } from '../math/galois.ts'
import { error, warning, type Diagnostic } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { KEY_KINDS, type KeyKind, type KeySet, type KeySource } from '../model/keys.ts'
import type { Parameters } from '../model/parameters.ts'
import type { Output, Step } from '../model/plan.ts'
import type { Settings } from '../model/settings.ts'

type Read = Pick<Output, 'name' | 'span' | 'keySet' | 'parts'>

/** Where each key of each set comes from, and which ones the plan needs. */
export function planKeys(
  settings: Settings,
  parameters: Parameters,
  steps: Step[],
  outputs: Read[],
  reader: FileReader,
): { keySets: KeySet[]; diagnostics: Diagnostic[] } {
  const { degree } = parameters
  const diagnostics: Diagnostic[] = []
  const tooFar =
    Array.isArray(settings.galois) && settings.galois.find((step) => Math.abs(step) >= degree / 2)
  if (tooFar) {
    const message = `A row has ${degree / 2} slots, so a Galois step is at most ${degree / 2 - 1}, not ${tooFar}.`
    diagnostics.push(error('out-of-range', settings.spanOf('galois'), message))
  }

  const keySets = settings.keySets.map(({ name, files }): KeySet => {
    const canGenerate = Object.keys(files).length === 0 || files.secretKey !== undefined
    const own = steps.filter(({ keySet }) => keySet === name)
    const written = settings.galois === 'all' ? defaultGaloisSteps(degree) : settings.galois
    const wanted =
      written ?? own.map((step) => galoisStepOf(step, degree)).filter((step) => step !== null)
    let galoisSteps = canGenerate ? wanted : []

    const sourceOf = (kind: KeyKind): KeySource => {
      const line = files[kind]
      if (!line) return { from: canGenerate ? 'generated' : 'nowhere' }
      const object = reader.object(line.file, kind, parameters)
      if ('problem' in object) diagnostics.push(error(object.problem, line.span, object.message))
      else if (kind === 'galoisKeys') galoisSteps = stepsOfElements(object.galoisElements, degree)
      return { from: 'file', file: line.file }
    }
    const [secretKey, publicKey, relinKeys, galoisKeys] = KEY_KINDS.map(sourceOf)

    const used = new Set(own.map(keyOf))
    const decrypts = ({ keySet, parts }: Read): boolean =>
      keySet === name && parts.some((part) => steps[part].result === 'ciphertext')
    if (outputs.some(decrypts)) used.add('secretKey')
    for (const output of canGenerate ? [] : outputs.filter(decrypts)) {
      const message = `${output.name} stays encrypted and unchecked, because other keys are loaded and the secret key is not. It can still be saved.`
      diagnostics.push(warning('missing-key', output.span, message))
    }
    const distinct = new Map(
      galoisSteps.toReversed().map((step) => [galoisElement(step, degree), step]),
    )
    return {
      name,
      sources: { secretKey, publicKey, relinKeys, galoisKeys },
      used: KEY_KINDS.filter((kind) => used.has(kind)),
      galoisSteps: [...distinct.values()].sort((a, b) => a - b),
    }
  })
  return { keySets, diagnostics }
}

function stepsOfElements(elements: number[], degree: number): number[] {
  return elements.flatMap((element) => {
    const action = galoisAction(element, degree)
    return action && action.flip === (action.step === 0) ? [shortestStep(action.step, degree)] : []
  })
}
