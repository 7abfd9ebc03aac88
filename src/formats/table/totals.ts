// Finds totals and subtotals. A row is left out only where arithmetic and its label agree that it
// is one; where just one of them says so, the user is asked.
import type { TableChoice } from '../../model/tables.ts'
import { Doubt } from './doubt.ts'
import { EMPTY, MISSING, NUMBER, TEXT, type Grid } from './grid.ts'
import { quoted } from './row.ts'
import { Sums, type Agreement, type Tally } from './sums.ts'

export interface Totals {
  /** Indices of the grid's rows. */
  rows: Set<number>
  doubt: Doubt | null
}

const TOTAL =
  '(?:sub|sous|grand)?-?total(?:s|e|es|t)?|(?:sub)?totaal|sum|\\p{L}*summe|gesamt\\p{L}*|insgesamt|yhteensä|razem|ogółem|celkem|összesen|toplam|итого|всего|σύνολο|المجموع|[Σ∑]'
const TOTAL_IN_CJK = '合計|合计|总计|總計|総計|小計|小计|합계|총계|소계'
const AVERAGE = 'average|avg|mean|mittelwert|durchschnitt|moyenne|promedio'
const STATISTIC = 'median|minimum|maximum|count|std\\.? ?dev|stdev|standard deviation'
/** These are everyday labels as well, so they count only where the row adds up. */
const WHOLE = 'all|overall|alle|tous|todos|tutti|\\p{L}*ergebnis|result|suma|summa|somme|somma|soma'

const anywhere = (words: string): RegExp => new RegExp(`(?<!\\p{L})(?:${words})(?!\\p{L})`, 'iu')
const SAYS_TOTAL = new RegExp(`${anywhere(TOTAL).source}|${TOTAL_IN_CJK}`, 'iu')
const SAYS_AVERAGE = anywhere(AVERAGE)
const SAYS_ANY = new RegExp(
  `${anywhere([TOTAL, AVERAGE, STATISTIC, WHOLE].join('|')).source}|${TOTAL_IN_CJK}`,
  'iu',
)
const IS_SUMMARY = new RegExp(
  `^(?:grand |sub ?)?(?:${[TOTAL, TOTAL_IN_CJK, AVERAGE, STATISTIC].join('|')}) ?:?$`,
  'iu',
)

/** How far back a subtotal may reach, in blocks of rows. */
const MAX_BLOCKS = 64
const MAX_LISTED = 20

class Search {
  private readonly grid: Grid
  private readonly sums: Sums
  private readonly kept: Set<number>
  /** The first column that most rows fill, where a row's label is. */
  private readonly lead: number
  private readonly last: number
  /** The rows that have a word for a total, or no label at all. */
  private readonly marks = new Map<number, 'word' | 'bare'>()
  readonly totals = new Set<number>()

  constructor(grid: Grid, keep: number[]) {
    this.grid = grid
    this.sums = new Sums(grid)
    this.kept = new Set(keep)
    this.last = grid.rows.length - 1
    const sample = grid.rows.slice(0, 200)
    this.lead = grid.isNumeric.findIndex(
      (_, column) =>
        2 * sample.filter((__, row) => this.kind(row, column) !== EMPTY).length > sample.length,
    )
    grid.rows.forEach(({ number, joined }, row) => {
      const kinds = this.kindsOf(row)
      if (this.kept.has(number) || !kinds.includes(NUMBER)) return
      const isBare = this.lead >= 0 && [EMPTY, MISSING].includes(kinds[this.lead])
      if (!kinds.includes(TEXT)) {
        if (isBare) this.marks.set(row, 'bare')
      } else if (SAYS_ANY.test(joined)) this.marks.set(row, 'word')
    })
  }

  private kind(row: number, column: number): number {
    return this.grid.kinds[row * this.grid.width + column]
  }

  private kindsOf(row: number): Uint8Array {
    return this.grid.kinds.subarray(row * this.grid.width, (row + 1) * this.grid.width)
  }

  private addsUp(row: number, from: Tally, to: Tally): boolean {
    const { joined } = this.grid.rows[row]
    const isPlain = SAYS_TOTAL.test(joined)
    const convinces = ({ adds, fails, telling }: Agreement): boolean =>
      isPlain ? telling > 0 || (adds > 0 && fails === 0) : adds > 0 && adds >= fails
    // Any row may repeat the one before it.
    if (!isPlain && to.rows - from.rows < 2) return false
    const asMean = !isPlain && SAYS_AVERAGE.test(joined)
    return convinces(this.sums.agreement(row, from, to, asMean))
  }

  /** Marked rows that add up: a first row over all the others, and any row over those above it. */
  findMarked(): void {
    if (this.marks.size === 0) return
    const { grid, sums, totals } = this
    if (this.marks.has(0)) {
      const rest = sums.nothing()
      grid.rows.forEach((_, row) => this.marks.has(row) || sums.add(rest, row))
      if (rest.rows > 1 && this.addsUp(0, sums.nothing(), rest)) totals.add(0)
    }
    const [start, running] = [sums.nothing(), sums.nothing()]
    const blocks: Tally[] = []
    const startBlock = (): void => {
      blocks.push({ ...running, sums: running.sums.slice(), terms: running.terms.slice() })
      if (blocks.length > MAX_BLOCKS) blocks.shift()
    }
    grid.rows.forEach(({ number }, row) => {
      if (
        this.marks.has(row) &&
        [start, ...blocks].some((from) => this.addsUp(row, from, running))
      ) {
        totals.add(row)
      }
      if (totals.has(row)) return startBlock()
      if (row > 0 && grid.rows[row - 1].number + 1 < number) startBlock()
      sums.add(running, row)
    })
  }

