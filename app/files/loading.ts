import { setSetting } from '../../src/language/edits.ts'
import { parse } from '../../src/language/parser.ts'
import { addOutput, dataOffset, insertStatement } from '../../src/language/statement-edits.ts'
import { allExpressions, type Program } from '../../src/language/syntax.ts'
import type { ObjectKind } from '../../src/model/files.ts'
import type { Source } from '../../src/session/protocol.ts'
import { usingClause } from '../keys/key-sets.ts'
import { withSettings, writtenValue } from '../parameters/settings.ts'
import type { DataLine } from './data-files.ts'
import type { Upload } from './upload.ts'
import { addFile, quotableName } from './names.ts'

export interface Load extends Upload {
  /** What to take from it: several kinds from a bundle, none from a table. */
  kinds: ObjectKind[]
  /** The name for a ciphertext, a plaintext or a table's columns. */
  variable: string
  /** How many slots hold values, where the file says. */
  length?: number | null
  data?: { variables: (DataLine & { variable: string })[]; secret: boolean; range: string }
}

export const isValue = (kind: ObjectKind): kind is 'ciphertext' | 'plaintext' =>
  kind === 'ciphertext' || kind === 'plaintext'

export function namedFiles({ statements }: Program): Set<string> {
  const strings = allExpressions(statements).filter((found) => found.kind === 'string')
  return new Set(strings.map(({ value }) => value))
}

/** Whether a line of the program loads a file of this name that the workspace lacks. */
export function isAwaited(source: Source, name: string): boolean {
  const file = quotableName(name)
  return !source.files.has(file) && namedFiles(parse(source.program)).has(file)
}

function withData(text: string, line: string, variable: string, shown: boolean): string {
  const before = parse(text)
  const program = insertStatement(before, dataOffset(before), line)
  return shown ? addOutput(parse(program), variable) : program
}

/** The workspace with one more file, and with the lines that load it. */
export function withLoad(source: Source, load: Load, keySet: string, shown: boolean): Source {
  const { files, name } = addFile(source.files, load.name, load.bytes)
  if (isAwaited(source, load.name)) return { ...source, files }
  const { kinds, variable, data } = load
  if (data) {
    const program = data.variables.reduce((text, { variable: own, call, operands, places = 0 }) => {
      const read = `${call}(${[`"${name}"`, ...operands].join(', ')})`
      const isScaled = places > 0 && /^(bfv|bgv)$/i.test(writtenValue(parse(text), 'scheme') ?? '')
      const definition = `${own} = ${isScaled ? `round(${10 ** places} * ${read})` : read}`
      const unit = isScaled ? ` # in units of ${(10 ** -places).toFixed(places)}` : ''
      const ranged = call === 'text' ? definition : definition + data.range
      const line = data.secret ? `secret ${ranged}${usingClause(keySet)}` : `public ${ranged}`
      return withData(text, line + unit, own, shown && call !== 'text')
    }, source.program)
    return { files, program }
  }
  const call = `load("${name}")`
  const program = kinds.reduce((text, kind) => {
    if (kind === 'parameters') {
      const replaced = { scheme: null, degree: null, coeff: null, primes: null, plain: null }
      return withSettings(text, { parameters: call, ...replaced })
    }
    if (!isValue(kind)) return setSetting(text, kind, call, keySet)
    // Without this, a sum would add the repeats too.
    const shaping = load.length
      ? `\n${variable} = shaped([${load.length}], ${variable}) # without TenSEAL's repeats; delete before raw calls`
      : ''
    const line =
      kind === 'ciphertext'
        ? `secret ${variable} = ${call}${usingClause(keySet)}${shaping}`
        : `public ${variable} = ${call}`
    return withData(text, line, variable, shown)
  }, source.program)
  return { files, program }
}
