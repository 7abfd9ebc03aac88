import { expect, it } from 'vitest'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { Session } from '../../src/session/session.ts'
import { hintsOf } from './hints.ts'
import { hoverAt } from './hover.ts'

const SETTINGS = 'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits\n'
const session = new Session(nodeWasm)
const sourceOf = (steps: string) => ({ program: SETTINGS + steps, files: new Map() })
const hintOn = (report, line: number) => hintsOf(report).find((hint) => hint.line === line)

it('predicts level and size before a run, and claims nothing about the output', () => {
  const analysis = session.analyze(sourceOf('secret x = [1, 2]\ny = square(x)\noutput y'))
  expect(hintOn(analysis, 6)?.text).toBe('level 1 · size 3')
  expect(hintOn(analysis, 7)).toBeUndefined()
})

it('marks a loop that goes wrong, and an output line with one wrong value', async () => {
  const steps =
    'secret x = [1, 2]\ny = x\nfor i in 1..3 {\ny = relinearize(square(y))\n}\noutput y, x'
  const run = await session.run(sourceOf(steps))
  expect(hintOn(run, 5)?.tone).toBe('plain')
  expect(hintOn(run, 8)?.text).toMatch(/^✗ wrong · 0 bits/)
  expect(hintOn(run, 10)?.text).toBe('✗ wrong')
})

it('describes the value that a name has at that place', async () => {
  const text = 'x = add(x, x)'
  const run = await session.run(sourceOf(`secret x = [1, 2]\n${text}\noutput x`))
  const hover = (offset: number) => hoverAt({ text, line: 6 }, offset, run)?.blocks.join('\n')
  expect(hover(0)).toContain('x = [2, 4]')
  expect(hover(8)).toContain('x = [1, 2]')
  expect(hover(5)).toContain('add(a, b)')
  expect(hover(2)).toBeUndefined()
})

it('describes all the values of a line in a loop in the same round', async () => {
  const text = 'x = add(x, y)'
  const steps = `secret x = [1, 2]\nfor i in 1..3 {\ny = add(x, x)\n${text}\n}\noutput x`
  const run = await session.run(sourceOf(steps))
  const titles = [0, 8, 11].map((offset) => hoverAt({ text, line: 8 }, offset, run)?.blocks[0])
  expect(titles.join()).toMatch(/x = \[27, 54\].*x = \[9, 18\].*y = \[18, 36\]/s)
})
