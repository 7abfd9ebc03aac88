import { formatBytes } from '../../src/model/figures.ts'
import { JOBS, type Job } from './jobs.ts'
import { largeJobs } from './large-jobs.ts'
import { race, type Contestant, type Standing } from './race.ts'
import { figure, type Effort, type Section, type Target } from './section.ts'
import { geometricMean } from './statistics.ts'

export const ALL_THREE = ['Sealpad', 'TenSEAL', 'node-seal'] as const

const HEADER = [
  'job',
  'library',
  'degree and primes',
  'warm ms',
  'cold ms',
  'of it compiling',
  'second request',
  'peak memory',
  'Galois keys',
]

function rowsOf({ title }: Job, standings: Partial<Record<Contestant, Standing>>): string[][] {
  return Object.entries(standings).map(([name, standing]) => {
    const { parameters, warmMs, coldMs, compileMs, againMs, peakBytes, galoisBytes } = standing
    return [
      name === 'Sealpad' ? title : '',
      name,
      parameters,
      ...[warmMs, coldMs, compileMs, againMs].map((ms) => (ms === undefined ? '' : figure(ms))),
      ...[peakBytes, galoisBytes].map(formatBytes),
    ]
  })
}

const gain = (label: string, value: number, atLeast: number): Target => ({
  label,
  value,
  goal: { atLeast },
})

/** The six jobs in Sealpad, in TenSEAL, and in node-seal as it is taught. */
export async function againstPeers(effort: Effort): Promise<Section> {
  const races: Record<Contestant, Standing>[] = []
  for (const job of JOBS) races.push(await race(job, ALL_THREE, effort))
  const gains = (peer: Contestant, of: 'warmMs' | 'coldMs'): number[] =>
    races.map((each) => each[peer][of] / each.Sealpad[of])
  return {
    header: HEADER,
    rows: races.flatMap((standings, index) => rowsOf(JOBS[index], standings)),
    targets: [
      gain('TenSEAL / Sealpad, warm', geometricMean(gains('TenSEAL', 'warmMs')), 3.5),
      gain('TenSEAL / Sealpad, cold', geometricMean(gains('TenSEAL', 'coldMs')), 2),
      gain('the same on the worst job', Math.min(...gains('TenSEAL', 'coldMs')), 0.8),
      gain('node-seal / Sealpad, warm', geometricMean(gains('node-seal', 'warmMs')), 6),
      gain('node-seal / Sealpad, cold', geometricMean(gains('node-seal', 'coldMs')), 6),
    ],
  }
}

/** Models and tables of a real size, against TenSEAL. */
export async function realJobs({ processes }: Effort): Promise<Section> {
  const section: Section = { header: HEADER, rows: [], targets: [] }
  for (const job of largeJobs()) {
    const standings = await race(job, ['Sealpad', 'TenSEAL'], { processes, attempts: 2 })
    const { Sealpad: ours, TenSEAL: theirs } = standings
    section.rows.push(...rowsOf(job, standings))
    const [cold, again] = job.name === 'digits' ? [2, 5] : [1, 1]
    section.targets.push(
      gain(`${job.title}: TenSEAL / Sealpad, cold`, theirs.coldMs / ours.coldMs, cold),
      gain('the same for a second request', Number(theirs.againMs) / Number(ours.againMs), again),
    )
  }
  return section
}
