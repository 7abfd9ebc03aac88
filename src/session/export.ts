// The outputs of a run, for a spreadsheet or another program.
import { csvFile, type Cell } from '../formats/table/write.ts'
import { imaginaryPart, isComplex, type Scalar } from '../math/scalar.ts'
import { lengthOf } from '../model/values.ts'
import type { OutputResult, RunResult } from './protocol.ts'
import { toReport } from './report.ts'

export const EXPORT_FORMATS = ['csv', 'json'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

const numberCell = (x: Scalar | undefined): Cell => (x !== undefined && isComplex(x) ? x.re : x)

function rowsOf(output: OutputResult, withImaginary: boolean): Cell[][] {
  const { name, shape, values, expected, verdict } = output
  const cells = (x: Scalar | undefined): Cell[] =>
    withImaginary ? [numberCell(x), x === undefined ? null : imaginaryPart(x)] : [numberCell(x)]
  if (!values) return [[name, null, null, ...cells(undefined), ...cells(undefined), verdict]]
  // Any further axes are laid out along the row.
  const columns = lengthOf(shape.slice(1))
  return values.map((value, at) => [
    name,
    shape.length > 0 ? Math.floor(at / columns) : null,
    shape.length > 1 ? at % columns : null,
    ...cells(value),
    ...cells(expected?.[at]),
    verdict,
  ])
}

/** One row for each number, so that outputs of any shapes share a sheet. */
function toCsv(outputs: OutputResult[]): string {
  const withImaginary = outputs.some(({ values, expected }) =>
    [values, expected].some((list) => list?.some(isComplex)),
  )
  const named = (name: string): string[] => (withImaginary ? [name, `${name} imaginary`] : [name])
  const fields = ['output', 'index', 'column', ...named('value'), ...named('expected'), 'verdict']
  const data = outputs.flatMap((output) => rowsOf(output, withImaginary))
  return csvFile([fields, ...data])
}

export function exportResults(result: RunResult, format: ExportFormat): string {
  if (format === 'csv') return toCsv(result.outputs)
  const { version, ok, parameters, outputs } = toReport(result)
  return `${JSON.stringify({ version, ok, parameters, outputs }, null, 2)}\n`
}
