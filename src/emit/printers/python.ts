import { absolute } from '../../math/modular.ts'
import { isComplex, type Scalar } from '../../math/scalar.ts'
import { namesUsedBy } from '../module/module.ts'
import type { Declaration, FunctionDeclaration, Statement } from '../module/module.ts'
import { snakeCase } from '../module/names.ts'
import { code, joined, ref, type Part } from '../module/snippet.ts'
import type { Import } from '../runtime/catalogue.ts'
import { apart, bracketed, fill, indentBy, linesOf, WIDTH, type Line } from './lines.ts'
import { doubleLiteral, exponentOf, literal, termOf, type LiteralSyntax } from './literals.ts'
import type { Page, Printer } from './printer.ts'

// Everything of the user's passes through `comment`, `string` or `identifier`.

const INDENT = '    '

/** Keywords, the built-in names that generated code uses, and letters that pass for digits. */
const KEYWORDS = `False None True and as assert async await break class continue def del elif
  else except finally for from global if import in is lambda nonlocal not or pass raise return try
  while with yield bool complex dict float int list range tuple ValueError l I O`

const THIRD_PARTY =
  /^(numpy|seal|tenseal|Pyfhel|pyhelayers|phe|zstandard|fastapi|starlette|uvicorn)\b/

const UNSAFE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu

function escape(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16)
  return digits.length > 4 ? `\\U${digits.padStart(8, '0')}` : `\\u${digits.padStart(4, '0')}`
}

// Linters and type checkers take orders from comments.
const DIRECTIVE = /#(?=\s*(?:noqa|(?:ruff|flake8|isort|fmt|type)\s*:))/gi

const comment = (text: string): string =>
  `# ${text.replaceAll('\t', ' ').replace(UNSAFE, escape)}`.replace(DIRECTIVE, '#.').trimEnd()

const string = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replace(UNSAFE, escape)}"`

// Scripts that every Python 3 knows. Newer letters depend on its version of Unicode.
const FOREIGN = /[^\wÀ-ÖØ-öø-ɏΑ-ΡΣ-ώЀ-ҁぁ-ゖァ-ヺ一-龥가-힣]/gu

/** Python compares names in NFKC form, and gives leading underscores a meaning. */
function identifier(name: string): string {
  const legal = name.normalize('NFKC').replace(FOREIGN, '_').replace(/^_+/, '')
  if (legal === 'sum') return 'total'
  return /^\D/.test(legal) ? legal : `value${legal}`
}

/** Python turns down integers of more than 4,300 decimal digits. */
const DECIMAL_LIMIT = 10n ** 4000n

function number(x: Scalar): string {
  if (isComplex(x)) return `complex(${doubleLiteral(x.re)}, ${doubleLiteral(x.im)})`
  if (typeof x === 'number') return doubleLiteral(x)
  return absolute(x) < DECIMAL_LIMIT
    ? String(x)
    : `${x < 0n ? '-' : ''}0x${absolute(x).toString(16)}`
}

const SYNTAX: LiteralSyntax = {
  indent: INDENT,
  trailing: true,
  key: string,
  scalar(value) {
    if (typeof value === 'boolean') return value ? 'True' : 'False'
    return typeof value === 'string' ? string(value) : number(value)
  },
  progression: (terms) =>
    terms.span === 0
      ? `[${terms.first}] * ${terms.length}`
      : `[${termOf(terms)} for i in range(${terms.length})]`,
}

const block = (head: Part, body: Line[]): Line[] => [
  ...linesOf(code`${head}:`),
  ...indentBy(INDENT, body),
]

const prose = (text: string | undefined): Line[] =>
  text ? fill(text.split(' '), WIDTH - 2).flatMap((row) => linesOf(comment(row))) : []

/** For Sealpad's own words only. */
function docstring(text: string): Line[] {
  if (text.length <= WIDTH - 10) return linesOf(`"""${text}"""`)
  const [summary, ...rest] = text.split(/(?<=\.) /)
  const details = rest.length > 0 ? ['', ...fill(rest.join(' ').split(' '), WIDTH - 8)] : []
  return linesOf([`"""${summary}`, ...details, '"""'].join('\n'))
}

function statementLines(statement: Statement): Line[] {
  switch (statement.kind) {
    case 'blank':
      return linesOf('')
    case 'comment':
      return linesOf(comment(statement.text))
    case 'do':
    case 'verbatim':
      return linesOf(statement.value)
    case 'alias':
    case 'define':
      return linesOf(code`${statement.name} = ${statement.value ?? 'None'}`)
    case 'assign':
      return linesOf(code`${statement.target} = ${statement.value}`)
    case 'append':
      return linesOf(code`${statement.list}.append(${statement.value})`)
    case 'release':
      return linesOf(code`del ${joined([...statement.values, ...statement.lists])}`)
    case 'count': {
      const name = namesUsedBy(statement.body).has(statement.name) ? statement.name : '_'
      return block(`for ${name} in range(${statement.count})`, body(statement.body))
    }
    case 'each':
      return block(code`for ${statement.name} in ${statement.list}`, body(statement.body))
    case 'return':
      return linesOf(code`return ${statement.value}`)
  }
}

const body = (statements: Statement[]): Line[] =>
  statements.flatMap((statement) =>
    statementLines(statement).map((line) => ({ steps: statement.steps, ...line })),
  )

