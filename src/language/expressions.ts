import { complex, type Scalar } from '../math/scalar.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { spanOf, type Cursor } from './cursor.ts'
import {
  COMPARISONS,
  type BinaryOperator,
  type Expression,
  type NamedOperand,
  type WrittenSubscript,
} from './syntax.ts'
import type { Token } from './tokens.ts'

// Loosest first. Unary minus and `^` bind tighter than all of these.
const PRECEDENCE: readonly (readonly BinaryOperator[])[] = [
  ['..'],
  COMPARISONS,
  ['+', '-'],
  ['*', '/', '@'],
]

export function parseExpression(cursor: Cursor, rank = 0): Expression {
  if (rank === PRECEDENCE.length) return parseUnary(cursor)
  let left = parseExpression(cursor, rank + 1)
  for (let count = 0; ; count++) {
    const { text } = cursor.peek()
    const operator = PRECEDENCE[rank].find((symbol) => symbol === text)
    if (!operator) return left
    cursor.next()
    const right = parseExpression(cursor, rank + 1)
    const chained = count > 0 && PRECEDENCE[rank] === COMPARISONS
    const span = cursor.since(left.span)
    left = { kind: 'binary', operator, left, right, span, ...(chained && { chained }) }
  }
}

function parseUnary(cursor: Cursor): Expression {
  const first = cursor.peek()
  if (cursor.accept('-') || cursor.accept('+')) {
    const operand = cursor.nested(() => parseUnary(cursor))
    const span = cursor.since(first)
    return first.text === '-' ? { kind: 'negate', operand, span } : { ...operand, span }
  }
  const left = parseIndexed(cursor)
  if (!cursor.accept('^')) return left
  const right = cursor.nested(() => parseUnary(cursor))
  return { kind: 'binary', operator: '^', left, right, span: cursor.since(first) }
}

function parseIndexed(cursor: Cursor, target = parsePrimary(cursor)): Expression {
  if (!cursor.at('[')) return target
  const subscripts = cursor.bracketed(']', () => {
    const found = [parseSubscript(cursor)]
    while (cursor.accept(',') && !cursor.at(']')) found.push(parseSubscript(cursor))
    return found
  })
  const span = cursor.since(target.span)
  return cursor.nested(() => parseIndexed(cursor, { kind: 'index', target, subscripts, span }))
}

function parseSubscript(cursor: Cursor): WrittenSubscript {
  const from = cursor.at(':') ? null : parseExpression(cursor)
  if (from && !cursor.at(':')) return { kind: 'at', position: from }
  const afterColon = (): Expression | null =>
    cursor.accept(':') && ![':', ',', ']'].some((end) => cursor.at(end))
      ? parseExpression(cursor)
      : null
  return { kind: 'slice', from, to: afterColon(), step: afterColon() }
}

/** Items between commas, up to but without `close`; a trailing comma is fine. */
export function commaSeparated<T>(cursor: Cursor, close: string, item: () => T): T[] {
  const items: T[] = []
  while (!cursor.at(close)) {
    items.push(item())
    if (!cursor.accept(',')) break
  }
  return items
}

function parsePrimary(cursor: Cursor): Expression {
  const token = cursor.peek()
  const span = spanOf(token)
  if (token.kind === 'number') return { kind: 'number', value: numberOf(cursor.next()), span }
  if (token.kind === 'string')
    return { kind: 'string', value: cursor.next().text.slice(1, -1), span }
  if (token.kind === 'word') return parseNameOrCall(cursor)
  if (cursor.at('(')) {
    return {
      ...cursor.bracketed(')', () => parseExpression(cursor), false),
      span: cursor.since(token),
    }
  }
  if (!cursor.at('[')) cursor.fail('a value')
  const items = cursor.bracketed(']', () => commaSeparated(cursor, ']', () => parseItem(cursor)))
  return { kind: 'list', items, span: cursor.since(token) }
}

/** Typed data is thousands of bare numbers, which need no descent through the operators. */
function parseItem(cursor: Cursor): Expression {
  const first = cursor.peek()
  const signs = Number(first.text === '-')
  if (cursor.peek(signs).kind !== 'number' || !cursor.at(',', signs + 1))
    return parseExpression(cursor)
  if (signs === 0) return parsePrimary(cursor)
  cursor.expect('-')
  return { kind: 'negate', operand: parsePrimary(cursor), span: cursor.since(first) }
}

function parseNameOrCall(cursor: Cursor): Expression {
  const callee = cursor.name()
  if (!cursor.at('(')) return { kind: 'name', name: callee.text, span: callee.span }
  const operands: Expression[] = []
  const options: NamedOperand[] = []
  cursor.bracketed(')', () =>
    commaSeparated(cursor, ')', () => {
      const isNamed = cursor.at(':', 1) || cursor.at('=', 1)
      if (!isNamed) return operands.push(parseExpression(cursor))
      const name = cursor.name()
      cursor.next()
      return options.push({ name, value: parseExpression(cursor) })
    }),
  )
  return { kind: 'call', callee, operands, options, span: cursor.since(callee.span) }
}

const [SHORT_INTEGER, FRACTION] = [/^\d{1,15}$/, /^\d{1,15}\.\d{0,20}[1-9]$/]

function numberOf(token: Token): Scalar {
  if (SHORT_INTEGER.test(token.text)) return BigInt(token.text)
  if (FRACTION.test(token.text)) return Number(token.text)
  const text = token.text.replaceAll('_', '').toLowerCase()
  const mostDigits = LIMITS.integerBits / 4
  const tooLarge = (): never =>
    refuse('limit', spanOf(token), `A number may have at most ${mostDigits} digits.`)
  if (text.length > mostDigits) tooLarge()
  if (text === '0x') refuse('syntax', spanOf(token), 'Expected hex digits after "0x".')
  if (/^(0x|\d+$)/.test(text)) return BigInt(text)

  if (text.endsWith('i')) return complex(0, Number(text.slice(0, -1)))

  const [, whole, fraction, exponent] = /^(\d*)\.?(\d*)(?:e([+-]?\d+))?$/.exec(text) ?? []
  const zeros = Number(exponent ?? 0) - fraction.length
  if (zeros > mostDigits) tooLarge()
  const digits = whole + fraction
  if (exponent !== undefined && zeros >= 0) return BigInt(digits + '0'.repeat(zeros))
  // A real cannot hold every integer past 2^53, so one that is written with a point stays exact.
  const isWhole = zeros === 0 || !/[1-9]/.test(digits.slice(zeros))
  if (Number(text) > Number.MAX_SAFE_INTEGER && isWhole)
    return BigInt(digits.slice(0, digits.length + zeros))
  return Number(text)
}
