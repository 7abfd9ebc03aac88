import type { FunctionDefinition } from '../../src/functions/definition.ts'
import { FUNCTIONS } from '../../src/functions/table.ts'
import { OPERATIONS, type OperandKind, type Operation } from '../../src/model/operations.ts'
import { SCHEMES } from '../../src/model/parameters.ts'
import { ALL_SCHEMES, ARITHMETIC, type AnyScheme } from '../../src/model/schemes.ts'

export interface Slot {
  name: string
  /** `value` is any number or array, encrypted or clear. A `key` may also be text, and a `list` is public keys. */
  kind: OperandKind | 'value' | 'key' | 'list' | 'subscripts'
  optional?: boolean
  /** For a named operand such as `axis: 0`: what it is if it is left out. */
  otherwise?: string
}

/** One thing that the step menu offers. */
export interface Entry {
  name: string
  /** Such as "add(a, b)" or "a + b". */
  signature: string
  help: string
  group: string
  /** Everyday words that should find it. */
  words?: string
  raw: boolean
  slots: readonly Slot[]
  schemes: readonly AnyScheme[]
  write(operands: string[]): string
}

function call(name: string, facts: Omit<Entry, 'name' | 'signature' | 'write'>): Entry {
  const { slots } = facts
  const write = (operands: string[]): string => {
    const written = operands.flatMap((operand, index) => {
      if (operand === '') return []
      return slots[index].otherwise === undefined ? operand : `${slots[index].name}: ${operand}`
    })
    return `${name}(${written.join(', ')})`
  }
  const positional = slots.filter(({ otherwise }) => otherwise === undefined)
  return { name, signature: write(positional.map((slot) => slot.name)), write, ...facts }
}

const RAW_CALLS = Object.entries<Operation>(OPERATIONS).map(([name, operation]) => {
  const { help, group, operands, schemes } = operation
  return call(name, { help, group, raw: true, slots: operands, schemes })
})

const MANAGED_SLOTS: Record<string, Slot['kind']> = {
  k: 'integer',
  low: 'integer',
  high: 'integer',
  coefficients: 'data',
  shape: 'data',
  axes: 'data',
  size: 'integer',
  keys: 'key',
  groups: 'list',
  list: 'list',
  edges: 'data',
}

const MANAGED_CALLS = Object.entries<FunctionDefinition>(FUNCTIONS)
  // Data has a form of its own, and `shaped` is for programs that Sealpad has expanded.
  .filter(([name, { group }]) => group !== 'Data' && name !== 'shaped')
  .map(([name, { help, group, words, operands, options = {}, schemes }]) => {
    const slots = operands.map((operand) => {
      const slot = operand.replace(/[.?]+$/, '')
      const usual = operands.includes('list') ? 'key' : 'value'
      return { name: slot, kind: MANAGED_SLOTS[slot] ?? usual, optional: operand.endsWith('?') }
    })
    const named = Object.entries(options).map(([option, otherwise]): Slot => ({
      name: option,
      kind: 'integer',
      optional: true,
      otherwise,
    }))
    return call(name, { help, group, words, raw: false, slots: [...slots, ...named], schemes })
  })

const bracketed = (operand: string): string =>
  /^([\p{L}\p{N}_.]+|\[[^[\]]*\])$/u.test(operand) ? operand : `(${operand})`

function operator(symbol: string, name: string, help: string, rest: Partial<Entry> = {}): Entry {
  const slots = rest.slots ?? ['a', 'b'].map((slot) => ({ name: slot, kind: 'value' as const }))
  const write = (operands: string[]): string => operands.map(bracketed).join(` ${symbol} `)
  const signature = write(slots.map((slot) => slot.name))
  return {
    name,
    signature,
    help,
    group: 'Operators',
    raw: false,
    slots,
    schemes: ALL_SCHEMES,
    write,
    ...rest,
  }
}

const EXACT_SCHEMES = ALL_SCHEMES.filter((scheme) => ARITHMETIC[scheme].numbers === 'integers')
const REAL_SCHEMES = ALL_SCHEMES.filter((scheme) => !EXACT_SCHEMES.includes(scheme))

const value: Slot = { name: 'x', kind: 'value' }
const integer = (name: string): Slot => ({ name, kind: 'integer' })

