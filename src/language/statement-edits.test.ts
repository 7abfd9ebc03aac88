import { describe, expect, test } from 'vitest'
import { parse } from './parser.ts'
import { redefine, renameProblem } from './renaming.ts'
import {
  addOutput,
  dataOffset,
  declareKeySet,
  deleteStatement,
  insertStatement,
  moveStatement,
  removeKeySet,
  removeOutput,
  renameKeySet,
  stepOffset,
  toggleStatement,
} from './statement-edits.ts'
import { allStatements } from './syntax.ts'

describe.each(['\n', '\r\n'])('with the line end %j', (lineEnd) => {
  const text = (...lines) => lines.join(lineEnd) + lineEnd
  const at = (source, line) => {
    const program = parse(source)
    return [program, allStatements(program.statements).find(({ span }) => span.line === line)]
  }
  const sample = text(
    'scheme bfv',
    'secret a = [1, 2] # ages',
    '# Square it.',
    'b = square(a) # grows',
    'c = negate(b)',
    '# Results',
    'output b, c',
  )

  test('a step goes before the outputs and their comment, data after the data', () => {
    const program = parse(sample)
    expect(insertStatement(program, stepOffset(program), 'd = b')).toContain(
      text('c = negate(b)', 'd = b', '# Results'),
    )
    expect(insertStatement(program, dataOffset(program), 'public p = 1')).toContain(
      text('secret a = [1, 2] # ages', 'public p = 1', '# Square it.'),
    )
  })

  test('a statement moves with its comments, and reports its new line', () => {
    const down = moveStatement(...at(sample, 4), sample.indexOf('# Results'))
    expect(down.text).toContain(
      text('c = negate(b)', '# Square it.', 'b = square(a) # grows', '# Results'),
    )
    expect(down.line).toBe(5)
    expect(moveStatement(...at(down.text, 5), down.text.indexOf('c = '))).toEqual({
      text: sample,
      line: 4,
    })
  })

  test('a last line without a line end can move and be moved past', () => {
    const source = `a = 1${lineEnd}b = 2`
    const swapped = text('b = 2', 'a = 1')
    expect(moveStatement(...at(source, 2), 0)).toEqual({ text: swapped, line: 1 })
    expect(moveStatement(...at(source, 1), source.length)).toEqual({ text: swapped, line: 2 })
  })

  test('moving into and out of a loop changes the indentation', () => {
    const outside = text('a = 1', 'for i in 1..2 {', '}')
    const inside = text('for i in 1..2 {', '  a = 1', '}')
    expect(moveStatement(...at(outside, 1), outside.indexOf('}')).text).toBe(inside)
    expect(moveStatement(...at(inside, 2), 0).text).toBe(outside)
    expect(moveStatement(...at(inside, 1), inside.indexOf('}')).text).toBe(inside)
  })

  test.each([
    [sample, 2],
    [text('a = 1', 'output a # shown'), 1],
    [text('secret m = [', '  [1, 2], # top', '', '  [3, 4]]', 'output m'), 1],
    [text('for i in 1..2 {', '  #off a = 1', '  b = 2', '}'), 1],
    [text('for i in 1..2 {', '  b = 2 # two', '}'), 2],
    [`\ufeff${text('a = 1')}`, 1],
  ])('switching off gives one statement, and on again the same text (%#)', (source, line) => {
    const off = toggleStatement(...at(source, line))
    expect(parse(off).diagnostics).toEqual([])
    expect(at(off, line)[1].kind).toBe('disabled')
    expect(toggleStatement(...at(off, line))).toBe(source)
  })

  test('deleting keeps the comments above, and drops an output that has lost its value', () => {
    expect(deleteStatement(...at(sample, 4))).toContain(
      text('# Square it.', 'c = negate(b)', '# Results', 'output c'),
    )
    const twice = text('a = 1', 'a = 2', 'output a')
    expect(deleteStatement(...at(twice, 2))).toBe(text('a = 1', 'output a'))
  })

  test('outputs are added once, and a comment outlives its output', () => {
    const source = text('a = 1', 'b = 2', 'output a # shown')
    expect(addOutput(parse(source), 'a')).toBe(source)
    expect(addOutput(parse(source), 'b')).toContain('output a, b # shown')
    expect(addOutput(parse(text('output a using bob')), 'b')).toContain(text('', 'output b'))
    expect(removeOutput(parse(source), 'a')).toBe(text('a = 1', 'b = 2', ' # shown'))
  })

  test('a new name reaches its uses, but not functions, parameters, strings or comments', () => {
    const lines = (name) =>
      text(
        `secret ${name} = 1 # sum`,
        'fn f(sum) = sum + 1',
        `b = sum((${name})) + load("sum")`,
        `#off c = ${name}`,
        `for i in 1..${name} { b = ${name} }`,
        `output ${name}`,
      )
    expect(redefine(...at(lines('sum'), 1), 'secret total = 1')).toBe(lines('total'))
  })

  test.each([
    [
      'a later assignment',
      ['x = 1', 'x = x + 1', 'output x'],
      2,
      'y = x + 1',
      ['x = 1', 'y = x + 1', 'output y'],
    ],
    [
      'an earlier assignment',
      ['x = 1', 'x = x + 1', 'output x'],
      1,
      'y = 1',
      ['y = 1', 'x = y + 1', 'output x'],
    ],
    [
      'a value that a loop carries',
      ['x = 1', 'for i in 1..2 { x = x + i }'],
      1,
      'y = 1',
      ['y = 1', 'for i in 1..2 { y = y + i }'],
    ],
    [
      'a value to the name of a parameter',
      ['w = 2', 'fn f(x) = x * w'],
      1,
      'x = 2',
      ['x = 2', 'fn f(x2) = x2 * x'],
    ],
    [
      'a function',
      ['fn f(x) = x', 'fn g(f) = f(f)', '#off y = f(1)'],
      1,
      'fn h(x) = x',
      ['fn h(x) = x', 'fn g(f) = h(f)', '#off y = h(1)'],
    ],
    [
      'a counter',
      ['i = 1', 'for i in 1..i { y = i }', 'z = i'],
      2,
      'for k in 1..i { y = i }',
      ['i = 1', 'for k in 1..i { y = k }', 'z = i'],
    ],
  ])('renaming %s keeps the meaning', (_, before, line, written, after) => {
    expect(redefine(...at(text(...before), line), written)).toBe(text(...after))
  })

  test('a name that other lines use for something else is refused', () => {
    const source = text('a = 1', 'b = 2', 'fn f(x) = x', 'c = sum(b) * pi')
    const refused = (line, names) =>
      names.filter((name) => renameProblem(...at(source, line), name))
    expect(refused(2, ['a', 'b', 'c', 'pi', 'sum', 'x'])).toEqual(['c', 'pi'])
    expect(refused(3, ['a', 'sum'])).toEqual(['sum'])
  })

  test('a disabled value takes its output along, and brings it back', () => {
    const off = toggleStatement(...at(sample, 5))
    expect(off).toContain(text('#off c = negate(b)', '# Results', 'output b', '#off output c'))
    expect(toggleStatement(...at(off, 5))).toContain(text('output b', 'output c'))
  })

  test('an output above a new value of its name moves below it', () => {
    const source = text('a = 1', 'output a using bob', 'a = 2')
    expect(addOutput(parse(source), 'a', 3)).toBe(text('a = 1', 'a = 2', 'output a using bob'))
  })

  test('a key set is declared, renamed and removed', () => {
    const plain = text('scheme bfv', 'secret bob = 1')
    expect(declareKeySet(parse(plain), 'bob')).toBe(
      text('scheme bfv', 'keys bob', 'secret bob = 1'),
    )
    const using = (name) =>
      text('scheme bfv', `keys ${name}`, `publicKey load("k") using ${name}`, 'secret bob = 1')
    expect(renameKeySet(parse(using('bob')), 'bob', 'eve')).toBe(using('eve'))
    expect(removeKeySet(parse(using('bob')), 'bob')).toBe(plain)
  })
})
