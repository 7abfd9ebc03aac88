// How the figures are written, on the page and in the terminal alike.
import type { Measurement } from './run.ts'

const threeDigits = (x: number): string => (x >= 99.95 ? x.toFixed(0) : x.toPrecision(3))

export function formatTime(microseconds: number): string {
  if (microseconds < 999.5) return `${threeDigits(microseconds)} µs`
  const ms = microseconds / 1000
  return ms < 999.5 ? `${threeDigits(ms)} ms` : `${threeDigits(ms / 1000)} s`
}

export const formatError = (error: number): string =>
  error === 0 ? '0' : error.toExponential(1).replace('e+', 'e')

export const formatSize = (bytes: number): string => `${bytes.toLocaleString('en')} B`

/** Half the distance between the quartiles, as a share of the median. One batch has no spread. */
export function formatSpread({ microseconds, spread: [low, high], batches }: Measurement): string {
  if (batches < 2 || microseconds === 0) return ''
  return `±${Math.round((50 * (high - low)) / microseconds)}%`
}

export const VERDICT_TEXTS: Record<Measurement['verdict'], string> = {
  right: 'matches',
  wrong: 'wrong',
  'wrong-as-expected': 'wrong, as expected',
}