function functionLines(declaration: FunctionDeclaration): Line[] {
  const { name, about, parameters, returns } = declaration
  const used = namesUsedBy(declaration.body)
  const listed = parameters.map(
    ({ name: own, type, fallback }) => code`${own}: ${type}${fallback ? ' | None = None' : ''}`,
  )
  const opening = parameters.flatMap(({ name: own, fields = [], fallback }) => [
    ...(fallback && used.has(own) ? linesOf(code`${own} = ${own} or ${fallback}`) : []),
    ...fields.flatMap((field) => linesOf(`${field} = ${own}[${string(field)}]`)),
  ])
  const head = bracketed(INDENT, [`def ${name}(`, code`) -> ${returns}`], listed, { room: WIDTH })
  return block(head, [...docstring(about), ...apart(1, [opening, body(declaration.body)])])
}

function declarationLines(declaration: Declaration): Line[] {
  switch (declaration.kind) {
    case 'function':
      return functionLines(declaration)
    case 'record': {
      if (declaration.role !== 'class') return []
      const fields = declaration.fields.flatMap(({ name, type }) =>
        linesOf(code`${name}: ${type} = None`),
      )
      const head = code`class ${declaration.name}(${ref('NamedTuple')})`
      return block(head, fields.length > 0 ? fields : linesOf('pass'))
    }
    case 'constant':
      return [
        ...prose(declaration.about),
        ...linesOf(code`${declaration.name} = ${declaration.value}`),
      ]
    case 'verbatim':
      return linesOf(declaration.value)
  }
}

/** Where ruff and isort wrap an import unless they are told otherwise. */
const IMPORT_WIDTH = 88

/** In the order of import sorters: whole modules first, and constants before classes and functions. */
function importLines(imports: Import[]): Line[] {
  const alphabetical = (a: string, b: string): number =>
    a.toLowerCase() < b.toLowerCase() ? -1 : 1
  const rank = (name: string): number => Number(/[a-z]/.test(name)) + Number(/^[a-z]/.test(name))
  const modules = imports
    .filter(({ form }) => form === 'module')
    .map(({ name, from }) => `import ${from}${from.split('.')[0] === name ? '' : ` as ${name}`}`)
  const members = imports.filter(({ form }) => form === 'member')
  const lists = [...new Set(members.map(({ from }) => from))].sort(alphabetical).map((module) => {
    const names = [
      ...new Set(members.filter(({ from }) => from === module).map(({ name }) => name)),
    ]
    names.sort((a, b) => rank(a) - rank(b) || alphabetical(a, b))
    const oneLine = `from ${module} import ${names.join(', ')}`
    const wrapped = bracketed(INDENT, [`from ${module} import (`, ')'], names, { room: 0 })
    return oneLine.length <= IMPORT_WIDTH ? oneLine : wrapped
  })
  return [...[...new Set(modules)].sort(alphabetical), ...lists].flatMap(linesOf)
}

const stemOf = (path: string): string => path.replace(/^python\/|\.py$/g, '')

function page({
  heading,
  imports,
  borrowed,
  isRuntime,
  opensWithConstant,
  body: rest,
}: Page): Line[] {
  const own = [...borrowed].flatMap(([path, pieces]) =>
    pieces.map(({ name }): Import => {
      return { name, from: `${isRuntime ? '' : 'runtime'}.${stemOf(path)}`, form: 'member' }
    }),
  )
  const groups = [
    imports.filter(({ from }) => !THIRD_PARTY.test(from) && from !== '__future__'),
    imports.filter(({ from }) => THIRD_PARTY.test(from)),
    own,
  ]
  const opening = apart(1, [
    heading.length > 0 ? linesOf(`"""${heading.join('\n')}\n"""`) : [],
    // Runtime files go without, since FastAPI reads their annotations.
    isRuntime ? [] : linesOf('from __future__ import annotations'),
    ...groups.map(importLines),
  ])
  return apart(opensWithConstant ? 1 : 2, [opening, rest])
}

const list: Printer['list'] = (items) => bracketed(INDENT, ['[', ']'], items, { packed: true })

export const PYTHON: Printer = {
  language: 'python',
  typed: false,
  keywords: KEYWORDS.split(/\s+/),
  identifier,
  cased: snakeCase,
  runtimePath: (stem) => `python/${stem.replaceAll('-', '_')}.py`,
  projectPath: (path) => `runtime/${stemOf(path)}.py`,

  number,
  scale(x) {
    if (exponentOf(x) !== null) return `2.0**${exponentOf(x)}`
    return Number.isSafeInteger(x) ? `${x}.0` : doubleLiteral(x)
  },
  string,
  data: (datum) => code`${literal(datum, SYNTAX)}`,
  dataFile: (path) => ({ value: code`${ref('read_project_file')}(${string(path)})` }),
  numbers: (values) => code`${literal(values, SYNTAX)}`,
  list,
  record: (entries) =>
    bracketed(
      INDENT,
      ['{', '}'],
      entries.map(([name, value]) => code`${string(name)}: ${value}`),
    ),
  field: (record, name) => code`${record}[${string(name)}]`,
  cell: (row, name) => code`${row}[${string(name)}]`,
  read: (cell) => cell,
  call: (callee, ...operands) => bracketed(INDENT, [code`${callee}(`, ')'], operands, { room: 84 }),
  moved: (value) => value,

  listType: (item) => code`list[${item}]`,
  valueType: () => code`object`,
  recordType: () => code`dict`,

  comment,
  gap: 2,
  declaresFirst: false,
  declaration: declarationLines,
  main: ({ main }) => block('if __name__ == "__main__"', linesOf(main)),
  page,
}
