import { extname } from 'node:path'
import Papa from 'papaparse'
import { EXPORT_FORMATS, exportResults, type ExportFormat } from '../session/export.ts'
import type { RunResult, Source } from '../session/protocol.ts'
import { UsageError } from './errors.ts'
import type { OutputFile } from './write.ts'

const CSV_HEADER =
  /^output,index,column,value,(value imaginary,)?expected,(expected imaginary,)?verdict$/
const CSV_VERDICT = /^(right|wrong|unchecked)$/
const JSON_FIELDS = 'version,ok,parameters,outputs'

/** Whether a text has the form of an export, with nothing added. */
const IS_EXPORT: Record<ExportFormat, (text: string) => boolean> = {
  csv(text) {
    const [header = [], ...rows] = Papa.parse<string[]>(text, {
      delimiter: ',',
      skipEmptyLines: true,
    }).data
    const isOutput = (row: string[]): boolean =>
      row.length === header.length && CSV_VERDICT.test(row[row.length - 1])
    return CSV_HEADER.test(header.join(',')) && rows.every(isOutput)
  },
  json(text) {
    try {
      return Object.keys(JSON.parse(text) as object).join(',') === JSON_FIELDS
    } catch {
      return false
    }
  },
}

/** Throws for wrong usage, so call it before a long run. */
export function exportFormat(path: string): ExportFormat {
  const format = EXPORT_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`)
  if (format) return format
  throw new UsageError(`--export takes a file name that ends in .csv or .json, not "${path}".`)
}

/** What `--export` writes. It may replace an earlier export that is not one of the program's inputs. */
export function fileToExport(result: RunResult, source: Source, path: string): OutputFile {
  const format = exportFormat(path)
  const inputs = [...source.files.values()]
  return {
    path,
    content: exportResults(result, format),
    mayReplace: (existing) =>
      IS_EXPORT[format](existing.toString()) && !inputs.some((input) => existing.equals(input)),
  }
}
