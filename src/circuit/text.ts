// Text as data. It is carried as hashes, which can be moved and tested for equality, and no more.
import { textCode } from '../math/text-code.ts'
import { refuse } from '../model/diagnostic.ts'
import type { Shape } from '../model/values.ts'
import type { CircuitBuilder } from './builder.ts'
import { clear, type Texts, type Value } from './values.ts'

export function textsOf(builder: CircuitBuilder, shape: Shape, texts: readonly string[]): Texts {
  const known = new Map<string, bigint>()
  for (const text of new Set(texts)) {
    if (text.includes('\ufffd')) {
      const message = `"${text}" has a character that could not be read. Save the file as UTF-8.`
      refuse('bad-file', builder.span, message)
    }
    const code = textCode(text)
    known.set(text, code)
    builder.spellings.set(code, text)
  }
  const codes = BigInt64Array.from(texts, (text) => known.get(text) ?? 0n)
  return { kind: 'texts', codes: clear(shape, codes) }
}

/** Text in quotes, or a list of it, as data. Anything else stays as it is. */
export function asData(builder: CircuitBuilder, value: Value): Value {
  if (value.kind === 'text') return textsOf(builder, [], [value.text])
  if (value.kind !== 'list') return value
  const texts = value.items.map((item) =>
    item.kind === 'text'
      ? item.text
      : refuse('type', builder.span, 'A list holds numbers or text, but not both.'),
  )
  return textsOf(builder, [texts.length], texts)
}

export const isText = ({ kind }: Value): boolean =>
  kind === 'text' || kind === 'list' || kind === 'texts'

/** The numbers of a value: its own, or the hashes of its text. */
export function numbersOf(builder: CircuitBuilder, value: Value): Value {
  const data = asData(builder, value)
  return data.kind === 'texts' ? data.codes : data
}

/** Moves the items of an array, be they numbers or text. */
export function rearranged(builder: CircuitBuilder, x: Value, move: (x: Value) => Value): Value {
  const moved = move(numbersOf(builder, x))
  if (!isText(x)) return moved
  if (!builder.isSecret(moved)) return { kind: 'texts', codes: moved }
  const message = 'A secret index can pick numbers, but not text. Give each text a number.'
  return refuse('unsupported', builder.span, message)
}

/** Whether the server must not see a value: a ciphertext, or the key holder's text. */
export function isPrivate(builder: CircuitBuilder, x: Value): boolean {
  if (x.kind !== 'texts') return builder.isSecret(x)
  return !builder.isClientLine && !!builder.nodeOf(x.codes)?.clientOnly
}

export function expectAlike(builder: CircuitBuilder, a: Value, b: Value): void {
  if (isText(a) === isText(b)) return
  const message = 'Text can be compared with text alone, and one side here is numbers.'
  refuse('type', builder.span, message)
}
