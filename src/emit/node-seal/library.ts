import { slotCount, topLevel } from '../../model/parameters.ts'
import type { Outline } from '../outline.ts'
import { apiOf } from './api.ts'
import { encodesBelowTop, hasComplex } from './data.ts'
import { PATTERN_LIBRARY } from './patterns.ts'
import { imaginaryUnit } from '../../math/imaginary-unit.ts'
import { list } from './syntax.ts'

// The functions that generated code may call, by name. A file gets those that it mentions.

type Library = Record<string, (outline: Outline) => string>

const isCkks = ({ plan }: Outline): boolean => plan.parameters.scheme === 'ckks'

const INTEGER_CODING: Library = {
  Integer: () => `⟦export type Integer = number | bigint⟧`,
  encode: () => `/** The values go in the first slots, and zeros in the rest. */
function encode({ encoder }⟦: Tools⟧, scope⟦: Scope⟧, values⟦: Integer[]⟧)⟦: Plaintext⟧ {
  const plaintext = scope.plaintext()
  encoder.encode(BigUint64Array.from(values, residue), plaintext)
  return plaintext
}`,
  decode: (
    outline,
  ) => `function decode({ encoder }⟦: Tools⟧, plaintext⟦: Plaintext⟧, length⟦: number⟧)⟦: bigint[]⟧ {
  return Array.from(encoder.${apiOf(outline).decodeIntegers}.subarray(0, length))
}`,
  encodePolynomial: (
    outline,
  ) => `/** Lowest power first. node-seal cannot set a coefficient, so this edits a saved plaintext. */
function encodePolynomial({ context }⟦: Tools⟧, scope⟦: Scope⟧, values⟦: Integer[]⟧)⟦: Plaintext⟧ {
  const plaintext = scope.plaintext()
  plaintext.resize(values.length)
  const words = wordsOf(plaintext)
  words.set(values.map(residue))
  plaintext.${apiOf(outline).load}(context, new Uint8Array(words.buffer))
  return plaintext
}`,
  decodePolynomial:
    () => `function decodePolynomial(plaintext⟦: Plaintext⟧, length⟦: number⟧)⟦: bigint[]⟧ {
  const words = wordsOf(plaintext)
  return Array.from({ length }, (_, power) => words[power] ?? 0n)
}`,
  randomWhere: () => `/** A fresh random residue for each 1 of the mask. */
function randomWhere(mask⟦: number[]⟧)⟦: bigint[]⟧ {
  return mask.map((flag) => {
    const [high, low] = flag ? crypto.getRandomValues(new BigUint64Array(2)) : [0n, 0n]
    return ((high << 64n) | low) % PLAIN_MODULUS
  })
}`,
  residue: () => `function residue(value⟦: Integer⟧)⟦: bigint⟧ {
  return ((BigInt(value) % PLAIN_MODULUS) + PLAIN_MODULUS) % PLAIN_MODULUS
}`,
  signed: () => `/** Reads the upper half of the residues as negative numbers. */
function signed(value⟦: bigint⟧)⟦: bigint⟧ {
  return value > PLAIN_MODULUS / 2n ? value - PLAIN_MODULUS : value
}`,
}

function encodeHead(name: string, type: string, outline: Outline): string {
  const level = encodesBelowTop(outline) ? [`level = ${topLevel(outline.plan.parameters)}`] : []
  const parameters = [
    'tools⟦: Tools⟧',
    'scope⟦: Scope⟧',
    `values⟦: ${type}⟧`,
    'scale⟦: number⟧',
    ...level,
  ]
  return list(`function ${name}(`, parameters, ')⟦: Plaintext⟧ {', { room: 108 })
}

const lowering = (outline: Outline): string => `
  // node-seal encodes on the top level only.
  for (let current = ${topLevel(outline.plan.parameters)}; current > level; current--) {
    tools.evaluator.${apiOf(outline).inPlace('plainModSwitchToNext', ['plaintext'])}
  }`

