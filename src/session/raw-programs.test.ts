import { expect, test } from 'vitest'
import { dice } from '../../testing/dice.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { followFixes } from '../fixes/follow.ts'
import { Session } from './session.ts'

// Random raw programs under random parameters, valid or not, against plain arithmetic on slots.
// SEALPAD_PROGRAMS=2000 makes it a long run, and SEALPAD_SEED another one.
const COUNT = Number(process.env.SEALPAD_PROGRAMS ?? 90)
const SEED = Number(process.env.SEALPAD_SEED ?? 1)

function settingsFor(scheme, degree, { between, chance, pick }) {
  const sizes = Array.from({ length: pick([1, 2, 3, 3, 4, 4, 5]) }, () =>
    chance(4) ? between(10, 19) : pick([25, 30, 36, 40, 40, 50, 60]),
  )
  return [
    `scheme ${scheme}`,
    `security ${chance(85) ? 'none' : pick([128, 192])}`,
    `degree ${degree}`,
    `coeff ${chance(8) ? 'default' : `[${sizes.join(', ')}]`}`,
    scheme === 'ckks'
      ? `scale ${pick([16, 22, 25, 30, 30, 36, 40])} bits`
      : `plain ${chance(6) ? pick([1024, 65537]) : `${pick([14, 17, 20, 20, 22, 33])} bits`}`,
    ...(chance(10) ? [`galois ${pick(['none', '[1, 2]', '[4, -1, 0]'])}`] : []),
    ...(chance(8) ? ['transparent allow'] : []),
    'keys other',
  ]
}

function randomProgram(seed) {
  const roll = dice(seed)
  const { between, chance, pick } = roll
  const scheme = ['bfv', 'bgv', 'ckks'][seed % 3]
  const degree = pick([1024, 1024, 2048, 2048, 4096])
  const [isCkks, row] = [scheme === 'ckks', degree / 2]
  const count = isCkks ? row : degree
  const number = (x) => (isCkks ? x : BigInt(x))
  const lines = settingsFor(scheme, degree, roll)

  const data = () => {
    const size = pick([3, 3, 9, 40, 3000])
    const values = Array.from({ length: between(1, 4) }, () =>
      number(between(-size, size) / (isCkks ? 4 : 1)),
    )
    if (chance(20))
      return { text: String(values[0]), length: 1, slots: Array(count).fill(values[0]) }
    return {
      text: `[${values.join(', ')}]`,
      length: values.length,
      slots: Array.from({ length: count }, (_, i) => values[i] ?? number(0)),
    }
  }
  const unused = new Set()
  const values = []
  const define = (prefix, expression, slots, length) => {
    const value = { text: `v${values.length}`, slots, length }
    lines.push(`${prefix}${value.text} = ${expression}`)
    unused.add(value)
    values.push(value)
  }
  for (let i = between(1, 3); i > 0; i--) {
    const { text, slots, length } = data()
    define('secret ', `${text}${chance(2) ? ' using other' : ''}`, slots, length)
  }

  const zip = (f) => (a, b) => [
    a.slots.map((x, i) => f(x, b.slots[i])),
    Math.max(a.length, b.length),
  ]
  const each = (f) => (a) => [a.slots.map(f), a.length]
  const moved = (a, source) => [a.slots.map((_, i) => a.slots[source(i)]), count]
  const turn = (a, step) => moved(a, (i) => i - (i % row) + ((((i + step) % row) + row) % row))
  const [sum, difference, product, same] = [
    zip((x, y) => x + y),
    zip((x, y) => x - y),
    zip((x, y) => x * y),
    each((x) => x),
  ]
  const square = each((x) => x * x)

  for (let i = between(1, 6); i > 0; i--) {
    const [a, b, p, k] = [
      chance(70) ? values.at(-1) : pick(values),
      pick(values),
      data(),
      pick([1, 2, 3, -1, 7, 0, 5, row]),
    ]
    const [A, B, P] = [a.text, b.text, chance(15) ? `encode(${p.text})` : p.text]
    const down = isCkks ? 'rescaleToNext' : 'modSwitchToNext'
    const calls = [
      [`add(${A}, ${B})`, sum, b],
      [`sub(${A}, ${B})`, difference, b],
      [`multiply(${A}, ${B})`, product, b],
      [`relinearize(multiply(${A}, ${B}))`, product, b],
      [`${down}(relinearize(multiply(${A}, ${B})))`, product, b],
      [`square(${A})`, square],
      [`${down}(relinearize(square(${A})))`, square],
      [`addPlain(${A}, ${P})`, sum, p],
      [`subPlain(${A}, ${P})`, difference, p],
      [`multiplyPlain(${A}, ${P})`, product, p],
      [`negate(${A})`, each((x) => -x)],
      [`relinearize(${A})`, same],
      [`${isCkks ? 'rotateVector' : 'rotateRows'}(${A}, ${k})`, () => turn(a, k)],
      pick([
        [`modSwitchToNext(${A})`, same],
        [`modSwitchTo(${A}, ${B})`, same],
        [`modReduceToNext(${A})`, same],
        [`modReduceTo(${A}, ${B})`, same],
      ]),
      pick([
        [`toNtt(${A})`, same],
        [`fromNtt(${A})`, same],
        [`encrypt(decrypt(${A}))`, same],
        [`encryptSymmetric(encode(decode(decrypt(${A}))))`, same],
        [`add(${A}, encryptZero())`, same],
        [`applyGalois(${A}, 9)`, () => turn(a, 2)],
      ]),
      pick(
        isCkks
          ? [
              [`rescaleToNext(${A})`, same],
              [`rescaleTo(${A}, ${B})`, same],
              [`setScale(${A}, ${pick([25, 30, 40])})`, same],
              [`complexConjugate(${A})`, () => turn(a, 0)],
            ]
          : [
              [`exponentiate(${A}, 3)`, each((x) => x ** 3n)],
              [`rotateColumns(${A})`, () => moved(a, (slot) => (slot + row) % degree)],
              [`multiplyPlain(${A}, toNtt(encode(${p.text})))`, product, p],
            ],
      ),
    ]
    const [text, meaning, second] = pick(calls)
    unused.delete(a)
    unused.delete(second)
    define('', text, ...meaning(a, second))
  }
  const outputs = [...unused]
  lines.push(`output ${outputs.map(({ text }) => text).join(', ')}`)
  return {
    program: lines.join('\n'),
    expected: new Map(outputs.map(({ text, slots, length }) => [text, slots.slice(0, length)])),
  }
}

