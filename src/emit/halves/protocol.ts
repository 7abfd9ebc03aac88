// A split program told for people. The Protocol tab and the generated README both show this.
import type { Warning } from './warnings.ts'

/** All that a message has under one name. */
export interface Item {
  name: string
  detail: string
  bytes: number
  /** What it would take with no seed, or on the level where it was computed. */
  unreducedBytes: number
}

export interface Message {
  title: string
  from: 'client' | 'server'
  items: Item[]
  bytes: number
}

/** A request, the server's work on it, and its answer. */
export interface Exchange {
  /** The program's lines that the client computes before it sends the request. */
  clientLines: number[]
  request: Message
  serverLines: number[]
  /** The bytes that the server holds until the next request. */
  keptBytes: number
  response: Message
  /** What the client then reads in the clear. */
  seen: string[]
}

/** Exchanges that happen `times` over, as those of a loop do. */
interface Passage {
  times: number
  exchanges: Exchange[]
}

export interface Party {
  holds: string[]
  learns: string[]
}

/** A check that the server computes for the client, on data that neither can see. */
export interface Guard {
  line: number
  checks: string
  shows: string
}

/** The seconds that the messages spend on a line. Computing comes on top. */
interface Timing {
  line: string
  speed: string
  /** Null where no keys are sent beforehand. */
  keys: number | null
  request: number
}

export interface Protocol {
  client: Party
  server: Party
  /** Sent once, before the first request. Null where the server needs none. */
  keys: Message | null
  passages: Passage[]
  /** The program's lines that the client computes after the last answer. */
  finalLines: number[]
  /** For one request from start to end. */
  total: { trips: number; sent: number; received: number }
  timings: Timing[]
  guards: Guard[]
  warnings: Warning[]
}

export const messageOf = (title: string, from: Message['from'], items: Item[]): Message => ({
  title,
  from,
  items,
  bytes: items.reduce((total, { bytes }) => total + bytes, 0),
})

const MOST_IN_A_LOOP = 16

/** Folds exchanges that repeat. At each point it takes the period that covers the most. */
function passagesOf(exchanges: Exchange[]): Passage[] {
  const texts = exchanges.map((exchange) => JSON.stringify(exchange))
  const passages: Passage[] = []
  for (let start = 0; start < texts.length;) {
    let best = { period: 1, times: 1 }
    for (let period = 1; period <= MOST_IN_A_LOOP; period++) {
      let end = start + period
      while (end < texts.length && texts[end] === texts[end - period]) end++
      const times = Math.floor((end - start) / period)
      if (times > 1 && times * period > best.times * best.period) best = { period, times }
    }
    passages.push({ times: best.times, exchanges: exchanges.slice(start, start + best.period) })
    start += best.period * best.times
  }
  return passages
}

const LINES = [
  { line: 'Slow line', megabits: 10, roundTripMs: 80 },
  { line: 'Fast line', megabits: 1000, roundTripMs: 1 },
]

/** The parts of a protocol that follow from its messages. */
export function trafficOf(
  keys: Message | null,
  exchanges: Exchange[],
): Pick<Protocol, 'keys' | 'passages' | 'total' | 'timings'> {
  const sum = (which: 'request' | 'response'): number =>
    exchanges.reduce((bytes, exchange) => bytes + exchange[which].bytes, 0)
  const total = { trips: exchanges.length, sent: sum('request'), received: sum('response') }
  const timings = LINES.map(({ line, megabits, roundTripMs }): Timing => {
    const seconds = (bytes: number, trips: number): number =>
      (8 * bytes) / (1e6 * megabits) + (trips * roundTripMs) / 1000
    return {
      line,
      speed: `${megabits.toLocaleString('en')} Mbit/s, ${roundTripMs} ms a trip`,
      keys: keys && seconds(keys.bytes, 1),
      request: seconds(total.sent + total.received, total.trips),
    }
  })
  return { keys, passages: passagesOf(exchanges), total, timings }
}

/** Such as "3 ms" or "1.2 s". */
export function formatSeconds(seconds: number): string {
  if (seconds < 0.9995) return `${Math.max(1, Math.round(1000 * seconds))} ms`
  return `${seconds.toFixed(seconds < 9.95 ? 1 : 0)} s`
}

/** Such as "line 4" or "lines 4–6, 9", for lines in rising order. */
export function formatLines(lines: number[]): string {
  const starts = lines.filter((line, i) => lines[i - 1] !== line - 1)
  const ends = lines.filter((line, i) => lines[i + 1] !== line + 1)
  const runs = starts.map((start, i) => (start === ends[i] ? `${start}` : `${start}–${ends[i]}`))
  return `${lines.length === 1 ? 'line' : 'lines'} ${runs.join(', ')}`
}
