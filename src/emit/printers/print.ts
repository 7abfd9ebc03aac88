import { RUNTIME } from '#runtime'
import { link, type CatalogueFile, type LinkedFile } from '../module/link.ts'
import type { Declaration, Module, ProjectFile } from '../module/module.ts'
import type { Import, Piece } from '../runtime/catalogue.ts'
import { apart, contentOf, fill, linesOf, WIDTH, type Line } from './lines.ts'
import type { Printer } from './printer.ts'

export interface Printed {
  lines: Line[]
  /** In a project: the files of the folder `runtime`. */
  runtime: ProjectFile[]
  /** What it imports that is not its own. */
  libraries: Set<string>
}

const usesOf = (lines: Line[]): string[] => lines.flatMap(({ uses = [] }) => uses)

/** The program's own `parameters`, as the runtime's files find it. */
function parametersFile({ parameters }: Module, printer: Printer): CatalogueFile {
  const prose = (text: string): string =>
    text
      .split('\n')
      .flatMap((row) => (row.length < WIDTH - 3 ? row : fill(row.split(' '), WIDTH - 3)))
      .map(printer.comment)
      .join('\n')
  const pieces = parameters.declarations.flatMap((declaration): Piece[] => {
    const lines = printer.declaration(declaration)
    const isType = declaration.kind === 'record' && printer.language === 'js'
    const code = contentOf(lines)
      .trimEnd()
      .replace(/^export /, '')
    const piece = { name: declaration.name, comment: '', code, mentions: usesOf(lines) }
    return lines.length > 0 ? [{ ...piece, ...(isType && { isType }) }] : []
  })
  const about = parameters.about.filter(Boolean).map(prose).join('\n\n')
  const path = printer.runtimePath('parameters')
  return { path, about, pieces, imports: RUNTIME.file(path).imports }
}

/** Writes a module as one file, or as a file with the folder `runtime` beside it. */
export function print(module: Module, printer: Printer, inProject: boolean): Printed {
  const spaced = (parts: Line[][]): Line[] => apart(printer.gap, parts)
  const section = (title: string, parts: Line[][]): Line[] => {
    const lines = spaced(parts)
    const rule = linesOf(`${printer.comment(`--- ${title}`)} `.padEnd(WIDTH, '-'))
    return lines.length > 0 ? spaced([rule, lines]) : []
  }

  const ahead = new Map(
    module.data.flatMap((one) => (one.kind === 'constant' ? [[one.name, one.type] as const] : [])),
  )
  const declared = (declaration: Declaration): Line[] => {
    const lines = printer.declaration(declaration)
    const forwards = [...new Set(usesOf(lines))].flatMap((name) => {
      const type = ahead.get(name)
      return ahead.delete(name) ? (printer.forward?.(name, type) ?? []) : []
    })
    return apart(1, [forwards, lines])
  }
  const program = spaced(
    module.sections.map(({ title, declarations }) => section(title, declarations.map(declared))),
  )
  const data = section('Data', module.data.map(printer.declaration))
  const main = printer.main(module)

  const parameters = parametersFile(module, printer)
  const files = [parameters, ...module.runtime.map((path) => ({ path, ...RUNTIME.file(path) }))]
  const uses = new Set(usesOf([...program, ...data, ...main]))
  const reexports = module.reexports ?? []
  const linked = link(files, [...uses, ...reexports])

  const built = (imports: Import[]): Import[] =>
    imports.map((one) => ({ ...one, from: module.builds?.[one.from] ?? one.from }))
  const everyImport = built([...linked.imports, ...linked.files.flatMap(({ imports }) => imports)])
  const libraries = new Set(everyImport.map(({ from }) => from))
  const heading = module.heading(libraries)
  const piecesOf = ({ pieces }: LinkedFile, isExported: (piece: Piece) => boolean): Line[][] =>
    pieces.map((piece) => {
      const keyword = printer.language === 'js' && isExported(piece) ? 'export ' : ''
      return linesOf(piece.comment + keyword + piece.code)
    })
  const explanation = linesOf(parameters.about)

  if (inProject) {
    const needs = [linked, ...linked.files].flatMap(({ borrowed }) => [...borrowed.values()])
    const lent = new Set(needs.flat())
    const runtime = linked.files.map((file) => {
      const about = file.about && file.path !== parameters.path ? linesOf(file.about) : []
      const body = spaced(piecesOf(file, (piece) => lent.has(piece)))
      const opensWithConstant = file.pieces[0].code.startsWith(file.pieces[0].name)
      const page = { heading: [], isRuntime: true, opensWithConstant, reexports: [], body }
      const lines = printer.page({ ...page, imports: built(file.imports), borrowed: file.borrowed })
      const content = contentOf(apart(1, [about, lines]))
      return { path: printer.projectPath(file.path), content }
    })
    const where = linesOf(
      printer.comment(`The figures are in ${printer.projectPath(parameters.path)}.`),
    )
    const body = spaced([apart(1, [explanation, where]), program, data, main])
    const page = {
      heading,
      isRuntime: false,
      opensWithConstant: true,
      reexports,
      body,
      borrowed: linked.borrowed,
    }
    return { lines: printer.page({ ...page, imports: built(linked.imports) }), runtime, libraries }
  }

  const isOffered = ({ name, isType }: Piece): boolean =>
    reexports.includes(name) || (!!isType && uses.has(name))
  const [own, others] = [true, false].map((wanted) =>
    linked.files
      .filter(({ path }) => (path === parameters.path) === wanted)
      .flatMap((file) => piecesOf(file, isOffered)),
  )
  const support = section('Support', others)
  const middle = printer.declaresFirst ? [support, program] : [program, support]
  const body = spaced([section('Parameters', [explanation, ...own]), ...middle, data, main])
  const page = {
    heading,
    imports: everyImport,
    isRuntime: false,
    opensWithConstant: true,
    reexports: [],
    body,
  }
  return { lines: printer.page({ ...page, borrowed: new Map() }), runtime: [], libraries }
}
