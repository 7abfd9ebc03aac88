import { expect, test } from 'vitest'
import { expanded, session, source } from '../../testing/programs.ts'
import { describeStep } from '../../app/inspector/subjects.ts'

const textOf = (program) => expanded(program).program
const problemsOf = (program) => session.analyze(source(program)).diagnostics

test('every comment, disabled line and unused value outlives the expansion', () => {
  const staying = [
    '# A title',
    'scheme ckks # reals',
    'public unused = [7,\n  8] # for later',
    'secret spare = [5, 6] in 0..9',
    'fn twice(v) = 2 * v',
    '#off z = x + 1',
    '# The end',
  ]
  const [title, scheme, unused, spare, twice, off, end] = staying
  const program = `${title}\n${scheme}\nprecision 12 bits # enough\n${unused}\n${spare}\n${twice}
secret x = [1, 2] # ages\n${off}\nfor i in 1..2 {\n  # inside\n  x = x * x # again\n}\noutput x # shown\n${end}`
  const text = textOf(program)
  const lines = `\n${text}`
  for (const line of staying) expect(lines).toContain(`\n${line}\n`)
  for (const remark of ['enough', 'ages', 'inside', 'again', 'shown'])
    expect(text).toContain(`# ${remark}`)
  expect(problemsOf(text)).toEqual([])
})

test('long runs of one number are written short', () => {
  const text = textOf('scheme bfv\nsecret a = [1, 7] in 0..7\ny = a > 4\noutput y')
  expect(text.length).toBeLessThan(5000)
})

test("unnamed results are called as in the inspector, and unlike the program's own names", () => {
  const program = 'scheme bfv\nsecret t3 = [1, 2]\ny = t3 * t3 * t3\noutput y'
  const analysis = session.analyze(source(program))
  const square = describeStep(analysis, 2)
  expect(square).toBe('t_3 = square(t3)')
  expect(textOf(program)).toContain(square)
})

test('a fix relinearizes an operand once, though the call reads it twice', () => {
  const program =
    'scheme bfv\ndegree 8192\ncoeff default\nplain 20 bits\nsecret x = [1, 2]\na = square(x)\ny = relinearize(multiply(a, a))\noutput y'
  const [{ fix }] = problemsOf(program)
  expect(fix.program.match(/relinearize\(a\)/g)).toHaveLength(1)
  expect(problemsOf(fix.program)).toEqual([])
})

test('a program whose raw calls would fail stays as it is', () => {
  const program = 'scheme bfv\nsecret x = [1, 2]\npublic w = [0, 0] in 0..5\ny = x * w\noutput y'
  expect(expanded(program)).toEqual({ failure: expect.stringContaining('by zero') })
})
