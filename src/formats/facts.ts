// A file's description in words, for the command line and the app alike.
import { galoisAction, shortestStep } from '../math/galois.ts'
import { formatBytes, formatScale, plural } from '../model/figures.ts'
import { coeffBits } from '../model/parameters.ts'
import type { FileDescription, ObjectDescription } from './describe.ts'
import { KIND_PHRASES } from './seal/kinds.ts'
import { valuesPhrase } from './wrappers/wrapper.ts'

export type Fact = [label: string, text: string]

const SHOWN_STEPS = 40

export const kindPhrase = ({ kind, alternative }: ObjectDescription): string =>
  KIND_PHRASES[kind] + (alternative ? `, or else ${KIND_PHRASES[alternative]}` : '')

/** Such as "a TenSEAL context with parameters, a secret key and a public key". */
export function filePhrase(file: FileDescription): string {
  const { wrapper, objects, objectCount } = file
  if (wrapper && wrapper.holds !== 'context') return valuesPhrase(wrapper, objectCount)
  const held = new Intl.ListFormat('en-GB').format(new Set(objects.map(kindPhrase)))
  if (wrapper) return `a ${wrapper.library} context with ${held}`
  return objectCount === 1 ? held : `a bundle of ${objectCount} objects: ${held}`
}

/** The rotations that Galois keys are for; an element that is none keeps its number. */
export function galoisStepsOf({ galoisElements, degree }: ObjectDescription): (number | string)[] {
  const steps = galoisElements.map((element) => {
    const action = degree === null ? null : galoisAction(element, degree)
    const isStep = action && action.flip === (action.step === 0)
    return isStep ? shortestStep(action.step, degree!) : `element ${element}`
  })
  const numbers = steps.filter((step) => typeof step === 'number').sort((a, b) => a - b)
  return [...numbers, ...steps.filter((step) => typeof step === 'string')]
}

const present = (facts: [string, string | number | bigint | false | null | undefined][]): Fact[] =>
  facts.flatMap(([label, value]) => (value || value === 0 ? [[label, String(value)] as Fact] : []))

export function objectFacts(object: ObjectDescription): Fact[] {
  const { kind, madeWith, primeCount, scale, size, seeded } = object
  const isValue = kind === 'ciphertext' || kind === 'plaintext'
  const hasScale = scale !== null && scale !== 1
  const steps = galoisStepsOf(object)
  const more = steps.length > SHOWN_STEPS ? ` and ${steps.length - SHOWN_STEPS} more` : ''
  const unknown = kind === 'plaintext' ? 'BFV or BGV' : 'unknown; its parameters are no usual set'
  return present([
    ['Scheme', madeWith?.scheme.toUpperCase() ?? (hasScale ? 'CKKS' : unknown)],
    ['Degree', object.degree],
    [
      isValue ? 'Primes left' : 'Primes',
      madeWith ? `[${coeffBits(madeWith).join(', ')}] bits` : primeCount,
    ],
    ['Plain modulus', madeWith?.plainModulus],
    ['Level', object.level],
    ['Scale', hasScale && formatScale(scale)],
    ['Size', kind === 'ciphertext' && plural(size!, 'polynomial')],
    ['Rotation steps', steps.slice(0, SHOWN_STEPS).join(', ') + more],
    ['Seeded', seeded && 'yes'],
  ])
}

export function fileFacts(file: FileDescription): Fact[] {
  const { sealVersion, compression, encoding, wrapper, fileBytes } = file
  const packing = compression === 'none' ? 'uncompressed' : compression
  return present([
    ['Default scale', wrapper?.holds === 'context' && wrapper.scale && formatScale(wrapper.scale)],
    ['Saved by', `SEAL ${sealVersion}`],
    ['File', `${formatBytes(fileBytes)}, ${packing}, ${encoding}`],
  ])
}
