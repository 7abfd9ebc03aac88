import type { Bounds } from '../math/bounds.ts'
import { ofValues, type Interval } from '../math/interval.ts'
import { asInteger, isComplex, type Scalar } from '../math/scalar.ts'
import {
  ancestry,
  type Circuit,
  type Node,
  type NodeBody,
  type NodeFacts,
} from '../model/circuit.ts'
import { refuse, START, type Span } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import { ARITHMETIC, type AnyScheme, type SchemeArithmetic } from '../model/schemes.ts'
import { describeShape, lengthOf, type Shape, type Values } from '../model/values.ts'
import { areIntegers, hasComplex, inScheme, isPastDoubles, refuseAsAdditive } from './numbers.ts'
import { Ranges } from './ranges.ts'
import { boundsOfValues } from './ranges/written.ts'
import { scalar, type Clear, type Value } from './values.ts'

/** The little that a circuit can depend on of its scheme and parameters. */
export interface CircuitTarget {
  scheme: AnyScheme
  /** Null for a scheme without slots. */
  slots: { count: number; batching: boolean } | null
  /** For a scheme whose files say how many values they hold. */
  loadedShape?(file: string, span: Span): Shape
}

/** The circuit under construction, and the checks that every kind of expression needs. */
export class CircuitBuilder {
  readonly circuit: Circuit = {
    inputs: [],
    nodes: [],
    bindings: [],
    outputs: [],
    dependsOnDegree: false,
    one: 0,
    shapesRead: new Set(),
    loops: [],
  }
  readonly target: CircuitTarget
  readonly scheme: SchemeArithmetic
  readonly reader: FileReader
  /** Whether secrets are integers, and nothing else. */
  readonly exact: boolean
  /** Where new nodes and errors belong: the expression at hand, or the call of its `fn`. */
  span: Span = START
  /** The key set that the statement at hand names. */
  using: string | null = null
  /** For the next `random` that has none; negative, to stay clear of the seeds that people write. */
  nextSeed = -1n
  /** For nodes that are polynomials, by index: the highest power that can be in them. */
  readonly highestPowers = new Map<number, number>()
  /** Public inputs whose numbers went into other values, which makes them constants. */
  readonly foldedInputs = new Set<number>()
  /** By input: the constants that are a `public` without a range, whole. */
  readonly wholeInputs = new Map<number, number[]>()
  /** Whether the statement at hand is a client line. */
  isClientLine = false
  /** The text that each hash stands for. */
  readonly spellings = new Map<Scalar, string>()
  private readonly remembered = new Map<string, number>()
  /** How many numbers have been made so far. */
  readonly made = { clear: 0, secret: 0 }
  private ranges: Ranges | null = null

  constructor(target: CircuitTarget, reader: FileReader) {
    this.target = target
    this.reader = reader
    this.scheme = ARITHMETIC[target.scheme]
    this.exact = this.scheme.numbers === 'integers'
    this.circuit.one = this.indexOf(scalar(1n))
  }

  /** How many numbers a plaintext holds. */
  slotCount(): number {
    const { slots } = this.target
    this.circuit.dependsOnDegree = true
    return slots?.count ?? refuseAsAdditive(this.scheme, this.span, 'what needs slots')
  }

  /** Call before anything that takes more than sums and clear factors. */
  refuseIfAdditive(what: string): void {
    if (this.scheme.additive) refuseAsAdditive(this.scheme, this.span, what)
  }

  refuseIfExact(what: string, otherwise = ''): void {
    if (!this.exact) return
    const message = `${this.scheme.label} has only sums, products and comparisons of integers, so it cannot do ${what}. Use scheme ckks${otherwise}.`
    refuse('unsupported', this.span, message)
  }

  /** Call before making `count` numbers. Data from a file, and what is made of it, may be larger. */
  reserve(count: number, most: number = LIMITS.dataLength): void {
    this.made.clear += count
    if (count > most)
      refuse('limit', this.span, `This is ${count} numbers; one value may have ${most}.`)
    this.expectNumbers(0, 0)
  }

  /** Refuses at once if this many more numbers would pass a limit. */
  expectNumbers(inClear: number, inSecret: number): void {
    if (this.made.clear + inClear > LIMITS.totalData) {
      refuse('limit', this.span, `The program makes more than ${LIMITS.totalData} clear numbers.`)
    }
    if (this.made.secret + inSecret > LIMITS.totalSecretData) {
      const message = `The program makes more than ${LIMITS.totalSecretData} encrypted numbers.`
      refuse('limit', this.span, message)
    }
  }

