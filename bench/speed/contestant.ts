// Usage: node contestant.ts sealpad|taught JOB.json ATTEMPTS. Prints a Series.
import { readFileSync } from 'node:fs'
import type { Attempt, Job, JobName, Series } from './jobs.ts'

const [name, file, count] = process.argv.slice(2)
const job = JSON.parse(readFileSync(file, 'utf8')) as Job<JobName>
const { load } = await (name === 'sealpad' ? import('./sealpad.ts') : import('./taught.ts'))
const attempt = await load()

const attempts: Attempt[] = [await attempt(job)]
const peakBytes = process.resourceUsage().maxRSS * 1024
while (attempts.length < Number(count)) attempts.push(await attempt(job))
console.log(JSON.stringify({ attempts, peakBytes } satisfies Series))
