import { isNumber } from '../../src/formats/table/numbers.ts'
import { readPasted } from '../../src/formats/table/pasted.ts'
import { parse } from '../../src/language/parser.ts'
import type { Expression } from '../../src/language/syntax.ts'
import { realPart } from '../../src/math/scalar.ts'
import {
  isQuotable,
  writeText,
  type TableChoice,
  type TableOptions,
} from '../../src/model/tables.ts'
import { describeShape } from '../../src/model/values.ts'

export type Reading =
  | { expression: string; description: string; isPartial?: boolean }
  | { problem: string; choices?: TableChoice[] }

const NUMBER = /^[-+]?(0x[\da-f_]+|(\d[\d_]*(\.\d*)?|\.\d+)(e[-+]?\d+)?i?)$/i

/** The expression that `text` is, or why it is none. */
export function readExpression(text: string): Expression | { problem: string } {
  const { statements, diagnostics } = parse(`x = ${text} using end`)
  const [statement] = statements
  if (statements.length === 1 && statement.kind === 'assign' && statement.using)
    return statement.value
  // The trial above makes sure that more can follow on the line; its message would confuse.
  const plain = diagnostics.length > 0 ? parse(`x = ${text}`).diagnostics : []
  return { problem: plain.at(0)?.message ?? 'Give one expression, without a comment.' }
}

const list = (items: string[]): string => `[${items.join(', ')}]`

function listOf(numbers: string[]): Reading {
  return numbers.length === 1
    ? { expression: numbers[0], description: describeShape([]) }
    : { expression: list(numbers), description: describeShape([numbers.length]) }
}

/** One row or one column is a vector. */
function fromCells(text: string, options: TableOptions): Reading {
  const pasted = readPasted(text, options)
  if ('finding' in pasted) return { problem: `The text ${pasted.finding}`, choices: pasted.choices }
  const { matrix, leftOut } = pasted
  const numbers = Array.from(
    matrix.values,
    (value) => `${typeof value === 'bigint' ? value : realPart(value)}`,
  )
  const [height, width] = matrix.shape
  const rows = Array.from({ length: height }, (_, row) =>
    list(numbers.slice(row * width, (row + 1) * width)),
  )
  const reading =
    height === 1 || width === 1
      ? listOf(numbers)
      : { expression: list(rows), description: describeShape(matrix.shape) }
  if (leftOut.length === 0 || 'problem' in reading) return reading
  const description = `${reading.description}; left out: ${leftOut.join(', ')}`
  return { ...reading, description, isPartial: true }
}

/**
 * A list that is typed on one line, or wrapped after its commas. Null where a comma or a space may
 * stand inside a number, which is for the reader of tables to judge.
 */
function fromList(text: string, options: TableOptions): Reading | null {
  const line = text.replace(/, *\n\s*/g, ', ')
  if (/\n|[,;\t] *[,;\t]/.test(line)) return null
  const words = line.match(/[^\s,;]+/g) ?? []
  if (words.length === 0 || !words.every((word) => NUMBER.test(word))) return null
  const items = line.split(/, +/)
  const mayJoin = items.map((item) => /\d[,\s]\d/.test(item) && isNumber(item))
  if (items.length === 1) return mayJoin[0] || /[;\t].*,|,.*[;\t]/.test(line) ? null : listOf(words)
  // In "1,2, 3" a space is forgotten; in "1,500, 20" or "1,5, 2,5" the commas may differ in kind.
  const hasGroups = items.some((item, at) => mayJoin[at] && /\d[,\s]\d{3}/.test(item))
  if (!hasGroups && mayJoin.includes(false)) return listOf(words)
  return options.delimiter === ',' ? listOf(words) : fromCells(items.join('\n'), options)
}

/** A text on each line, as a spreadsheet's column is pasted. */
export function readTexts(typed: string): Reading {
  const texts = typed
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean)
  if (texts.length === 0) return { problem: 'Enter at least one text.' }
  const unquotable = texts.find((text) => !isQuotable(text))
  if (unquotable)
    return { problem: `${unquotable} has both kinds of quotation mark. Load it from a table.` }
  return listOf(texts.map(writeText))
}

/** Numbers as people type them or paste them from a spreadsheet, or any data of the language. */
export function readValues(typed: string, options: TableOptions = {}): Reading {
  const text = typed.replaceAll('\u2212', '-').replace(/\r\n?/g, '\n')
  const trimmed = text.trim()
  if (trimmed === '') return { problem: 'Enter at least one number.' }
  const listed = fromList(trimmed, options)
  if (listed) return listed

  if (
    /^["']/.test(trimmed) &&
    !('problem' in readExpression(`[${trimmed}]`)) &&
    'problem' in readExpression(trimmed)
  )
    return { expression: `[${trimmed}]`, description: '' }
  const isCode = /^(\[|\w+\()/.test(trimmed)
  // In brackets, a number is negative to an accountant and not to the language.
  const isFormatted = isNumber(trimmed) && !trimmed.startsWith('(')
  const isCells = /[\n\t;]/.test(trimmed) || /^[\d\s,]+$/.test(trimmed) || isFormatted
  if (isCells && !isCode) return fromCells(text, options)
  const expression = readExpression(trimmed)
  if ('problem' in expression && isCode) return expression
  if ('problem' in expression || (expression.kind === 'name' && expression.name !== 'pi')) {
    const stray = trimmed.match(/[^\s,;]+/g)?.find((word) => !NUMBER.test(word)) ?? trimmed
    return { problem: `"${stray.slice(0, 40)}" is not a number.` }
  }
  return { expression: trimmed, description: '' }
}