  add(body: NodeBody, operands: number[], shape: Shape, facts: Partial<NodeFacts> = {}): Value {
    const { nodes } = this.circuit
    const sources = operands.map((index) => nodes[index])
    const decrypts = body.kind === 'decrypt' || (body.kind === 'raw' && body.op === 'decrypt')
    const node: Node = {
      ...body,
      operands,
      shape,
      holds: 'ciphertext',
      stage: sources.reduce((most, { stage }) => Math.max(most, stage), 0) + Number(decrypts),
      reading: 'slots',
      complex: sources.some((source) => source.complex),
      keySet:
        sources.find(({ holds }) => holds === 'ciphertext')?.keySet ?? this.using ?? MAIN_KEY_SET,
      span: this.span,
      ...facts,
    }
    if (node.holds !== 'data') this.countSecret(lengthOf(shape))
    return { kind: 'node', index: nodes.push(node) - 1 }
  }

  /** A node that is computed in the clear, by the key holder if any operand is. */
  addClear(body: NodeBody, operands: Value[], shape: Shape, integers: boolean): Value {
    const indices = operands.map((operand) => this.clearIndexOf(operand))
    const own = indices.map((index) => this.circuit.nodes[index]).find((node) => node.clientOnly)
    return this.add(body, indices, shape, {
      holds: 'data',
      ...(integers && { integers }),
      ...(own && { clientOnly: true, keySet: this.using ?? own.keySet }),
    })
  }

  /** Makes a node only the first time that it is asked for by this key. */
  once(key: string, make: () => Value): Value {
    const index = this.remembered.get(key) ?? this.indexOf(make())
    this.remembered.set(key, index)
    return { kind: 'node', index }
  }

  /** Takes back the nodes of a line that is in error. */
  truncate(count: number): void {
    const { nodes, shapesRead } = this.circuit
    nodes.length = count
    for (const [key, index] of this.remembered) if (index >= count) this.remembered.delete(key)
    for (const index of shapesRead) if (index >= count) shapesRead.delete(index)
    for (const [input, whole] of this.wholeInputs)
      this.wholeInputs.set(
        input,
        whole.filter((index) => index < count),
      )
    this.forgetRanges()
  }

  private countSecret(count: number): void {
    if (count > LIMITS.secretLength) {
      const message = `This is ${count} encrypted numbers; one value may have ${LIMITS.secretLength}.`
      refuse('limit', this.span, message)
    }
    this.made.secret += count
    this.expectNumbers(0, 0)
  }

  /** A value as a node; clear data becomes a constant of the scheme's kind of number. */
  indexOf(value: Value): number {
    if (value.kind === 'node') return value.index
    const written = this.untouched(value)
    const node = written.replaceable?.node
    // A fraction in other data could not be encoded, so such a value is taken as it is written.
    if (node !== undefined && (!this.exact || this.circuit.nodes[node].integers)) {
      if (this.scheme.additive && this.circuit.nodes[node].complex) this.inScheme(written)
      return node
    }
    const data = node === undefined ? written : this.clearOf(written, 'An operand')
    const index = this.constant({ ...data, values: this.inScheme(data) })
    if (data.input !== undefined)
      this.wholeInputs.set(data.input, [...(this.wholeInputs.get(data.input) ?? []), index])
    return index
  }

  /** A value as an operand of clear work, where any kind of number may stay as it is. */
  clearIndexOf(value: Value): number {
    if (value.kind === 'node') return value.index
    return (
      this.untouched(value).replaceable?.node ?? this.constant(this.clearOf(value, 'An operand'))
    )
  }

  /** Clear data as a node, with its numbers as they are. */
  constant({ shape, values, period, reading, blind, name }: Clear): number {
    const data = { values, period, reading, ...(blind !== undefined && { blind }) }
    const facts = { holds: 'data', reading, complex: hasComplex(values), name } as const
    return this.indexOf(this.add({ kind: 'constant', data }, [], shape, facts))
  }

  nodeOf(value: Value): Node | null {
    return value.kind === 'node' ? this.circuit.nodes[value.index] : null
  }

  isSecret(value: Value): boolean {
    return (this.nodeOf(value)?.holds ?? 'data') !== 'data'
  }

  /** Whether a value holds integers, whatever the data. */
  holdsIntegers(value: Value): boolean {
    const { nodes, inputs } = this.circuit
    if (value.kind !== 'node') {
      const { values, replaceable } = this.untouched(value)
      return replaceable ? !!nodes[replaceable.node].integers : areIntegers(values)
    }
    if (!this.isSecret(value)) return !!nodes[value.index].integers
    if (this.scheme.numbers !== 'either') return this.exact
    // Sums and whole factors are all there is here, so only a source can bring in a fraction.
    return [
      ...ancestry(
        nodes.map((node) => (node.holds === 'data' ? { operands: [] } : node)),
        [value.index],
      ),
    ].every((index) => {
      const node = nodes[index]
      if (node.kind === 'input') {
        const { values, range } = inputs[node.data.input]
        return areIntegers(values) && areIntegers([range.low, range.high])
      }
      if (node.kind === 'constant') return areIntegers(node.data.values)
      return node.holds === 'data' ? !!node.integers : node.kind !== 'load'
    })
  }

  isComplex(value: Value): boolean {
    return this.nodeOf(value)?.complex ?? hasComplex(this.untouched(value).values)
  }

