import type { Scalar } from '../../math/scalar.ts'
import type { Snippet } from './snippet.ts'

// The form that every target builds, and that a printer writes in its language.

/** What a table holds. It can be written as a literal or as JSON. */
export type Datum = Scalar | string | boolean | readonly Datum[] | { [field: string]: Datum }

export type Statement = {
  /** The steps of the plan that it carries out. */
  steps?: readonly number[]
} & (
  | { kind: 'blank' }
  | { kind: 'comment'; text: string }
  | { kind: 'do'; value: Snippet }
  /** Only C++ goes without a value, and then has a type. */
  | { kind: 'define'; name: string; value?: Snippet; type?: Snippet; changes?: true }
  /** A name for something that exists already. */
  | { kind: 'alias'; name: string; value: Snippet }
  | { kind: 'assign'; target: Snippet; value: Snippet }
  | { kind: 'append'; list: Snippet; value: Snippet }
  /** Frees ciphertexts and plaintexts, and whole lists of them. */
  | { kind: 'release'; values: Snippet[]; lists: Snippet[] }
  | { kind: 'count'; name: string; count: number; body: Statement[] }
  | { kind: 'each'; name: string; list: Snippet; body: Statement[] }
  | { kind: 'return'; value: Snippet }
  /** Lines in the target's own language. */
  | { kind: 'verbatim'; value: Snippet }
)

export interface Parameter {
  name: string
  type: Snippet
  /** The fields of this record that the body has as variables. */
  fields?: string[]
  /** What it is when the caller leaves it out. */
  fallback?: Snippet
}

interface Field {
  name: string
  type: Snippet
  about?: string
  /** For inputs and outputs: the program's name, and the shape, with 0 for any number of rows. */
  shown?: { name: string; shape: readonly number[] }
}

export interface FunctionDeclaration {
  kind: 'function'
  name: string
  about: string
  parameters: Parameter[]
  returns: Snippet
  body: Statement[]
  /** It calls something that waits for the network. */
  waits?: true
}

export interface RecordDeclaration {
  kind: 'record'
  name: string
  fields: Field[]
  /** Python has a class for it, and not a dictionary. C++ has a struct either way. */
  role: 'class' | 'dictionary' | 'inputs or outputs'
}

export interface ConstantDeclaration {
  kind: 'constant'
  name: string
  about?: string
  type?: Snippet
  value: Snippet
  exported?: true
  /** C++ makes it on first use, and reads it through a call. */
  isData?: true
}

export type Declaration =
  | FunctionDeclaration
  | RecordDeclaration
  | ConstantDeclaration
  | { kind: 'verbatim'; value: Snippet }

export interface Section {
  title: string
  declarations: Declaration[]
}

export interface Module {
  fileName: string
  /** The comment at the top, line by line, given the libraries that turn out to be imported. */
  heading: (libraries: Set<string>) => string[]
  /** The runtime files that it may draw on, each after those that it needs. */
  runtime: string[]
  /** What takes the place of the runtime's file `parameters`, and the paragraphs that explain it. */
  parameters: { about: string[]; declarations: (ConstantDeclaration | RecordDeclaration)[] }
  sections: Section[]
  data: Declaration[]
  /** Runs when the file is run, and not when it is imported. */
  main: Snippet
  /** Names of the runtime that the file offers too. */
  reexports?: string[]
  /** Another build of a library, by the name that the runtime imports. */
  builds?: Record<string, string>
}

export interface ProjectFile {
  /** Relative, with forward slashes. */
  path: string
  content: string | Uint8Array
  /** Whether it holds a secret key or secret data. */
  private?: true
}

export const BLANK: Statement = { kind: 'blank' }

export const comment = (text: string): Statement => ({ kind: 'comment', text })

export const perform = (value: Snippet): Statement => ({ kind: 'do', value })

export const verbatim = (value: Snippet): Statement => ({ kind: 'verbatim', value })

export const define = (name: string, value: Snippet): Statement => ({ kind: 'define', name, value })

export const giveBack = (value: Snippet): Statement => ({ kind: 'return', value })

/** The groups that have any statements, with a blank line between them. */
export const inParagraphs = (...groups: Statement[][]): Statement[] =>
  groups.filter(({ length }) => length > 0).flatMap((group, i) => (i ? [BLANK, ...group] : group))

function snippetsOf(statement: Statement): (Snippet | undefined)[] {
  switch (statement.kind) {
    case 'blank':
    case 'comment':
      return []
    case 'do':
    case 'alias':
    case 'return':
    case 'verbatim':
      return [statement.value]
    case 'define':
      return [statement.value, statement.type]
    case 'assign':
      return [statement.target, statement.value]
    case 'append':
      return [statement.list, statement.value]
    case 'release':
      return [...statement.values, ...statement.lists]
    case 'count':
      return statement.body.flatMap(snippetsOf)
    case 'each':
      return [statement.list, ...statement.body.flatMap(snippetsOf)]
  }
}

export const namesUsedBy = (statements: Statement[]): Set<string> =>
  new Set(statements.flatMap(snippetsOf).flatMap((snippet) => snippet?.uses ?? []))
