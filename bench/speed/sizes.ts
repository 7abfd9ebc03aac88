// What queries and tables cost as they grow, and how close the parameters come to what is asked.
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { formatBytes } from '../../src/model/figures.ts'
import { describeParameters } from '../../src/model/parameters.ts'
import { describeProtocol } from '../../src/session/code.ts'
import type { RunResult } from '../../src/session/protocol.ts'
import { Session } from '../../src/session/session.ts'
import { JOBS } from './jobs.ts'
import { figure, type Section, type Target } from './section.ts'

const files = new Map<string, Uint8Array>()

/** From the text to the checked result, in a session of its own. */
async function timed(program: string): Promise<{ ms: number; result: RunResult }> {
  const start = performance.now()
  const result = await new Session(nodeWasm).run({ program, files }, { trace: false, once: true })
  if (!result.ok) throw new Error(result.diagnostics[0].message)
  return { ms: performance.now() - start, result }
}

const tenfold = (label: string, value: number): Target => ({
  label: `${label}, for ten times the size`,
  value,
  goal: { atMost: 12 },
})

const lookup = (count: number): string => `scheme bfv
public table = random(${count}, 0, 65535)
secret i = 4711 in 0..${count - 1}
y = table[i]
output y`

const membership = (count: number): string => `scheme bfv
public list = random(${count}, 0, 999999999)
secret id = 4711 in 0..999999999
y = isin(id, list)
output y`

export async function queries(): Promise<Section> {
  const cases: [title: string, program: (count: number) => string, counts: number[]][] = [
    ['a lookup', lookup, [65_536, 100_000, 1_000_000]],
    ['one id against a list', membership, [1000, 10_000, 100_000]],
  ]
  const section: Section = {
    header: ['query', 'size', 'parameters', 'ms', 'keys', 'request', 'answer'],
    rows: [],
    targets: [],
  }
  for (const [title, programOf, counts] of cases) {
    const times = []
    for (const count of counts) {
      const program = programOf(count)
      const { ms, result } = await timed(program)
      const described = describeProtocol(
        { program, files },
        { target: 'node-seal', serverTarget: 'node-seal' },
      )
      if (!described.ok || !result.parameters) throw new Error(`${title} cannot be split`)
      const { keys, total } = described.protocol
      const bytes = [keys?.bytes ?? 0, total.sent, total.received].map(formatBytes)
      section.rows.push([
        title,
        String(count),
        describeParameters(result.parameters),
        figure(ms),
        ...bytes,
      ])
      times.push(ms)
    }
    section.targets.push(tenfold(`${title}: time`, times[2] / times[1]))
  }
  return section
}

const table = (rows: number): string => `scheme ckks
secret table = reshape(random(${rows * 20}, -1, 1), [${rows}, 20]) in -1..1
centred = table - mean(table, axis: 0)
y = centred @ linspace(-1, 1, 20)
output y`

export async function rows(): Promise<Section> {
  const counts = [2000, 20_000]
  const [few, many] = [await timed(table(counts[0])), await timed(table(counts[1]))]
  return {
    header: ['rows of 20', 'ms', 'of it compiling', 'wasm heap'],
    rows: [few, many].map(({ ms, result }, at) => [
      String(counts[at]),
      figure(ms),
      figure(result.ms.compile),
      formatBytes(result.heapBytes),
    ]),
    targets: [
      tenfold('time', many.ms / few.ms),
      tenfold('heap', many.result.heapBytes / few.result.heapBytes),
    ],
  }
}

/** Parameters hold for the worst data in range and allow for bad luck, so a sample does better. */
export async function slack(): Promise<Section> {
  const section: Section = {
    header: ['job', 'bits asked', 'bits measured', 'slack'],
    rows: [],
    targets: [],
  }
  for (const { title, program, tolerance } of JOBS.filter((job) => job.tolerance > 0)) {
    const { outputs } = (await timed(program)).result
    const error = Math.max(...outputs.map(({ maxError }) => maxError ?? Infinity))
    const [asked, measured] = [tolerance, error].map((size) => -Math.log2(size))
    section.rows.push([title, ...[asked, measured, measured - asked].map(figure)])
  }
  return section
}
