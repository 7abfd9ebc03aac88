import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { readSource } from '../src/cli/source.ts'
import { followFixes } from '../src/fixes/follow.ts'
import { errorOf, firstError, session, valuesOf } from '../testing/programs.ts'
import { digitScores, dot, largestAt, rowsOf } from './sources/plain.ts'

// Each example has its right values, in plain arithmetic, and a trial for each "Try" comment.

const FOLDER = fileURLToPath(new URL('.', import.meta.url))

const sum = (values) => values.reduce((a, b) => a + b, 0)
const mean = (values) => sum(values) / values.length
const upTo = (count) => Array.from({ length: count }, (_, i) => i)
const powers = (values, exponent) => values.map((x) => x ** exponent)

/** The outputs are these and no others, and nothing is reported. Reals are within `tolerance`. */
function expectRight(result, outputs, tolerance = 0) {
  expect(result.diagnostics.map(({ message }) => message)).toEqual([])
  expect(result.outputs.map(({ name, verdict }) => [name, verdict])).toEqual(
    Object.keys(outputs).map((name) => [name, 'right']),
  )
  expectValues(result, outputs, tolerance)
}

function expectValues(result, outputs, tolerance = 0) {
  for (const [name, values] of Object.entries(outputs)) {
    const allowed = tolerance[name] ?? (typeof tolerance === 'number' ? tolerance : 0)
    expect(errorOf(valuesOf(result, name), [values].flat()), name).toBeLessThanOrEqual(allowed)
  }
}

function expectError({ program, diagnostics }, code, lineStart) {
  const [found, line] = firstError(program, diagnostics) ?? []
  expect([found, line?.trim().slice(0, lineStart.length)]).toEqual([code, lineStart])
}

const traceOf = ({ variables, trace }, name) =>
  trace[variables.findLast((variable) => variable.name === name).steps[0]]
const budget = (result, name) => traceOf(result, name).noiseBudget
const calls = ({ steps }) => steps.map(({ op, integer }) => [op, integer])

const ORDER = [12 * 3 + 5, 30 * 1 + 5, 7 * 10 + 0, 45 * 2 + 8]
const EIGHTH_POWERS = powers([1, 2, 3, -4], 8)
const PAYROLL = { total: 5200 + 4100 * 0.8 + 6900 * 0.5, average: mean([5200, 4100, 6900]) }
const SQUARE_PLUS_X = [0.5, 1.5, -2].map((x) => x * x + x)
const DOUBLED_BALANCES = { doubled: [2 * 120, 2 * 75, 2 * 310] }

function salaryStatistics(column) {
  const staff = rowsOf('salaries.csv')
  const pay = staff.map((row) => row[column])
  return {
    average: mean(pay),
    engineers: mean(pay.filter((_, i) => staff[i][1] === 1)),
    spread: mean(pay.map((x) => (x - mean(pay)) ** 2)),
  }
}
// 2^-36 of the largest value that each can have.
const SALARY_TOLERANCE = { average: 3e-6, engineers: 3e-6, spread: 1 }

const STAFF = readFileSync(`${FOLDER}staff.csv`, 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split(','))

function payrollReport(departments) {
  const payIn = (name) => STAFF.filter(([own]) => own === name).map(([, pay]) => Number(pay))
  const between = (low, high) => STAFF.filter(([, pay]) => pay >= low && pay < high).length
  return {
    totals: departments.map((name) => sum(payIn(name))),
    headcounts: departments.map((name) => payIn(name).length),
    bands: [between(0, 50000), between(50000, 80000), between(80000, Infinity)],
  }
}

const wineScores = () =>
  rowsOf('wines.csv').map((wine) =>
    [0.3716, 0.6275, -0.999].map((bias, grower) =>
      rowsOf('wine-model.csv').reduce(
        (score, [centre, spread, ...weights], i) =>
          score + ((wine[i] - centre) / spread) * weights[grower],
        bias,
      ),
    ),
  )

