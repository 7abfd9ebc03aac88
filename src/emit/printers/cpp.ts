import { isComplex, type Scalar } from '../../math/scalar.ts'
import { namesUsedBy } from '../module/module.ts'
import type {
  Declaration,
  FunctionDeclaration,
  RecordDeclaration,
  Statement,
} from '../module/module.ts'
import { snakeCase } from '../module/names.ts'
import { code, ref, type Part, type Snippet } from '../module/snippet.ts'
import { apart, bracketed, fill, indentBy, linesOf, WIDTH, type Line } from './lines.ts'
import { doubleLiteral, exponentOf, jsonOf } from './literals.ts'
import type { Page, Printer } from './printer.ts'

// Everything of the user's passes through `comment`, `string` or `identifier`.

const INDENT = '    '

const KEYWORDS = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
  char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval
  constexpr constinit continue contract_assert decltype default delete do double dynamic_cast else
  enum explicit export extern false float for friend goto if import inline int long module mutable
  namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
  reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch
  template this thread_local throw true try typedef typeid typename typeof union unsigned using
  virtual void volatile wchar_t while xor xor_eq each_field`

// Macros of compilers and C libraries that do not look like macros.
const MACROS = `errno linux unix sun i386 stdin stdout stderr math_errhandling sched_priority h_addr
  h_errno I B0 E2BIG hostalias nsaddr putlong putshort loc_aton loc_ntoa dn_count_labels p_rcode p_query
  p_type p_cdname p_cdnname p_fqname p_fqnname p_option p_time p_class sym_ntop sym_ntos sym_ston st_atime
  st_ctime st_mtime res_close res_nclose res_init res_ninit res_hostalias res_isourserver res_nameinquery
  res_queriesmatch res_randomid`

/** Capitals, as in `EOF` and `M_PIl`, and the prefixes that POSIX keeps for its own macros. */
const MIGHT_BE_A_MACRO = /^(?:[A-Z][A-Z_]|(?:sa|si|s6|sigev|if[acr]|fp|b64)_)/

// Marks are left out, since compilers warn of those that could be composed.
const ILLEGAL = /[^\p{XID_Continue}]|[\p{M}\p{Default_Ignorable_Code_Point}\u{10000}-\u{10ffff}]/gu

function identifier(name: string): string {
  const legal = name.normalize('NFC').replace(ILLEGAL, '_').replace(/__+/g, '_')
  // A name that starts with an underscore may belong to the implementation.
  if (!/^\p{XID_Start}/u.test(legal)) return `v${legal}`
  return MIGHT_BE_A_MACRO.test(legal) && !legal.endsWith('_') ? `${legal}_` : legal
}

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu
const codeOf = (character: string): string =>
  `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`

/** A backslash at the end would take the next line into the comment, and `??/` can stand for one. */
function comment(text: string): string {
  const visible = text.replaceAll('\t', ' ').replace(INVISIBLE, codeOf).trimEnd()
  return `// ${visible.replace(/(?:\\|\?\?\/)$/, '$& ↵')}`.trimEnd()
}

const octal = (character: string): string =>
  Array.from(
    new TextEncoder().encode(character),
    (byte) => `\\${byte.toString(8).padStart(3, '0')}`,
  ).join('')

/** UTF-8 as octal escapes, which mean the same bytes whatever encoding a compiler assumes. */
const string = (text: string): string =>
  `"${text.replace(/["\\?]/g, '\\$&').replace(/[^ -~]/gu, octal)}"`

function number(x: Scalar): string {
  if (isComplex(x)) return `std::complex<double>(${doubleLiteral(x.re)}, ${doubleLiteral(x.im)})`
  return typeof x === 'number' ? doubleLiteral(x) : String(x)
}

const block = (head: Part, body: Line[], end = '}'): Line[] => [
  ...linesOf(code`${head}\n{`),
  ...indentBy(INDENT, body),
  ...linesOf(end),
]

