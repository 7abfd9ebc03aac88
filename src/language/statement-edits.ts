import type { Span } from '../model/diagnostic.ts'
import { applyEdits, insertLine, lineEndOf, wholeLines, type TextEdit } from './edits.ts'
import { parse } from './parser.ts'
import {
  allStatements,
  DISABLED_MARK,
  type Name,
  type Program,
  type Statement,
  type StatementOf,
} from './syntax.ts'

// What the forms do to a program. Each takes a statement that has its lines to itself.

const INDENT = '  '

const removal = (range: { start: number; end: number }): TextEdit => ({ ...range, text: '' })

export const lineAt = (text: string, offset: number): number =>
  text.slice(0, offset).split(/\r\n?|\n/).length

/** The name that a statement gives a value or a function, switched off or not. */
export function definedName(statement: Statement): string | null {
  if (statement.kind === 'setting' || statement.kind === 'output') return null
  return typeof statement.name === 'string' ? statement.name : (statement.name?.text ?? null)
}

function definitionsOf({ statements }: Program, name: string): Statement[] {
  return allStatements(statements).filter((statement) => definedName(statement) === name)
}

/** Where the comment lines directly above a statement start; they belong to it. */
export function startWithComments(text: string, span: Span): number {
  let { start } = wholeLines(text, span)
  while (start > 0) {
    const end = start - (text.endsWith('\r\n', start) ? 2 : 1)
    const above = wholeLines(text, { ...span, start: end, end }).start
    const line = text.slice(above, end).trimStart()
    if (!line.startsWith('#') || line.startsWith(DISABLED_MARK)) break
    start = above
  }
  return start
}

/** Where a new step belongs: last, but before the outputs that end the program. */
export function stepOffset({ text, statements }: Program): number {
  const firstOutput = statements[statements.findLastIndex(({ kind }) => kind !== 'output') + 1]
  return firstOutput ? startWithComments(text, firstOutput.span) : text.length
}

/** Where new data belongs: after the data at the top, so that every step can use it. */
export function dataOffset(program: Program): number {
  const { text, statements } = program
  const firstStep = statements.find(({ kind }) => kind !== 'setting' && kind !== 'data')
  const above = firstStep ? statements.slice(0, statements.indexOf(firstStep)) : statements
  const lastData = above.findLast(({ kind }) => kind === 'data')
  if (lastData) return wholeLines(text, lastData.span).end
  return firstStep ? startWithComments(text, firstStep.span) : text.length
}

function depthAt({ statements }: Program, offset: number): number {
  const isAround = ({ kind, span }: Statement): boolean =>
    kind === 'for' && span.start < offset && offset < span.end
  return allStatements(statements).filter(isAround).length
}

/** `offset` is the start of a line or the end of the text. Inside a loop, the lines are indented. */
export function insertStatement(program: Program, offset: number, statement: string): string {
  const { text } = program
  const indent = INDENT.repeat(depthAt(program, offset))
  const lines = statement.split('\n').map((line) => indent + line)
  return applyEdits(text, [insertLine(text, offset, lines.join(lineEndOf(text)))])
}

export function replaceStatement({ text }: Program, { span }: Statement, written: string): string {
  return applyEdits(text, [{ ...span, text: written.replaceAll('\n', lineEndOf(text)) }])
}

/** An output of a name that nothing defines any more goes too. */
export function deleteStatement(program: Program, statement: Statement): string {
  const { text } = program
  let edited = applyEdits(text, [removal(wholeLines(text, statement.span))])
  for (const name of new Set(allStatements([statement]).map(definedName))) {
    const rest = parse(edited)
    if (name !== null && definitionsOf(rest, name).length === 0) edited = removeOutput(rest, name)
  }
  return edited
}

/** Moves a statement and its comments to the line that starts at `offset`, and says where it is now. */
export function moveStatement(
  program: Program,
  { span }: Statement,
  offset: number,
): { text: string; line: number } {
  const { text } = program
  const [start, own] = [startWithComments(text, span), wholeLines(text, span)]
  if (offset >= start && offset <= own.end) return { text, line: span.line }

  const oldIndent = text.slice(own.start, span.start)
  const newIndent = INDENT.repeat(depthAt(program, offset))
  const lines = text
    .slice(start, own.end)
    .replace(/(\r\n?|\n)$/, '')
    .split(/\r\n?|\n/)
    .map((line) => newIndent + (line.startsWith(oldIndent) ? line.slice(oldIndent.length) : line))
  const insertion = insertLine(text, offset, lines.join(lineEndOf(text)))
  const moved = applyEdits(text, [insertion, removal({ start, end: own.end })])
  const movedEnd = offset + insertion.text.length - (offset > start ? own.end - start : 0)
  const commentLines = span.line - lineAt(text, start)
  return { text: moved, line: lineAt(moved, movedEnd) - lines.length + commentLines }
}

function toggleLines({ text }: Program, { kind, span }: Statement): string {
  const { start } = wholeLines(text, span)
  const lines = text.slice(start, span.end).split(/(?<=\n|\r(?!\n))/)
  const indent = text.slice(start, span.start)
  const toggled = lines.map((line) => {
    if (kind === 'disabled') return line.replace(DISABLED_MARK, '')
    const kept = line.startsWith(indent) ? indent : ''
    return kept + DISABLED_MARK + line.slice(kept.length)
  })
  return applyEdits(text, [{ start, end: span.end, text: toggled.join('') }])
}