function trained(steps) {
  const hours = [0.9, 0.8, 0.2, 0.4, 0.7, 0.6, 0.1, 0.7, 0.8, 0.3, 0.3, 0.2, 0.6, 0.9, 0.4, 0.5]
  const rows = upTo(8).map((i) => [hours[2 * i], hours[2 * i + 1], 1])
  return upTo(steps).reduce(
    (weights) => {
      const errors = rows.map((row, i) => 1 / (1 + Math.exp(-dot(row, weights))) - ((i + 1) % 2))
      return weights.map(
        (w, j) =>
          w -
          dot(
            errors,
            rows.map((row) => row[j]),
          ) /
            2,
      )
    },
    [0, 0, 0],
  )
}

function cosines(query) {
  const scores = [
    [-0.5, 0.8, 0.1, -0.3],
    [0.1, 0.1, -0.9, 0.4],
    [0.6, -0.1, 0.5, 0.2],
    [-0.3, -0.8, 0.6, 0.5],
  ].map((row) => dot(row, query) / Math.hypot(...row) / Math.hypot(...query))
  return { best: largestAt(scores), scores }
}

const risks = (latePayments) =>
  [
    [0.6, 0.3, latePayments, 0.5],
    [0.3, 0.8, 0.6, 0.1],
    [0.9, 0.5, 0.2, 0.8],
  ].map((row) => 1 / (1 + Math.exp(1.1 - dot(row, [-1.8, 2.1, 3.2, -0.9]))))

const distancesFrom = (probe) =>
  [
    [-0.5, 0.8, 0.1, -0.3],
    [0.1, 0.1, -0.9, 0.4],
    [0.6, -0.1, 0.5, 0.2],
    [0.9, 0.7, -0.2, -0.6],
    [-0.3, -0.8, 0.6, 0.5],
  ].map((row) => sum(row.map((x, i) => (x - probe[i]) ** 2)))

function expectDigit(result, row) {
  const cells = rowsOf('digits.csv')[row]
  const [picture, label] = [cells.slice(0, 64), cells[64]]
  expectRight(result, { scores: digitScores(picture), label, picture }, 2 ** -6)
  expect(largestAt(valuesOf(result, 'scores'))).toBe(label)
}

function filtered(filter) {
  const photo = rowsOf('photo.csv').flat()
  const at = (i) => photo.at(i % photo.length)
  const result = photo.map((x, i) => filter(at(i + 1) - at(i - 1), at(i + 64) - at(i - 64), x))
  return { photo, result }
}

/**
 * `shows` checks the example as it is. `tries` has the start of each "Try" comment, in order; it
 * gets `edited(old, new, …)`, which runs a changed copy, `fixed()`, and the unchanged result.
 */
