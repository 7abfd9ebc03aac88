import { expect, test } from 'vitest'
import { dice } from '../../testing/dice.ts'
import { runInTheClear } from '../../testing/plans.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { createFileReader } from '../formats/reader.ts'
import { Session } from '../session/session.ts'
import { compile } from './compile.ts'

// Random managed programs, run three ways: by the plain arithmetic here, as a plan in the clear,
// and encrypted. All are small enough for degree 32768, so none may be refused.
// SEALPAD_PROGRAMS=1000 makes it a long run, and SEALPAD_SEED another one.
const COUNT = Number(process.env.SEALPAD_PROGRAMS ?? 36)
const SEED = Number(process.env.SEALPAD_SEED ?? 1)

const total = (xs) => xs.reduce((a, b) => a + b)
const size = ({ low, high }) => Math.max(-low, high)
const span = (...ends) => ({ low: Math.min(...ends), high: Math.max(...ends) })
const pairs = (a, b, f) =>
  Array.from({ length: Math.max(a.values.length, b.values.length) }, (_, i) =>
    f(a.values[i] ?? a.values[0], b.values[i] ?? b.values[0]),
  )

/** Each value has its text, its numbers, a bound on them, and a bound on its products in a row. */
function randomProgram(seed) {
  const { between, chance, pick } = dice(seed)
  const scheme = ['bfv', 'bgv', 'ckks'][seed % 3]
  const isCkks = scheme === 'ckks'
  const lines = [`scheme ${scheme}`]
  const named = []
  const length = chance(4) ? 9001 : pick([1, 2, 3, 5, 6, 7, 11, 13, 16, 37, 100])
  const small = () => (isCkks ? between(-20, 20) / 8 : between(-4, 4))
  let approximates = false

  const bind = (value, prefix = '', suffix = '') => {
    const text = `v${named.length}`
    lines.push(`${prefix}${text} = ${value.text}${suffix}`)
    named.push({ ...value, text })
  }
  for (let i = between(1, 3); i > 0; i--) {
    const power = Number(`1e${between(-9, 9)}`)
    const [low, high] = pick(
      isCkks
        ? [
            [-1, 1],
            [0, 1],
            [0.5, 3],
            [-40, 7],
            [0, 90000],
            [-power, power],
            [0, power],
            [power, 3 * power],
          ]
        : [
            [0, 1],
            [-3, 3],
            [0, 7],
            [-100, 20],
            [5, 9],
          ],
    )
    const inside = () => (isCkks ? low + ((high - low) * between(0, 64)) / 64 : between(low, high))
    const draw = pick([
      () => low,
      () => high,
      () => pick([low, high]),
      () => pick([low, high, inside(), isCkks && low <= 0 ? high / 2 ** between(1, 30) : low]),
    ])
    const scalar = chance(15)
    const values = Array.from({ length: scalar ? 1 : length }, draw)
    bind(
      {
        text: scalar ? String(values[0]) : `[${values.join(', ')}]`,
        values,
        low,
        high,
        scalar,
        depth: 0,
      },
      'secret ',
      ` in ${low}..${high}`,
    )
  }

  const constant = (count) => {
    const values = Array.from({ length: count ?? 1 }, small)
    return {
      text: count ? `[${values.join(', ')}]` : `(${values[0]})`,
      values,
      ...span(...values),
      scalar: !count,
      depth: 0,
    }
  }
  const partner = (a) => {
    const fitting = named.filter((b) => a.scalar || b.scalar || b.values.length === a.values.length)
    return fitting.length > 0 && chance(60)
      ? pick(fitting)
      : constant(!a.scalar && chance(50) ? a.values.length : undefined)
  }
  const both = (a, b, text, f, range, cost = 0) => ({
    text,
    values: pairs(a, b, f),
    ...range,
    scalar: a.scalar && b.scalar,
    depth: Math.max(a.depth, b.depth) + cost,
  })
  const one = (a, text, values, { low, high }, cost, scalar = a.scalar) => ({
    text,
    values,
    low,
    high,
    scalar,
    depth: a.depth + cost,
  })
  const symmetric = (radius) => span(-radius, radius)
  const smooth = (a, name, f, fits, range) =>
    fits ? { ...one(a, `${name}(${a.text})`, a.values.map(f), range, 9), approximates: true } : null
  const apart = (a, b) =>
    pairs(a, b, (x, y) => Math.abs(x - y)).every(
      (gap) => gap >= Math.max(a.high - a.low, b.high - b.low) / 32 && gap > 0,
    )

  const anywhere = [
    (a, b) =>
      both(a, b, `(${a.text} + ${b.text})`, (x, y) => x + y, span(a.low + b.low, a.high + b.high)),
    (a, b) =>
      both(a, b, `(${b.text} - ${a.text})`, (x, y) => y - x, span(b.low - a.high, b.high - a.low)),
    (a, b) =>
      both(a, b, `(${a.text} * ${b.text})`, (x, y) => x * y, symmetric(size(a) * size(b)), 1),
    (a, b) =>
      both(
        a,
        b,
        `(${a.text} + ${b.text} - ${a.text})`,
        (_, y) => y,
        symmetric(2 * size(a) + size(b)),
      ),
    (a) =>
      one(
        a,
        `(-${a.text})`,
        a.values.map((x) => -x),
        span(-a.low, -a.high),
        0,
      ),
    (a, _, k = between(0, 4)) =>
      one(
        a,
        `(${a.text} ^ ${k})`,
        a.values.map((x) => x ** k),
        symmetric(size(a) ** k),
        2,
      ),
    (a, _, c = constant(between(1, 6))) => {
      const at = (x, list) => total(list.map((weight, k) => weight * x ** k))
      return one(
        a,
        `poly(${a.text}, ${c.text})`,
        a.values.map((x) => at(x, c.values)),
        symmetric(at(size(a), c.values.map(Math.abs))),
        3,
      )
    },
    (a) =>
      one(a, `sum(${a.text})`, [total(a.values)], symmetric(size(a) * a.values.length), 1, true),
    (a, b) => ({
      ...one(
        a,
        `concat(${a.text}, ${b.text})`,
        [...a.values, ...b.values],
        span(a.low, a.high, b.low, b.high),
        0,
        false,
      ),
      depth: Math.max(a.depth, b.depth) + 1,
    }),
  ]
  const onVectors = [
    (a, _, i = between(0, a.values.length - 1)) =>
      one(a, `${a.text}[${i}]`, [a.values[i]], a, 1, true),
    (a, _, from = between(0, a.values.length - 1), to = between(from + 1, a.values.length)) =>
      one(a, `${a.text}[${from}:${to}]`, a.values.slice(from, to), a, 1),
    (a, _, k = between(-20, 20), n = a.values.length) =>
      one(
        a,
        `rotate(${a.text}, ${k})`,
        a.values.map((_x, i) => a.values[(((i + k) % n) + n) % n]),
        a,
        1,
      ),
    (a, b) =>
      b.scalar
        ? null
        : {
            ...one(
              a,
              `dot(${a.text}, ${b.text})`,
              [total(pairs(a, b, (x, y) => x * y))],
              symmetric(size(a) * size(b) * a.values.length),
              0,
              true,
            ),
            depth: Math.max(a.depth, b.depth) + 2,
          },
    (a) => {
      const rows = Array.from({ length: a.values.length > 200 ? 2 : between(1, 9) }, () =>
        constant(a.values.length),
      )
      const values = rows.map((row) => total(pairs(a, row, (x, y) => x * y)))
      return one(
        a,
        `([${rows.map(({ text }) => text).join(', ')}] @ ${a.text})`,
        values,
        symmetric(size(a) * 4 * a.values.length),
        1,
      )
    },
  ]
  const onIntegers = [
    (a, b, symbol = pick(['==', '!=', '<', '<=', '>', '>='])) => {
      const holds = {
        '==': (d) => d === 0,
        '!=': (d) => d !== 0,
        '<': (d) => d < 0,
        '<=': (d) => d <= 0,
        '>': (d) => d > 0,
        '>=': (d) => d >= 0,
      }[symbol]
      return a.high - a.low + b.high - b.low > 30
        ? null
        : both(
            a,
            b,
            `(${a.text} ${symbol} ${b.text})`,
            (x, y) => Number(holds(x - y)),
            span(0, 1),
            5,
          )
    },
  ]
  const mean = (xs) => total(xs) / xs.length
  const onReals = [
    (a) =>
      one(
        a,
        `(${a.text} / 7)`,
        a.values.map((x) => x / 7),
        span(a.low / 7, a.high / 7),
        1,
      ),
    (a) => one(a, `mean(${a.text})`, [mean(a.values)], a, 2, true),
    (a, _, m = mean(a.values)) =>
      one(
        a,
        `variance(${a.text})`,
        [mean(a.values.map((x) => (x - m) ** 2))],
        span(0, (a.high - a.low) ** 2 / 4),
        3,
        true,
      ),
    (a, b) =>
      pick([
        () => smooth(a, 'sigmoid', (x) => 1 / (1 + Math.exp(-x)), size(a) < 20, span(0, 1)),
        () => smooth(a, 'tanh', Math.tanh, size(a) < 8, symmetric(1)),
        () => smooth(a, 'exp', Math.exp, size(a) < 8, span(0, Math.exp(a.high))),
        () => smooth(a, 'sin', Math.sin, size(a) < 50, symmetric(1)),
        () => smooth(a, 'cos', Math.cos, size(a) < 50, symmetric(1)),
        () =>
          smooth(
            a,
            'log',
            Math.log,
            a.low > 0 && a.high < 50 * a.low,
            span(Math.log(a.low), Math.log(a.high)),
          ),
        () =>
          smooth(
            a,
            'sqrt',
            Math.sqrt,
            a.low > 0 && a.high < 50 * a.low,
            span(0, Math.sqrt(a.high)),
          ),
        () =>
          smooth(a, '1 / ', (x) => 1 / x, a.low > 0.1 && a.high < 50 * a.low, span(0, 1 / a.low)),
        () => {
          const [text, f, range] = pick([
            [`max(${a.text}, ${b.text})`, Math.max, span(a.low, a.high, b.low, b.high)],
            [`min(${a.text}, ${b.text})`, Math.min, span(a.low, a.high, b.low, b.high)],
            [`(${a.text} > ${b.text})`, (x, y) => Number(x > y), span(0, 1)],
          ])
          return apart(a, b) && size(a) + size(b) < 50
            ? { ...both(a, b, text, f, range, 11), approximates: true }
            : null
        },
        (name = pick(['abs', 'relu', 'sign'])) => {
          const f = { abs: Math.abs, relu: (x) => Math.max(x, 0), sign: Math.sign }[name]
          return smooth(
            a,
            name,
            f,
            size(a) < 50 && apart(a, { values: [0], low: 0, high: 0 }),
            symmetric(Math.max(1, size(a))),
          )
        },
      ])(),
  ]

  const step = (a) => {
    const moves = [...anywhere, ...(a.scalar ? [] : onVectors), ...(isCkks ? onReals : onIntegers)]
    const next = pick(moves)(a, partner(a))
    // Doubles keep the integers here exact, and the depth keeps every program within reach.
    const deepest = approximates || next?.approximates ? 13 : isCkks ? 8 : 6
    const isExtreme = next && (size(next) > 2 ** 36 || (size(next) > 0 && size(next) < 1e-19))
    if (!next || isExtreme || next.depth > deepest || next.values.length > 20000) return a
    approximates ||= next.approximates === true
    return { ...next, text: next.approximates ? `(${next.text})` : next.text, approximates: false }
  }
  for (let i = between(1, 4); i > 0; i--) {
    let value = chance(70) ? named.at(-1) : pick(named)
    for (let j = between(1, 3); j > 0; j--) value = step(value)
    bind(value)
  }
  const outputs = named.filter((_, i) => i === named.length - 1 || chance(25))
  lines.push(`output ${outputs.map(({ text }) => text).join(', ')}`)
  const bits = approximates ? 10 : 20
  return {
    program: lines.join('\n'),
    outputs: outputs.map((value) => ({
      ...value,
      allowed: value.values.map((x) => (isCkks ? allowedFor(x, size(value), bits) : 0)),
    })),
  }
}

