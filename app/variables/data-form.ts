import { textOf } from '../../src/language/edits.ts'
import type { Expression, Program } from '../../src/language/syntax.ts'
import type { TableOptions } from '../../src/model/tables.ts'
import { readExpression, readValues, type Reading } from './values.ts'

/** The ways to generate data: the label and first value of each field. */
export const GENERATORS = {
  range: { label: 'Count up', fields: { From: '1', To: '8' } },
  linspace: { label: 'Spread', fields: { From: '0', To: '7', Count: '8' } },
  fill: { label: 'Repeat', fields: { Value: '1', Count: '8' } },
  random: { label: 'Random', fields: { Count: '8', Lowest: '0', Highest: '100', Seed: '1' } },
}
export type Generator = keyof typeof GENERATORS

export interface DataForm {
  way: 'typed' | Generator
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
  const bare = readValues(typed.slice(1, -1))
  const losesNothing = value.kind === 'list' && 'expression' in bare && bare.expression === typed
  return { way: 'typed', typed: losesNothing ? typed.slice(1, -1) : typed, operands: [] }
}

export function readForm({ way, typed, operands, options }: DataForm): Reading {
  if (way === 'typed') return readValues(typed, options)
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

/** The end of a data line for a range, which may be left empty. */
export function readRange(low: string, high: string): { clause: string } | { problem: string } {
  const ends = [low.trim(), high.trim()]
  if (ends.every((end) => end === '')) return { clause: '' }
  if (ends.some((end) => 'problem' in readExpression(end))) {
    return { problem: 'Give both ends of the range as numbers, or neither.' }
  }
  return { clause: ` in ${ends.join('..')}` }
}
