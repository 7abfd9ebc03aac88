import { wholeLines } from '../../language/edits.ts'
import { definedName } from '../../language/statement-edits.ts'
import { allExpressions, allStatements } from '../../language/syntax.ts'
import type { Program, Statement } from '../../language/syntax.ts'
import { groupBy } from '../../math/group-by.ts'
import { isOp } from '../../model/operations.ts'

const LINE_END = /\r\n?|\n/
const LONGEST_REMINDER = 100

/** Statements that make no SEAL call, and that mean the same among the expanded lines. */
function lastingStatements({ statements }: Program, stepLines: ReadonlySet<number>): Statement[] {
  const definitions = groupBy(allStatements(statements), definedName)
  const known = new Set<string>()
  return statements.filter((statement) => {
    if (['setting', 'disabled', 'fn'].includes(statement.kind)) return true
    if (statement.kind !== 'data' && statement.kind !== 'assign') return false
    const isSecret = statement.kind === 'data' && statement.secret
    const name = statement.name.text
    const standsAlone = allExpressions([statement]).every((part) => {
      if (part.kind === 'name') return known.has(part.name) || !definitions.has(part.name)
      return part.kind !== 'call' || !(isOp(part.callee.text) || definitions.has(part.callee.text))
    })
    const lasts =
      standsAlone && definitions.get(name)?.length === 1 && !stepLines.has(statement.span.line)
    if (lasts && !isSecret) known.add(name)
    return lasts
  })
}

/**
 * Hands out the lines of the original program in order, so that nothing that the user wrote is
 * lost. A statement that raw calls take the place of becomes a comment.
 */
export class OriginalLines {
  /** The names that the lines which stay as they are define. */
  readonly names: string[]
  private readonly lines: string[]
  private readonly lastLines = new Map<number, number>()
  private done = 0

  /** `stepLines` are the lines on which SEAL calls are made. */
  constructor(program: Program, stepLines: ReadonlySet<number>) {
    const lasting = new Set(lastingStatements(program, stepLines))
    this.names = [...lasting].flatMap((statement) =>
      statement.kind === 'data' || statement.kind === 'assign' ? statement.name.text : [],
    )
    this.lines = program.text
      .replace(/^\ufeff/, '')
      .trimEnd()
      .split(LINE_END)
    for (const statement of allStatements(program.statements)) {
      const { span, kind } = statement
      const last = span.line + program.text.slice(span.start, span.end).split(LINE_END).length - 1
      if (kind !== 'for') this.lastLines.set(span.line, last)
      if (lasting.has(statement)) continue
      const hasRemark = program.text
        .slice(span.end, wholeLines(program.text, span).end)
        .includes('#')
      for (let line = span.line - 1; line < last; line++) {
        // The expanded program has output lines of its own.
        this.lines[line] = kind === 'output' && !hasRemark ? '' : commentedOut(this.lines[line])
      }
    }
  }

  /** The lines not yet handed out, to the end of the statement on `line`, or a reminder of it. */
  upTo(line: number): string[] {
    if (line <= this.done) return [this.lines[line - 1].slice(0, LONGEST_REMINDER)]
    const from = this.done
    this.done = this.lastLines.get(line) ?? line
    return this.lines.slice(from, this.done)
  }

  rest(): string[] {
    return this.lines.slice(this.done)
  }
}

const commentedOut = (line: string): string =>
  /^\s*(#|$)/.test(line) ? line.trimStart() : `# ${line}`
