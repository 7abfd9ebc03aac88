// Writes layers as a program, with a line for each.
import { zipSync } from 'fflate'
import { writeNpy } from '../formats/numpy/npy.ts'
import { isFunctionName } from '../functions/table.ts'
import { roundRange, type Extent } from '../math/round-range.ts'
import { largestMagnitude } from '../math/scalar.ts'
import { nest, type Shape } from '../model/values.ts'
import { vector, type NdArray } from './arrays.ts'
import { filled, templateOf } from './expressions.ts'
import { ModelFault } from './fault.ts'
import { inOrder, listed, readersOf, sourceOf, type Layer } from './layers.ts'
import { isWeighted, sidesOf, type Division, type Side } from './sides.ts'
import type { Output } from './translate.ts'

export const WEIGHTS_FILE = 'weights.npz'
export const REPLACEMENTS_FILE = 'public-inputs.json'

export interface Draft {
  /** The model's file, for the title. */
  title: string
  input: { name: string; expression: string; ranges: Extent[] }
  outputs: Output[]
  division: Division
  /** If given, client lines claim a range around what the data gave their value. */
  extents: Map<string, Extent> | null
  /** Left out for the default. */
  precisionBits?: number
  /** Whether the server's weights get ranges, so that a server can take those of a retrained model. */
  replaceable: boolean
}

export interface Line {
  name: string
  operator: string
  /** Of one row. */
  shape: Shape
  side: Side | 'input'
  weightCount: number
}

export interface Written {
  program: string
  weights: Map<string, NdArray>
  /** The names of those that have a range. */
  replaceable: string[]
  lines: Line[]
  /** The program's name for each output, in the draft's order. */
  outputNames: string[]
  /** Beyond the last step: the server's lines that the client decrypts, and the weights that it holds. */
  seen: Line[]
  held: string[]
}

const MAX_TYPED_RANGES = 32
const MAX_TYPED_POSITIONS = 12
const MAX_LISTED_CLASSES = 100
/** How many times larger a retrained weight may be than today's largest. */
const ROOM_TO_GROW = 4
const TRAINED_ROLE = /^(?:weights|kernel|bias|scale|shift)/

function rangeForRetraining({ data }: NdArray): string {
  const [, top] = roundRange([0, ROOM_TO_GROW * largestMagnitude(data)])
  return ` in -${top}..${top}`
}

/** A model's text, on one line of a comment. */
const plain = (text: string): string => text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, ' ').slice(0, 80)

/** A lone factor and a short list of whole numbers read better in the line than in a file. */
function typed(role: string, { data }: NdArray): string | null {
  if (data.length === 1 && /^(?:bias|scale|shift|value)/.test(role) && Number.isFinite(data[0]))
    return String(data[0])
  return data.length <= MAX_TYPED_POSITIONS && role === 'positions' ? listed([...data]) : null
}

function namer(): (wanted: string) => string {
  const taken = new Set(['pi'])
  return (wanted) => {
    const letters = wanted
      .normalize('NFKC')
      .replace(/[^\p{L}0-9_]+/gu, '_')
      .slice(0, 64)
    const trimmed = letters === wanted ? letters : letters.replace(/^_+|_+$/g, '')
    const stem = /^[\p{L}_]/u.test(trimmed) ? trimmed : `y${trimmed}`
    let name = stem
    for (let n = 1; taken.has(name) || isFunctionName(name); n++) name = `${stem}_${n}`
    taken.add(name)
    return name
  }
}

class Writer {
  private readonly draft: Draft
  private readonly layers: Layer[]
  private readonly readers: (layer: Layer) => Layer[]
  private readonly sideOf: (layer: Layer) => Side
  private readonly freeName = namer()
  private readonly names = new Map<Layer, string>()
  private readonly lines = new Map<Layer, Line>()
  private readonly weights = new Map<string, NdArray>()
  private readonly seen = new Set<Line>()
  private readonly held: string[] = []
  private readonly replaceable = new Set<string>()

  constructor(draft: Draft) {
    const outputs = draft.outputs.map(({ layer }) => layer)
    this.draft = draft
    this.layers = inOrder(outputs)
    this.readers = readersOf(this.layers)
    this.sideOf = sidesOf(this.layers, outputs, draft.division)
  }

  /** Whether it is written inside the line of its reader. */
  private isInline(layer: Layer): boolean {
    if (layer.kind === 'input' || this.names.has(layer)) return false
    if (layer.kind === 'reshape') return true
    const readers = this.readers(layer)
    if (readers.length !== 1 || isWeighted(layer) || (layer.kind === 'formula' && layer.range))
      return false
    let [operand, reader] = [layer as Layer, readers[0]]
    if (reader.kind === 'reshape' && this.names.has(reader))
      return this.readers(reader).length === 0
    if (reader.kind === 'reshape') {
      if (this.readers(reader).length !== 1) return false
      ;[operand, reader] = [reader, this.readers(reader)[0]]
    }
    const { text } = templateOf(reader, this.sideOf(reader) !== 'server')
    const uses = text.split(`$${reader.inputs.indexOf(operand)}`).length - 1
    return (
      (!layer.origin || layer.origin.isPart === true) &&
      uses === 1 &&
      this.sideOf(reader) === this.sideOf(layer)
    )
  }

  private constant(array: NdArray, name: string, side: Side): string {
    if (!array.data.every(Number.isFinite))
      throw new ModelFault(`The model has a weight that is no finite number, in ${name}.`)
    const own = this.freeName(name)
    this.weights.set(own, array)
    if (side === 'client') this.held.push(own)
    return own
  }

