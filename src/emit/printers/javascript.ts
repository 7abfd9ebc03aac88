import { isComplex, type Scalar } from '../../math/scalar.ts'
import { namesUsedBy } from '../module/module.ts'
import type { Declaration, FunctionDeclaration, Parameter, Statement } from '../module/module.ts'
import { code, joined, ref, type Part, type Snippet } from '../module/snippet.ts'
import type { Import } from '../runtime/catalogue.ts'
import { apart, bracketed, fill, indentBy, linesOf, WIDTH, type Line } from './lines.ts'
import { exponentOf, literal, termOf, type LiteralSyntax } from './literals.ts'
import type { Page, Printer } from './printer.ts'

// Everything of the user's passes through `comment`, `string` or `identifier`.

const INDENT = '  '

const KEYWORDS = `arguments await break case catch class const continue debugger default delete do
  else enum eval export extends false finally for function if implements import in instanceof
  interface let new null package private protected public return static super switch this throw
  true try typeof undefined var void while with yield NaN Infinity __proto__ bigint Array BigInt
  Int32Array`

const UNSAFE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu
const escape = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`

const comment = (text: string): string =>
  `// ${text.replaceAll('\t', ' ').replace(UNSAFE, escape)}`.trimEnd()

const string = (text: string): string =>
  `'${text.replace(/['\\]/g, '\\$&').replace(UNSAFE, escape)}'`

// Letters beyond the first plane are left out: compilers lag behind Unicode in knowing them.
function identifier(name: string): string {
  const legal = name.replace(/[^\p{ID_Continue}]|[\p{Cf}\u{10000}-\u{10ffff}]/gu, '_')
  return /^[\p{ID_Start}_]/u.test(legal) ? legal : `_${legal}`
}

function key(name: string): string {
  if (name === '__proto__') return `[${string(name)}]`
  return identifier(name) === name ? name : string(name)
}

/** A bigint only where a double would not be exact. */
function number(x: Scalar): string {
  if (isComplex(x)) return `{ re: ${x.re}, im: ${x.im} }`
  return typeof x === 'bigint' && !Number.isSafeInteger(Number(x)) ? `${x}n` : String(x)
}

const SYNTAX: LiteralSyntax = {
  indent: INDENT,
  padding: ' ',
  trailing: true,
  key,
  scalar(value) {
    if (typeof value === 'string') return string(value)
    return typeof value === 'boolean' ? String(value) : number(value)
  },
  progression: (terms) =>
    `Array.from({ length: ${terms.length} }, (${terms.span ? '_, i' : ''}) => ${termOf(terms)})`,
}

const braced = (items: readonly Part[], room?: number): Snippet =>
  bracketed(INDENT, ['{', '}'], items, { padding: ' ', packed: true, room })

const block = (head: Part, body: Line[], end = '}'): Line[] => [
  ...linesOf(code`${head} {`),
  ...indentBy(INDENT, body),
  ...linesOf(end),
]

function documentation(text: string | undefined): Line[] {
  if (!text) return []
  if (text.length <= WIDTH - 7) return linesOf(`/** ${text} */`)
  const rows = fill(text.split(' '), WIDTH - 3).map((row) => ` * ${row}`)
  return linesOf(['/**', ...rows, ' */'].join('\n'))
}