const comparison = (symbol: string, name: string, holds: string, words?: string): Entry =>
  operator(symbol, name, `1 where ${holds}, else 0.`, {
    group: 'Comparisons',
    words,
    ...(/[=!]=/.test(symbol) && { slots: ['a', 'b'].map((slot) => ({ name: slot, kind: 'key' })) }),
    // CKKS cannot tell equal values from close ones.
    schemes: symbol.includes('=') ? EXACT_SCHEMES : SCHEMES,
  })

const OPERATORS = [
  operator('+', 'plus', 'Adds, whatever the levels and scales.'),
  operator('-', 'minus', 'Subtracts, whatever the levels and scales.'),
  operator('*', 'times', 'Multiplies, and relinearizes and rescales as needed.'),
  operator('/', 'divide', 'Divides; by a secret, approximately.', { schemes: REAL_SCHEMES }),
  operator('@', 'matrix product', 'Multiplies matrices, or a matrix and a vector.', {
    words: 'weighted sum matmul linear',
  }),
  operator('^', 'power', 'Raises every value to a whole power.', {
    words: 'square cube exponent',
    slots: [value, integer('k')],
    schemes: SCHEMES,
  }),
  operator('', 'index', 'One value of a vector, counted from 0.', {
    signature: 'x[i]',
    slots: [value, integer('i')],
    write: ([x, i]) => `${bracketed(x)}[${i}]`,
  }),
  operator('', 'slice', 'A part of a vector, without the value at its end.', {
    signature: 'x[from:to]',
    slots: [value, integer('from'), integer('to')],
    write: ([x, from, to]) => `${bracketed(x)}[${from}:${to}]`,
  }),
  operator('', 'rows and columns', 'Any part of an array, as in NumPy: :, 0 is the first column.', {
    signature: 'x[…]',
    words: 'column row select crop axis',
    slots: [value, { name: 'subscripts', kind: 'subscripts' }],
    write: ([x, subscripts]) => `${bracketed(x)}[${subscripts}]`,
  }),
  operator('', 'look up', 'The entry of a table at an index that may be secret.', {
    signature: 'table[i]',
    words: 'join vlookup retrieve fetch database pir',
    group: 'Queries',
    slots: [
      { name: 'table', kind: 'value' },
      { name: 'i', kind: 'value' },
    ],
    schemes: EXACT_SCHEMES,
    write: ([table, i]) => `${bracketed(table)}[${i}]`,
  }),
  comparison('<', 'less', 'a is less than b', 'compare threshold below under'),
  comparison('>', 'greater', 'a is greater than b', 'compare threshold above more over'),
  comparison('<=', 'at most', 'a is at most b'),
  comparison('>=', 'at least', 'a is at least b'),
  comparison('==', 'equal', 'they are equal', 'filter match countif'),
  comparison('!=', 'not equal', 'they differ'),
]

const isArithmetic = ({ group }: Entry): boolean => group === 'Arithmetic'

export const CATALOG: Entry[] = [
  ...OPERATORS,
  ...MANAGED_CALLS,
  ...RAW_CALLS.filter(isArithmetic),
  ...RAW_CALLS.filter((entry) => !isArithmetic(entry)),
]

/** The entries that match, best first: by name, then by the start of a word about them. */
export function search(query: string): Entry[] {
  const wanted = query.toLowerCase().replace(/[\s_]/g, '')
  const phrase = ` ${query.toLowerCase().trim().replace(/\s+/g, ' ')}`
  const rank = ({ name, signature, help, group, words = '', slots }: Entry): number => {
    const plain = name.toLowerCase().replaceAll(' ', '')
    const tests = [
      plain === wanted,
      plain.startsWith(wanted),
      plain.includes(wanted),
      ` ${words}`.includes(phrase),
      ` ${help} ${group}`.toLowerCase().includes(phrase),
      slots.some((slot) => slot.otherwise !== undefined && slot.name.startsWith(wanted)),
      signature.toLowerCase().replaceAll(' ', '').includes(wanted),
    ]
    return tests.indexOf(true)
  }
  return CATALOG.filter((entry) => rank(entry) >= 0).toSorted((a, b) => rank(a) - rank(b))
}
