import { structuredPatch } from 'diff'
import { textOf } from '../formats/text.ts'
import type { Followed } from '../fixes/follow.ts'
import { CommandError } from './errors.ts'
import { readFile } from './source.ts'
import { paint, printable } from './terminal.ts'
import { writeFiles } from './write.ts'

const BYTE_ORDER_MARK = '\ufeff'
const NOT_ASCII = /\P{ASCII}+/gu

const UNICODE: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(BYTE_ORDER_MARK + text),
  (text) => Buffer.from(BYTE_ORDER_MARK + text, 'utf16le'),
  (text) => Buffer.from(BYTE_ORDER_MARK + text, 'utf16le').swap16(),
]

/** In a code page, whichever it is, each run of bytes outside ASCII goes back where it was. */
function inCodePage(bytes: Buffer, original: string, fixed: string): Buffer | null {
  const runs = bytes.toString('latin1').match(NOT_ASCII) ?? []
  const restored = (text: string): Buffer => {
    let next = 0
    return Buffer.from(
      text.replace(NOT_ASCII, () => runs[next++]),
      'latin1',
    )
  }
  const keepsRuns = String(original.match(NOT_ASCII)) === String(fixed.match(NOT_ASCII))
  return keepsRuns && restored(original).equals(bytes) ? restored(fixed) : null
}

/** The fixed text, encoded as the file is. */
function encodedLike(path: string, original: string, fixed: string): Buffer {
  const bytes = Buffer.from(readFile(path))
  if (textOf(bytes) !== original)
    throw new CommandError(`${path} has changed since it was read, so it is not rewritten.`)
  const encode = UNICODE.find((candidate) => candidate(original).equals(bytes))
  const content = encode ? encode(fixed) : inCodePage(bytes, original, fixed)
  if (content) return content
  throw new CommandError(
    `${path} is not UTF-8, and the fix would damage it. Save it as UTF-8 first.`,
  )
}

/** The file changes only if the fixes end in a right result; what they change is shown either way. */
export function applyFixes(
  path: string,
  original: string,
  { program, titles, result }: Followed,
): void {
  const { hunks } = structuredPatch(path, path, original, program, '', '', { context: 0 })
  const changes = hunks.flatMap(({ lines }) => lines).filter((line) => /^[+-]/.test(line))
  const lines = [
    ...titles.map((title) => `Fix: ${printable(title)}`),
    ...changes.map((line) =>
      paint(line[0] === '+' ? 'green' : 'red', printable(line.trimEnd()), process.stderr),
    ),
    result.ok
      ? `Rewrote ${path}.`
      : `An error is left even then, so ${path} is unchanged. The fixed text gives this:`,
  ]
  if (result.ok)
    writeFiles([{ path, content: encodedLike(path, original, program) }], { force: true })
  process.stderr.write(`${lines.join('\n')}\n\n`)
}
