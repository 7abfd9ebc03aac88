import type { Program } from '../../language/syntax.ts'
import type { KeyKind } from '../../model/keys.ts'
import type { Wire } from '../halves/wire.ts'
import type { Module, Parameter, Statement } from '../module/module.ts'
import type { Namer } from '../module/names.ts'
import type { Snippet } from '../module/snippet.ts'
import type { Printer } from '../printers/printer.ts'
import type { Side, Target } from '../targets.ts'
import type { Quotes } from './quotes.ts'
import type { Tables } from './tables.ts'

/** One source file to write, under any scheme: the whole program, or one half of it. */
export interface Order {
  program: Program
  target: Target
  side: Side
  /** Null where `side` is `whole`. */
  wire: Wire | null
  fileName: string
  inProject: boolean
}

/** What all parts of one module share while it is built. */
export interface Workshop extends Order {
  printer: Printer
  namer: Namer
  tables: Tables
  quotes: Quotes
}

/** A member of `Keys`. */
export interface Key {
  name: string
  type: Snippet
  kind: KeyKind
  keySet: string
}

/** What the functions of a module need to know of their library, beside how each call is spelled. */
export interface Library extends Pick<Module, 'heading' | 'parameters' | 'reexports' | 'builds'> {
  /** What `setUp` gives, and its body. */
  tools: Parameter
  setUp: Statement[]
  keys: Key[]
  /** The body of `generateKeys`, up to where each key has its variable. */
  makeKeys: Statement[]
  /** Whether a function takes its keys in one record, and not one by one. */
  keysInRecord?: true
  /** Whether `generateKeys` gives that key itself, and no record. */
  hasOneKey?: true
  /** Variables such as the evaluator. A function that uses one declares it, given all that it uses. */
  locals: { name: string; declare: (used: ReadonlySet<string>) => Statement }[]
  /** The type of what crosses between client and server. */
  ciphertext: Snippet
  copy(name: string, from: Snippet): Statement[]
  /** `scope`: every object has an owner. `early`: each is freed after its last use. */
  memory: 'scope' | 'early' | 'collected' | 'none'
  /** Further sentences for the function that decrypts. */
  warning?: string
  modulusBits?: number
}
