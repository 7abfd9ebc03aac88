import type { Unstored } from '../state/storage.ts'

export const describeUnstored = ({ origin, name }: Unstored): string =>
  origin === 'file' ? `"${name}"` : `the secret key of ${name}`

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const

export function timeAgo(time: number): string {
  const ago = Date.now() - time
  const [unit, ms = 1] = UNITS.find(([, length]) => ago >= length) ?? []
  return unit ? new Intl.RelativeTimeFormat('en').format(-Math.floor(ago / ms), unit) : 'just now'
}
