// The data that a model is imported with: a row for each sample.
import { attempt, FileFault } from '../formats/fault.ts'
import { isNpy } from '../formats/numpy/npy.ts'
import { membersOf, readArray } from '../formats/numpy/npz.ts'
import { readColumns } from '../formats/table/columns.ts'
import { TableFault } from '../formats/table/doubt.ts'
import { openTable } from '../formats/table/open.ts'
import { isComplex, realPart } from '../math/scalar.ts'
import { LIMITS } from '../model/limits.ts'
import {
  writeColumn,
  writeTableOptions,
  writeText,
  type Column,
  type TableOptions,
} from '../model/tables.ts'
import type { Tensor } from '../model/values.ts'
import type { NdArray } from './arrays.ts'
import { ModelFault } from './fault.ts'
import { listed } from './layers.ts'
import type { Graph } from './onnx/graph.ts'
import { WEIGHTS_FILE } from './program.ts'

export interface Samples {
  /** As the program names it. */
  file: string
  bytes: Uint8Array
  /** The call that reads it. */
  expression: string
  data: NdArray
}

/** A name that a string of the language can hold, and that none of the program's own files has. */
function dataFileName(name: string): string {
  const file = name.replace(/["\\/\p{Cc}]/gu, '_')
  return [WEIGHTS_FILE, 'program.he'].includes(file.toLowerCase()) ? `data-${file}` : file
}

function samplesOf(
  file: string,
  bytes: Uint8Array,
  expression: string,
  { shape, values }: Tensor,
): Samples {
  if (shape.length === 0)
    throw new ModelFault(`"${file}" holds one number, and not a row for each sample.`)
  if (values.length > LIMITS.secretLength) {
    const [has, limit] = [values.length, LIMITS.secretLength].map((n) => n.toLocaleString('en-US'))
    throw new ModelFault(
      `"${file}" has ${has} numbers, and an encrypted value may have ${limit}. Give a sample of the rows; the generated code takes any number.`,
    )
  }
  if (values.some(isComplex))
    throw new ModelFault(`"${file}" holds complex numbers, which no model takes.`)
  return { file, bytes, expression, data: { shape, data: Float64Array.from(values, realPart) } }
}

/** What to take from the file. Null columns are all that hold numbers. */
export interface Selection {
  columns?: Column[] | null
  options?: TableOptions
  /** Of an .npz file. */
  member?: string | null
}

/** A model with an input for each column finds them by name, in whatever order the table has them. */
function columnsFor(
  { inputs }: Graph,
  bytes: Uint8Array,
  { columns = null, options = {} }: Selection,
): Column[] | null {
  const names = inputs.map(({ name }) => name)
  if (names.length < 2 || (columns && columns.length !== names.length)) return columns
  return attempt(() => readColumns(openTable(bytes), names, options)) instanceof FileFault
    ? columns
    : names
}

/** Throws a ModelFault. */
export function readSamples(
  name: string,
  bytes: Uint8Array,
  graph: Graph,
  selection: Selection = {},
): Samples {
  const file = dataFileName(name)
  const { options = {}, member = null } = selection
  const call = (callee: string, operands: string[]): string =>
    `${callee}(${[writeText(file), ...operands].join(', ')})`
  const samples = attempt(() => {
    if (isNpy(bytes) || /\.np[yz]$/i.test(name) || membersOf(bytes).length > 0) {
      if (selection.columns)
        throw new FileFault('is a NumPy array, so it has no columns to choose.')
      return samplesOf(
        file,
        bytes,
        call('npy', member === null ? [] : [writeText(member)]),
        readArray(bytes, member),
      )
    }
    const columns = columnsFor(graph, bytes, selection)
    const which = columns ? [listed(columns.map(writeColumn))] : []
    const expression = call('csv', [...which, ...writeTableOptions(options)])
    return samplesOf(file, bytes, expression, readColumns(openTable(bytes), columns, options))
  })
  if (samples instanceof TableFault) {
    throw new ModelFault(
      `"${name}" ${samples.finding} Mend the file, or import it in the app, which lets you choose.`,
    )
  }
  if (samples instanceof FileFault) throw new ModelFault(samples.about(`"${name}"`).message)
  return samples
}
