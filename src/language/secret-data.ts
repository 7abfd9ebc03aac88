import { groupBy } from '../math/group-by.ts'
import { isComplex } from '../math/scalar.ts'
import type { Span } from '../model/diagnostic.ts'
import { lengthOf, type Range, type Shape } from '../model/values.ts'
import { applyEdits, textOf, withDisabledLines, type TextEdit } from './edits.ts'
import { parse } from './parser.ts'
import { isTypedRun, secretLiterals, type Literal } from './secret-flow.ts'
import { allExpressions, allStatements } from './syntax.ts'
import type { Expression, Program, Statement, StatementOf } from './syntax.ts'
import { tokenize } from './tokens.ts'

// Takes the secret data that is typed in a program out of its text, and puts made-up data there.

/** What one line gave a name to; a line in a loop has one for each round. */
export interface Evaluated {
  line: number
  shape: Shape
  range: Range | null
}

export interface Disguised {
  text: string
  /** The lines whose data was replaced. */
  lines: number[]
}

const PLACING = ['symmetric', 'tile', 'coefficients']

/** A range that was inferred from smaller integers than this would tell a vote or a grade. */
const SMALL = 8n

/** The mark of a comment that is a line with secret data, or a row of numbers from such a line. */
const MARK_OF_COMMENTED_DATA =
  /(?<=^[ \t]*)#+(?=[ \t]*(?:secret[ \t]+\S+[ \t]*=|\S+[ \t]*=.*\b(?:encode|encrypt\w*)\(|[-[\]\d., \t]*\d[-[\]\d., \t]*(?:\bin\b.*)?$))/gm

/** The program with the lines that are switched off or commented out, at the same offsets. */
const withAllLines = (text: string): Program =>
  parse(withDisabledLines(text).replace(MARK_OF_COMMENTED_DATA, (mark) => ' '.repeat(mark.length)))

/** The numbers themselves, inside the calls that only say how they lie in a plaintext. */
function numbersOf(value: Expression): Expression {
  const isPlacing = value.kind === 'call' && PLACING.includes(value.callee.text)
  return isPlacing && value.operands.length > 0 ? numbersOf(value.operands[0]) : value
}

function rangeOver(rounds: readonly Evaluated[]): Range | null {
  const ranges = rounds.flatMap(({ range }) => range ?? [])
  const isUniform = rounds.every(({ shape }) => String(shape) === String(rounds[0].shape))
  if (ranges.length === 0 || ranges.length < rounds.length || !isUniform) return null
  return ranges.reduce((a, b) => ({
    low: a.low < b.low ? a.low : b.low,
    high: a.high > b.high ? a.high : b.high,
  }))
}

function blurred({ low, high }: Range): Range {
  const isSmall = typeof high === 'bigint' && low >= -SMALL && high <= SMALL
  return isSmall ? { low: low < 0 ? -SMALL : 0n, high: SMALL } : { low, high }
}

class Inventor {
  private readonly text: string
  private count = 0

  constructor(text: string) {
    this.text = text
  }

  /** Random data for a whole data line, of its shape and in its range. */
  line(statement: StatementOf<'data'>, rounds: readonly Evaluated[]): TextEdit[] | null {
    const found = rangeOver(rounds)
    // Without `in`, the range of public data is that of its very values.
    if (!found || !(statement.range || statement.secret)) return null
    const { range: written, value } = statement
    const { low, high } = written ? found : blurred(found)
    const [{ shape }] = rounds
    const draw = (): string => {
      if (written?.kind !== 'binary' || isTypedRun(written)) return this.random(shape, low, high)
      const [from, to] = [written.left, written.right].map(({ span }) => textOf(this.text, span))
      return `(${from}) + ((${to}) - (${from})) * ${this.random(shape, 0, 1)}`
    }
    const complex = allExpressions([statement]).some(
      (part) => part.kind === 'number' && isComplex(part.value),
    )
    const text = complex ? `${draw()} + 1i * (${draw()})` : draw()
    // Written down, the range and so the parameters stay the same whatever is drawn.
    const range = { start: value.span.end, end: value.span.end, text: ` in ${low}..${high}` }
    return [{ ...numbersOf(value).span, text }, ...(written ? [] : [range])]
  }