  private expression(layer: Layer, line: Line, side: Side): string {
    const { text, constants } = templateOf(layer, side !== 'server')
    const written = new Map<string, string>()
    for (const [role, array] of Object.entries(constants)) {
      const isReplaceable = this.draft.replaceable && side === 'server' && TRAINED_ROLE.test(role)
      const operand =
        (isReplaceable ? null : typed(role, array)) ??
        this.constant(array, `${line.name}_${role}`, side)
      if (isReplaceable) this.replaceable.add(operand)
      written.set(`#${role}`, operand)
      if (role !== 'positions') line.weightCount += array.data.length
    }
    layer.inputs.forEach((input, at) => {
      const known = this.lines.get(input)
      if (known?.side === 'server' && side === 'client') this.seen.add(known)
      written.set(`$${at}`, known?.name ?? this.expression(input, line, side))
    })
    return filled(text, (placeholder) => written.get(placeholder) ?? placeholder)
  }

  private claim(layer: Layer): string {
    if (this.sideOf(layer) !== 'client' || layer.kind !== 'formula') return ''
    const isSent = (reader: Layer): boolean =>
      reader.kind === 'reshape'
        ? this.readers(reader).some(isSent)
        : this.sideOf(reader) === 'server'
    const extent =
      this.readers(layer).some(isSent) && this.draft.extents?.get(layer.origin?.value ?? '')
    const range =
      layer.range ??
      (extent && roundRange([Math.min(0, 2 * extent[0]), Math.max(0, 2 * extent[1])]))
    return range ? ` in ${range.join('..')}` : ''
  }

  private inputLine(name: string): string {
    const { expression, ranges } = this.draft.input
    const ends = ['low', 'high'].map((role, end) => {
      const numbers = ranges.map((range) => range[end])
      if (numbers.every((x) => x === numbers[0])) return String(numbers[0])
      return numbers.length <= MAX_TYPED_RANGES
        ? listed(numbers)
        : this.constant(vector(numbers), `${name}_${role}`, 'server')
    })
    return `secret ${name} = ${expression} in ${ends.join('..')}`
  }

  private line(layer: Layer): string {
    const isInput = layer.kind === 'input'
    const { origin } = sourceOf(layer)
    const name =
      this.names.get(layer) ??
      this.freeName(isInput ? this.draft.input.name : (origin?.name ?? 'scores'))
    const side = this.sideOf(layer)
    const line: Line = {
      name,
      operator: isInput ? 'Input' : (origin?.operator ?? ''),
      shape: layer.shape,
      side: isInput ? 'input' : side,
      weightCount: 0,
    }
    const text = isInput
      ? this.inputLine(name)
      : `${side === 'server' ? '' : 'client '}${name} = ${this.expression(layer, line, side)}${this.claim(layer)}`
    this.lines.set(layer, line)
    return text
  }

  write(): Written {
    const { title, outputs, precisionBits } = this.draft
    const outputNames = outputs.map(({ name }) => this.freeName(name))
    outputs.forEach(({ layer }, at) => {
      if (layer.kind !== 'input' && !this.names.has(layer)) this.names.set(layer, outputNames[at])
    })
    const [input, ...steps] = this.layers
      .filter((layer) => !this.isInline(layer))
      .map((layer) => this.line(layer))
    const endings = outputs.flatMap(({ layer, texts }, at) => {
      const [name, own] = [outputNames[at], this.lines.get(layer)?.name]
      const classes = texts
        ?.slice(0, MAX_LISTED_CLASSES)
        .map((text, position) => `${position} is ${plain(text)}`)
      return [
        ...(own === name
          ? []
          : [`${this.sideOf(layer) === 'server' ? '' : 'client '}${name} = ${own}`]),
        ...(classes ? [`# In ${name}, ${classes.join(', ')}.`] : []),
      ]
    })
    const publics = [...this.weights].map(
      ([name, array]) =>
        `public ${name} = npy("${WEIGHTS_FILE}", "${name}")${this.replaceable.has(name) ? rangeForRetraining(array) : ''}`,
    )
    const blocks = [
      [
        `# ${plain(title)}, encrypted`,
        'scheme ckks',
        ...(precisionBits ? [`precision ${precisionBits} bits`] : []),
      ],
      publics,
      [input],
      [...steps, ...endings],
      [`output ${outputNames.join(', ')}`],
    ]
    const program = blocks
      .filter(({ length }) => length > 0)
      .map((block) => `${block.join('\n')}\n`)
      .join('\n')
    return {
      program,
      weights: this.weights,
      replaceable: [...this.replaceable],
      lines: [...this.lines.values()],
      outputNames,
      seen: [...this.seen],
      held: this.held,
    }
  }
}

export const writeProgram = (draft: Draft): Written => new Writer(draft).write()

/** Without compression, which trained weights hardly gain from, and the same bytes at any time. */
export function packWeights(weights: Written['weights']): Uint8Array {
  const members = [...weights].map(
    ([name, { shape, data }]) => [`${name}.npy`, writeNpy(shape, data)] as const,
  )
  return zipSync(Object.fromEntries(members), { level: 0, mtime: new Date(2000, 0) })
}

/** The weights that have a range, as a generated server takes them in PUBLIC_INPUTS. */
export function replacementsOf({ weights, replaceable }: Written): Uint8Array {
  const entries = [...weights]
    .filter(([name]) => replaceable.includes(name))
    .map(([name, { shape, data }]) => [name, nest(data, shape)])
  return new TextEncoder().encode(`${JSON.stringify(Object.fromEntries(entries))}\n`)
}