const prose = (text: string | undefined): Line[] =>
  text ? fill(text.split(' '), WIDTH - 3).flatMap((row) => linesOf(comment(row))) : []

const list = (items: readonly Part[]): Snippet =>
  bracketed(INDENT, ['{', '}'], items, { packed: true })

const call: Printer['call'] = (callee, ...operands) =>
  bracketed(INDENT, [code`${callee}(`, ')'], operands, { room: 84, packed: true, trailing: false })

function statementLines(statement: Statement): Line[] {
  switch (statement.kind) {
    case 'blank':
      return linesOf('')
    case 'comment':
      return linesOf(comment(statement.text))
    case 'do':
      return linesOf(code`${statement.value};`)
    case 'verbatim':
      return linesOf(statement.value)
    case 'define': {
      const { name, type = 'auto', value } = statement
      return linesOf(code`${type} ${name}${value ? code` = ${value}` : ''};`)
    }
    case 'alias':
      return linesOf(code`const auto &${statement.name} = ${statement.value};`)
    case 'assign':
      return linesOf(code`${statement.target} = ${statement.value};`)
    case 'append':
      return linesOf(code`${statement.list}.push_back(${statement.value});`)
    case 'release':
      return linesOf(code`${call(ref('release'), ...statement.values, ...statement.lists)};`)
    case 'count': {
      const { name, count } = statement
      return block(
        `for (std::size_t ${name} = 0; ${name} < ${count}; ${name}++)`,
        body(statement.body),
      )
    }
    case 'each':
      return block(
        code`for (const auto &${statement.name} : ${statement.list})`,
        body(statement.body),
      )
    case 'return':
      return linesOf(code`return ${statement.value};`)
  }
}

const body = (statements: Statement[]): Line[] =>
  statements.flatMap((statement) =>
    statementLines(statement).map((line) => ({ steps: statement.steps, ...line })),
  )

// Beyond this many lines the optimizer takes most of the time of a build, and gains nothing.
const LONGEST_OPTIMIZED = 400

const UNOPTIMIZED = `// The work is done inside SEAL, so optimizing so long a function would only slow the build.
#if defined(__clang__)
[[clang::optnone]]
#elif defined(__GNUC__)
[[gnu::optimize("O0")]]
#endif`

function functionLines(declaration: FunctionDeclaration): Line[] {
  const { name, about, parameters, returns } = declaration
  const used = namesUsedBy(declaration.body)
  const listed = parameters.map(({ name: own, type, fields = [], fallback }) => {
    const isRead = fields.length > 0 || used.has(own)
    return code`const ${type} &${isRead ? own : ''}${fallback ? code` = ${fallback}` : ''}`
  })
  const opening = parameters.flatMap(({ name: own, fields = [] }) =>
    fields.flatMap((field) => linesOf(`const auto &${field} = ${own}.${field};`)),
  )
  const layout = { room: WIDTH, packed: true, trailing: false }
  const head = bracketed(INDENT, [code`${returns} ${name}(`, ')'], listed, layout)
  const lines = apart(1, [opening, body(declaration.body)])
  const attributes = lines.length > LONGEST_OPTIMIZED ? linesOf(UNOPTIMIZED) : []
  return [...prose(about), ...attributes, ...block(head, lines)]
}

/** Inputs and outputs list their fields, so that the runtime can read, print and cut them. */
function recordLines({ name, fields, role }: RecordDeclaration): Line[] {
  const members = fields.flatMap((field) => [
    ...prose(field.about),
    ...linesOf(code`${field.type} ${field.name}${field.shown ? '{}' : ''};`),
  ])
  if (role !== 'inputs or outputs') return block(`struct ${name}`, members, '};')
  const visits = fields.flatMap(({ name: own, shown }) =>
    shown ? linesOf(code`visit(${string(shown.name)}, self.${own}, ${list(shown.shape)});`) : [],
  )
  const parameters = visits.length > 0 ? 'Self &self, Visit visit' : 'Self &, Visit'
  const head = `template <typename Self, typename Visit>\nstatic void each_field(${parameters})`
  return block(`struct ${name}`, apart(1, [members, block(head, visits)]), '};')
}