  private random(shape: Shape, low: Range['low'], high: Range['high']): string {
    const numbers = `random(${lengthOf(shape)}, ${low}, ${high}, ${++this.count})`
    if (shape.length === 0) return `${numbers}[0]`
    return shape.length === 1 ? numbers : `reshape(${numbers}, [${shape.join(', ')}])`
  }

  literal(literal: Literal): TextEdit {
    const written = textOf(this.text, literal.span)
    if (literal.kind === 'call') {
      const count = textOf(this.text, literal.operands[2].span)
      return { ...literal.span, text: `linspace(1, ${count}, ${count})` }
    }
    if (literal.kind !== 'binary') return this.token(literal.span, written)
    const length = numeralOf(literal.right) - numeralOf(literal.left) + 1
    return { ...literal.span, text: written.startsWith('(') ? `(1..${length})` : `1..${length}` }
  }

  /** Of the same kind as the one that is written, and otherwise unrelated to it. */
  token({ start, end }: Span, written: string): TextEdit {
    const digit = (this.count++ % 9) + 1
    if (/["']/.test(written)) return { start, end, text: `"text ${this.count}"` }
    const number = written.includes('.') ? `0.${digit}` : String(digit)
    return { start, end, text: written.includes('i') ? `${number}i` : number }
  }
}

function numeralOf(expression: Expression): number {
  if (expression.kind === 'negate') return -numeralOf(expression.operand)
  return expression.kind === 'number' ? Number(expression.value) : NaN
}

/** Any number or text there may be secret, since the parser could not say what it is. */
function unreadLiterals({ text, statements, diagnostics }: Program): Span[] {
  const broken = allStatements(statements).filter(({ kind }) => kind === 'broken')
  const unread = broken.map(({ span: { start, end } }) => ({ start, end }))
  if (diagnostics.some(({ code }) => code === 'limit')) {
    unread.push({ start: statements.at(-1)?.span.end ?? 0, end: text.length })
  }
  if (unread.length === 0) return []
  return tokenize(text).filter(
    ({ kind, start }) =>
      (kind === 'number' || kind === 'string') &&
      unread.some((stretch) => stretch.start <= start && start < stretch.end),
  )
}

/** The name and the data of a line, which stay the same when its range or its comment changes. */
function essenceOf(text: string, statement: Statement): string {
  const end = 'value' in statement ? statement.value.span.end : statement.span.end
  return text.slice(statement.span.start, end)
}

/**
 * The program with made-up data in place of all typed data that reaches a `secret` line, `encrypt`
 * or `encode`. Lines that stand in the text `published` too are no secret, and stay.
 */
export function disguiseSecrets(
  text: string,
  evaluated: readonly Evaluated[],
  published = '',
): Disguised {
  const program = withAllLines(text)
  const known = new Set(
    allStatements(parse(published).statements).map((line) => essenceOf(published, line)),
  )
  const roundsByLine = groupBy(evaluated, ({ line }) => line)
  const literals = [...secretLiterals(program.statements)].sort(
    ([a], [b]) => a.span.start - b.span.start,
  )
  const inventor = new Inventor(program.text)
  const edits: TextEdit[] = []
  const lines = new Set<number>()
  for (const [statement, own] of groupBy(literals, ([, owner]) => owner)) {
    if (known.has(essenceOf(text, statement))) continue
    const rounds = roundsByLine.get(statement.span.line) ?? []
    const whole = statement.kind === 'data' ? inventor.line(statement, rounds) : null
    for (const edit of whole ?? own.map(([literal]) => inventor.literal(literal))) edits.push(edit)
    lines.add(statement.span.line)
  }
  for (const span of unreadLiterals(program)) {
    edits.push(inventor.token(span, textOf(text, span)))
    lines.add(span.line)
  }
  return { text: applyEdits(text, edits), lines: [...lines].sort((a, b) => a - b) }
}
