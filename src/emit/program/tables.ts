import type { Scalar } from '../../math/scalar.ts'
import type { Datum, Declaration, ProjectFile } from '../module/module.ts'
import type { Namer } from '../module/names.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import { jsonOf } from '../printers/literals.ts'
import type { Printer } from '../printers/printer.ts'
import type { Constant } from './flow.ts'

const LONGEST = { inCall: 48, inProjectSource: 400 }
const FILE = 'data/tables.json'

/** The numbers of a module that are too many to stand in a call. A project has them in a file. */
export class Tables {
  private readonly printer: Printer
  private readonly namer: Namer
  private readonly inProject: boolean
  private readonly known = new Map<string, Snippet>()
  private readonly inSource: Declaration[] = []
  private readonly inFile: string[] = []

  constructor(printer: Printer, namer: Namer, inProject: boolean) {
    this.printer = printer
    this.namer = namer
    this.inProject = inProject
  }

  /** `SECRET_RULES`, or in C++ `secret_rules`. */
  nameOf(stem: string): string {
    return this.printer.language === 'cpp' ? stem.toLowerCase() : stem.toUpperCase()
  }

  /** How code reads the constant of that name. */
  use(name: string): Snippet {
    return code`${ref(name)}${this.printer.language === 'cpp' ? '()' : ''}`
  }

  /** A literal where that is short, and else a table. */
  constant({ kind, value }: Constant, stem: string): Snippet {
    const { printer } = this
    if (kind === 'scale') return code`${printer.scale(Number(value))}`
    if (kind === 'integer' || kind === 'number') return code`${printer.number(value as Scalar)}`
    const isShort = !(Array.isArray(value) && value.length > LONGEST.inCall)
    const spelled =
      isShort && (kind === 'numbers' ? printer.numbers(value as Scalar[]) : printer.data(value))
    if (spelled && spelled.text.length <= LONGEST.inCall) return spelled
    return printer.read(this.table(value, stem), kind)
  }

  table(datum: Datum, stem: string): Snippet {
    const json = jsonOf(datum)
    const table = this.known.get(json) ?? this.add(datum, json, stem)
    this.known.set(json, table)
    return table
  }

  private add(datum: Datum, json: string, stem: string): Snippet {
    const name = this.namer.invent(this.nameOf(stem), '_')
    if (this.inProject && json.length > LONGEST.inProjectSource) {
      this.inFile.push(`${jsonOf(name)}: ${json}`)
      return this.printer.cell(this.use(this.nameOf('tables')), name)
    }
    this.inSource.push({ kind: 'constant', name, value: this.printer.data(datum), isData: true })
    return this.use(name)
  }

  declarations(): Declaration[] {
    if (this.inFile.length === 0) return this.inSource
    const name = this.nameOf('tables')
    const { before, value } = this.printer.dataFile(FILE, name)
    return [
      ...(before ? [before] : []),
      { kind: 'constant', name, value, isData: true },
      ...this.inSource,
    ]
  }

  files(): ProjectFile[] {
    return this.inFile.length > 0
      ? [{ path: FILE, content: `{\n${this.inFile.join(',\n')}\n}\n` }]
      : []
  }
}