/** TypeScript if `typed`, and otherwise the same without its types. */
export function javascript(typed: boolean): Printer {
  const annotation = (type: Part | undefined): Part => (typed && type ? code`: ${type}` : '')
  const extension = typed ? 'mts' : 'mjs'
  const stemOf = (path: string): string => path.replace(/^js\/|\.[jt]s$/g, '')

  function statementLines(statement: Statement): Line[] {
    switch (statement.kind) {
      case 'blank':
        return linesOf('')
      case 'comment':
        return linesOf(comment(statement.text))
      case 'do':
      case 'verbatim':
        return linesOf(statement.value)
      case 'define': {
        const { name, type, value = 'undefined', changes } = statement
        return linesOf(code`${changes ? 'let' : 'const'} ${name}${annotation(type)} = ${value}`)
      }
      case 'alias':
        return linesOf(code`const ${statement.name} = ${statement.value}`)
      case 'assign':
        return linesOf(code`${statement.target} = ${statement.value}`)
      case 'append':
        return linesOf(code`${statement.list}.push(${statement.value})`)
      case 'release': {
        const all = [...statement.values, ...statement.lists.map((list) => code`...${list}`)]
        return linesOf(bracketed(INDENT, ['scope.free(', ')'], all, { packed: true }))
      }
      case 'count': {
        const { name, count } = statement
        return block(`for (let ${name} = 0; ${name} < ${count}; ${name}++)`, body(statement.body))
      }
      case 'each':
        return block(code`for (const ${statement.name} of ${statement.list})`, body(statement.body))
      case 'return':
        return linesOf(code`return ${statement.value}`)
    }
  }

  const body = (statements: Statement[]): Line[] =>
    statements.flatMap((statement) =>
      statementLines(statement).map((line) => ({ steps: statement.steps, ...line })),
    )

  function functionLines(declaration: FunctionDeclaration): Line[] {
    const { name, about, parameters, returns, waits } = declaration
    const used = namesUsedBy(declaration.body)
    const parameter = ({ name: own, type, fields, fallback }: Parameter): Snippet => {
      const binding = fields?.length ? braced(fields) : `${used.has(own) ? '' : '_'}${own}`
      return code`${binding}${annotation(type)}${fallback ? code` = ${fallback}` : ''}`
    }
    const open = `export ${waits ? 'async ' : ''}function ${name}(`
    const close = code`)${annotation(waits ? code`Promise<${returns}>` : returns)}`
    const head = bracketed(INDENT, [open, close], parameters.map(parameter), { room: WIDTH })
    const work = body(declaration.body)
    const owning = (): Line[] =>
      waits
        ? [
            ...linesOf(code`const scope = new ${ref('Scope')}()`),
            ...block('try', work, '} finally {\n  scope.close()\n}'),
          ]
        : block(code`return ${ref('scoped')}((scope) =>`, work, '})')
    return [...documentation(about), ...block(head, used.has('scope') ? owning() : work)]
  }

  function declarationLines(declaration: Declaration): Line[] {
    switch (declaration.kind) {
      case 'function':
        return functionLines(declaration)
      case 'record': {
        const { name, fields } = declaration
        if (!typed) return []
        if (fields.length === 0) return linesOf(`export type ${name} = Record<string, never>`)
        const members = fields.flatMap((field) => [
          ...documentation(field.about),
          ...linesOf(code`${key(field.shown?.name ?? field.name)}: ${field.type}`),
        ])
        return block(`export interface ${name}`, members)
      }
      case 'constant': {
        const { name, about, type, value, exported } = declaration
        const line = code`${exported ? 'export ' : ''}const ${name}${annotation(type)} = ${value}`
        return [...documentation(about), ...linesOf(line)]
      }
      case 'verbatim':
        return linesOf(declaration.value)
    }
  }

  function importLines(from: string, all: Pick<Import, 'name' | 'form' | 'isType'>[]): Line[] {
    const named = (form: Import['form']): typeof all => [
      ...new Map(all.filter((one) => one.form === form).map((one) => [one.name, one])).values(),
    ]
    const members = named('member').filter(({ isType }) => typed || !isType)
    const onlyTypes = members.every(({ isType }) => isType)
    const names = members.map(({ name, isType }) => (isType && !onlyTypes ? `type ${name}` : name))
    return [
      ...named('default').map(({ name }) => name),
      ...named('module').map(({ name }) => `* as ${name}`),
      ...(names.length > 0 ? [`${onlyTypes ? 'type ' : ''}${braced(names.sort(), 68).text}`] : []),
    ].flatMap((clause) => linesOf(`import ${clause} from '${from}'`))
  }

  function page({ heading, imports, borrowed, isRuntime, reexports, body: rest }: Page): Line[] {
    const libraries = [...new Set(imports.map(({ from }) => from))].flatMap((library) =>
      importLines(
        library,
        imports.filter(({ from }) => from === library),
      ),
    )
    const own = [...borrowed].flatMap(([path, pieces]) =>
      importLines(
        `./${isRuntime ? '' : 'runtime/'}${stemOf(path)}.${extension}`,
        pieces.map(({ name, isType }) => ({ name, isType, form: 'member' })),
      ),
    )
    const offered = reexports.length > 0 ? linesOf(`export { ${reexports.join(', ')} }`) : []
    const opening = heading.flatMap((text) => linesOf(comment(text)))
    return apart(1, [opening, [...libraries, ...own], offered, rest])
  }

  return {
    language: 'js',
    typed,
    keywords: KEYWORDS.split(/\s+/),
    identifier,
    cased: (name) => name,
    runtimePath: (stem) => `js/${stem}.${typed ? 'ts' : 'js'}`,
    projectPath: (path) => `runtime/${stemOf(path)}.${extension}`,

    number,
    scale: (x) => (exponentOf(x) === null ? String(x) : `2 ** ${exponentOf(x)}`),
    string,
    data: (datum) => code`${literal(datum, SYNTAX)}`,
    dataFile: (path, name) => ({
      before: {
        kind: 'verbatim',
        value: code`import ${name}_JSON from './${path}' with { type: 'json' }`,
      },
      value: code`${name}_JSON`,
    }),
    numbers: (values) => code`${literal(values, SYNTAX)}`,
    list: (items) => bracketed(INDENT, ['[', ']'], items, { packed: true }),
    record(entries) {
      const isShort = ([name, value]: [string, Part]): boolean => name === code`${value}`.text
      const items = entries.map((entry) =>
        isShort(entry) ? entry[1] : code`${key(entry[0])}: ${entry[1]}`,
      )
      const packed = entries.every(isShort)
      return bracketed(INDENT, ['{', '}'], items, { padding: ' ', packed })
    },
    field: (record, name) =>
      key(name) === name ? code`${record}.${name}` : code`${record}[${string(name)}]`,
    cell: (table, name) => code`${table}.${name}`,
    read: (cell) => cell,
    call(callee, ...operands) {
      const hugged = code`${callee}(${joined(operands)})`
      const fits = hugged.text.split('\n')[0].length <= 84
      return fits ? hugged : bracketed(INDENT, [code`${callee}(`, ')'], operands)
    },
    moved: (value) => value,

    listType: (item) => code`${item}[]`,
    valueType(kind, rank, role) {
      const given = { integer: ref('Integer'), real: 'number', complex: ref('ComplexInput') }
      const made = { integer: 'bigint', real: 'number', complex: ref('Complex') }
      return code`${kind === 'text' ? 'string' : (role === 'input' ? given : made)[kind]}${'[]'.repeat(rank)}`
    },
    recordType: ref,

    comment,
    gap: 1,
    declaresFirst: false,
    declaration: declarationLines,
    main({ main }) {
      const test = code`if (${ref('isMain')}(import.meta))`
      return [
        ...linesOf('// Only when this file is run, and not when it is imported.'),
        ...(main.text.includes('\n') ? block(test, linesOf(main)) : linesOf(code`${test} ${main}`)),
      ]
    },
    page,
  }
}
