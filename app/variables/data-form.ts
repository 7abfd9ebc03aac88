import { textOf } from '../../src/language/edits.ts'
import type { Expression, Program } from '../../src/language/syntax.ts'
import type { TableOptions } from '../../src/model/tables.ts'
import type { Ends } from './RangeGrid.tsx'
import { readExpression, readTexts, readValues, type Reading } from './values.ts'

/** The ways to generate data: the label and first value of each field. */
export const GENERATORS = {
  range: { label: 'Count up', fields: { From: '1', To: '8' } },
  linspace: { label: 'Spread', fields: { From: '0', To: '7', Count: '8' } },
  fill: { label: 'Repeat', fields: { Value: '1', Count: '8' } },
  random: { label: 'Random', fields: { Count: '8', Lowest: '0', Highest: '100', Seed: '1' } },
}
export type Generator = keyof typeof GENERATORS

export interface DataForm {
  way: 'typed' | 'text' | Generator
  typed: string
  operands: string[]
  /** How the user has settled what is ambiguous in `typed`. */
  options?: TableOptions
}

export const firstOperands = (way: Generator): string[] => Object.values(GENERATORS[way].fields)

const isGenerator = (name: string): name is Generator =>
  name !== 'range' && Object.hasOwn(GENERATORS, name)

/** The form that gives this data. */
export function formFor({ text }: Program, value: Expression): DataForm {
  const written = (part: Expression): string => textOf(text, part.span)
  const typed = written(value)
  if (value.kind === 'binary' && value.operator === '..') {
    return { way: 'range', typed, operands: [value.left, value.right].map(written) }
  }
  if (value.kind === 'call' && value.options.length === 0 && isGenerator(value.callee.text)) {
    return { way: value.callee.text, typed, operands: value.operands.map(written) }
  }
  const texts = (value.kind === 'list' ? value.items : [value]).map((item) =>
    item.kind === 'string' ? item.value : null,
  )
  const asText = readTexts(texts.join('\n'))
  if (!texts.includes(null) && 'expression' in asText && asText.expression === typed)
    return { way: 'text', typed: texts.join('\n'), operands: [] }
  const bare = readValues(typed.slice(1, -1))
  const losesNothing = value.kind === 'list' && 'expression' in bare && bare.expression === typed
  return { way: 'typed', typed: losesNothing ? typed.slice(1, -1) : typed, operands: [] }
}

export function readForm({ way, typed, operands, options }: DataForm): Reading {
  if (way === 'typed') return readValues(typed, options)
  if (way === 'text') return readTexts(typed)
  const given: string[] = []
  for (const [index, label] of Object.keys(GENERATORS[way].fields).entries()) {
    const operand = operands.at(index)?.trim() ?? ''
    if (operand === '' && label === 'Seed') continue
    if ('problem' in readExpression(operand)) return { problem: `${label} needs a number.` }
    given.push(operand)
  }
  const expression = way === 'range' ? given.join('..') : `${way}(${given.join(', ')})`
  return { expression, description: '' }
}

const NO_ENDS: Ends = ['', '']

/** The two ends of a written range, as they are written. */
export function wholeEnds({ text }: Program, range: Expression | null): Ends {
  if (range?.kind !== 'binary') return NO_ENDS
  return [textOf(text, range.left.span), textOf(text, range.right.span)]
}

/** The same, with a pair for each column where an end is a list of numbers. */
export function endsByColumn(program: Program, range: Expression | null): Ends[] {
  if (range?.kind !== 'binary') return [NO_ENDS]
  const [lows, highs] = [range.left, range.right].map((end) =>
    (end.kind === 'list' && !end.items.some(({ kind }) => kind === 'list') ? end.items : [end]).map(
      ({ span }) => textOf(program.text, span),
    ),
  )
  const count = Math.max(lows.length, highs.length)
  const isPlain = [range.left, range.right].every(
    (end, at) => [lows, highs][at].length === count || (end.kind !== 'list' && end.kind !== 'name'),
  )
  if (!isPlain) return [wholeEnds(program, range)]
  return Array.from({ length: count }, (_, at) => [
    lows.at(at) ?? lows[0],
    highs.at(at) ?? highs[0],
  ])
}

/** The end of a line for one range or a range for each column, which may be left empty. */
export function readRange(ranges: Ends[]): { clause: string } | { problem: string } {
  const sides = [0, 1].map((side) => ranges.map((ends) => ends[side].trim()))
  if (sides.flat().every((end) => end === '')) return { clause: '' }
  if (sides.flat().some((end) => 'problem' in readExpression(end))) {
    return { problem: 'Give both ends of the range as numbers, or neither.' }
  }
  const written = sides.map((ends) => (new Set(ends).size === 1 ? ends[0] : `[${ends.join(', ')}]`))
  return { clause: ` in ${written.join('..')}` }
}