const dataHead = (name: string, type: Snippet | undefined): Snippet =>
  code`const ${type ?? ref('Json')} &${name}()`

function declarationLines(declaration: Declaration): Line[] {
  switch (declaration.kind) {
    case 'function':
      return functionLines(declaration)
    case 'record':
      return recordLines(declaration)
    case 'constant': {
      const { name, about, type, value, isData } = declaration
      const lines = isData
        ? block(
            dataHead(name, type),
            linesOf(code`static const auto value = ${value};\nreturn value;`),
          )
        : linesOf(code`inline const ${type ?? 'auto'} ${name} = ${value};`)
      return [...prose(about), ...lines]
    }
    case 'verbatim':
      return linesOf(declaration.value)
  }
}

const fileOf = (path: string): string => path.replace(/^cpp\//, '')

function page({ heading, imports, borrowed, isRuntime, body: rest }: Page): Line[] {
  const headers = [...new Set(imports.map(({ from }) => from))].sort()
  const includes = (wanted: boolean): Line[] =>
    headers
      .filter((header) => header.includes('.') === wanted)
      .flatMap((header) => linesOf(`#include <${header}>`))
  const own = [...borrowed.keys()].flatMap((path) =>
    linesOf(`#include "${isRuntime ? '' : 'runtime/'}${fileOf(path)}"`),
  )
  const opening = isRuntime
    ? linesOf('#pragma once')
    : heading.flatMap((text) => linesOf(comment(text)))
  return apart(1, [opening, includes(false), includes(true), own, rest])
}

const CELLS = {
  integer: '.integer()',
  scale: '.real()',
  number: '.number',
  numbers: '.numbers()',
  table: '',
}

const SCALARS = {
  integer: 'std::int64_t',
  real: 'double',
  complex: 'std::complex<double>',
  text: ref('Text'),
}

export const CPP: Printer = {
  language: 'cpp',
  typed: true,
  keywords: `${KEYWORDS} ${MACROS}`.split(/\s+/),
  identifier,
  cased: snakeCase,
  runtimePath: (stem) => `cpp/${stem.replaceAll('-', '_')}.hpp`,
  projectPath: (path) => `runtime/${fileOf(path)}`,

  number,
  scale: (x) => (exponentOf(x) === null ? doubleLiteral(x) : `std::pow(2.0, ${exponentOf(x)})`),
  string,
  // A compiler would run out of time or stack over the code that fills a large std::vector.
  data: (datum) => code`${ref('parse_json')}(R"(${jsonOf(datum)})")`,
  dataFile: (path) => ({ value: code`${ref('read_json')}(${string(path)})` }),
  numbers: (values) => code`${ref('Numbers')}${list(values.map(number))}`,
  list,
  record: (entries) => list(entries.map(([, value]) => value)),
  field: (record, name) => code`${record}.${name}`,
  cell: (table, name) => code`${table}[${string(name)}]`,
  read: (cell, kind) => code`${cell}${CELLS[kind]}`,
  call,
  moved: (value) => code`std::move(${value})`,

  listType: (item) => code`std::vector<${item}>`,
  valueType: (kind, rank) =>
    rank === 0 ? code`${SCALARS[kind]}` : code`std::vector<${SCALARS[kind]}>`,
  recordType: ref,

  comment,
  gap: 1,
  declaresFirst: true,
  declaration: declarationLines,
  forward: (name, type) => linesOf(code`${dataHead(name, type)};`),
  main({ main }) {
    const report = linesOf(`std::cerr << "Error: " << error.what() << '\\n';\nreturn 1;`)
    const hasArguments = main.uses.includes('argv')
    return block(`int main(${hasArguments ? 'int argc, char **argv' : ''})`, [
      ...block('try', linesOf(main)),
      ...block('catch (const std::exception &error)', report),
      ...linesOf('return 0;'),
    ])
  },
  page,
}
