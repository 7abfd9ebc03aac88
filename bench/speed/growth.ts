import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import type { RunOptions } from '../../src/session/protocol.ts'
import { Session } from '../../src/session/session.ts'
import { figure, type Effort, type Section } from './section.ts'
import { median } from './statistics.ts'

// These times are of a whole run from the text on, choosing the parameters included.

interface Cost {
  ms: number
  heapBytes: number
}

async function costOf(session: Session, program: string, options?: RunOptions): Promise<Cost> {
  const start = performance.now()
  const { diagnostics, heapBytes } = await session.run({ program, files: new Map() }, options)
  if (diagnostics.length > 0) throw new Error(diagnostics[0].message)
  return { ms: performance.now() - start, heapBytes }
}

/** A running total of products and multiples, one step to a line. */
function longProgram(steps: number, { last = 'y + a', seed = 1 } = {}): string {
  const terms = [(k: number): string => `(a + ${k}) * b`, (k: number): string => `${k} * a - b`]
  return [
    'scheme ckks',
    `secret a = random(100, -1, 1, ${seed}) in -1..1`,
    'secret b = random(100, -1, 1, 0) in -1..1',
    'y = a * b',
    ...Array.from({ length: steps - 2 }, (_, i) => `y = y + ${terms[i % 2](2 + (i % 7))}`),
    `z = ${last}`,
    'output z',
  ].join('\n')
}

// Left to itself, the longer sum would get one more prime.
const SAME_PARAMETERS = 'degree 8192\ncoeff [45, 45, 45, 60]\nscale 45 bits\n'

const wideProgram = (count: number): string =>
  `scheme bfv\nsecret x = random(${count}, 0, 100) in 0..100\ny = sum(x^2)\noutput y`

/** A run after an edit, traced as in the app. */
export async function editing({ processes, attempts }: Effort): Promise<Section> {
  const times: number[][] = [[], [], []]
  let remade = 0
  for (let round = 0; round < processes * attempts; round++) {
    let keys = 0
    const session = new Session(nodeWasm, { onKey: () => keys++ })
    const versions = [{}, { last: 'y - b' }, { last: 'y - b', seed: 2 }]
    for (const [index, version] of versions.entries()) {
      const before = keys
      times[index].push((await costOf(session, longProgram(50, version))).ms)
      // A new context would need new keys as well.
      if (index > 0) remade += keys - before
    }
  }
  const [full, lastLine, data] = times.map(median)
  return {
    header: ['program', 'full run ms', 'last line edited', 'data edited'],
    rows: [['50 steps', ...[full, lastLine, data].map(figure)]],
    targets: [
      { label: 'last line edited / full run', value: lastLine / full, goal: { atMost: 0.2 } },
      { label: 'keys made after an edit', value: remade, goal: { atMost: 0 } },
    ],
  }
}

export async function scaling({ processes }: Effort): Promise<Section> {
  const pairs = {
    'data, 50,000 values': [wideProgram(50_000), wideProgram(500_000)],
    'steps, 200': [200, 2000].map((steps) => SAME_PARAMETERS + longProgram(steps)),
  }
  const measured = []
  for (const [label, programs] of Object.entries(pairs)) {
    const costs: Cost[][] = [[], []]
    for (let round = 0; round < processes; round++) {
      for (const [index, program] of programs.entries())
        costs[index].push(
          await costOf(new Session(nodeWasm), program, { trace: false, once: true }),
        )
    }
    const ms = costs.map((each) => median(each.map((cost) => cost.ms)))
    measured.push({ label, ms, heap: costs.map(([{ heapBytes }]) => heapBytes / 1e6) })
  }
  const [data, steps] = measured
  return {
    header: ['what grows', 'ms', 'ms at 10 times', 'wasm heap MB', 'at 10 times'],
    rows: measured.map(({ label, ms, heap }) => [label, ...[...ms, ...heap].map(figure)]),
    targets: [
      { label: 'time for 10 times the data', value: data.ms[1] / data.ms[0], goal: { atMost: 12 } },
      {
        label: 'time for 10 times the steps',
        value: steps.ms[1] / steps.ms[0],
        goal: { atMost: 12 },
      },
      {
        label: 'heap for 10 times the steps',
        value: steps.heap[1] / steps.heap[0],
        goal: { atMost: 1.5 },
      },
    ],
  }
}
