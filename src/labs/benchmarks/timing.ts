import type { Trial } from './suite.ts'

export interface Effort {
  /** A batch lasts at least this long, because some browsers count whole milliseconds. */
  batchMs: number
  batches: number
  /** A slow row stops at this time, once it has `FEWEST_BATCHES`. */
  rowMs: number
  /** A very slow row stops at this time, with however few. */
  longestRowMs: number
}

export const QUICK: Effort = { batchMs: 8, batches: 5, rowMs: 200, longestRowMs: 4000 }
export const THOROUGH: Effort = { batchMs: 25, batches: 15, rowMs: 3000, longestRowMs: 60_000 }

const FEWEST_BATCHES = 3
/** A first call this slow has warmed itself up, so it counts. */
const SELF_WARMING_MS = 500
const FASTEST_GROWTH = 16
const MOST_ATTEMPTS = 3

export interface Timing {
  /** The median over the batches of the time of one call. */
  microseconds: number
  /** The first and third quartile of the same. */
  spread: [number, number]
  batches: number
  callsPerBatch: number
}

type Timed = Pick<Trial, 'call' | 'prepare' | 'largestBatch'>
type Clock = () => number

export function quantile(sorted: number[], share: number): number {
  const place = (sorted.length - 1) * share
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]]
  return below + (above - below) * (place % 1)
}

async function timeBatch(trial: Timed, count: number, now: Clock): Promise<number> {
  trial.prepare?.(count)
  const start = now()
  for (let index = 0; index < count; index++) {
    const result = trial.call(index)
    if (result instanceof Promise) await result
  }
  return now() - start
}

/** Warms the call up with ever larger batches, and gives the size that lasts long enough. */
async function batchSize(trial: Timed, batchMs: number, now: Clock): Promise<number> {
  const { largestBatch = Infinity } = trial
  for (let count = 1; ;) {
    const ms = await timeBatch(trial, count, now)
    if (ms >= batchMs || count >= largestBatch) return count
    const growth = Math.min(FASTEST_GROWTH, (1.2 * batchMs) / ms)
    count = Math.min(largestBatch, Math.ceil(count * growth))
  }
}

function wantsMore(samples: number[], { batches, rowMs, longestRowMs }: Effort): boolean {
  const spent = samples.reduce((sum, ms) => sum + ms, 0)
  return (
    samples.length < batches && spent < (samples.length < FEWEST_BATCHES ? longestRowMs : rowMs)
  )
}

async function attempt(trial: Timed, effort: Effort, now: Clock): Promise<Timing> {
  const first = await timeBatch(trial, 1, now)
  const samples = first >= SELF_WARMING_MS ? [first] : []
  const callsPerBatch = samples.length > 0 ? 1 : await batchSize(trial, effort.batchMs, now)
  while (wantsMore(samples, effort)) samples.push(await timeBatch(trial, callsPerBatch, now))

  const perCall = samples.map((ms) => (1000 * ms) / callsPerBatch).sort((a, b) => a - b)
  const [low, microseconds, high] = [0.25, 0.5, 0.75].map((share) => quantile(perCall, share))
  return { microseconds, spread: [low, high], batches: samples.length, callsPerBatch }
}

export async function time(
  trial: Timed,
  effort: Effort,
  now: Clock = () => performance.now(),
): Promise<Timing> {
  for (let attempts = 1; ; attempts++) {
    const timing = await attempt(trial, effort, now)
    const { microseconds, callsPerBatch } = timing
    // A stall while warming up makes the batches too short for the clock.
    const isTooShort = (microseconds * callsPerBatch) / 1000 < effort.batchMs / 4
    if (!isTooShort || callsPerBatch === trial.largestBatch || attempts === MOST_ATTEMPTS)
      return timing
  }
}