function agrees(values, expected) {
  if (!values) return false
  if (typeof expected[0] === 'bigint') return expected.every((x, i) => x === values[i])
  const allowed = (Math.max(...expected.map(Math.abs)) || 1) / 16
  return expected.every((x, i) => Math.abs(x - values[i]) <= allowed)
}

/** `most` is for fixes that move to a larger degree, where a rotation's far slots lie elsewhere. */
const allAgree = ({ outputs }, expected, most) =>
  [...expected].every(([name, values]) =>
    agrees(outputs.find((output) => output.name === name)?.values, values.slice(0, most)),
  )

test(
  `the report is ok exactly when the outputs are right, for ${COUNT} programs`,
  async () => {
    const session = new Session(nodeWasm)
    const counts = {}
    const count = (what) => (counts[what] = (counts[what] ?? 0) + 1)
    for (let seed = SEED * 1e6; seed < SEED * 1e6 + COUNT; seed++) {
      const { program, expected } = randomProgram(seed)
      const source = { program, files: new Map() }
      const result = await session.run(source)
      const errors = result.diagnostics.filter(({ severity }) => severity === 'error')
      const told = `${program}\n${result.diagnostics.map((it) => `${it.span.line} ${it.severity} ${it.code}: ${it.message} (${it.sealMessage})`).join('\n')}\n`
      count(errors[0]?.code ?? 'ok')

      // With no budget left, right numbers are luck and must not pass.
      const hasNoBudget = result.trace.some(({ noiseBudget }) => noiseBudget === 0)
      if (result.ok || !hasNoBudget) expect.soft(result.ok, told).toBe(allAgree(result, expected))
      expect
        .soft(
          errors.map(({ code }) => code),
          told,
        )
        .not.toContain('internal')
      for (const { name, verdict, values } of result.outputs) {
        if (verdict === 'right' || (verdict === 'wrong' && !hasNoBudget))
          expect.soft(verdict === 'right', told).toBe(agrees(values, expected.get(name)))
      }
      result.trace.forEach(({ status, state }, index) => {
        if (status === 'done')
          expect.soft(result.steps[index].state, `step ${index} of ${told}`).toEqual(state)
        if (status !== 'failed') return
        count('SEAL exceptions')
        const line = result.steps[index].span.line
        expect
          .soft(
            errors.some(({ span, sealMessage }) => span.line === line && sealMessage),
            `step ${index} of ${told}`,
          )
          .toBe(true)
      })

      if (result.ok || seed % 4 !== 0) continue
      const followed = await followFixes(session, source)
      const last = followed.result.diagnostics[0]
      count(
        followed.result.ok ? 'followed to a right result' : `followed to ${last.code} with no fix`,
      )
      const story = `${told}\n${followed.titles.join('\n')}\n${followed.program}\n${last?.span.line} ${last?.code} ${last?.message}`
      if (!followed.result.ok && process.env.SEALPAD_PROGRAMS) console.log(story)
      if (followed.result.ok)
        expect
          .soft(
            allAgree(followed.result, expected, 4) || allAgree(followed.result, expected),
            story,
          )
          .toBe(true)
      else
        expect
          .soft(last.message, story)
          .toMatch(/No fix is offered|degree 32768|plain modulus has at most/)
    }
    if (process.env.SEALPAD_PROGRAMS) console.log(counts)
    expect(counts.ok).toBeGreaterThan(COUNT / 10)
    expect(Object.keys(counts).length).toBeGreaterThan(10)
  },
  60_000 + COUNT * 2000,
)
