import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { command, python } from '../../peers/libraries.ts'
import { firstMismatch } from '../../src/labs/benchmarks/values.ts'
import type { Attempt, Job, Series } from './jobs.ts'
import type { Effort } from './section.ts'
import { median } from './statistics.ts'

export const CONTESTANTS = ['Sealpad', 'TenSEAL', 'node-seal'] as const
export type Contestant = (typeof CONTESTANTS)[number]

export interface Standing extends Omit<Attempt, 'ms' | 'values'> {
  coldMs: number
  warmMs: number
  peakBytes: number
}

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url))

/** TenSEAL prints warnings before the answer. */
const lastLine = (text: string): string => text.trim().split('\n').at(-1)!

/** One job in each library, in processes of their own that take turns. A wrong value throws. */
export async function race(job: Job, effort: Effort): Promise<Record<Contestant, Standing>> {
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
      for (const name of CONTESTANTS)
        series[name].push(JSON.parse(lastLine(await command(...commands[name]))) as Series)
    }
    const standings = CONTESTANTS.map((name) => [name, standingOf(name, job, series[name])])
    return Object.fromEntries(standings) as Record<Contestant, Standing>
  } finally {
    rmSync(folder, { recursive: true })
  }
}

function standingOf(name: Contestant, job: Job, series: Series[]): Standing {
  for (const { values } of series.flatMap(({ attempts }) => attempts)) {
    const mismatch = firstMismatch(values, job.expected, job.tolerance)
    if (mismatch) throw new Error(`${name} is wrong on "${job.title}". ${mismatch}`)
  }
  const warm = series.flatMap(({ attempts }) => attempts.slice(1))
  const { parameters, galoisBytes, keyBytes, compileMs } = warm[0]
  return {
    parameters,
    galoisBytes,
    keyBytes,
    compileMs: compileMs && median(warm.map((attempt) => attempt.compileMs!)),
    coldMs: median(series.map(({ attempts }) => attempts[0].ms)),
    warmMs: median(warm.map(({ ms }) => ms)),
    peakBytes: median(series.map(({ peakBytes }) => peakBytes)),
  }
}
