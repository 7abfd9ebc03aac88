// A run as JSON and as CSV.
import { BYTE_ORDER_MARK, csvLines, type Cell } from '../../formats/table/write.ts'
import manifest from '../../../package.json' with { type: 'json' }
import { findings } from './findings.ts'
import type { FailedRow, Measurement, RowName } from './run.ts'
import type { Outline, Row } from './suite.ts'

/** As much as the runtime tells. */
export interface Machine {
  runtime: string
  system: string
  processor?: string
  cores: number
  memoryBytes?: number
}

export interface BenchmarkReport {
  version: 1
  suite: string
  /** Such as "Sealpad 0.1.0, node-seal 7.0.0". */
  software: string
  machine: Machine
  date: string
  /** The source of every figure under `published`. */
  credit: string
  rows: (Measurement & Pick<Row, 'published'>)[]
  failures: FailedRow[]
  findings: string[]
}

const SOFTWARE = `Sealpad ${manifest.version}, node-seal ${manifest.dependencies['node-seal']}`

export function describeMachine({
  runtime,
  system,
  processor,
  cores,
  memoryBytes,
}: Machine): string {
  const memory = memoryBytes && `${Number((memoryBytes / 2 ** 30).toFixed(1))} GiB`
  return [runtime, system, processor, `${cores} logical cores`, memory].filter(Boolean).join(', ')
}

export const isMeasured = (result: Measurement | FailedRow): result is Measurement =>
  !('failure' in result)

export function publishedFor(
  { groups }: Outline,
  { parameters, operation }: RowName,
): Row['published'] {
  const group = groups.find((other) => other.parameters === parameters)
  return group?.rows.find((row) => row.operation === operation)?.published
}

export function toReport(
  suite: Outline,
  results: (Measurement | FailedRow)[],
  machine: Machine,
): BenchmarkReport {
  const rows = results.filter(isMeasured)
  return {
    version: 1,
    suite: suite.id,
    software: SOFTWARE,
    machine,
    date: new Date().toISOString(),
    credit: suite.credit,
    rows: rows.map((row) => ({ ...row, published: publishedFor(suite, row) })),
    failures: results.filter((result) => 'failure' in result),
    findings: findings(suite.id, rows),
  }
}

export const toJson = (report: BenchmarkReport): string => `${JSON.stringify(report, null, 2)}\n`

const FIGURES = ['microseconds', 'error', 'bytes'] as const

/** The pairs of a reference and a figure that the suite has at all. */
function publishedColumns({ references, groups }: Outline): [string, (typeof FIGURES)[number]][] {
  const rows = groups.flatMap((group) => group.rows)
  return references.flatMap(({ id }) =>
    FIGURES.filter((figure) => rows.some((row) => row.published?.[id]?.[figure] !== undefined)).map(
      (figure): [string, typeof figure] => [id, figure],
    ),
  )
}

const csvLine = (cells: Cell[]): string => csvLines([cells])

export function csvHeader(suite: Outline): string {
  return (
    BYTE_ORDER_MARK +
    csvLine([
      ...['suite', 'parameters', 'operation', 'microseconds', 'firstQuartile', 'thirdQuartile'],
      ...['batches', 'callsPerBatch', 'error', 'bytes', 'verdict', 'note'],
      ...publishedColumns(suite).map(([id, figure]) => `published.${id}.${figure}`),
      ...['credit', 'software', 'machine'],
    ])
  )
}

/** Each line names the machine, so that lines of several runs can share a sheet. */
export function csvRow(suite: Outline, result: Measurement | FailedRow, machine: Machine): string {
  const published = publishedFor(suite, result)
  const live = isMeasured(result)
    ? [
        ...[result.microseconds, ...result.spread].map((time) => Number(time.toPrecision(5))),
        ...[result.batches, result.callsPerBatch, result.error, result.bytes],
        ...[result.verdict, result.note],
      ]
    : [...Array<null>(7).fill(null), 'failed', result.failure]
  return csvLine([
    ...[suite.id, result.parameters, result.operation],
    ...live,
    ...publishedColumns(suite).map(([id, figure]) => published?.[id]?.[figure]),
    ...[suite.credit, SOFTWARE, describeMachine(machine)],
  ])
}
