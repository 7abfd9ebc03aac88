import { formatScalar, type Scalar } from '../math/scalar.ts'
import { isError, type Diagnostic, type Fix } from '../model/diagnostic.ts'
import { formatBytes, formatScale } from '../model/figures.ts'
import { describeParameters } from '../model/parameters.ts'
import type { Shape } from '../model/values.ts'
import type { OutputResult, RunResult } from '../session/protocol.ts'
import { paint, printable, table } from './terminal.ts'

const SHOWN_VALUES = 8
const EXCERPT_WIDTH = 100
const MOST_CALLS_OF_A_LINE = 12

function valuesText(values: Scalar[], shape: Shape): string {
  if (shape.length === 0) return formatScalar(values[0])
  const more = values.length > SHOWN_VALUES ? ', …' : ''
  const size =
    shape.length > 1 ? ` (${shape.join(' × ')}, by rows)` : more && ` (${values.length} values)`
  return `[${values
    .slice(0, SHOWN_VALUES)
    .map((x) => formatScalar(x))
    .join(', ')}${more}]${size}`
}

function outputLines({
  name,
  shape,
  values,
  expected,
  maxError,
  verdict,
  note,
}: OutputResult): string[] {
  const opening = `${name} = ${values ? valuesText(values, shape) : '?'}`
  if (verdict === 'unchecked') return [`${opening}  ${paint('yellow', `? not checked. ${note}`)}`]
  if (verdict === 'right')
    return [
      `${opening}  ${paint('green', maxError ? `✓ within ${formatScalar(maxError, 2)}` : '✓ exact')}`,
    ]
  return [
    `${opening}  ${paint('red', '✖ wrong')}`,
    ...(expected
      ? [`${' '.repeat(name.length)}   ${valuesText(expected, shape)} was expected`]
      : []),
  ]
}

/** The steps behind each row of the table: one, or all those in a row of a line that has many. */
function stepsByRow({ steps, trace }: RunResult, allCalls: boolean): number[][] {
  const runs: number[][] = []
  steps.forEach(({ span }, index) => {
    if (trace[index].status === 'skipped') return
    const run = runs.at(-1)
    const continues = run && steps[run[0]].span.line === span.line && trace[index].status === 'done'
    if (continues) run.push(index)
    else runs.push([index])
  })
  return runs.flatMap((run) =>
    allCalls || run.length <= MOST_CALLS_OF_A_LINE ? run.map((index) => [index]) : [run],
  )
}

function stepLines(run: RunResult, allCalls: boolean): string[] {
  const { steps, trace, parameters } = run
  const groups = stepsByRow(run, allCalls)
  const rows = groups.map((group) => {
    const { op, name, span, result } = steps[group.at(-1)!]
    const { status, state, noiseBudget, precisionBits, bytes } = trace[group.at(-1)!]
    const ms = group.reduce((total, index) => total + trace[index].ms, 0)
    const isWrong = group.some((index) => trace[index].verdict === 'wrong')
    const scaled = state && parameters?.scheme === 'ckks' && result !== 'clear'
    const figures = [
      state?.level,
      result === 'ciphertext' ? state?.size : null,
      scaled ? formatScale(state.scale) : null,
      noiseBudget,
      precisionBits === Infinity ? 'exact' : precisionBits?.toFixed(1),
      bytes && formatBytes(bytes),
      status === 'done' ? ms.toFixed(1) : null,
      status === 'failed' ? '✖ refused' : isWrong ? '✖ wrong' : null,
    ]
    const call = group.length > 1 ? `${group.length} calls` : op
    return [String(span.line), call, name ?? '', ...figures.map((figure) => String(figure ?? ''))]
  })
  const header = [
    'line',
    'call',
    'result',
    'level',
    'size',
    'scale',
    'budget',
    'precision',
    'bytes',
    'ms',
    '',
  ]
  const hint = groups.some((group) => group.length > 1)
    ? [paint('dim', '--calls lists every call.')]
    : []
  return rows.length > 0 ? [...table(header, rows, 3), ...hint] : []
}

const offer = ({ title, client, cost }: Fix): string =>
  `${printable(title)} (${cost ? `${cost}; ` : ''}apply with --fix${client ? ' --client' : ''})`

export function diagnosticLines(
  diagnostic: Diagnostic,
  program: string,
  file: string,
  stream?: NodeJS.WriteStream,
): string[] {
  const { code, severity, span, message, sealMessage, fix, otherFix } = diagnostic
  const before = program.slice(0, span.start).split(/\r\n?|\n/)
  const [line, column] = [before.length, before.at(-1)!.length]
  const text = program.split(/\r\n?|\n/)[line - 1]
  const from = Math.max(0, column - EXCERPT_WIDTH / 2)
  const excerpt = printable(text.slice(from, from + EXCERPT_WIDTH))
  const marks = '^'.repeat(
    Math.max(1, Math.min(span.end - span.start, excerpt.length - (column - from))),
  )
  const colour = isError(diagnostic) ? 'red' : 'yellow'
  const gutter = ' '.repeat(String(line).length)
  return [
    `${printable(file)}:${line}:${column + 1}: ${paint(colour, `${severity} ${code}`, stream)}: ${printable(message)}`,
    `  ${line} | ${excerpt}`,
    `  ${gutter} | ${' '.repeat(column - from)}${paint(colour, marks, stream)}`,
    ...(sealMessage ? [`  ${gutter} = SEAL says: ${sealMessage}`] : []),
    ...(fix ? [`  ${gutter} = fix: ${offer(fix)}`] : []),
    ...(otherFix ? [`  ${gutter} = or: ${offer(otherFix)}`] : []),
  ]
}

/** A run for people: parameters, steps, outputs and diagnostics. */
export function formatResult(
  result: RunResult,
  program: string,
  file: string,
  allCalls = false,
): string {
  const { parameters, paillier, chosen } = result
  const scale = parameters?.scaleBits ? `, scale 2^${parameters.scaleBits}` : ''
  const security =
    parameters?.security === 'none' ? 'no security' : `${parameters?.security}-bit security`
  const heading = parameters ? [`${describeParameters(parameters)}${scale}, ${security}`] : []
  if (paillier?.parameters) {
    const reals =
      paillier.fractionBits > 0 ? `, reals with ${paillier.fractionBits} bits after the point` : ''
    const level = paillier.securityBits > 0 ? `about ${paillier.securityBits}-bit` : 'no'
    heading.push(`${describeParameters(paillier.parameters)}${reals}, ${level} security`)
  }
  if (chosen.explanation)
    heading.push(paint('dim', `Chosen: ${chosen.settings.join(', ')}. ${chosen.explanation}`))
  const blocks = [
    heading,
    stepLines(result, allCalls),
    result.outputs.flatMap(outputLines),
    ...result.diagnostics.map((it) => diagnosticLines(it, program, file)),
  ]
  return blocks
    .filter((block) => block.length > 0)
    .map((block) => `${block.join('\n')}\n`)
    .join('\n')
}
