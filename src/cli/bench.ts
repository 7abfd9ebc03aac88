import { availableParallelism, cpus, machine, totalmem, type } from 'node:os'
import { setImmediate } from 'node:timers/promises'
import {
  formatError,
  formatSize,
  formatSpread,
  formatTime,
  VERDICT_TEXTS,
} from '../labs/benchmarks/notation.ts'
import {
  csvHeader,
  csvRow,
  describeMachine,
  isMeasured,
  publishedFor,
  toJson,
  toReport,
  type BenchmarkReport,
  type Machine,
} from '../labs/benchmarks/report.ts'
import {
  measureRows,
  type FailedRow,
  type Measurement,
  type RowName,
} from '../labs/benchmarks/run.ts'
import { matches, rowKey, rowsOf } from '../labs/benchmarks/selection.ts'
import type { Figures, Suite } from '../labs/benchmarks/suite.ts'
import { SUITES } from '../labs/benchmarks/suites.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { nearest } from '../language/spelling.ts'
import { UsageError } from './errors.ts'
import { paint } from './terminal.ts'

export interface BenchFlags {
  quick?: boolean
  only?: string[]
  list?: boolean
  csv?: boolean
  json?: boolean
}

/** Table and CSV are written row by row, so an interrupted run keeps what it has. */
interface Printer {
  head: string
  row: (result: Measurement | FailedRow) => string
  foot: (report: BenchmarkReport) => string
}

const INTERRUPTED = 130
const COLUMN_WIDTH = 12

export function thisMachine(): Machine {
  return {
    runtime: `Node ${process.versions.node}`,
    system: `${type()} ${machine()}`,
    processor: cpus().at(0)?.model.trim(),
    cores: availableParallelism(),
    memoryBytes: totalmem(),
  }
}

function suiteNamed(name: string): Suite {
  const suite = SUITES.find(({ id }) => id === name)
  if (suite) return suite
  const ids = SUITES.map(({ id }) => id)
  const meant = nearest(name, ids)
  const hint = meant ? `Did you mean "${meant}"?` : `The suites are ${ids.join(', ')}.`
  throw new UsageError(`There is no suite "${name}". ${hint}`)
}

function chosenRows(suite: Suite, { quick = false, only = [''] }: BenchFlags): RowName[] {
  const rows = rowsOf(suite, quick)
  for (const filter of only) {
    if (rows.some((row) => matches(row, filter))) continue
    throw new UsageError(
      rowsOf(suite).some((row) => matches(row, filter))
        ? `The rows that match "${filter}" are too slow for --quick.`
        : `No row of ${suite.id} has the words "${filter}"; --list shows them all.`,
    )
  }
  return rows.filter((row) => only.some((filter) => matches(row, filter)))
}

/** An error or a size, with the published one beside it. */
function remarks(result: Measurement, published: Figures[]): string[] {
  const formats = [
    ['error', 'error', formatError],
    ['bytes', 'size', formatSize],
  ] as const
  return formats.flatMap(([figure, name, format]) => {
    const [ours, theirs] = [result[figure], published.find((other) => other[figure])?.[figure]]
    if (ours === undefined) return []
    return [`${name} ${format(ours)}${theirs ? ` (published ${format(theirs)})` : ''}`]
  })
}

function tablePrinter(suite: Suite, rows: RowName[]): Printer {
  const width = Math.max(...rows.map(({ operation }) => operation.length))
  const line = (name: string, cells: string[]): string =>
    `  ${name.padEnd(width)}${cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join('')}`
  const header = line('', ['this machine', 'spread', ...suite.references.map(({ label }) => label)])
  let group = ''
  const body = (result: Measurement | FailedRow): string => {
    if (!isMeasured(result))
      return `${line(result.operation, [])}  ${paint('red', `failed: ${result.failure}`)}`
    const published = suite.references.map(({ id }) => publishedFor(suite, result)?.[id] ?? {})
    const times = published.map(({ microseconds }) =>
      microseconds ? formatTime(microseconds) : '',
    )
    const colour = ({ right: 'green', wrong: 'red', 'wrong-as-expected': 'yellow' } as const)[
      result.verdict
    ]
    const verdict = paint(colour, VERDICT_TEXTS[result.verdict])
    const figures = line(result.operation, [
      formatTime(result.microseconds),
      formatSpread(result),
      ...times,
    ])
    const note = result.note ? `\n      ${result.note}` : ''
    return `${[figures, verdict, ...remarks(result, published)].join('  ')}${note}`
  }
  return {
    head: `${paint('bold', suite.title)}\nThis machine: ${describeMachine(thisMachine())}\nPublished: ${suite.credit}\n`,
    row(result): string {
      const title =
        result.parameters === group
          ? ''
          : `\n${paint('bold', result.parameters)}\n${paint('dim', header)}\n`
      group = result.parameters
      return `${title}${body(result)}\n`
    },
    foot: ({ findings }) => (findings.length > 0 ? `\n${findings.join('\n')}\n` : ''),
  }
}

function printerFor(suite: Suite, rows: RowName[], { csv, json }: BenchFlags): Printer {
  if (json) return { head: '', row: () => '', foot: toJson }
  if (!csv) return tablePrinter(suite, rows)
  const machine = thisMachine()
  return { head: csvHeader(suite), row: (result) => csvRow(suite, result, machine), foot: () => '' }
}

/** One line that is written over, and only on a terminal. */
function showProgress(text: string): void {
  const { stderr } = process
  if (stderr.isTTY) stderr.write(`\r\u001b[K${text.slice(0, stderr.columns - 1)}`)
}

export async function benchCommand(name: string, flags: BenchFlags): Promise<number> {
  const suite = suiteNamed(name)
  const rows = chosenRows(suite, flags)
  if (flags.list) {
    process.stdout.write(rows.map((row) => `${rowKey(row)}\n`).join(''))
    return 0
  }

  const printer = printerFor(suite, rows, flags)
  const results: (Measurement | FailedRow)[] = []
  const interruption = new AbortController()
  const interrupt = (): void => interruption.abort()
  // JSON is written at the end, so Ctrl+C has to wait for the stage in hand.
  if (flags.json) process.on('SIGINT', interrupt)
  process.stdout.write(printer.head)
  for await (const event of measureRows(suite, rows, {
    wasm: nodeWasm,
    quick: flags.quick ?? false,
  })) {
    if (event.event === 'start') {
      showProgress(`${results.length + 1} of ${rows.length}, ${event.stage} ${rowKey(event.row)}`)
    } else {
      results.push(event.result)
      showProgress('')
      process.stdout.write(printer.row(event.result))
    }
    // Lets signals in, and output out.
    await setImmediate()
    if (interruption.signal.aborted) break
  }
  process.off('SIGINT', interrupt)
  showProgress('')
  process.stdout.write(printer.foot(toReport(suite, results, thisMachine())))
  if (interruption.signal.aborted) return INTERRUPTED
  return results.every((result) => isMeasured(result) && result.verdict !== 'wrong') ? 0 : 1
}
