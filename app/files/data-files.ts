// Runs in a worker: what the upload dialog asks about tables and NumPy files.
import { attempt, FileFault } from '../../src/formats/fault.ts'
import { isNpy } from '../../src/formats/numpy/npy.ts'
import { membersOf, readArray } from '../../src/formats/numpy/npz.ts'
import { openTable } from '../../src/formats/table/open.ts'
import {
  obstacleOf,
  pickColumns,
  pickTexts,
  previewedTable,
  previewTable,
  type Obstacle,
  type TablePreview,
} from '../../src/formats/table/preview.ts'
import { numericColumns } from '../../src/formats/table/columns.ts'
import type { Table } from '../../src/formats/table/table.ts'
import { tightRange } from '../../src/circuit/declared-ranges.ts'
import type { Selection } from '../../src/import/samples.ts'
import { realPart } from '../../src/math/scalar.ts'
import { plural } from '../../src/model/figures.ts'
import { writeTableOptions, writeText, type TableOptions } from '../../src/model/tables.ts'
import { describeShape, type Tensor } from '../../src/model/values.ts'
import type { Upload } from './upload.ts'

/** One variable to be read from a file. */
export interface DataLine {
  /** What the file calls it. */
  title: string | null
  call: 'csv' | 'npy' | 'text'
  /** The arguments after the file's name, as program text. */
  operands: string[]
  /** The same choice, for the importer of models. */
  selection: Selection
  /** What a table calls the columns. */
  columnTitles: string[]
  /** Beside text, which needs a scheme for integers: the decimal places that its numbers have. */
  places?: number
}

export interface ArrayPreview {
  /** Null in an .npy file. */
  member: string | null
  outcome: { summary: string; line: DataLine } | { problem: string }
}

export type DataIdentity = { data: 'table' } | { data: 'arrays'; arrays: ArrayPreview[] }

export interface Pick {
  options: TableOptions
  /** Indices; null until the user ticks one. */
  columns: number[] | null
  /** For a model: all columns of numbers are ticked until then, and text will not do. */
  isForModel: boolean
  /** A variable for each column, in place of one matrix. */
  apart: boolean
}

export interface Picked {
  preview: TablePreview | null
  columns: number[]
  outcome: { summary: string; lines: DataLine[] } | Obstacle
}

const MAX_ARRAYS = 100
const MAX_NAMED_COLUMNS = 8

function summaryOf({ shape, values }: Tensor): string {
  const { low, high } = tightRange(values)
  const shown = (x: bigint | number): string =>
    String(typeof x === 'bigint' ? x : Number(x.toPrecision(8)))
  return `${describeShape(shape)}, from ${shown(low)} to ${shown(high)}`
}

function previewArray({ name, bytes }: Upload, member: string | null): ArrayPreview {
  const array = attempt(() => readArray(bytes, member))
  if (array instanceof FileFault)
    return { member, outcome: { problem: array.about(`"${name}"`).message } }
  const operands = member === null ? [] : [writeText(member)]
  return {
    member,
    outcome: {
      summary: summaryOf(array),
      line: { title: member, call: 'npy', operands, selection: { member }, columnTitles: [] },
    },
  }
}

const NAMED_AS_DATA = /\.(csv|tsv|xls[xm]?|ods|np[yz])$/i

/** Null for a file that is neither named as data nor has a column of numbers. */
export function identifyData(
  upload: Upload,
  looksInside: boolean,
): DataIdentity | { problem: string } | null {
  const { name, bytes } = upload
  const isNamedSo = NAMED_AS_DATA.test(name)
  if (!isNamedSo && !looksInside) return null
  const identity = attempt((): DataIdentity | null => {
    const members = membersOf(bytes).slice(0, MAX_ARRAYS)
    if (members.length > 0 || isNpy(bytes) || /\.np[yz]$/i.test(name)) {
      const all = members.length > 0 ? members : [null]
      return { data: 'arrays', arrays: all.map((member) => previewArray(upload, member)) }
    }
    const book = openTable(sameAsLast(bytes))
    const isTable = isNamedSo || numericColumns(previewedTable(book, {})).length > 0
    return isTable ? { data: 'table' } : null
  })
  if (!(identity instanceof FileFault)) return identity
  return isNamedSo ? { problem: identity.about(`"${name}"`).message } : null
}

let last: Uint8Array = new Uint8Array()