const REAL_CODING: Library = {
  Complex: () => `⟦export interface Complex {
  re: number
  im: number
}⟧`,
  randomWhere: () => `/** A fresh random number within ±bound for each 1 of the mask. */
function randomWhere(mask⟦: number[]⟧, bound⟦: number⟧)⟦: number[]⟧ {
  const draw = () => Number(crypto.getRandomValues(new BigInt64Array(1))[0]) / 2 ** 63
  return mask.map((flag) => (flag ? bound * draw() : 0))
}`,
  ComplexInput: () => `⟦export type ComplexInput = number | Complex⟧`,
  encode: (outline) => {
    return `/** The values go in the first slots, and zeros in the rest. */
${encodeHead('encode', 'number[]', outline)}
  const plaintext = scope.plaintext()
  tools.encoder.encode(Float64Array.from(values), scale, plaintext)${encodesBelowTop(outline) ? lowering(outline) : ''}
  return plaintext
}`
  },
  decode: (
    outline,
  ) => `function decode({ encoder }⟦: Tools⟧, plaintext⟦: Plaintext⟧, length⟦: number⟧)⟦: number[]⟧ {
  return Array.from(encoder.${apiOf(outline).decodeReals}.subarray(0, length))
}`,
  encodeComplex: (outline) => {
    const rest = encodesBelowTop(outline) ? 'scale, level' : 'scale'
    return `${encodeHead('encodeComplex', 'ComplexInput[]', outline)}
  const re = values.map((z) => (typeof z === 'number' ? z : z.re))
  const im = values.map((z, slot) => (typeof z === 'number' ? 0 : slot % 2 ? -z.im : z.im))
  const plaintext = encode(tools, scope, im, ${rest})
  const real = encode(tools, scope, re, ${rest})
  timesI(tools, plaintext, real)
  scope.free(real)
  return plaintext
}`
  },
  decodeComplex: (
    outline,
  ) => `function decodeComplex(tools⟦: Tools⟧, plaintext⟦: Plaintext⟧, length⟦: number⟧)⟦: Complex[]⟧ {
  return scoped((scope) => {
    const turned = ${apiOf(outline).copy('plaintext', 'plaintext')}
    timesI(tools, turned)
    const re = decode(tools, plaintext, length)
    return decode(tools, turned, length).map((x, slot) => ({ re: re[slot], im: slot % 2 ? x : -x }))
  })
}`,
  timesI: (outline) => {
    const { degree, primes } = outline.plan.parameters
    const pairs = primes.map((prime) => `[${prime}n, ${imaginaryUnit(degree, prime)}n]`)
    return `${list('const UNITS = [', pairs, ']')}

/**
 * node-seal's encoder knows only real numbers. This multiplies by X^(DEGREE/2), which is i in even
 * slots and -i in odd ones, and adds \`addend\`. In NTT form that polynomial is, for each prime, the
 * square root of -1 in UNITS in one half of the words, and its negative in the other.
 */
function timesI({ context }⟦: Tools⟧, plaintext⟦: Plaintext⟧, addend⟦?: Plaintext⟧)⟦: void⟧ {
  const words = wordsOf(plaintext)
  const added = addend && wordsOf(addend)
  words.forEach((word, index) => {
    const [prime, root] = UNITS[Math.floor(index / DEGREE)]
    const unit = index % DEGREE < DEGREE / 2 ? root : prime - root
    words[index] = (word * unit + (added?.[index] ?? 0n)) % prime
  })
  plaintext.${apiOf(outline).load}(context, new Uint8Array(words.buffer))
}`
  },
}

const slots = ({ plan }: Outline): string =>
  slotCount(plan.parameters) === plan.parameters.degree ? 'DEGREE' : 'DEGREE / 2'

function check(outline: Outline): string {
  const bound = isCkks(outline) ? 'number' : 'Integer'
  const isNumber = isCkks(outline)
    ? `typeof value === 'number'`
    : `typeof value === 'bigint' || (typeof value === 'number' && Number.isSafeInteger(value))`
  const anyComplex = [...outline.arguments.values()].some(({ input }) => hasComplex(input.values))
  const parameters = [
    'name⟦: string⟧',
    'value⟦: unknown⟧',
    'shape⟦: number[]⟧',
    `low⟦: ${bound}⟧`,
    `high⟦: ${bound}⟧`,
    ...(anyComplex ? ['complex = false'] : []),
  ]
  const parts = `
  if (complex && typeof value === 'object' && value !== null && 're' in value && 'im' in value) {
    check(\`\${name}.re\`, value.re, [], low, high)
    check(\`\${name}.im\`, value.im, [], low, high)
    return
  }`
  return `/** Nothing can see a value once it is encrypted, so this is the place to refuse a wrong one. */
${list('function check(', parameters, ')⟦: void⟧ {', { room: 112 })}
  if (shape.length > 0) {
    if (!Array.isArray(value) || value.length !== shape[0]) {
      throw new TypeError(\`\${name} must be an array of length \${shape[0]}\`)
    }
    for (const [i, item] of value.entries()) {
      check(\`\${name}[\${i}]\`, item, shape.slice(1), low, high${anyComplex ? ', complex' : ''})
    }
    return
  }${anyComplex ? parts : ''}
  const fits =${isCkks(outline) ? ' ' : '\n    '}${isNumber}
  if (!(fits && value >= low && value <= high)) {
    throw new RangeError(\`\${name} must be ${isCkks(outline) ? 'a number' : 'an integer'} from \${low} to \${high}\`)
  }
}`
}

const NOISE_WARNING = `
  if (decryptor.invariantNoiseBudget(ciphertext) === 0) {
    console.warn('A result has no noise budget left, or another key: its values may be wrong.')
  }`

