import { error, Refusal, refuse, START, type Diagnostic } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { Cursor, spanOf } from './cursor.ts'
import { commaSeparated, parseExpression } from './expressions.ts'
import { nearest } from './spelling.ts'
import { isSettingName, SETTINGS, type Name, type Program, type Statement } from './syntax.ts'
import { tokenize } from './tokens.ts'

const KEYWORDS = ['secret', 'public', 'client', 'output', 'for', 'fn']

/** Never throws: a line with an error becomes a `broken` statement and a diagnostic. */
export function parse(text: string): Program {
  if (text.length > LIMITS.programCharacters) {
    const message = `The program has ${text.length} characters; the limit is ${LIMITS.programCharacters}.`
    return { text, statements: [], diagnostics: [error('limit', START, message)] }
  }
  const tokens = tokenize(text, LIMITS.programTokens)
  if (tokens.length > LIMITS.programTokens + 1) {
    const message = `The program has more than ${LIMITS.programTokens} names, numbers and signs, the limit. Put long data in a file, and read it with csv.`
    return { text, statements: [], diagnostics: [error('limit', START, message)] }
  }
  const diagnostics: Diagnostic[] = []
  const statements = parseBlock(new Cursor(tokens), diagnostics, false)
  return { text, statements, diagnostics }
}

function parseBlock(cursor: Cursor, diagnostics: Diagnostic[], inLoop: boolean): Statement[] {
  const statements: Statement[] = []
  const atEnd = (): boolean => cursor.peek().kind === 'end' || (inLoop && cursor.at('}'))
  for (;;) {
    while (cursor.peek().kind === 'newline') cursor.next()
    if (atEnd()) return statements
    if (diagnostics.length >= LIMITS.syntaxErrors) {
      const message = `After ${LIMITS.syntaxErrors} errors, the rest of the text is not read.`
      diagnostics.push(error('limit', spanOf(cursor.peek()), message))
      while (cursor.next().kind !== 'end');
      return statements
    }
    const [from, first, name] = [cursor.position, cursor.peek(), assignedName(cursor)]
    try {
      const statement = parseStatement(cursor, diagnostics)
      if (!atEnd() && cursor.peek().kind !== 'newline') cursor.fail('the end of the line')
      statements.push(statement)
    } catch (problem) {
      if (!(problem instanceof Refusal)) throw problem
      diagnostics.push(problem.diagnostic)
      // Every enclosing block would meet the same limit again.
      if (problem.diagnostic.code === 'limit' && inLoop) while (cursor.next().kind !== 'end');
      else cursor.recover(from)
      statements.push({ kind: 'broken', name, span: cursor.since(first) })
    }
  }
}

function assignedName(cursor: Cursor): string | null {
  const [first, second] = [cursor.peek(), cursor.peek(1)]
  if (first.kind === 'word' && second.text === '=') return first.text
  const declares =
    ['secret', 'public', 'client', 'fn'].includes(first.text) && second.kind === 'word'
  return declares ? second.text : null
}

function parseStatement(cursor: Cursor, diagnostics: Diagnostic[]): Statement {
  if (cursor.peek().kind === 'disabled') return parseDisabled(cursor)
  const word = cursor.name('a setting, data or an assignment')
  const first = word.span
  if (cursor.accept('=')) {
    const value = parseExpression(cursor)
    const rest = { using: using(cursor), span: cursor.since(first) }
    return { kind: 'assign', client: false, name: word, value, range: null, ...rest }
  }
  if (isSettingName(word.text)) {
    if (['newline', 'end'].includes(cursor.peek().kind)) {
      cursor.fail(`a value, as in "${SETTINGS[word.text][0]}"`)
    }
    const [value, bits] = [parseExpression(cursor), cursor.accept('bits')]
    const rest = { using: using(cursor), span: cursor.since(first) }
    return { kind: 'setting', name: word.text, value, bits, ...rest }
  }
  switch (word.text) {
    case 'secret':
    case 'public':
    case 'client': {
      const name = cursor.name()
      cursor.expect('=')
      const value = parseExpression(cursor)
      const range = cursor.accept('in') ? parseExpression(cursor) : null
      const rest = { using: using(cursor), span: cursor.since(first) }
      if (word.text === 'client')
        return { kind: 'assign', client: true, name, value, range, ...rest }
      return { kind: 'data', secret: word.text === 'secret', name, value, range, ...rest }
    }
    case 'output': {
      const names = [cursor.name()]
      while (cursor.accept(',')) names.push(cursor.name())
      if (cursor.at('(') || cursor.at('[')) cursor.fail('names only (assign the value first)')
      return { kind: 'output', names, using: using(cursor), span: cursor.since(first) }
    }
    case 'for':
      return parseLoop(cursor, word, diagnostics)
    case 'fn': {
      const name = cursor.name()
      if (!cursor.at('(')) cursor.fail('"("')
      const parameters = cursor.bracketed(')', () =>
        commaSeparated(cursor, ')', () => cursor.name()),
      )
      cursor.expect('=')
      const body = parseExpression(cursor)
      return { kind: 'fn', name, parameters, body, span: cursor.since(first) }
    }
  }
  const meant = cursor.at('(') ? null : nearest(word.text, [...KEYWORDS, ...Object.keys(SETTINGS)])
  if (meant)
    refuse('syntax', first, `"${word.text}" starts no statement. Did you mean ${meant}?`, meant)
  return cursor.fail(`"=" after ${word.text} (a step reads: name = value)`)
}

function using(cursor: Cursor): Name | null {
  return cursor.accept('using') ? cursor.name('the name of a key set') : null
}

function parseLoop(cursor: Cursor, word: Name, diagnostics: Diagnostic[]): Statement {
  const name = cursor.name()
  cursor.expect('in')
  const over = parseExpression(cursor)
  cursor.expect('{')
  const body = cursor.nested(() => parseBlock(cursor, diagnostics, true))
  if (!cursor.accept('}') && diagnostics.at(-1)?.code !== 'limit') {
    diagnostics.push(error('syntax', word.span, 'This loop is never closed with "}".'))
  }
  return { kind: 'for', name, over, body, span: cursor.since(word.span) }
}

function parseDisabled(cursor: Cursor): Statement {
  const first = cursor.peek()
  const lines: string[] = []
  let open = 0
  do {
    if (lines.length > 0) cursor.next()
    lines.push(cursor.next().text)
    for (const { kind, text } of tokenize(lines.at(-1)!)) {
      if (kind === 'symbol') open += Number('([{'.includes(text)) - Number(')]}'.includes(text))
    }
  } while (open > 0 && cursor.peek(1).kind === 'disabled')
  const name = assignedName(new Cursor(tokenize(lines[0])))
  return { kind: 'disabled', text: lines.join('\n'), name, span: cursor.since(first) }
}