const CASES = {
  formula: {
    shows(result) {
      const w = [2, -1, 0.5, 3]
      const y = [0.25, 0.5, 0.75, 1].map((x, i) => Math.PI * x ** 3 + 0.4 * x + w[i])
      expectRight(result, { y }, 2 ** -20)
    },
    tries: {},
  },
  'order-total': {
    shows(result) {
      expectRight(result, { total: ORDER })
      expect(budget(result, 'product')).toBeLessThan(budget(result, 'prices') / 2)
      expect(budget(result, 'costs')).toBeLessThanOrEqual(budget(result, 'product') + 1)
    },
    tries: {
      async 'add in place of multiply'({ edited }) {
        const result = await edited('multiply', 'add')
        expectValues(result, { total: [12 + 3 + 5, 30 + 1 + 5, 7 + 10 + 0, 45 + 2 + 8] })
        const fresh = Math.min(budget(result, 'prices'), budget(result, 'quantities'))
        expect(budget(result, 'product')).toBeGreaterThanOrEqual(fresh - 2)
      },
      async 'product in place of costs'({ edited, before }) {
        const result = await edited('(costs', '(product')
        expectValues(result, { total: ORDER })
        expect(traceOf(result, 'total').bytes / traceOf(before, 'total').bytes).toBeCloseTo(1.5)
      },
    },
  },
  encoders: {
    shows: (result) =>
      expectRight(result, {
        squares: [1, 4, 9],
        convolved: [1 * 1, 2 * (1 * 2), 2 * (1 * 3) + 2 * 2, 2 * (2 * 3), 3 * 3],
      }),
    tries: {
      async '1..700 in place of [1, 2, 3]'({ edited, before }) {
        const result = await edited('encode([1, 2, 3])', 'encode(1..700)')
        expect(result.ok).toBe(true)
        expectValues(result, { squares: upTo(700).map((i) => (i + 1) ** 2) })
        expect(calls(result)).toEqual(calls(before))
      },
      'plain 1024': async ({ edited }) =>
        expectError(await edited('20 bits', '1024'), 'batching-unavailable', 'packed'),
    },
  },
  levels: {
    shows(result) {
      expectRight(result, { level0: powers([3, -5, 11], 2) })
      expect(traceOf(result, 'x').state.level).toBe(3)
      expect(budget(result, 'level2')).toBeGreaterThanOrEqual(budget(result, 'squared') - 1)
      expect(traceOf(result, 'level0').bytes / traceOf(result, 'x').bytes).toBeCloseTo(1 / 4)
    },
    tries: {
      'square(level1) in place of level1': async ({ edited }) =>
        expectRight(await edited('(level1)', '(square(level1))'), {
          level0: powers([3, -5, 11], 4),
        }),
      async 'one more step, modSwitchToNext(level0)'({ edited }) {
        const result = await edited('output', 'lower = modSwitchToNext(level0)\noutput')
        expectError(result, 'chain-exhausted', 'lower')
      },
    },
  },
  powers: {
    shows: (result) => expectRight(result, { x8: EIGHTH_POWERS }),
    tries: {
      'it without the two modSwitchToNext calls': async ({ edited }) =>
        expectError(await edited('modSwitchToNext', ''), 'noise-exhausted', 'x8'),
      'scheme bfv, again without those calls': async ({ edited }) =>
        expectRight(await edited('modSwitchToNext', '', 'bgv', 'bfv'), { x8: EIGHTH_POWERS }),
    },
  },
  rescaling: {
    shows: (result) => expectRight(result, { y: [0.25, 0.5, 0.75, 1].map((x) => x * x + x) }, 1e-5),
    tries: {
      'x in place of x1 in the sum': async ({ edited }) =>
        expectError(await edited('(x2, x1)', '(x2, x)'), 'level-mismatch', 'y'),
      'rescaled in place of x2 in the sum': async ({ edited }) =>
        expectError(await edited('(x2, x1)', '(rescaled, x1)'), 'scale-mismatch', 'y'),
    },
  },
  rotations: {
    shows: (result) => expectRight(result, { votes: [4 + 9 + 2 + 5] }),
    tries: {
      async 'eight numbers and the steps [4, 2, 1]'({ edited }) {
        const result = await edited('2, 5]', '2, 5, 1, 8, 3, 7]', '[2, 1]', '[4, 2, 1]')
        expectRight(result, { votes: [sum([4, 9, 2, 5, 1, 8, 3, 7])] })
      },
      'the setting galois [1]': async ({ edited }) =>
        expectError(await edited('20 bits', '20 bits\ngalois [1]'), 'missing-key', 'rotated'),
    },
  },
  serialization: {
    shows(result) {
      expect(result.ok).toBe(true)
      expect(result.outputs.map(({ verdict }) => verdict)).toEqual(['unchecked'])
      expectValues(result, { doubled: [2 * 120, 2 * 85, 2 * 240, 0] })
    },
    tries: {
      'it without the secretKey line': async ({ edited }) =>
        expectError(await edited('secretKey', '# '), 'wrong-key', 'secret readings'),
      async 'downloading doubled, and loading that file as readings'({ source }) {
        const [step] = (await session.run(source)).outputs[0].steps
        const saved = await session.save(source, { kind: 'step', step }, { compression: 'zstd' })
        const files = new Map(source.files).set('meter-readings.b64', saved)
        expectValues(await session.run({ ...source, files }), {
          doubled: [4 * 120, 4 * 85, 4 * 240],
        })
      },
    },
  },
  payroll: {
    shows: (result) => expectRight(result, PAYROLL, 2 ** -20),
    tries: {
      async 'secret in place of public'({ edited, fixed }) {
        const result = await edited('public', 'secret')
        expectError(result, 'unsupported', 'total')
        expectRight(await fixed(result.program), PAYROLL, 1e-5)
      },
    },
  },

  'salary-statistics': {
    shows(result) {
      expect(rowsOf('salaries.csv')).toHaveLength(200)
      expectRight(result, salaryStatistics(2), SALARY_TOLERANCE)
    },
    tries: {
      'the column "bonus" in place of "salary"': async ({ edited }) =>
        expectRight(await edited('"salary"', '"bonus"'), salaryStatistics(3), SALARY_TOLERANCE),
      'the range 0..100000': async ({ edited }) =>
        expectError(await edited('200000', '100000'), 'out-of-range', 'secret pay'),
    },
  },
  'vote-tally': {
    shows: (result) => expectRight(result, { tally: [1 + 1, 1 + 1 + 1, 1] }),
    tries: {
      async 'the ballot [0, 5, 0]'({ edited }) {
        const result = await edited('[0, 0, 1]', '[0, 5, 0]')
        expectError(result, 'out-of-range', 'secret ballots')
      },
      '[10, 1, 1, 1, 1, 1]': async ({ edited }) =>
        expectRight(await edited('= [1, 1', '= [10, 1'), { tally: [10 + 1, 1 + 1 + 1, 1] }),
    },
  },
  'payroll-report': {
    shows: (result) => expectRight(result, payrollReport(['Engineering', 'Sales', 'Support'])),
    tries: {
      '"Legal" in place of "Sales"': async ({ edited }) =>
        expectRight(
          await edited('Sales', 'Legal'),
          payrollReport(['Engineering', 'Legal', 'Support']),
        ),
    },
  },
  'private-lookup': {
    shows: (result) => expectRight(result, { answer: 42 ** 2 + 1000 }),
    tries: {
      async '2000 in place of 42'({ edited, before }) {
        const result = await edited('42', '2000')
        expectRight(result, { answer: 2000 ** 2 + 1000 })
        expect(calls(result)).toEqual(calls(before))
      },
      '(table > 5000)[wanted]': async ({ edited }) =>
        expectRight(await edited('table[', '(table > 5000)['), { answer: 0 }),
    },
  },
  'set-membership': {
    shows: (result) => expectRight(result, { found: [0, 1] }),
    tries: {
      '"Bob@example.org"': async ({ edited }) =>
        expectRight(await edited('"bob@example.org"]', '"Bob@example.org"]'), { found: [0, 0] }),
    },
  },
  'sealed-bids': {
    shows: (result) => expectRight(result, { winner: 2, price: 310 }),
    tries: {
      '310 in place of 120': async ({ edited }) =>
        expectRight(await edited('120', '310'), { winner: 0, price: 310 }),
    },
  },
  'digit-reader': {
    shows(result) {
      expect(result.outputs.map(({ verdict }) => verdict)).toEqual(['right', 'right', 'right'])
      expectValues(result, { digit: 7 })
    },
    tries: {},
  },
  'wine-classifier': {
    shows: (result) =>
      expectRight(result, {
        guess: wineScores().map(largestAt),
        grower: rowsOf('wines.csv').map((row) => row[13]),
      }),
    tries: {
      async 'softmax in place of argmax'({ edited }) {
        const guess = wineScores().flatMap((row) =>
          row.map((x) => Math.exp(x) / sum(row.map(Math.exp))),
        )
        expectValues(await edited('argmax', 'softmax'), { guess }, 2 ** -10)
      },
    },
  },
  training: {
    shows(result) {
      expectRight(result, { weights: trained(5) }, 2 ** -10)
      expect(result.rounds).toBe(4)
    },
    tries: {
      async '1..2'({ edited, before }) {
        const result = await edited('1..5', '1..2')
        expectRight(result, { weights: trained(2) }, 2 ** -10)
        expect([result.rounds, result.parameters.degree]).toEqual([1, before.parameters.degree])
      },
    },
  },
  'cosine-search': {
    shows: (result) => expectRight(result, cosines([7, -2, 4, 1]), 2 ** -20),
    tries: {
      async '[3, -8, 1, 9]'({ edited }) {
        expectRight(
          await edited('7, -2, 4, 1', '3, -8, 1, 9'),
          { ...cosines([3, -8, 1, 9]), best: 3 },
          2 ** -20,
        )
      },
    },
  },
  'credit-score': {
    shows: (result) => expectRight(result, { risk: risks(0) }, 2 ** -10),
    tries: {
      async "0.9 for the first applicant's late payments"({ edited }) {
        expectRight(await edited('0.3, 0, ', '0.3, 0.9, '), { risk: risks(0.9) }, 2 ** -10)
        expect([risks(0)[0] > 0.5, risks(0.9)[0] > 0.5]).toEqual([false, true])
      },
      async 'the setting precision 4 bits'({ edited, before }) {
        const result = await edited('ckks', 'ckks\nprecision 4 bits')
        expectRight(result, { risk: risks(0) }, 2 ** -4)
        expect(result.approximations[0].degree).toBeLessThan(before.approximations[0].degree)
      },
    },
  },
  'nearest-match': {
    shows: (result) =>
      expectRight(result, { distances: distancesFrom([0.7, -0.2, 0.4, 0.1]) }, 2 ** -20),
    tries: {
      async 'the last row of the catalogue as the probe'({ edited }) {
        const result = await edited('0.7, -0.2, 0.4, 0.1', '-0.3, -0.8, 0.6, 0.5')
        expectRight(result, { distances: distancesFrom([-0.3, -0.8, 0.6, 0.5]) }, 2 ** -20)
      },
      // Compiled and not run: it takes many seconds.
      'a step min(distances[0], distances[2])'({ source, before }) {
        const program = `${source.program}nearer = min(distances[0], distances[2])\n`
        const { parameters, diagnostics } = session.analyze({ ...source, program })
        expect(diagnostics).toEqual([])
        const levels = ({ primes }) => primes.length - 2
        expect(levels(parameters)).toBeGreaterThan(3 * levels(before.parameters))
      },
    },
  },
  'digit-network': {
    shows: (result) => expectDigit(result, 0),
    tries: {
      async 'another row, from 0 to 359'({ edited }) {
        expectDigit(await edited('row = 0', 'row = 359'), 359)
        const rows = rowsOf('digits.csv')
        const right = rows.filter((row) => largestAt(digitScores(row.slice(0, 64))) === row[64])
        expect(rows).toHaveLength(360)
        const manual = readFileSync(`${FOLDER}../docs/examples.md`, 'utf8')
        expect(manual).toMatch(new RegExp(`in the clear +\\| ${right.length} of 360`))
        expect(right.length / rows.length).toBeGreaterThan(0.95)
      },
    },
  },
  'image-filter': {
    shows: (result) =>
      expectRight(
        result,
        filtered((across, down) => across ** 2 + down ** 2),
      ),
    tries: {
      'across + down, without the squares': async ({ edited }) =>
        expectRight(
          await edited(' ^ 2', ''),
          filtered((across, down) => across + down),
        ),
      '255 - pixels in place of filtered': async ({ edited }) =>
        expectRight(
          await edited('reshape(filtered', 'reshape(255 - pixels'),
          filtered((_across, _down, x) => 255 - x),
        ),
    },
  },

  'mistakes/noise': {
    shows(result) {
      expectError(result, 'noise-exhausted', 'x4')
      expect(errorOf(valuesOf(result, 'x4'), powers([2, 3, 4], 4))).toBeGreaterThan(0)
    },
    tries: {
      async 'output x2 in place of x4'({ edited }) {
        const result = await edited('output x4', 'output x2')
        expect(result.ok).toBe(true)
        expectValues(result, { x2: powers([2, 3, 4], 2) })
      },
      'the fix': async ({ fixed }) => expectRight(await fixed(), { x4: powers([2, 3, 4], 4) }),
    },
  },
  'mistakes/wrap-around': {
    shows(result) {
      expectError(result, 'overflow', 'totals')
      expectValues(result, { totals: [120 * 10, 45 * 200, 250 * 300 - 65537] })
      expect(budget(result, 'totals')).toBeGreaterThan(15)
    },
    tries: {
      async '30 in place of 300'({ edited }) {
        const result = await edited('300', '30')
        expect(result.ok).toBe(true)
        expectValues(result, { totals: [120 * 10, 45 * 200, 250 * 30] })
      },
      async 'the fix'({ fixed }) {
        const result = await fixed()
        expectRight(result, { totals: [120 * 10, 45 * 200, 250 * 300] })
        expect(result.parameters.plainModulus).toBeGreaterThan(65537n)
      },
    },
  },
  'mistakes/scales': {
    shows(result) {
      expectError(result, 'scale-mismatch', 'y')
      expect(result.diagnostics[0].sealMessage).toContain('scale mismatch')
    },
    tries: {
      'the fix': async ({ fixed }) => expectRight(await fixed(), { y: SQUARE_PLUS_X }, 1e-5),
      'x2 + x in place of add(x2, x)': async ({ edited }) =>
        expectRight(await edited('add(x2, x)', 'x2 + x'), { y: SQUARE_PLUS_X }, 1e-5),
    },
  },
  'mistakes/wrong-key': {
    shows(result) {
      expectError(result, 'wrong-key', 'output')
      expect(errorOf(valuesOf(result, 'doubled'), DOUBLED_BALANCES.doubled)).toBeGreaterThan(0)
    },
    tries: {
      'using other at the end of this line': async ({ edited }) =>
        expectRight(await edited('310]', '310] using other'), DOUBLED_BALANCES),
      'the fix': async ({ fixed }) => expectRight(await fixed(), DOUBLED_BALANCES),
    },
  },
}