  /** Marked rows that are still in doubt, and why. */
  doubtfulMarked(): [rows: number[], why: string] | null {
    const { grid, totals, last } = this
    const open = [...this.marks].filter(([row]) => !totals.has(row))
    const bare = open.filter(([, mark]) => mark === 'bare').map(([row]) => row)
    const summaries = open.flatMap(([row]) => {
      const { joined } = grid.rows[row]
      const isPlaced = row === last || totals.size > 0
      return IS_SUMMARY.test(this.labelOf(row)) || (isPlaced && SAYS_TOTAL.test(joined)) ? row : []
    })
    if (summaries.length > 0) {
      return [summaries, 'looks like a summary, but it is not the sum of the rows above it']
    }
    if (bare[0] === last && !grid.isNumeric[this.lead]) {
      return [bare, 'has no label, like a total, but it is not the sum of the rows above it']
    }
    const below = [...totals].filter((row) => row > 0)
    if (below.length > 0 && !totals.has(last)) {
      return [below, 'adds up the rows above it, but the rows below it have no such total']
    }
    const bareTotals = below.filter((row) => this.marks.get(row) === 'bare')
    if (bare.length > 0 && bareTotals.length > 0) {
      return [bareTotals, 'adds up the rows above it, but other rows without a label do not']
    }
    return null
  }

  /** The rows of one column that add up those before them in `order`, if chance is unlikely. */
  private sumsAlong(order: number[], at: number, fewestTerms: number): number[] {
    const { sums } = this
    const share = sums.hasDecimals(at) ? 0.001 : 0
    const found: number[] = []
    let [block, blockTerms, whole, terms, subtotals] = [0, 0, 0, 0, 0]
    for (const [position, row] of order.entries()) {
      const value = sums.value(row, at)
      const isLast = position === order.length - 1
      const size = sums.size(value, at)
      const isWhole = terms >= fewestTerms && sums.isSum(value, whole, terms, at, share)
      if (isWhole && isLast && size >= 10) return [row]
      const endsBlock = blockTerms > 1 && sums.isSum(value, block, blockTerms, at, share)
      if (isLast && found.length > 0 && size >= 10) {
        if (endsBlock || sums.isSum(value, subtotals, terms, at, share)) return [...found, row]
      }
      if (endsBlock) {
        found.push(row)
        subtotals += value
        block = blockTerms = 0
      } else {
        block += value
        blockTerms += Number(value !== 0)
      }
      whole += value
      terms += Number(value !== 0)
    }
    // A sum of many rows is no accident either where a few more follow it, such as a tax.
    const [first] = found
    const position = order.indexOf(first)
    const isLate = found.length === 1 && position >= 4 && position >= order.length - 4
    return isLate && sums.size(sums.value(first, at), at) >= 100 ? found : []
  }

  /** 10, 20, 30 is how people count, unless the last row is set apart from the others. */
  private countsUp(): boolean {
    const { grid, sums } = this
    if (grid.rows.length !== 3 || grid.rows[2].followsBlank) return false
    const doubles = (at: number): boolean =>
      sums.value(0, at) + sums.value(1, at) !== sums.value(2, at) ||
      2 * sums.value(0, at) === sums.value(1, at)
    return (
      String(this.kindsOf(1)) === String(this.kindsOf(2)) &&
      sums.columns.every((_, at) => doubles(at))
    )
  }

  /** Rows that nothing marks, and that add up other rows all the same. */
  doubtfulUnmarked(): [rows: number[], why: string] | null {
    const { grid, sums } = this
    if (this.totals.size > 0 || this.countsUp()) return null
    const down = grid.rows.map((_, row) => row)
    const directions = [
      { order: down, fewestTerms: 2, others: 'above' },
      { order: down.toReversed(), fewestTerms: 3, others: 'below' },
    ]
    for (const { order, fewestTerms, others } of directions) {
      const found = sums.columns
        .map((_, at) => this.sumsAlong(order, at, fewestTerms))
        .filter((rows) => rows.length > 0)
      const rows = found.at(0)?.filter((row) => !this.kept.has(grid.rows[row].number)) ?? []
      // Years, shares and averages in a row of totals do not add up, so not every column need.
      if (rows.length > 0 && 4 * found.length >= sums.columns.length) {
        return [rows.sort((a, b) => a - b), `is the sum of rows ${others} it, so it may be a total`]
      }
    }
    return null
  }

  labelOf(row: number): string {
    const cells = this.grid.rows[row].cells()
    return cells[this.kindsOf(row).indexOf(TEXT)] ?? cells.find(Boolean)
  }
}

/** `keep` has the numbers of rows that are data whatever they look like. */
export function findTotals(grid: Grid, keep: number[]): Totals {
  const search = new Search(grid, keep)
  search.findMarked()
  const doubtful = search.doubtfulMarked() ?? search.doubtfulUnmarked()
  if (!doubtful) return { rows: search.totals, doubt: null }

  const [rows, why] = doubtful
  const numbers = rows.map((row) => grid.rows[row].number)
  const [first, last] = [grid.rows[0].number, grid.rows[grid.rows.length - 1].number]
  const [isOne, inDoubt] = [rows.length === 1, new Set(rows)]
  const choices: TableChoice[] = [
    { label: isOne ? 'a total' : 'totals', options: { skip: numbers.slice(0, MAX_LISTED) } },
    {
      label: 'data',
      options: rows.length > MAX_LISTED ? { rows: [first, last] } : { keep: numbers },
    },
  ]
  const others = isOne ? '' : ` (and likewise ${rows.length - 1} more)`
  const reason = `row ${numbers[0]}, ${quoted(search.labelOf(rows[0]))}, ${why}${others}`
  return {
    rows: new Set([...search.totals].filter((row) => !inDoubt.has(row))),
    doubt: new Doubt(reason, choices),
  }
}
