import { ARITHMETIC } from '../model/schemes.ts'
import { isAble, schemeLabel, type Compared, type Costs, type Outcome } from './schemes.ts'

/** Time and bytes are weighed against each other as if the bytes crossed a link this fast. */
const LINK_MEGABITS = 10

/** Below this ratio, two timings of one run each do not tell two schemes apart. */
const NOTABLE = 1.5

const bytesOf = ({ keyBytes, ciphertextBytes }: Costs): number => keyBytes + ciphertextBytes
const overall = (costs: Costs): number => costs.ms + (8 * bytesOf(costs)) / (1000 * LINK_MEGABITS)
const least = (all: Costs[], figure: (costs: Costs) => number): Costs =>
  all.reduce((a, b) => (figure(b) < figure(a) ? b : a))
const times = (ratio: number): string =>
  `${Number(ratio.toPrecision(2)).toLocaleString('en')} times`

/** Null where no scheme holds the program. An exact result comes before a cheap one. */
export function recommend(outcomes: Outcome[]): { scheme: Compared; reasons: string[] } | null {
  const able = outcomes.filter(isAble)
  if (able.length === 0) return null
  if (able.length === 1)
    return { scheme: able[0].scheme, reasons: ['No other scheme holds this program.'] }
  const isOnIntegers = able.some(({ scheme }) => ARITHMETIC[scheme].numbers === 'integers')
  const rivals = able.filter(
    ({ scheme }) => !(isOnIntegers && ARITHMETIC[scheme].numbers === 'reals'),
  )
  const best = least(rivals, overall)
  const [fastest, smallest] = [least(able, ({ ms }) => ms), least(able, bytesOf)]
  const weaker = Math.max(...able.map(({ securityBits }) => securityBits)) > best.securityBits
  const reasons = [
    `${isOnIntegers ? 'Of the exact schemes, it' : 'It'} answers one request soonest, counting its keys and ciphertexts at ${LINK_MEGABITS} Mbit/s.`,
    best.ms > NOTABLE * fastest.ms &&
      `${schemeLabel(fastest.scheme)} computes ${times(best.ms / fastest.ms)} as fast.`,
    bytesOf(best) > NOTABLE * bytesOf(smallest) &&
      `It sends ${times(bytesOf(best) / bytesOf(smallest))} the bytes of ${schemeLabel(smallest.scheme)}.`,
    weaker && 'Its parameters are less secure than the others here.',
    ARITHMETIC[best.scheme].additive &&
      'Paillier can never multiply two secrets, and does not resist quantum computers.',
  ]
  return { scheme: best.scheme, reasons: reasons.filter((reason) => reason !== false) }
}