function scope(outline: Outline): string {
  const { plan, handover } = outline
  const handsOverNumbers = handover.evaluate.some((step) => plan.steps[step].result === 'clear')
  const members = handsOverNumbers
    ? 'Object.values(group).filter((member) => !Array.isArray(member))'
    : 'Object.values(group)'
  return `/** Owns SEAL objects. They live in WebAssembly's memory, which no garbage collector frees. */
export class Scope {
  #objects = new Set⟦<ClassHandle>⟧()

  own⟦<T extends ClassHandle>⟧(object⟦: T⟧)⟦: T⟧ {
    this.#objects.add(object)
    return object
  }

  plaintext()⟦: Plaintext⟧ {
    return this.own(${apiOf(outline).make('Plaintext')})
  }

  ciphertext()⟦: Ciphertext⟧ {
    return this.own(${apiOf(outline).make('Ciphertext')})
  }

  /** Takes over the objects that a function has handed back. */
  adopt⟦<T extends object>⟧(group⟦: T⟧)⟦: T⟧ {
    for (const object of ${members}) this.own(object)
    return group
  }

  /** Hands objects to the caller, who must then delete or adopt them. */
  handBack⟦<T extends object>⟧(group⟦: T⟧)⟦: T⟧ {
    for (const object of Object.values(group)) this.#objects.delete(object)
    return group
  }

  free(...objects⟦: ClassHandle[]⟧)⟦: void⟧ {
    for (const object of objects) if (this.#objects.delete(object)) object.delete()
  }

  close()⟦: void⟧ {
    for (const object of [...this.#objects].reverse()) this.free(object)
  }
}

/** Runs \`work\`, then frees all that its scope still owns, also after an error. */
export function scoped⟦<T>⟧(work⟦: (scope: Scope) => T⟧)⟦: T⟧ {
  const scope = new Scope()
  try {
    return work(scope)
  } finally {
    scope.close()
  }
}`
}

const ANY_SCHEME: Library = {
  fill: (outline) => `/** One value in every slot. */
function fill⟦<T>⟧(value⟦: T⟧)⟦: T[]⟧ {
  return Array.from({ length: ${slots(outline)} }, () => value)
}`,
  repeat: (outline) => `/** The values and then zeros, starting again every \`period\` slots. */
function repeat⟦<T>⟧(values⟦: T[]⟧, period⟦: number⟧)⟦: (T | number)[]⟧ {
  return Array.from({ length: ${slots(outline)} }, (_, slot) => values[slot % period] ?? 0)
}`,
  rows: () => `function rows⟦<T>⟧(values⟦: T[]⟧, width⟦: number⟧)⟦: T[][]⟧ {
  const length = values.length / width
  return Array.from({ length }, (_, row) => values.slice(row * width, (row + 1) * width))
}`,
  wordsOf: (
    outline,
  ) => `/** The coefficients of a plaintext, as a view of its saved form, where they start at byte 88. */
function wordsOf(plaintext⟦: Plaintext⟧)⟦: BigUint64Array⟧ {
  return new BigUint64Array(plaintext.${apiOf(outline).save}(seal.ComprModeType.none).slice().buffer, 88)
}`,
  decrypt: (
    outline,
  ) => `function decrypt(decryptor⟦: Decryptor⟧, scope⟦: Scope⟧, ciphertext⟦: Ciphertext⟧)⟦: Plaintext⟧ {${isCkks(outline) ? '' : NOISE_WARNING}
  const plaintext = scope.plaintext()
  decryptor.decrypt(ciphertext, plaintext)
  return plaintext
}`,
  copyInto: () => `function copyInto(destination, source) {
  destination.copy(source)
  return destination
}`,
  check,
  readSealFile:
    () => `/** Binary or base64. The result is no Buffer, which node-seal would refuse. */
function readSealFile(path⟦: string⟧)⟦: Uint8Array⟧ {
  const bytes = readFileSync(path)
  if (bytes[0] === 0x5e && bytes[1] === 0xa1) return new Uint8Array(bytes)
  const text = bytes.toString('latin1').replace(/[^\\w+/-]/g, '')
  const start = text.indexOf('XqEQ')
  if (start < 0) throw new Error(\`\${path} is not a SEAL file\`)
  return new Uint8Array(Buffer.from(text.slice(start), 'base64'))
}`,
  toJson: () => `/** An integer beyond 2^53 becomes a decimal string. */
function toJson(outputs⟦: Outputs⟧)⟦: string⟧ {
  return JSON.stringify(outputs, (_key, value) => {
    if (typeof value !== 'bigint') return value
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  })
}`,
  scoped: scope,
}

export const libraryFor = (outline: Outline): Library => ({
  ...PATTERN_LIBRARY,
  ...(isCkks(outline) ? REAL_CODING : INTEGER_CODING),
  ...ANY_SCHEME,
})

export const LIBRARY_NAMES = Object.keys({
  ...PATTERN_LIBRARY,
  ...INTEGER_CODING,
  ...REAL_CODING,
  ...ANY_SCHEME,
})
