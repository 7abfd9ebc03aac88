import { tokenize } from '../../src/language/tokens.ts'
import { formatScalar } from '../../src/math/scalar.ts'
import { describeShape } from '../../src/model/values.ts'
import type { Analysis, RunResult, Variable } from '../../src/session/protocol.ts'
import { figuresOf, previewOf, traceOf } from '../inspector/figures.ts'
import { isKeyword } from './highlight.ts'
import { callable, isExplainedWord, signatureOf, wordHelp } from './reference.ts'

export interface Hover {
  start: number
  end: number
  /** Blocks of Markdown. */
  blocks: string[]
}

const fenced = (code: string): string => `\`\`\`sealpad\n${code}\n\`\`\``

/** Help for the word at `offset` of one line. `report` must be of the text that holds the line. */
export function hoverAt(
  { text, line }: { text: string; line: number },
  offset: number,
  report: Analysis | RunResult | null,
): Hover | null {
  const tokens = tokenize(text)
  const index = tokens.findIndex(({ start, end }) => start <= offset && offset < end)
  if (tokens[index]?.kind !== 'word') return null
  const { start, end, text: word } = tokens[index]
  const next = tokens[index + 1].text
  if (isKeyword(tokens, index) && isExplainedWord(word)) {
    const { example, help } = wordHelp(word)
    return { start, end, blocks: [fenced(example), help] }
  }
  if (next === '(') {
    const entry = callable(word)
    return entry && { start, end, blocks: [fenced(signatureOf(entry)), entry.help] }
  }
  const variable = report && variableAt(report.variables, word, line, next === '=')
  return variable ? { start, end, blocks: describe(variable, report) } : null
}

/** In `x = x * x`, only the first x is this line's. In a loop, all are those of the last round. */
function variableAt(
  variables: Variable[],
  word: string,
  line: number,
  isAssigned: boolean,
): Variable | undefined {
  const own = variables.findLastIndex((variable) => variable.line === line)
  const known =
    own < 0
      ? variables.filter((variable) => variable.line < line)
      : variables.slice(0, isAssigned ? own + 1 : own)
  return known.findLast(({ name }) => name === word)
}

function describe(variable: Variable, report: Analysis | RunResult): string[] {
  const { name, kind, shape, range, keySet, steps, line } = variable
  const facts = [`${kind === 'clear' ? 'Clear data' : `A ${kind}`}: ${describeShape(shape)}`]
  if (range) facts.push(`in ${formatScalar(range.low, 4)}..${formatScalar(range.high, 4)}`)
  if (keySet && report.keySets.length > 1) facts.push(`of key set \`${keySet}\``)
  const rounds = report.variables.filter((other) => other.line === line && other.name === name)
  const round =
    rounds.length > 1 ? `, round ${rounds.indexOf(variable) + 1} of ${rounds.length}` : ''
  const summary = `${facts.join(' ')}, from line ${line}${round}.`
  const trace = steps.length > 0 ? traceOf(report, steps[0]) : null
  const values = trace?.preview ?? variable.preview
  const title = fenced(values ? `${name} = ${previewOf(values, shape, 6)}` : name)
  const figures = steps.length > 0 ? figuresOf(report, steps[0]) : []
  return [
    title,
    trace?.verdict === 'wrong' ? `**These values are wrong.** ${summary}` : summary,
    figures
      .filter(({ term }) => term !== 'time')
      .map(({ term, value }) => `${term} **${value}**`)
      .join(' · '),
  ].filter(Boolean)
}