/** Each question brings a new copy of the file, and a table is remembered by its bytes. */
function sameAsLast(bytes: Uint8Array): Uint8Array {
  if (bytes.length !== last.length || !bytes.every((byte, at) => byte === last[at])) last = bytes
  return last
}

/** The ticked columns, by how they are read. */
interface Ticked {
  numbers: number[]
  texts: number[]
}

const MOST_PLACES = 6

/** Undefined where there are too many to count in whole units. */
function decimalPlaces(table: Table, columns: number[]): number | undefined {
  const matrix = pickColumns(table, columns)
  if ('finding' in matrix) return undefined
  const numbers = Array.from(matrix.values, realPart)
  return [...Array(MOST_PLACES + 1).keys()].find((places) =>
    numbers.every((x) => Number(x.toFixed(places)) === x),
  )
}

function linesOf(
  table: Table,
  preview: TablePreview,
  { numbers, texts }: Ticked,
  { options, apart }: Pick,
): DataLine[] {
  const line = (call: DataLine['call'], some: number[]): DataLine => {
    const keys = some.map((at) => preview.columns.at(at)?.key ?? at + 1)
    const written = keys.map((key) => (typeof key === 'string' ? writeText(key) : String(key)))
    const isAll = some.length > MAX_NAMED_COLUMNS && String(some) === String(preview.numericColumns)
    const which = isAll ? [] : some.length === 1 ? written : [`[${written.join(', ')}]`]
    const title = keys.length === 1 && typeof keys[0] === 'string' ? keys[0] : null
    return {
      title,
      call,
      places: call === 'csv' && texts.length > 0 ? decimalPlaces(table, some) : undefined,
      operands: [...which, ...writeTableOptions(options)],
      selection: { columns: isAll ? null : keys, options },
      columnTitles: some.map((at) => preview.columns.at(at)?.label ?? `Column ${at + 1}`),
    }
  }
  const groups = apart ? numbers.map((at) => [at]) : numbers.length > 0 ? [numbers] : []
  return [...texts.map((at) => line('text', [at])), ...groups.map((some) => line('csv', some))]
}

function numbersOutcome(table: Table, columns: number[], apart: boolean): string | Obstacle {
  const matrix = pickColumns(table, columns)
  if ('finding' in matrix) return matrix
  const [rows] = matrix.shape
  if (columns.length === 1) return summaryOf({ ...matrix, shape: [rows] })
  return apart ? `${plural(columns.length, 'vector')} of ${rows}` : summaryOf(matrix)
}

function textOutcome(table: Table, column: number): string | Obstacle {
  const texts = pickTexts(table, column)
  if ('finding' in texts) return texts
  return `${plural(texts.length, 'text')}, ${new Set(texts).size} different`
}

function outcomeOf(table: Table, { numbers, texts }: Ticked, apart: boolean): string | Obstacle {
  const outcomes = texts.map((column) => textOutcome(table, column))
  if (numbers.length > 0) outcomes.push(numbersOutcome(table, numbers, apart))
  if (outcomes.length === 0)
    return { finding: 'gives nothing until a column is ticked.', choices: [] }
  const summaries = outcomes.filter((outcome) => typeof outcome === 'string')
  return outcomes.find((outcome) => typeof outcome !== 'string') ?? summaries.join('; ')
}

export function pickFromTable({ bytes }: Upload, pick: Pick): Picked {
  const picked = attempt((): Picked => {
    const book = openTable(sameAsLast(bytes))
    const table = previewedTable(book, pick.options)
    const numeric = numericColumns(table)
    const first = pick.isForModel ? numeric : [numeric.at(0) ?? 0]
    const columns = (pick.columns ?? first).filter((at) => at < table.grid.width)
    const texts = pick.isForModel ? [] : columns.filter((at) => !table.grid.isNumeric[at])
    const ticked = { texts, numbers: columns.filter((at) => !texts.includes(at)) }
    const outcome = outcomeOf(table, ticked, pick.apart)
    if (typeof outcome !== 'string') {
      return { preview: previewTable(book, table, pick.options, outcome), columns, outcome }
    }
    const preview = previewTable(book, table, pick.options, null)
    return {
      preview,
      columns,
      outcome: { summary: outcome, lines: linesOf(table, preview, ticked, pick) },
    }
  })
  return picked instanceof FileFault
    ? { preview: null, columns: [], outcome: obstacleOf(picked) }
    : picked
}
