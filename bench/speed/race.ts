import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { command, python } from '../../peers/libraries.ts'
import { firstMismatch } from '../../src/labs/benchmarks/values.ts'
import type { Attempt, Job, Series } from './jobs.ts'
import type { Effort } from './section.ts'
import { median } from './statistics.ts'

export type Contestant = 'Sealpad' | 'TenSEAL' | 'node-seal'

export interface Standing extends Omit<Attempt, 'ms' | 'values'> {
  /** With the choice of parameters. */
  coldMs: number
  warmMs: number
  peakBytes: number
}

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url))

/** TenSEAL prints warnings before the answer. */
const lastLine = (text: string): string => text.trim().split('\n').at(-1)!

/** One job in each library, in processes of their own that take turns. A wrong value throws. */
export async function race<Name extends Contestant>(
  job: Job,
  names: readonly Name[],
  effort: Effort,
): Promise<Record<Name, Standing>> {
  const folder = mkdtempSync(join(tmpdir(), 'sealpad-bench-'))
  try {
    const file = join(folder, 'job.json')
    writeFileSync(file, JSON.stringify(job))
    const [interpreter, script] = [await python('tenseal'), beside('with_tenseal.py')]
    const setting = lastLine(await command(interpreter, [script, file]))
    const count = String(effort.attempts)
    const commands: Record<Contestant, [string, string[]]> = {
      Sealpad: [process.execPath, [beside('contestant.ts'), 'sealpad', file, count]],
      TenSEAL: [interpreter, [script, file, count, setting]],
      'node-seal': [process.execPath, [beside('contestant.ts'), 'taught', file, count]],
    }
    const series: Record<Contestant, Series[]> = { Sealpad: [], TenSEAL: [], 'node-seal': [] }
    for (let round = 0; round < effort.processes; round++) {
      for (const name of names)
        series[name].push(
          JSON.parse(lastLine(await command(commands[name][0], commands[name][1]))) as Series,
        )
    }
    const standings = names.map((name) => [name, standingOf(name, job, series[name])])
    return Object.fromEntries(standings) as Record<Name, Standing>
  } finally {
    rmSync(folder, { recursive: true })
  }
}

function standingOf(name: Contestant, job: Job, series: Series[]): Standing {
  for (const { values } of series.flatMap(({ attempts }) => attempts)) {
    const tolerance = name === 'Sealpad' ? job.tolerance : (job.peerTolerance ?? job.tolerance)
    const mismatch = firstMismatch(values, job.expected, tolerance)
    if (mismatch) throw new Error(`${name} is wrong on "${job.title}". ${mismatch}`)
  }
  const warm = series.flatMap(({ attempts }) => attempts.slice(1))
  const { parameters, galoisBytes, keyBytes } = warm[0]
  const cold = series.map(({ attempts }) => attempts[0])
  const medianOf = (times: (number | undefined)[]): number | undefined =>
    times.includes(undefined) ? undefined : median(times.map(Number))
  return {
    parameters,
    galoisBytes,
    keyBytes,
    compileMs: medianOf(cold.map(({ compileMs }) => compileMs)),
    againMs: medianOf(cold.map(({ againMs }) => againMs)),
    coldMs: median(cold.map(({ ms, compileMs = 0 }) => ms + compileMs)),
    warmMs: median(warm.map(({ ms }) => ms)),
    peakBytes: median(series.map(({ peakBytes }) => peakBytes)),
  }
}
