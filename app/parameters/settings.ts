import { findSetting, setSetting, textOf } from '../../src/language/edits.ts'
import { parse } from '../../src/language/parser.ts'
import type { Program, SettingName } from '../../src/language/syntax.ts'
import { bitLength, product } from '../../src/math/modular.ts'
import { batchingPrime, createPrimes } from '../../src/model/moduli.ts'
import {
  coeffBits,
  maxModulusBits,
  SECURITY_LEVELS,
  type KeyParameters,
  type Parameters,
  type SealParameters,
} from '../../src/model/parameters.ts'
import { hasScale, isAdditive } from './scheme.ts'

/** New values for settings; null removes a line, which leaves the value to be chosen. */
export type Settings = Partial<Record<SettingName, string | null>>

export function withSettings(text: string, settings: Settings): string {
  return Object.entries(settings).reduce(
    (edited, [name, value]) => setSetting(edited, name as SettingName, value),
    text,
  )
}

/** The value as the user wrote it, without "bits"; null where the line is absent. */
export function writtenValue(program: Program, name: SettingName): string | null {
  const setting = findSetting(program, name)
  return setting ? textOf(program.text, setting.value.span) : null
}

/** The file in a line such as `parameters load("f")`. */
export function loadedFile(program: Program, name: SettingName, keySet?: string): string | null {
  const value = findSetting(program, name, keySet)?.value
  const file = value?.kind === 'call' ? value.operands.at(0) : undefined
  return file?.kind === 'string' ? file.value : null
}

/** The settings that mean nothing under a scheme go with the change to it. */
export function schemeSettings(scheme: KeyParameters['scheme']): Settings {
  if (isAdditive(scheme)) {
    const sizes = { degree: null, coeff: null, primes: null, plain: null, scale: null }
    return { scheme, ...sizes, security: null, galois: null, transparent: null, wrap: null }
  }
  return hasScale(scheme)
    ? { scheme, modulus: null, plain: null, wrap: null }
    : { scheme, modulus: null, scale: null, precision: null }
}

/** By their sizes where that gives the same primes. */
export function primeSettings(parameters: SealParameters): Settings {
  const sizes = coeffBits(parameters)
  return String(createPrimes(parameters.degree, sizes)) === String(parameters.primes)
    ? { primes: null, coeff: `[${sizes.join(', ')}]` }
    : { coeff: null, primes: `[${parameters.primes.join(', ')}]` }
}

export function plainSetting({ plainModulus, degree }: SealParameters): string | null {
  if (plainModulus === null) return null
  const bits = bitLength(plainModulus)
  return batchingPrime(degree, bits) === plainModulus ? `${bits} bits` : String(plainModulus)
}

/** The level that they were used under where that is known, and else the nearest that allows them. */
function securityFor(program: Program, parameters: SealParameters | Parameters): Settings {
  const written = writtenValue(program, 'security') ?? '128'
  const bits = bitLength(product(parameters.primes))
  const allowing = SECURITY_LEVELS.filter(
    (level) => bits <= maxModulusBits(parameters.degree, level),
  )
  const nearest =
    allowing.find((level) => String(level) === written) ??
    allowing.findLast((level) => level !== 'none') ??
    'none'
  const level = String('security' in parameters ? parameters.security : nearest)
  return level === written ? {} : { security: level }
}

/** Writes out exactly these parameters, in place of whatever the program had. */
export function withParameters(text: string, parameters: KeyParameters | Parameters): string {
  if ('modulusBits' in parameters) {
    const modulus = `${parameters.modulusBits} bits`
    return withSettings(text, { parameters: null, ...schemeSettings(parameters.scheme), modulus })
  }
  const scale = 'scaleBits' in parameters && parameters.scaleBits
  const isScaleWritten = writtenValue(parse(text), 'scale') !== null
  return withSettings(text, {
    parameters: null,
    ...schemeSettings(parameters.scheme),
    ...securityFor(parse(text), parameters),
    degree: String(parameters.degree),
    ...primeSettings(parameters),
    plain: plainSetting(parameters),
    ...(scale && !isScaleWritten && { scale: `${scale} bits` }),
  })
}

/** Keys and values in files fit one set of parameters, which must then stop following the steps. */
export function pinParameters(text: string, parameters: Parameters): string {
  const program = parse(text)
  const has = (name: SettingName): boolean => findSetting(program, name) !== undefined
  if (has('parameters')) return text
  return withSettings(text, {
    ...(!has('degree') && { degree: String(parameters.degree) }),
    ...(!has('coeff') && !has('primes') && primeSettings(parameters)),
    ...(!has('plain') && { plain: plainSetting(parameters) }),
    ...(!has('scale') && parameters.scaleBits && { scale: `${parameters.scaleBits} bits` }),
  })
}

/** Whole numbers between commas or spaces, with or without brackets; null for anything else. */
export function integersIn(text: string): bigint[] | null {
  const words = text.replace(/^\s*[[{]|[\]}]\s*$/g, '').match(/[^\s,;]+/g) ?? []
  const plain = words.map((word) => word.replaceAll('_', '').replace('−', '-'))
  return plain.every((word) => /^(-?\d+|0x[\da-f]+)$/i.test(word)) ? plain.map(BigInt) : null
}

/** With none of these written, the parameters are fitted already. */
const FITTED = ['degree', 'coeff', 'primes', 'plain', 'scale'] as const

export const canBeFitted = (program: Program): boolean =>
  FITTED.some((name) => findSetting(program, name))