const outputsOf = ({ statements }: Program, name: string): StatementOf<'output'>[] =>
  allStatements(statements)
    .filter((statement) => statement.kind === 'output')
    .filter(({ names }) => names.some(({ text }) => text === name))

const outputLine = (name: string, { using }: StatementOf<'output'>): string =>
  `output ${name}${using ? ` using ${using.text}` : ''}`

/** An output whose value is disabled is disabled too, on a line of its own. */
function disableOutput(program: Program, name: string): string {
  const [output] = outputsOf(program, name)
  const isDefined = definitionsOf(program, name).some(({ kind }) => kind !== 'disabled')
  if (!output || isDefined) return program.text
  if (output.names.length === 1) return toggleLines(program, output)
  const below = wholeLines(program.text, output.span).end
  const line = DISABLED_MARK + outputLine(name, output)
  return removeOutput(parse(insertStatement(program, below, line)), name)
}

function enableOutput(program: Program, name: string): string {
  const output = allStatements(program.statements).find((statement) => {
    const inner = statement.kind === 'disabled' ? outputsOf(parse(statement.text), name) : []
    return inner.some(({ names }) => names.length === 1)
  })
  return output && !isOutput(program, name) ? toggleLines(program, output) : program.text
}

/** Switches a statement off, or on again if it is off, with the outputs of what it defines. */
export function toggleStatement(program: Program, statement: Statement): string {
  const isOff = statement.kind === 'disabled'
  const inside = allStatements(isOff ? parse(statement.text).statements : [statement])
  const follow = isOff ? enableOutput : disableOutput
  return [...new Set(inside.flatMap((one) => definedName(one) ?? []))].reduce(
    (text, name) => follow(parse(text), name),
    toggleLines(program, statement),
  )
}

/** Whether an `output` line below `line` names it. One above that shows an earlier value. */
export const isOutput = (program: Program, name: string, line = 0): boolean =>
  outputsOf(program, name).some(({ span }) => span.line > line)

/** Shows the value that `line` assigns. A name is output once, so an output above it moves down. */
export function addOutput(program: Program, name: string, line = 0): string {
  const { text, statements } = program
  if (isOutput(program, name, line)) return text
  const [above] = outputsOf(program, name)
  if (above) {
    const rest = parse(removeOutput(program, name))
    return insertStatement(rest, rest.text.length, outputLine(name, above))
  }
  const last = statements.at(-1)
  if (last?.kind !== 'output' || last.using) {
    return insertStatement(program, text.length, `output ${name}`)
  }
  return applyEdits(text, [{ start: last.span.end, end: last.span.end, text: `, ${name}` }])
}

export function removeOutput({ text, statements }: Program, name: string): string {
  const edits = allStatements(statements).flatMap((statement): TextEdit[] => {
    if (statement.kind !== 'output') return []
    const { names, span } = statement
    const kept = names.map((output) => output.text).filter((output) => output !== name)
    if (kept.length === names.length) return []
    if (kept.length > 0) {
      return [
        {
          start: names[0].span.start,
          end: names[names.length - 1].span.end,
          text: kept.join(', '),
        },
      ]
    }
    const lines = wholeLines(text, span)
    const around = text.slice(lines.start, span.start) + text.slice(span.end, lines.end)
    return [removal(around.trim() === '' ? lines : span)]
  })
  return applyEdits(text, edits)
}

/** The key sets that `keys` lines declare. */
export function declaredKeySets({ statements }: Program): Name[] {
  return statements.flatMap((statement) =>
    statement.kind === 'setting' && statement.name === 'keys' && statement.value.kind === 'name'
      ? [{ text: statement.value.name, span: statement.value.span }]
      : [],
  )
}

export function keySetUses({ statements }: Program, keySet: string): Statement[] {
  return allStatements(statements).filter(
    (statement) => 'using' in statement && statement.using?.text === keySet,
  )
}

export function declareKeySet(program: Program, keySet: string): string {
  const { text, statements } = program
  const lastSetting = statements.findLast(({ kind }) => kind === 'setting')
  const offset = lastSetting ? wholeLines(text, lastSetting.span).end : dataOffset(program)
  return insertStatement(program, offset, `keys ${keySet}`)
}

export function renameKeySet(program: Program, from: string, to: string): string {
  const uses = keySetUses(program, from).flatMap((use) => ('using' in use && use.using) || [])
  const declarations = declaredKeySets(program).filter(({ text }) => text === from)
  return applyEdits(
    program.text,
    [...declarations, ...uses].map(({ span }) => ({ ...span, text: to })),
  )
}

/** Removes the declaration and the lines that load its keys. */
export function removeKeySet(program: Program, keySet: string): string {
  const declarations = declaredKeySets(program).filter(({ text }) => text === keySet)
  const loads = keySetUses(program, keySet).filter(({ kind }) => kind === 'setting')
  return applyEdits(
    program.text,
    [...declarations, ...loads].map(({ span }) => removal(wholeLines(program.text, span))),
  )
}
