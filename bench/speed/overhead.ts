import { firstMismatch } from '../../src/labs/benchmarks/values.ts'
import { callDirectly } from './direct.ts'
import { JOBS } from './jobs.ts'
import { compileAlone, runFromNothing } from './sealpad.ts'
import { figure, type Effort, type Section } from './section.ts'
import { geometricMean, median } from './statistics.ts'

/** What the engine, the checks and the trace add to the calls themselves. */
export async function overhead({ processes, attempts }: Effort): Promise<Section> {
  const ratios: number[][] = []
  const rows: string[][] = []
  for (const job of JOBS) {
    const compiled = compileAlone(job.program)
    const ways = [
      () => callDirectly(compiled.plan!),
      () => runFromNothing(compiled),
      () => runFromNothing(compiled, true),
    ]
    const times = ways.map((): number[] => [])
    for (let round = 0; round < processes * attempts; round++) {
      for (const [way, run] of ways.entries()) {
        const { ms, values } = await run()
        const mismatch = firstMismatch(values, job.expected, job.tolerance)
        if (mismatch) throw new Error(`${job.title}: ${mismatch}`)
        times[way].push(ms)
      }
    }
    const [direct, ...ours] = times.map(median)
    ratios.push(ours.map((ms) => ms / direct))
    rows.push([job.title, ...[direct, ...ours, ...ratios.at(-1)!].map(figure)])
  }
  const [untraced, traced] = [0, 1].map((way) => geometricMean(ratios.map((each) => each[way])))
  return {
    header: ['job', 'direct ms', 'trace off', 'trace on', 'off / direct', 'on / direct'],
    rows,
    targets: [
      { label: 'engine / direct calls, trace off', value: untraced, goal: { atMost: 1.1 } },
      { label: 'engine / direct calls, trace on', value: traced, goal: { atMost: 2 } },
    ],
  }
}