test('every example has a case, and is in the manual', () => {
  const paths = readdirSync(FOLDER, { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.he') && !file.startsWith('sources/'))
    .map((file) => file.slice(0, -3))
  expect(new Set(Object.keys(CASES))).toEqual(new Set(paths))
  const manual = readFileSync(`${FOLDER}../docs/examples.md`, 'utf8')
  expect(paths.filter((path) => !manual.includes(`\`${path}\``))).toEqual([])
})

describe.each(Object.entries(CASES))('%s', (path, example) => {
  // As the command line reads it, with the files that lie beside it.
  const source = readSource(`${FOLDER}${path}.he`)
  const run = async (program) => ({ ...(await session.run({ ...source, program })), program })
  let unchanged
  const runUnchanged = () => (unchanged ??= run(source.program))

  function edited(...changes) {
    let program = source.program.replace(/^ *#.*\n/gm, '')
    for (let i = 0; i < changes.length; i += 2) {
      expect(program).toContain(changes[i])
      program = program.replaceAll(changes[i], changes[i + 1])
    }
    return run(program)
  }

  async function fixed(program = source.program) {
    const { titles, result } = await followFixes(session, { ...source, program })
    expect(titles).toHaveLength(1)
    return result
  }

  test('does what it says', async () => {
    const suggested = [...source.program.matchAll(/^ *# Try (.*)/gm)].map(([, text]) => text)
    const starts = Object.keys(example.tries)
    expect(suggested.map((text, i) => text.slice(0, starts[i]?.length))).toEqual(starts)
    example.shows(await runUnchanged())
  })

  test.for(Object.entries(example.tries))('try %s', async ([, trial]) => {
    await trial({ source, edited, fixed, before: await runUnchanged() })
  })
})
