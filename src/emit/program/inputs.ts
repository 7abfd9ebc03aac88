import { formatScalar, isComplex, type Scalar } from '../../math/scalar.ts'
import type { FreeRows } from '../../model/clear.ts'
import type { Input } from '../../model/plan.ts'
import { broadcastTo, describeShape, nest, type Shape, type Tensor } from '../../model/values.ts'
import { define, giveBack } from '../module/module.ts'
import type { Datum, Declaration, Parameter, ProjectFile } from '../module/module.ts'
import { capitalized, Namer } from '../module/names.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import { jsonOf } from '../printers/literals.ts'
import type { NumberKind } from '../printers/printer.ts'
import type { Node } from './flow.ts'
import type { Workshop } from './library.ts'
import { readsFile, sourcesOfSecrets } from './secret-sources.ts'

/** An input as generated code takes it. */
export interface Argument extends Input {
  /** Its name in a file of inputs, which is the user's unless two share that. */
  field: string
  kind: NumberKind | 'text'
  /** Whether it may have any number of rows. */
  hasRows: boolean
  /** Why it takes less than its declared range. */
  note?: string
}

type Group = 'secret' | 'public'

const SAMPLE = 'example-inputs.json'
const DEFAULTS = 'data/public-inputs.json'

export function argumentsOf(
  inputs: readonly Input[],
  rows: FreeRows | null,
  kindOf: (input: Input, index: number) => NumberKind,
): Argument[] {
  const names = inputs.map(({ name }) => name)
  const fields = new Namer({ reserved: new Set(), identifier: (name) => name }, names)
  return inputs.map((input, index) => ({
    ...input,
    field: fields.user(input.name),
    kind: input.texts ? 'text' : input.values.some(isComplex) ? 'complex' : kindOf(input, index),
    hasRows: rows?.inputs.includes(index) ?? false,
  }))
}

const groupOf = ({ secret }: Input): Group => (secret ? 'secret' : 'public')

export function inputParameter({ printer, tables }: Workshop, group: Group): Parameter {
  const name = printer.cased(`${group}Inputs`)
  const type = printer.recordType(`${capitalized(group)}Inputs`)
  return group === 'secret'
    ? { name, type }
    : { name, type, fallback: tables.use(valuesName(printer.language, group)) }
}

const valuesName = (language: string, group: Group): string =>
  language === 'cpp' ? `example_${group}_inputs` : `${group.toUpperCase()}_INPUTS`

export const rulesOf = ({ tables }: Workshop, group: Group): Snippet =>
  tables.use(tables.nameOf(`${group}_rules`))

/** The node that checks an input, and gives it as a tensor. */
export function inputNode(workshop: Workshop, argument: Argument, input: number): Node {
  const { printer } = workshop
  const group = groupOf(argument)
  const holder = ref(inputParameter(workshop, group).name)
  const value = printer.call(
    // In C++ a text turns into its number by itself.
    ref(
      argument.kind === 'text' && printer.language !== 'cpp'
        ? printer.cased('checkedText')
        : 'checked',
    ),
    rulesOf(workshop, group),
    holder,
    printer.string(argument.field),
  )
  return {
    operands: [],
    holds: 'tensor',
    turn: null,
    type: ref('Tensor'),
    noun: `${argument.name}Values`,
    span: argument.span,
    steps: [],
    input,
    form: `input ${input}`,
    constants: {},
    spell: ({ result }) => [define(result, value)],
  }
}

const ofKind = (kind: Argument['kind'], x: Scalar): Scalar =>
  kind !== 'integer' && typeof x === 'bigint' ? Number(x) : x

/** The runtime repeats a list of ends, so the axes that it has not are left out. */
export const endList = (end: Tensor, shape: Shape): Scalar[] =>
  Array.from(
    end.values.length === 1 ? end.values : broadcastTo(end, shape.slice(-end.shape.length)),
  )

function ruleOf({ shape, kind, range, ends, hasRows, note }: Argument): Datum {
  const end = (which: 'low' | 'high'): Datum => {
    const round = which === 'low' ? Math.ceil : Math.floor
    const exact = (x: Scalar): Scalar =>
      kind === 'integer' && typeof x === 'number' ? BigInt(round(x)) : ofKind(kind, x)
    const list = (ends ? endList(ends[which], shape) : [range[which]]).map(exact)
    return list.length === 1 ? list[0] : list
  }
  return {
    shape,
    kind,
    ...(kind !== 'text' && { low: end('low'), high: end('high'), ...(note && { note }) }),
    ...(hasRows && { rows: true }),
  }
}

const valuesOf = (all: Argument[]): Datum =>
  Object.fromEntries(
    all.map(({ field, kind, values, texts, shape }) => [
      field,
      nest<Scalar | string>(texts ?? Array.from(values, (x) => ofKind(kind, x)), shape),
    ]),
  )

