import { expect, test } from 'vitest'
import { JOBS } from '../bench/speed/jobs.ts'
import { callDirectly } from '../bench/speed/direct.ts'
import { ALL_THREE } from '../bench/speed/peers.ts'
import { race } from '../bench/speed/race.ts'
import { compileAlone } from '../bench/speed/sealpad.ts'
import { errorOf } from '../testing/programs.ts'

// Only that the benchmark still runs and checks; its times are not judged here.

test.each(JOBS)('the calls of $title, made directly, give its values', (job) => {
  const { values } = callDirectly(compileAlone(job.program).plan)
  expect(errorOf(values, job.expected)).toBeLessThanOrEqual(job.tolerance)
})

test('a race compares the three libraries, and refuses a wrong result', async () => {
  const [job] = JOBS
  const effort = { processes: 1, attempts: 2 }
  // Six steps of a sum, and SEAL's default of 2 log2(4096) - 2, at 16 · 4096 · 3 · 2 bytes each.
  const standings = Object.values(await race(job, ALL_THREE, effort))
  expect(standings.map(({ galoisBytes }) => Math.round(galoisBytes / 393_216))).toEqual([6, 22, 22])
  const other = { ...job, program: job.program.replace('dot(a, b)', 'dot(a, b) + 1') }
  await expect(race(other, ALL_THREE, effort)).rejects.toThrow('Sealpad is wrong')
})
