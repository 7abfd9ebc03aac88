import type { Bounds } from '../math/bounds.ts'
import { ofValues, type Interval } from '../math/interval.ts'
import { asInteger, isComplex, type Scalar } from '../math/scalar.ts'
import type { Circuit, Node, NodeBody, NodeFacts } from '../model/circuit.ts'
import { refuse, START, type Span } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { MAIN_KEY_SET } from '../model/keys.ts'
import { LIMITS } from '../model/limits.ts'
import { ARITHMETIC, type AnyScheme, type SchemeArithmetic } from '../model/schemes.ts'
import { describeShape, lengthOf, type Shape, type Values } from '../model/values.ts'
import { hasComplex, inScheme, isPastDoubles, refuseAsAdditive } from './numbers.ts'
import { Ranges } from './ranges.ts'
import { boundsOfValues } from './ranges/written.ts'
import type { Clear, Value } from './values.ts'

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
  /** The nodes whose lengths the program reads, so that they cannot have more or fewer rows. */
  readonly shapesRead = new Set<number>()
  /** How many numbers have been made so far. */
  readonly made = { clear: 0, secret: 0 }
  private ranges: Ranges | null = null

  constructor(target: CircuitTarget, reader: FileReader) {
    this.target = target
    this.reader = reader
    this.scheme = ARITHMETIC[target.scheme]
    this.exact = this.scheme.numbers === 'integers'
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
    const node: Node = {
      ...body,
      operands,
      shape,
      holds: 'ciphertext',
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
    return this.constant({ ...written, values: this.inScheme(written) })
  }

  /** Clear data as a node, with its numbers as they are. */
  constant({ shape, values, period, reading, input }: Clear): number {
    const data = { values, period, reading, ...(input && { input }) }
    const facts = { holds: 'data', reading, complex: hasComplex(values) } as const
    return this.indexOf(this.add({ kind: 'constant', data }, [], shape, facts))
  }

  nodeOf(value: Value): Node | null {
    return value.kind === 'node' ? this.circuit.nodes[value.index] : null
  }

  isSecret(value: Value): boolean {
    return (this.nodeOf(value)?.holds ?? 'data') !== 'data'
  }

  isComplex(value: Value): boolean {
    return this.nodeOf(value)?.complex ?? hasComplex(this.untouched(value).values)
  }

  shapeOf(value: Value): Shape {
    return (this.nodeOf(value) ?? this.untouched(value)).shape
  }

  /** One interval that holds all the elements of a value, for any data in range. */
  rangeOf(value: Value): Interval {
    if (value.kind !== 'node') return ofValues(this.untouched(value).values)
    return this.rangesSoFar().rangeOf(value.index)
  }

  /** An interval for each element. */
  boundsOf(value: Value): Bounds {
    if (value.kind !== 'node') return boundsOfValues(this.untouched(value))
    return this.rangesSoFar().boundsOf(value.index)
  }

  private rangesSoFar(): Ranges {
    return (this.ranges ??= new Ranges(this.circuit, { integers: this.exact }))
  }

  /** Call after changing or removing a node. */
  forgetRanges(): void {
    this.ranges = null
  }

  noteShapeRead(value: Value): void {
    if (value.kind === 'node') this.shapesRead.add(value.index)
  }

  describe(value: Value): string {
    if (value.kind === 'text' || value.kind === 'list') return 'text in quotes'
    if (value.kind === 'clear') return `clear data (${describeShape(value.shape)})`
    const { holds } = this.circuit.nodes[value.index]
    return holds === 'clear' ? 'a decoded result' : `a ${holds}`
  }

  /** Clear data that is passed on whole, so that generated code can take other data in its place. */
  untouched(value: Value): Clear {
    return value.kind === 'clear' ? value : this.clearOf(value, 'This')
  }

  clearOf(value: Value, what: string): Clear {
    if (value.kind === 'clear' && value.input) this.foldedInputs.add(value.input.index)
    if (value.kind === 'clear') return value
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
