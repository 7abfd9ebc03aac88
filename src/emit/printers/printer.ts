import type { Scalar } from '../../math/scalar.ts'
import type { LinkedFile } from '../module/link.ts'
import type { Datum, Declaration, Module } from '../module/module.ts'
import type { Part, Snippet } from '../module/snippet.ts'
import type { Import } from '../runtime/catalogue.ts'
import type { Line } from './lines.ts'

export type NumberKind = 'integer' | 'real' | 'complex'

/** How a cell of a table is read: C++ has to be told. */
export type CellKind = 'integer' | 'scale' | 'number' | 'numbers' | 'table'

/** One file, ready to be put together. */
export interface Page {
  heading: string[]
  imports: Import[]
  borrowed: LinkedFile['borrowed']
  /** Whether it lies in the folder `runtime`. */
  isRuntime: boolean
  opensWithConstant: boolean
  reexports: string[]
  body: Line[]
}

/** A language: how it spells expressions, and how it writes the parts of a module. */
export interface Printer {
  language: 'js' | 'python' | 'cpp'
  /** Whether the code has types that a compiler checks. */
  typed: boolean
  /** What a name could not be, whatever the library. */
  keywords: string[]
  identifier: (name: string) => string
  /** One of our own names, given in camel case. */
  cased: (name: string) => string
  /** The path of a runtime file in the catalogue, and in a project. */
  runtimePath: (stem: string) => string
  projectPath: (path: string) => string

  number: (x: Scalar) => string
  scale: (x: number) => string
  string: (text: string) => string
  data: (datum: Datum) => Snippet
  /** The same from a JSON file of the project, with whatever must be declared to read it. */
  dataFile: (path: string, name: string) => { value: Snippet; before?: Declaration }
  numbers: (values: readonly Scalar[]) => Snippet
  list: (items: readonly Part[]) => Snippet
  record: (entries: [field: string, value: Part][]) => Snippet
  field: (record: Snippet, name: string) => Snippet
  /** A field of a table, which in C++ is JSON. */
  cell: (table: Snippet, name: string) => Snippet
  read: (cell: Snippet, kind: CellKind) => Snippet
  call: (callee: Part, ...operands: Part[]) => Snippet
  /** A value that is not needed here again. */
  moved: (value: Snippet) => Snippet

  listType: (item: Snippet) => Snippet
  /** The type that a caller has for an input or an output. */
  valueType: (kind: NumberKind | 'text', rank: number, role: 'input' | 'output') => Snippet
  recordType: (name: string) => Snippet

  comment: (text: string) => string
  /** The blank lines between two declarations. */
  gap: number
  /** Whether a function must stand before its callers. */
  declaresFirst: boolean
  declaration: (declaration: Declaration) => Line[]
  /** What lets code use a constant that stands further down. */
  forward?: (name: string, type: Snippet | undefined) => Line[]
  main: (module: Module) => Line[]
  page: (page: Page) => Line[]
}
