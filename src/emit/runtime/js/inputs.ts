// Nothing can see a value once it is encrypted, so this is the place to refuse a wrong one.
import { asKind, type Integer, type Scalar, type Tensor } from './tensors.ts'

export interface Rule {
  shape: number[]
  /** `integer`, `real`, `complex` or `text`. */
  kind: string
  /** A list of ends is repeated over the values. */
  low?: Integer | Integer[]
  high?: Integer | Integer[]
  /** Whether the first axis may have any length. */
  rows?: boolean
  note?: string
}

export type Rules = Record<string, Rule>

function inputNamed(inputs: object, name: string): unknown {
  return Object.hasOwn(inputs, name) ? Reflect.get(inputs, name) : undefined
}

function checkedNumber(path: string, value: unknown, rule: Rule, position: number): Scalar {
  const { kind, note = '' } = rule
  const [low, high] = [rule.low, rule.high].map((end = NaN) =>
    Array.isArray(end) ? end[position % end.length] : end,
  )
  if (kind === 'complex' && typeof value === 'object' && value && 're' in value && 'im' in value) {
    const part = (name: 're' | 'im'): number =>
      Number(checkedNumber(`${path}.${name}`, value[name], { ...rule, kind: 'real' }, position))
    return { re: part('re'), im: part('im') }
  }
  const isDigits = typeof value === 'string' && /^-?\d+$/.test(value)
  const isNumber = kind === 'integer' ? Number.isSafeInteger(value) : typeof value === 'number'
  const number = isDigits
    ? BigInt(value)
    : isNumber || typeof value === 'bigint'
      ? (value as Integer)
      : NaN
  if (number >= low && number <= high) return asKind(number, kind)
  throw new RangeError(
    `${path} must be ${kind === 'integer' ? 'an integer' : 'a number'} from ${low} to ${high}${note}`,
  )
}

/** The items of lists in lists, each with its path. */
export function itemsOf(inputs: object, name: string, shape: number[]): [string, unknown][] {
  const items: [string, unknown][] = []
  function visit(path: string, value: unknown, axis: number): void {
    if (axis === shape.length) items.push([path, value])
    else if (Array.isArray(value) && value.length === shape[axis]) {
      for (const [i, item] of value.entries()) visit(`${path}[${i}]`, item, axis + 1)
    } else throw new TypeError(`${path} must be an array of length ${shape[axis]}`)
  }
  visit(name, inputNamed(inputs, name), 0)
  return items
}

export function checked(
  rules: Rules,
  inputs: object,
  name: string,
  shape = rules[name].shape,
): Tensor {
  const items = itemsOf(inputs, name, shape)
  return { shape, values: items.map(([path, x], i) => checkedNumber(path, x, rules[name], i)) }
}

function rowsOf(rules: Rules, inputs: object): [name: string, rows: unknown[]][] {
  return Object.keys(rules)
    .filter((name) => rules[name].rows)
    .map((name) => {
      const rows = inputNamed(inputs, name)
      if (Array.isArray(rows) && rows.length > 0) return [name, rows]
      throw new TypeError(`${name} must be an array of one row or more`)
    })
}

/** Cuts the rows into batches of the program's own size. The first row fills the last batch up. */
export function batchesOf<T extends object>(rules: Rules, inputs: T): T[] {
  const all = rowsOf(rules, inputs)
  const [count, size] = [all[0][1].length, rules[all[0][0]].shape[0]]
  for (const [name] of all) {
    const shape = rules[name].shape.with(0, count)
    if (rules[name].kind === 'text') itemsOf(inputs, name, shape)
    else checked(rules, inputs, name, shape)
  }
  return Array.from({ length: Math.ceil(count / size) }, (_, batch) => {
    const cut = (rows: unknown[]): unknown[] =>
      Array.from({ length: size }, (_, i) => rows[batch * size + i] ?? rows[0])
    return { ...inputs, ...Object.fromEntries(all.map(([name, rows]) => [name, cut(rows)])) }
  })
}

/** The outputs for all rows, from those for each batch. */
export function joinRows<T extends object>(
  rules: Rules,
  inputs: object,
  answers: T[],
  names: string[],
): T {
  const count = rowsOf(rules, inputs)[0][1].length
  const whole = (name: string): unknown[] =>
    answers.flatMap((answer) => inputNamed(answer, name)).slice(0, count)
  return { ...answers[0], ...Object.fromEntries(names.map((name) => [name, whole(name)])) }
}

export function readJson(path: string | URL): object {
  const text = new TextDecoder().decode(process.getBuiltinModule('node:fs').readFileSync(path))
  let content: unknown
  try {
    content = JSON.parse(text)
  } catch {
    throw new SyntaxError(`${String(path)} is not JSON`)
  }
  if (typeof content === 'object' && content !== null && !Array.isArray(content)) return content
  throw new TypeError(`${String(path)} must hold a JSON object, with a member for each variable`)
}

/** A misspelt name is an error, since the program would go on with another value. */
function readInputs(path: string | URL, rules: Rules, ignored: string[]): object {
  const inputs = readJson(path)
  const unknown = Object.keys(inputs).find(
    (name) => !Object.hasOwn(rules, name) && !ignored.includes(name),
  )
  if (unknown === undefined) return inputs
  const known = Object.keys(rules).join(', ') || 'none'
  throw new RangeError(
    `${String(path)} has ${unknown}, which this code cannot take. It takes: ${known}`,
  )
}

export function readSecretFile<T>(rules: Rules, ignored: string[], sample?: URL): T {
  const path = process.env.INPUTS || sample
  if (path) return readInputs(path, rules, ignored) as T
  throw new Error(`Set INPUTS to the path of a JSON object with ${Object.keys(rules).join(', ')}`)
}

export function readSecretInputs<T>(rules: Rules, ignored: string[], sample: T): T {
  return process.env.INPUTS ? readSecretFile(rules, ignored) : sample
}

export function readPublicInputs<T extends object>(rules: Rules, ignored: string[], own: T): T {
  const path = globalThis.process?.env.PUBLIC_INPUTS
  const inputs = { ...own, ...(path && readInputs(path, rules, ignored)) }
  for (const name of Object.keys(rules)) checked(rules, inputs, name)
  return inputs
}

/** A file of the project, whose folder `runtime` this lies in. */
export function projectPath(path: string): URL {
  return new URL(path, import.meta.url.replace(/runtime\/[^/]*$/, ''))
}

/** The same in every language: integers in decimal, and reals as their 64 bits. */
export function canonicalText(rules: Rules, inputs: object, names: string[]): string {
  const bits = (x: number): string =>
    new BigUint64Array(Float64Array.of(x + 0).buffer)[0].toString(16)
  const spell = (x: Scalar): string => {
    if (typeof x === 'object') return `${bits(x.re)} ${bits(x.im)}`
    return typeof x === 'bigint' ? String(x) : bits(x)
  }
  return names.map((name) => checked(rules, inputs, name).values.map(spell).join()).join(';')
}