/** The manual's rule: the bits of precision, and three digits of the value or of a floor. */
const allowedFor = (x, largest, bits) =>
  Math.min(
    2 ** -bits * Math.max(1, largest / 2 ** 16),
    2 ** -10 * Math.max(Math.abs(x), Math.min(1, largest) || 1),
  )

/** The largest share of its allowance that any value's error takes. */
const worstShare = (values, { values: expected, allowed }) =>
  expected.reduce(
    (most, x, i) => Math.max(most, Math.abs(Number(values[i]) - x) / allowed[i] || 0),
    0,
  )

test(
  `${COUNT} programs agree in the clear, compiled and encrypted`,
  async () => {
    const session = new Session(nodeWasm)
    const counts = { leastSpareBits: Infinity, unassured: 0, refused: 0 }
    for (let seed = SEED * 1e6; seed < SEED * 1e6 + COUNT; seed++) {
      const { program, outputs } = randomProgram(seed)
      const { plan, diagnostics } = compile(program, createFileReader(new Map()))
      const told = `seed ${seed}\n${program.replace(/^(.{300}).+$/gm, '$1…')}\n`
      // Huge values that cancel can leave fewer than 20 bits, as doubles would. The message says how many.
      if (/right to only \d+ bits/.test(diagnostics[0]?.message)) counts.refused++
      else expect.soft(diagnostics, told).toEqual([])
      if (diagnostics.length > 0) continue
      const key = `${plan.parameters.scheme} ${plan.parameters.degree}`
      counts[key] = (counts[key] ?? 0) + 1

      const compiled = runInTheClear(plan).outputs
      const result = await session.run(
        { program, files: new Map() },
        { trace: plan.parameters.degree < 8192 },
      )
      const isAssured = plan.outputs.every(({ trustedFrom }) => trustedFrom === 0)
      if (isAssured) expect.soft(result.diagnostics, told).toEqual([])
      else counts.unassured++
      for (const { code } of result.diagnostics) expect.soft(code, told).toBe('precision-lost')
      for (const output of outputs) {
        const { text, values } = output
        const { values: decrypted, verdict } = result.outputs.find(({ name }) => name === text)
        expect.soft(decrypted, told).toHaveLength(values.length)
        if (!isAssured && verdict === 'wrong') continue
        expect
          .soft(worstShare(compiled.get(text), output), `${text} in the clear, ${told}`)
          .toBeLessThanOrEqual(1)
        const share = worstShare(decrypted, output)
        expect.soft(share, `${text} encrypted, ${told}`).toBeLessThanOrEqual(1)
        if (-Math.log2(share) < counts.leastSpareBits)
          Object.assign(counts, { leastSpareBits: -Math.log2(share), inSeed: seed })
      }
    }
    if (process.env.SEALPAD_PROGRAMS) console.log(counts)
    expect(counts.refused).toBeLessThanOrEqual(COUNT / 30)
    expect(counts.unassured).toBeLessThanOrEqual(COUNT / 20)
  },
  120_000 + COUNT * 10_000,
)
