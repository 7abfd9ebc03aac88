import type { Node } from './flow.ts'

/** Rounds that make the same calls. A place is a position within a round. */
export interface Loop {
  rounds: number[][]
  /** By place and operand. */
  reads: Read[][]
}

/** An operand is made in the same round, in the round before, or before the loop. */
type Read = { from: 'round' | 'previous'; place: number } | { from: 'outside' }

/** A loop must be worth its table and its lists. */
const FEWEST = { rounds: 3, sameCalls: 6, varyingCalls: 16 }

class Finder {
  private readonly nodes: Node[]
  private readonly order: number[]
  private readonly positions: Map<number, number>

  constructor(nodes: Node[], order: number[]) {
    this.nodes = nodes
    this.order = order
    this.positions = new Map(order.map((index, position) => [index, position]))
  }

  /** Null for an operand from further back in the loop than one round. */
  private readOf(
    operand: number,
    loopStart: number,
    roundStart: number,
    length: number,
  ): Read | null {
    const position = this.positions.get(operand) ?? -1
    if (position < loopStart) return { from: 'outside' }
    if (position >= roundStart) return { from: 'round', place: position - roundStart }
    const place = position - roundStart + length
    return place >= 0 && this.nodes[operand].holds === 'ciphertext'
      ? { from: 'previous', place }
      : null
  }

  /** As many rounds of this length as there are from `start` on. */
  loopAt(start: number, length: number): Loop | null {
    const { nodes, order } = this
    const rounds: number[][] = []
    const reads: Read[][] = []
    const initials = new Map<number, number>()

    /** The second round shows where each operand comes from, and the first must agree. */
    const learns = (place: number): boolean => {
      const first = nodes[order[start + place]].operands
      reads[place] = []
      return nodes[order[start + length + place]].operands.every((operand, k) => {
        const read = this.readOf(operand, start, start + length, length)
        if (!read) return false
        reads[place].push(read)
        const own = this.readOf(first[k], start, start, length)
        if (read.from !== 'previous') return isSame(read, own)
        if (!initials.has(read.place)) initials.set(read.place, first[k])
        const isAlike = nodes[first[k]].type.text === nodes[operand].type.text
        return own?.from === 'outside' && initials.get(read.place) === first[k] && isAlike
      })
    }
    const follows = (at: number, place: number): boolean =>
      nodes[order[at + place]].operands.every((operand, k) =>
        isSame(reads[place][k], this.readOf(operand, start, at, length)),
      )
    const isRound = (at: number): boolean => {
      for (let place = 0; place < length; place++) {
        if (nodes[order[at + place]].form !== nodes[order[start + place]].form) return false
        if (!(at === start + length ? learns(place) : follows(at, place))) return false
      }
      return true
    }

    let end = start + length
    while (end + length <= order.length && isRound(end)) end += length
    if (end - start < Math.max(FEWEST.rounds * length, FEWEST.sameCalls)) return null
    for (let at = start; at < end; at += length) rounds.push(order.slice(at, at + length))
    const loop = { rounds, reads }
    return end - start >= FEWEST.varyingCalls || !this.varies(loop) ? loop : null
  }

  private varies({ rounds, reads }: Loop): boolean {
    const particulars = (round: number[]): string =>
      keyOf(
        round.map((index, place) => {
          const { constants, operands } = this.nodes[index]
          return [constants, operands.filter((_, k) => reads[place][k].from === 'outside')]
        }),
      )
    return new Set(rounds.map(particulars)).size > 1
  }
}

const isSame = (a: Read, b: Read | null): boolean =>
  a.from === b?.from && ('place' in a && 'place' in b ? a.place === b.place : true)

/** Equal for equal data. */
export const keyOf = (datum: unknown): string =>
  JSON.stringify(datum, (_, value: unknown) => (typeof value === 'bigint' ? `${value}` : value))

/** The nodes of one function in their order, with a loop in place of the rounds that it stands for. */
export function withLoops(nodes: Node[], order: number[], repeats: number[][]): (number | Loop)[] {
  const finder = new Finder(nodes, order)
  // Clear work comes first, and the steps after it are in rising order.
  const first =
    order.findLastIndex((index) => ['tensor', 'nothing'].includes(nodes[index].holds)) + 1
  const lengths = new Map<number, number[]>()
  for (const bounds of repeats) {
    const positions = bounds.map((bound) => firstFrom(order, first, bound))
    positions.slice(1).forEach((end, round) => {
      const start = positions[round]
      if (end > start) lengths.set(start, [...(lengths.get(start) ?? []), end - start])
    })
  }
  const saving = (loop: Loop | null): number =>
    loop ? (loop.rounds.length - 1) * loop.rounds[0].length : 0

  const items: (number | Loop)[] = []
  for (let start = 0; start < order.length;) {
    const loops = (lengths.get(start) ?? []).map((length) => finder.loopAt(start, length))
    const best = loops.reduce((a, b) => (saving(b) > saving(a) ? b : a), null)
    items.push(best ?? order[start])
    start += best ? best.rounds.length * best.rounds[0].length : 1
  }
  return items
}

/** The first position from `low` on whose value is at least `least`. */
function firstFrom(rising: number[], low: number, least: number): number {
  for (let high = rising.length; low < high;) {
    const middle = (low + high) >> 1
    if (rising[middle] < least) low = middle + 1
    else high = middle
  }
  return low
}