export interface InputParts {
  types: Declaration[]
  loaders: Declaration[]
  data: Declaration[]
  files: ProjectFile[]
}

/** All that a module has for one group of inputs. It takes `read`, and overlooks the rest of `all`. */
export function inputParts(
  workshop: Workshop,
  group: Group,
  all: Argument[],
  read: Set<Argument>,
): InputParts {
  const { printer, tables, inProject, program } = workshop
  const { language } = printer
  const members = all.filter((one) => groupOf(one) === group && read.has(one))
  const overlooked = all.filter(
    (one) => groupOf(one) === group && !read.has(one) && one.replaceable,
  )
  const { type, name: holder } = inputParameter(workshop, group)
  const fieldNames = new Namer(
    { reserved: new Set(printer.keywords), identifier: printer.identifier },
    members.map(({ field }) => field),
  )
  const fields = members.map(({ field, kind, shape, range, hasRows }) => ({
    name: fieldNames.user(field),
    type: printer.valueType(kind, shape.length, 'input'),
    about: `${capitalized(describeShape(shape))}${hasRows ? ', or any number of rows' : ''}, ${kind === 'text' ? 'of text' : `from ${formatScalar(range.low)} to ${formatScalar(range.high)}`}.`,
    shown: { name: field, shape: hasRows ? [0, ...shape.slice(1)] : shape },
  }))

  const name = valuesName(language, group)
  const typed = (value: Snippet, isJson: boolean): Snippet => {
    if (language === 'cpp') return printer.call(code`${ref('record_of')}<${type}>`, value)
    return isJson && printer.typed ? code`${value} as unknown as ${type}` : value
  }
  const constant = (about: string, value: Snippet, isJson = false): Declaration => {
    return {
      kind: 'constant',
      name,
      about,
      type,
      value: typed(value, isJson),
      exported: true,
      isData: true,
    }
  }
  const data: Declaration[] = [
    {
      kind: 'constant',
      name: tables.nameOf(`${group}_rules`),
      about: 'The parameters hold for these shapes and ranges, so any other input is refused.',
      type: language === 'js' ? ref('Rules') : undefined,
      value: printer.data(Object.fromEntries(members.map((one) => [one.field, ruleOf(one)]))),
      isData: true,
    },
  ]
  const files: ProjectFile[] = []
  const ignored = printer.list(overlooked.map(({ field }) => printer.string(field)))
  const loading = (loader: string, ...rest: Snippet[]): Snippet => {
    const callee = code`${ref(printer.cased(loader))}${printer.typed ? code`<${type}>` : ''}`
    return printer.call(callee, rulesOf(workshop, group), ignored, ...rest)
  }

  let value: Snippet
  if (group === 'public') {
    const about = "The program's own public values."
    if (inProject && members.length > 0) {
      const file = printer.dataFile(DEFAULTS, name)
      files.push({ path: DEFAULTS, content: `${jsonOf(valuesOf(members))}\n` })
      data.push(...(file.before ? [file.before] : []), constant(about, file.value, true))
    } else data.push(constant(about, printer.data(valuesOf(members))))
    value = loading('readPublicInputs', tables.use(name))
  } else if (inProject) {
    files.push({ path: SAMPLE, content: `${jsonOf(valuesOf(members))}\n`, private: true })
    value = loading(
      'readSecretFile',
      printer.call(ref(printer.cased('projectPath')), printer.string(SAMPLE)),
    )
  } else {
    const sources = sourcesOfSecrets(program)
    const isTyped = members.every(({ span }) => !sources.get(span.line)?.some(readsFile))
    if (isTyped)
      data.push(
        constant('The secret data that is typed in the program.', printer.data(valuesOf(members))),
      )
    value = isTyped ? loading('readSecretInputs', tables.use(name)) : loading('readSecretFile')
  }

  // Python's client passes on what its caller gave, if anything.
  const given = language === 'python' && group === 'public'
  const loader: Declaration = {
    kind: 'function',
    name: printer.cased(`load${capitalized(group)}Inputs`),
    about:
      group === 'secret'
        ? 'The secret inputs of the JSON file that INPUTS names, or else the sample.'
        : "The program's public values, with any that the JSON file of PUBLIC_INPUTS has in their place.",
    parameters: given ? [{ name: holder, type, fallback: value }] : [],
    returns: type,
    body: [giveBack(given ? ref(holder) : value)],
  }
  const record: Declaration = {
    kind: 'record',
    name: `${capitalized(group)}Inputs`,
    fields,
    role: 'inputs or outputs',
  }
  return { types: [record], loaders: [loader], data, files }
}
