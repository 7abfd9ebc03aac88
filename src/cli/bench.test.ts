import Papa from 'papaparse'
import { expect, test, vi } from 'vitest'
import { rowKey, rowsOf } from '../labs/benchmarks/selection.ts'
import { SUITES } from '../labs/benchmarks/suites.ts'
import { main } from './main.ts'

async function bench(...args) {
  const printed = { stdout: '', stderr: '' }
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((printed[name] += text))),
  )
  try {
    return { status: await main(['bench', ...args]), ...printed }
  } finally {
    for (const spy of spies) spy.mockRestore()
  }
}

test.each(SUITES)('$id gives rows as JSON', async (suite) => {
  // The key of Paillier 3072 would take seconds to find.
  const rows = rowsOf(suite, true)
    .filter(({ parameters }) => parameters !== 'Paillier 3072')
    .slice(0, 3)
  const filters = rows.flatMap((row) => ['--only', rowKey(row)])
  const { status, stdout, stderr } = await bench(suite.id, '--quick', '--json', ...filters)
  const report = JSON.parse(stdout)
  expect([status, stderr]).toEqual([0, ''])
  expect(report).toMatchObject({ version: 1, suite: suite.id, credit: suite.credit, failures: [] })
  expect(report.machine.runtime).toBe(`Node ${process.versions.node}`)
  expect(report.rows).toEqual(
    expect.arrayContaining(
      rows.map((row) =>
        expect.objectContaining({ ...row, microseconds: expect.any(Number), verdict: 'right' }),
      ),
    ),
  )
})

test('the CSV has the live figures, the published ones and the machine', async () => {
  const { stdout } = await bench('paillier-ckks', '--quick', '--csv', '--only', 'ckks 4096 encrypt')
  const { data, errors } = Papa.parse(stdout, {
    header: true,
    skipEmptyLines: true,
    dynamicTyping: true,
  })
  expect(errors).toEqual([])
  expect(data).toMatchObject([
    {
      parameters: 'CKKS 4096, [30, 24, 24, 30], scale 24',
      microseconds: expect.any(Number),
      error: expect.any(Number),
      bytes: 2 * 4096 * 3 * 8 + 113,
      verdict: 'right',
      'published.python.microseconds': 6210,
      machine: expect.stringContaining('Node'),
    },
  ])
})

test('the table credits its source, and an expected overflow is no failure', async () => {
  const { status, stdout } = await bench('batch-8192', '--quick', '--only', '20-bit cube')
  expect(status).toBe(0)
  expect(stdout).toMatch(/Published: .*Core i5-10210U[^]*cube .*wrong, as expected\n.*not 1000000/)
})

test('Ctrl+C leaves whole JSON with the rows so far', async () => {
  const running = bench('seal', '--json')
  await vi.waitFor(() => expect(process.listenerCount('SIGINT')).toBeGreaterThan(0))
  process.listeners('SIGINT').at(-1)()
  const { status, stdout } = await running
  expect(status).toBe(130)
  expect(JSON.parse(stdout).rows.length).toBeLessThan(rowsOf(SUITES[0]).length)
})

test('--only takes whole words, and --list runs nothing', async () => {
  expect((await bench('seal', '--list', '--only', 'ADD ckks 32768')).stdout).toBe(
    'CKKS 32768, default primes: add\n',
  )
})

test.each([
  [[], "missing required argument 'suite'"],
  [['sael'], 'There is no suite "sael"'],
  [['seal', '--csv', '--json'], 'cannot be used with'],
  [['seal', '--only', 'bootstrap'], 'No row of seal has the words "bootstrap"'],
  [['seal', '--quick', '--only', '32768'], 'too slow for --quick'],
])('%j is wrong usage', async (args, message) => {
  expect(await bench(...args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  })
})