  shapeOf(value: Value): Shape {
    if (value.kind === 'texts') return this.shapeOf(value.codes)
    if (value.kind === 'list') return [value.items.length]
    return (this.nodeOf(value) ?? this.untouched(value)).shape
  }

  /** One interval that holds all the elements of a value, for any data in range. */
  rangeOf(value: Value): Interval {
    const index = this.computedIndexOf(value)
    return index === undefined
      ? ofValues(this.untouched(value).values)
      : this.rangesSoFar().rangeOf(index)
  }

  /** An interval for each element. */
  boundsOf(value: Value): Bounds {
    const index = this.computedIndexOf(value)
    return index === undefined
      ? boundsOfValues(this.untouched(value))
      : this.rangesSoFar().boundsOf(index)
  }

  private computedIndexOf(value: Value): number | undefined {
    return value.kind === 'node' ? value.index : this.untouched(value).replaceable?.node
  }

  private rangesSoFar(): Ranges {
    return (this.ranges ??= new Ranges(this.circuit, { integers: this.exact }))
  }

  /** Call after changing or removing a node. */
  forgetRanges(): void {
    this.ranges = null
  }

  noteShapeRead(value: Value): void {
    if (value.kind === 'texts') this.noteShapeRead(value.codes)
    if (value.kind === 'node') this.circuit.shapesRead.add(value.index)
  }

  /** For a step that leaves an axis as it is only because of its size, as `x[:3]` does with three rows. */
  noteSizeRead(value: Value, size: number): void {
    const mayBeRows = this.circuit.inputs.some(({ secret, shape }) => secret && shape[0] === size)
    if (mayBeRows) this.noteShapeRead(value)
  }

  describe(value: Value): string {
    if (value.kind === 'text' || value.kind === 'list') return 'text in quotes'
    if (value.kind === 'texts') return 'text, which only ==, !=, isin and groupsum take'
    if (value.kind === 'clear') return `clear data (${describeShape(value.shape)})`
    const { holds } = this.circuit.nodes[value.index]
    if (holds === 'data') return 'known only when the program runs'
    return holds === 'clear' ? 'a decoded result' : `a ${holds}`
  }

  /** Clear data that is passed on whole, so that generated code can take other data in its place. */
  untouched(value: Value): Clear {
    return value.kind === 'clear' ? value : this.clearOf(value, 'This')
  }

  /** Numbers that the program's form depends on, so that generated code cannot take others. */
  clearOf(value: Value, what: string): Clear {
    if (value.kind === 'clear') {
      for (const input of value.replaceable?.inputs ?? []) this.foldedInputs.add(input)
      if (value.input !== undefined) this.foldedInputs.add(value.input)
      return value.replaceable ? { ...value, replaceable: undefined } : value
    }
    const message = `${what} must be clear numbers, but it is ${this.describe(value)}.`
    return refuse('type', this.span, message)
  }

  realOf(value: Value, what: string): bigint | number {
    const { shape, values } = this.clearOf(value, what)
    const [first] = values
    if (shape.length === 0 && !isComplex(first)) return first
    const found = shape.length === 0 ? 'complex' : describeShape(shape)
    return refuse('type', this.span, `${what} must be one real number, but it is ${found}.`)
  }

  integerOf(value: Value, what: string): bigint {
    const real = this.realOf(value, what)
    if (typeof real === 'number' && (isPastDoubles(real) || this.untouched(value).rounded))
      refuse('type', this.span, `${what} must be a whole number, but ${real} has been rounded.`)
    return (
      asInteger(real) ?? refuse('type', this.span, `${what} must be a whole number, not ${real}.`)
    )
  }

  /** A whole number within bounds. */
  countOf(value: Value, what: string, least: number, most = Infinity): number {
    const count = Number(this.integerOf(value, what))
    if (count >= least && count <= most) return count
    const bounds = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`
    return refuse('out-of-range', this.span, `${what} must be ${bounds}, not ${count}.`)
  }

  textOf(value: Value, what: string): string {
    if (value.kind === 'text') return value.text
    return refuse('type', this.span, `${what} must be text in quotes.`)
  }

  /** The same numbers as bigints under BFV and BGV, and as floats under CKKS. */
  inScheme(data: { values: Values; rounded?: true }): Values {
    return inScheme(this.scheme, this.span, data)
  }

  /** `count` numbers as a vector's values. */
  generate(count: number, make: (i: number) => Scalar): Values {
    this.reserve(count)
    return Array.from({ length: count }, (_, i) => make(i))
  }

  /** For a message on two lengths that differ. */
  hintOnLoaded(...shapes: Shape[]): string {
    const lengths = shapes.flat()
    const isLoaded = ({ kind, shape }: Node): boolean =>
      kind === 'load' && shape[0] === Math.max(...lengths)
    if (!this.circuit.nodes.some(isLoaded)) return ''
    return ` A loaded value has all the slots of its ciphertext; shaped([${Math.min(...lengths)}], x) takes the first ones.`
  }
}
