import { describe, expect, test } from 'vitest'
import { compiled, firstError } from '../../testing/programs.ts'
import { setSetting } from './edits.ts'
import { parse } from './parser.ts'

function clearValue(expression, scheme = 'ckks') {
  const { diagnostics, prepared } = compiled(`scheme ${scheme}\ny = ${expression}`)
  expect(diagnostics).toEqual([])
  return prepared.circuit.bindings.at(-1).data.values
}

describe('clear expressions', () => {
  test.each([
    ['1 + 2 * 3', [7n]],
    ['-2 ^ 2', [-4n]],
    ['2 ^ 3 ^ 2', [512n]],
    ['2 ^ -1', [0.5]],
    ['7 - 2 - 1', [4n]],
    ['1 + 1..2 * 2', [2n, 3n, 4n]],
    ['1 < 2 + 1', [1n]],
    ['0xFF + 1_000 + 2e3', [3255n]],
    ['1.5e1 + 2.5e-1', [15.25]],
    ['2 ^ 100 + 1', [2n ** 100n + 1n]],
    ['(1 + 2i) * (3 - 1i)', [{ re: 5, im: 5 }]],
    ['[[1, 2], [3, 4]] @ [1, 10]', [21n, 43n]],
    ['[1, 10] @ [[1, 2], [3, 4]]', [31n, 42n]],
    ['[[1, 2], [3, 4]][1][0]', [3n]],
    ['(1..9)[2:4]', [3n, 4n]],
    ['rotate(concat([1, 2], 3), -1)', [3n, 1n, 2n]],
    ['[\n  1, # one\n  2,\n]', [1n, 2n]],
    ['linspace(0, 1, 3)', [0, 0.5, 1]],
    ['variance([1, 3])', [1]],
    ['poly(2, [1, 0, 3])', [13n]],
  ])('%s', (expression, values) => expect(clearValue(expression)).toEqual(values))

  test('random is SplitMix64, which stored programs rely on', () => {
    // The generator's first output for seed 0, from its reference implementation.
    expect(clearValue('random(1, 0, 1, 0)')).toEqual([Number(0xe220a8397b1dcdafn >> 11n) / 2 ** 53])
    expect(new Set(clearValue('random(200, -1, 2)', 'bfv'))).toEqual(new Set([-1n, 0n, 1n, 2n]))
    expect(clearValue('random(9, 0, 99) - random(9, 0, 99)', 'bfv')).not.toEqual(Array(9).fill(0n))
  })

  test('a sum of 20,000 terms does not exhaust the stack', () => {
    expect(clearValue(Array(20000).fill('1').join(' + '))).toEqual([20000n])
  })
})

test.each([
  ['bfv', '[3, 5]', 2n, 8n],
  ['bfv', '[-3, 100]', -4n, 128n],
  ['bfv', '[-9, -3]', -16n, -2n],
  ['bfv', '[4, 4]', 2n, 8n],
  ['bfv', '0', 0n, 1n],
  ['ckks', '[0.2, 0.7]', 0.125, 1],
  ['ckks', '[0, 3]', 0, 4],
  ['ckks', '-1', -2, -0.5],
])('under %s the range of %s is %s..%s', (scheme, data, low, high) => {
  expect(compiled(`scheme ${scheme}\nsecret x = ${data}`).plan.inputs[0].range).toEqual({
    low,
    high,
  })
})

test('setting words and function names can be variables', () => {
  const program =
    'scheme bfv\nsecret scale = 2\ndegree = scale\nsum = add(degree, scale)\noutput = sum\noutput output'
  expect(compiled(program).diagnostics).toEqual([])
})

test('a file from Windows reads like a clean one', () => {
  const program = '\ufeffscheme bfv\r\nsecret größe = [1,\r\n\t2]\r\ny = nope\r\n'
  expect(compiled(program).diagnostics.map(({ code, span }) => [code, span.line])).toEqual([
    ['unknown-name', 4],
  ])
})

test('a broken line costs that line and nothing else', () => {
  const { statements, diagnostics } = parse(
    'a = [1, 2\nb = 3 +\nc = 4\nfor i in 1..2 {\n d = )\n e = 1\n}\nf = 5',
  )
  expect(statements.map(({ kind }) => kind)).toEqual([
    'broken',
    'broken',
    'assign',
    'for',
    'assign',
  ])
  expect(diagnostics.map(({ span }) => span.line)).toEqual([1, 2, 5])
  expect(diagnostics[0].message).toMatch(/never closed/)
})

test.each([
  ['y = add(x, 1)', 'type', /addPlain/],
  ['y = addPlain(x, x)', 'type', /Use add\./],
  ['y = add(x)', 'type', /add\(a, b\)/],
  ['y = rotate_rows(x, 1)', 'unknown-name', /rotateRows/],
  ['y = rescaleToNext(x)', 'unsupported', /modSwitchToNext/],
  ['y = x * 0.5', 'unsupported', /ckks/],
  ['y = x[2]', 'out-of-range', /-2 to 1/],
  ['y = x @ [1, 2, 3]', 'type', /inner/],
  ['secret y = [1, 9] in 0..5', 'out-of-range', /Value 2 of 2 is 9/],
  ['secret y = [[1, 2], [3]]', 'type', /Item 2/],
  ['y = negate(x) using bob', 'unknown-name', /keys bob/],
  ['degre 4096', 'syntax', /degree/],
  ['y = 2 ^ 2 ^ 2 ^ 2 ^ 2 ^ 2', 'limit', /bits/],
  ['secret w = fill(1, 999)\nfor i in 1..40000 { w = w + sum(w) }', 'limit', /SEAL calls/],
  ['fn f(a) = f(a)\ny = f(x)', 'limit', /itself/],
])('%s is %s', (lines, code, message) => {
  const program = `scheme bfv\nsecret x = [1, 2]\n${lines}\nz = negate(x)`
  const { diagnostics } = compiled(program)
  expect(firstError(program, diagnostics)).toEqual([code, lines.split('\n').at(-1)])
  expect(diagnostics.map((it) => it.message)).toEqual([expect.stringMatching(message)])
})

test('a setting is written in its place, and comments stay', () => {
  const program = '# mine\r\nscheme bfv # exact\r\nplain 20 bits\r\nsecret x = 1'
  const edited = setSetting(setSetting(program, 'degree', '8192'), 'scheme', 'bgv')
  expect(edited).toBe(
    '# mine\r\nscheme bgv # exact\r\ndegree 8192\r\nplain 20 bits\r\nsecret x = 1',
  )
  expect(setSetting(edited, 'degree', null)).toBe(program.replace('bfv', 'bgv'))
})
