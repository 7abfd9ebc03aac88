import { describeFile, type FileDescription, type ObjectDescription } from '../formats/describe.ts'
import {
  fileFacts,
  filePhrase,
  galoisStepsOf,
  kindPhrase,
  objectFacts,
  type Fact,
} from '../formats/facts.ts'
import { paillierFacts, readPaillierFile } from '../formats/paillier.ts'
import { mayHoldSecretKey } from '../formats/secrecy.ts'
import { bitLength } from '../math/modular.ts'
import type { ObjectKind } from '../model/files.ts'
import type { PaillierFile } from '../model/paillier.ts'
import { coeffBits } from '../model/parameters.ts'
import { CommandError } from './errors.ts'
import { readFile } from './source.ts'
import { paint, printable } from './terminal.ts'

const dashed = (kind: ObjectKind): string => kind.replace(/K/, '-k')

function objectReport(object: ObjectDescription): object {
  const { kind, alternative, madeWith, scale } = object
  const scaleBits = scale === null || scale === 1 ? null : Math.log2(scale)
  return {
    kind: dashed(kind),
    alternative: alternative && dashed(alternative),
    sealVersion: object.sealVersion,
    compression: object.compression,
    seeded: object.seeded,
    scheme: madeWith?.scheme ?? (scaleBits === null ? null : 'ckks'),
    degree: object.degree,
    primeCount: object.primeCount,
    coeffBits: madeWith && coeffBits(madeWith),
    primes: madeWith && madeWith.primes.map(String),
    plainModulus: madeWith?.plainModulus?.toString() ?? null,
    level: object.level,
    size: object.size,
    scaleBits,
    galoisSteps: galoisStepsOf(object).filter((step) => typeof step === 'number'),
    galoisElements: object.galoisElements,
  }
}

function report(file: FileDescription, secret: boolean): object {
  const { encoding, wrapper, fileBytes, objectCount, objects } = file
  const isBundle =
    objectCount > 1 || (wrapper?.library === 'TenSEAL' && wrapper.holds === 'context')
  return {
    version: 1,
    ...objectReport(file),
    ...(isBundle && {
      kind: 'bundle',
      alternative: null,
      objectCount,
      objects: objects.map(objectReport),
    }),
    encoding,
    wrapper,
    bytes: fileBytes,
    secret,
  }
}

const factLines = (facts: Fact[]): string[] =>
  facts.map(([label, text]) => `  ${paint('dim', label.padEnd(15))}${text}`)

function lines(path: string, file: FileDescription): string[] {
  const { objects } = file
  const parts = objects.flatMap((object) => [
    ...(objects.length > 1 ? ['', `It holds ${kindPhrase(object)}:`] : []),
    ...factLines(objectFacts(object)),
  ])
  const about = factLines(fileFacts(file))
  return [
    `${printable(path)}: ${filePhrase(file)}`,
    ...(objects.length > 1 ? [...about, ...parts] : [...parts, ...about]),
  ]
}

function paillierReport(file: PaillierFile, bytes: number, secret: boolean): object {
  return {
    version: 1,
    kind: dashed(file.kind),
    scheme: 'paillier',
    modulusBits: file.n === null ? null : bitLength(file.n),
    shape: file.kind === 'ciphertext' ? file.shape : null,
    bytes,
    secret,
  }
}

function paillierLines(path: string, file: PaillierFile): string[] {
  const { phrase, facts } = paillierFacts(file)
  return [`${printable(path)}: ${phrase}`, ...factLines(facts)]
}

/** A file is as secret as its most secret part, also where that part is none that can be loaded. */
function caution(file: FileDescription | PaillierFile, secret: boolean): string[] {
  const parts = 'objects' in file ? file.objects : [file]
  if (parts.some(({ kind }) => kind === 'secretKey'))
    return ['', 'Whoever has this file can decrypt.']
  return secret ? ['', 'It may hold a secret key as well, so keep it to yourself.'] : []
}

function inspect(path: string, json?: boolean): void {
  const bytes = readFile(path)
  const file = readPaillierFile(bytes, path) ?? describeFile(bytes, { name: path })
  if ('problem' in file) {
    if (json) process.stdout.write(`${JSON.stringify({ version: 1, kind: null, ...file })}\n`)
    throw new CommandError(printable(file.message))
  }
  const secret = mayHoldSecretKey(bytes)
  const printed = json
    ? [
        JSON.stringify(
          'n' in file ? paillierReport(file, bytes.length, secret) : report(file, secret),
        ),
      ]
    : [...('n' in file ? paillierLines(path, file) : lines(path, file)), ...caution(file, secret)]
  process.stdout.write(`${printed.join('\n')}\n`)
}

/** A bad file does not keep the others from being described. */
export function inspectCommand(paths: string[], { json }: { json?: boolean }): number {
  const problems: string[] = []
  paths.forEach((path, index) => {
    if (index > 0 && !json) process.stdout.write('\n')
    try {
      inspect(path, json)
    } catch (problem) {
      if (!(problem instanceof CommandError)) throw problem
      problems.push(problem.message)
    }
  })
  if (problems.length > 0) throw new CommandError(problems.join('\nsealpad: '))
  return 0
}
