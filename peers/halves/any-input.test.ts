// Generated code on data from all over the declared ranges: right, or an error that names the line.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { dice } from '../../testing/dice.ts'
import { command } from '../libraries.ts'
import { cleanUp, jsonFile, lastJson, prepare, writeProject } from './projects.ts'

afterAll(cleanUp)

// For each of three programs.
const COUNT = 70
const SMALL = 'security none\ndegree 1024'
const NAMES = ['Zoë', 'Zoe\u0308', 'zoë', '東京', '', '42', 'a "quoted" \\ name']

/** An end of the range, a value close to `edge`, or any other. */
const real = ({ between, pick }, low, high, edge) =>
  pick([
    low,
    high,
    edge + between(-50, 50) / 1e4,
    ...Array(5).fill(low + ((high - low) * between(0, 1e4)) / 1e4),
  ])

const PROGRAMS = {
  'a claim on reals': {
    text: `scheme ckks\n${SMALL}\nsecret x = [0.6, 0.8] in 0..2\ny = sqrt(within(dot(x, x), 0.5, 2))\noutput y`,
    draw: (die) => ({ x: [real(die, 0, 2, 1), real(die, 0, 2, 1)] }),
    right: ({ x }) => [Math.hypot(...x)],
    tolerance: 2 ** -10,
    refusal: /line 5/i,
  },
  'a comparison of reals': {
    text: `scheme ckks\n${SMALL}\nprecision 6 bits\nsecret x = [0.1, 0.9] in 0..1\ny = sum(x > 0.5)\noutput y`,
    draw: (die) => ({ x: [real(die, 0, 1, 0.5), real(die, 0, 1, 0.5)] }),
    right: ({ x }) => [x.filter((one) => one > 0.5).length],
    tolerance: 2 ** -6,
    refusal: /line 6/i,
  },
  'a claim on integers, and queries': {
    text: `scheme bfv\n${SMALL}
secret a = [1, 2] in -6..6
secret id = [7, 8] in 0..4294967295
secret who = ["Ann", "Bob"]
y = within(a * a, 0, 25) + 100 * (id > 3000000000) + 1000 * isin(who, ["Zoë", "42", "東京"])
output y`,
    draw({ between, pick }, isCpp) {
      const pair = (make) => [make(), make()]
      const id = () => pick([0, 2 ** 32 - 1, 3e9, 3e9 + 1, between(0, 65535) * 65537])
      const names = NAMES.filter((name) => !isCpp || name === name.normalize())
      return { a: pair(() => between(-6, 6)), id: pair(id), who: pair(() => pick(names)) }
    },
    right: ({ a, id, who }) =>
      a.map(
        (x, i) =>
          x * x + 100 * (id[i] > 3e9) + 1000 * ['Zoë', '42', '東京'].includes(who[i].normalize()),
      ),
    tolerance: 0,
    // The parameters hold every square in range, so the claim is not relied on.
    refusal: null,
  },
}

const DRIVERS = {
  'node-seal-js': [
    'drive.mjs',
    `import { readFileSync } from 'node:fs'
import { run } from './main.mjs'
const answer = (inputs) => { try { return run(inputs) } catch (error) { return error.message } }
const answers = JSON.parse(readFileSync('all.json')).map(answer)
console.log(JSON.stringify(answers, (_, x) => (typeof x === 'bigint' ? Number(x) : x)))`,
  ],
  tenseal: [
    'drive.py',
    `import json
from main import run
def answer(inputs):
    try:
        return run(inputs)
    except ValueError as error:
        return str(error)
print(json.dumps([answer(inputs) for inputs in json.load(open("all.json", encoding="utf-8"))]))`,
  ],
}

/** For each set of inputs, the outputs or the error's message. */
async function answersOf(target, text, requests) {
  const { cwd, start } = await prepare(writeProject(text, { target }), target, 'whole')
  if (target === 'cpp') {
    const answers = []
    for (const inputs of requests) {
      const printed = command(start[0], [], { cwd, env: { INPUTS: jsonFile(inputs) } })
      answers.push(await printed.then(lastJson, ({ message }) => message))
    }
    return answers
  }
  const [file, code] = DRIVERS[target]
  writeFileSync(join(cwd, 'all.json'), JSON.stringify(requests))
  writeFileSync(join(cwd, file), code)
  return lastJson(await command(start[0], [file], { cwd }))
}

describe.each(['node-seal-js', 'tenseal', 'cpp'])('%s', (target) => {
  test.each(Object.entries(PROGRAMS))('%s', async (_, sample) => {
    const { text, tolerance, refusal } = sample
    const requests = Array.from({ length: COUNT }, (__, seed) =>
      sample.draw(dice(seed), target === 'cpp'),
    )
    const answers = await answersOf(target, text, requests)
    answers.forEach((answer, i) => {
      const told = JSON.stringify([requests[i], answer])
      if (typeof answer === 'string') return expect(answer, told).toMatch(refusal ?? /^$/)
      const errors = [answer.y].flat().map((y, at) => Math.abs(y - sample.right(requests[i])[at]))
      expect(Math.max(...errors), told).toBeLessThanOrEqual(tolerance)
    })
    const refused = answers.filter((answer) => typeof answer === 'string').length
    if (refusal) expect(Math.min(refused, COUNT - refused)).toBeGreaterThan(COUNT / 10)
  })
})

test('the C++ client refuses a text that it would have to normalize', async () => {
  const text = `scheme bfv\n${SMALL}\nsecret who = ["a"]\ny = who == "Zoë"\noutput y`
  expect(
    await answersOf('cpp', text, [{ who: ['Zoë', 'x', 'Zoë'] }, { who: ['Zoe\u0308'] }]),
  ).toEqual([{ y: [1, 0, 1] }, expect.stringContaining('normalization')])
})
