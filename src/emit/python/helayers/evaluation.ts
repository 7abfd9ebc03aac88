import type { LinearMap } from '../../../math/linear.ts'
import { add, isZero, negate, type Scalar } from '../../../math/scalar.ts'
import type { NodeOf } from '../../../model/circuit.ts'
import type { FlatNode as Node } from '../../../primitives/flat.ts'
import { firstSlots, lengthOf } from '../../../model/values.ts'
import type { Namer } from '../../names.ts'
import { numberLiteral, tensorLiteral, trimmedLiteral, vectorLiteral } from '../literals.ts'
import { list, tuple } from '../syntax.ts'
import type { Tables } from '../tables.ts'
import { startsOf, type Layout, type FlatPrepared } from './layout.ts'

const NOUNS: Partial<Record<Node['kind'], string>> = {
  add: 'total',
  sum: 'total',
  subtract: 'difference',
  multiply: 'product',
  linear: 'product',
  negate: 'negated',
  concat: 'joined',
}

export const valuesOf = ({ data, shape }: NodeOf<'input' | 'constant'>): Scalar[] =>
  firstSlots({ ...data, values: Array.from(data.values) }, lengthOf(shape), 0)

/** HElayers has overloads for integers, and those are narrow. */
function scalarLiteral(x: Scalar): string {
  const text = numberLiteral(x)
  return /^-?\d{7,}$/.test(text) ? `${text}.0` : text
}

function denseMatrix({ height, rows, columns, weights }: LinearMap, width: number): Scalar[] {
  const matrix = Array.from({ length: height * width }, (): Scalar => 0)
  rows.forEach((row, k) => {
    matrix[row * width + columns[k]] = add(matrix[row * width + columns[k]], weights[k])
  })
  return matrix
}

/** Spells the nodes of a circuit as calls on CTiles, which change their object. */
export class Evaluation {
  /** By node. An unnamed value that is read once shares the variable of its reader. */
  readonly variables: string[] = []
  private readonly nodes: Node[]
  private readonly prepared: FlatPrepared
  private readonly layout: Layout
  private readonly namer: Namer
  private readonly tables: Tables
  private readonly readings: number[]
  private rows: string[] = []

  constructor(prepared: FlatPrepared, layout: Layout, namer: Namer, tables: Tables) {
    this.prepared = prepared
    this.nodes = prepared.circuit.nodes
    this.layout = layout
    this.namer = namer
    this.tables = tables
    this.readings = this.nodes.map(() => 0)
    for (const index of layout.live) for (const i of this.nodes[index].operands) this.readings[i]++
    for (const { node } of prepared.circuit.outputs) this.readings[node] = Infinity
    this.nameVariables()
  }

  private nameVariables(): void {
    const { live } = this.layout
    const shownAs = new Map(this.prepared.circuit.outputs.map(({ node, name }) => [node, name]))
    const lastOfRun: number[] = []
    for (const index of live.toReversed()) {
      lastOfRun[index] ??= index
      const node = this.nodes[index]
      const base = this.baseOf(node)
      const isReadAgain = node.kind === 'approximate' && base === node.operands[1]
      if (base !== undefined && this.isSpare(base) && !isReadAgain)
        lastOfRun[base] = lastOfRun[index]
    }
    for (const index of live) {
      const last = lastOfRun[index]
      const { kind, name = shownAs.get(last) } = this.nodes[last]
      this.variables[last] ??= name
        ? this.namer.user(name)
        : this.namer.invent(NOUNS[kind] ?? 'value')
      this.variables[index] = this.variables[last]
    }
  }

  private isSpare(index: number): boolean {
    const { name, kind } = this.nodes[index]
    return name === undefined && kind !== 'input' && this.readings[index] === 1
  }

  /** The operand that a node's result is made from. */
  private baseOf({ operands, kind }: Node): number | undefined {
    const encrypted = operands.filter((operand) => this.nodes[operand].holds !== 'data')
    const commutes = kind === 'add' || kind === 'multiply'
    return (
      (commutes ? encrypted.find((operand) => this.isSpare(operand)) : undefined) ?? encrypted[0]
    )
  }

  /** The statements that compute a node from its operands. */
  spell(index: number): string[] {
    this.rows = []
    this.compute(this.nodes[index], index, this.variables[index])
    return this.rows
  }

  private write(row: string): void {
    this.rows.push(...row.split('\n'))
  }

  private copy(result: string, from: string): void {
    if (result !== from) this.write(`${result} = CTile(${from})`)
  }

  private clear(index: number): Scalar[] | null {
    const node = this.nodes[index]
    return node.kind === 'constant' ? valuesOf(node) : null
  }

  private encoded(values: readonly Scalar[], stem = 'VALUES'): string {
    return `encode(encoder, ${this.tables.refer(trimmedLiteral(values), stem)})`
  }

  private stemOf(index: number): string {
    const { name } = this.nodes[index]
    return name ? name.toUpperCase() : 'VALUES'
  }

  /** How many slots of each repeat a value takes. */
  private extent({ shape }: Node): string {
    return shape.length === 0 ? 'WIDTH' : String(lengthOf(shape))
  }

  /** A scalar must not reach into the padding of a vector that it is added to. */
  private spills(operand: number, { shape }: Node): boolean {
    return this.nodes[operand].shape.length < shape.length && lengthOf(shape) < this.layout.width
  }

  private cut(variable: string, node: Node): void {
    this.write(`${variable}.multiply_plain(encode(encoder, [1] * ${this.extent(node)}))`)
  }

  private addOrSubtract(node: Node, result: string, subtracts: boolean): void {
    const base = this.baseOf(node)!
    const reversed = base !== node.operands[0]
    const other = node.operands[reversed ? 0 : 1]
    this.copy(result, this.variables[base])
    if (this.spills(base, node)) this.cut(result, node)
    if (subtracts && reversed) this.write(`${result}.negate()`)
    const method = subtracts && !reversed ? 'sub' : 'add'

    const values = this.clear(other)
    if (!values) {
      let operand = this.variables[other]
      if (this.spills(other, node)) {
        const spread = this.namer.invent('spread')
        this.copy(spread, operand)
        this.cut(spread, node)
        operand = spread
      }
      this.write(`${result}.${method}(${operand})`)
    } else if (this.nodes[other].shape.length > 0) {
      this.write(`${result}.${method}_plain(${this.encoded(values, this.stemOf(other))})`)
    } else if (this.spills(other, node)) {
      const repeated = `[${numberLiteral(values[0])}] * ${this.extent(node)}`
      this.write(`${result}.${method}_plain(encode(encoder, ${repeated}))`)
    } else {
      const addend = method === 'sub' ? negate(values[0]) : values[0]
      this.write(`${result}.add_scalar(${scalarLiteral(addend)})`)
    }
  }

  private multiply(node: Node, result: string): void {
    const base = this.baseOf(node)!
    const other = node.operands[base === node.operands[0] ? 1 : 0]
    const values = this.clear(other)
    this.copy(result, this.variables[base])
    if (other === base) this.write(`${result}.square()`)
    else if (!values) this.write(`${result}.multiply(${this.variables[other]})`)
    else if (this.nodes[other].shape.length === 0) {
      this.write(`${result}.multiply_scalar(${scalarLiteral(values[0])})`)
    } else this.write(`${result}.multiply_plain(${this.encoded(values, this.stemOf(other))})`)
  }

  private linear({ map, shape, operands }: Node & { kind: 'linear' }, result: string): void {
    const x = this.variables[operands[0]]
    const length = lengthOf(this.nodes[operands[0]].shape)
    const { height, rows, columns, weights } = map
    if (shape.length === 0) {
      this.copy(result, x)
      this.write(`${result}.multiply_plain(${this.encoded(denseMatrix(map, length), 'WEIGHTS')})`)
      this.write(`${result}.inner_sum(1, WIDTH)`)
    } else if (rows.length === height && rows.every((row, k) => row === k && weights[k] === 1)) {
      const positions = this.tables.refer(vectorLiteral(columns), 'POSITIONS')
      this.write(`${result} = select(encoder, ${x}, ${positions})`)
    } else if (height * length <= 2 * rows.length) {
      const matrix = tensorLiteral(denseMatrix(map, length), [height, length])
      this.write(
        `${result} = multiply_matrix(encoder, ${this.tables.refer(matrix, 'MATRIX')}, ${x})`,
      )
    } else {
      const entries = rows.map((row, k) => tuple([row, columns[k], numberLiteral(weights[k])]))
      const table = this.tables.refer(list('[', entries, ']', { packed: true }), 'ENTRIES')
      this.write(`${result} = transform(encoder, ${x}, ${table})`)
    }
  }

  private concat(node: Node, result: string): void {
    const { width } = this.layout
    const starts = startsOf(this.prepared.circuit, node.operands)
    const known = Array.from({ length: lengthOf(node.shape) }, (): Scalar => 0)
    let isFirst = true
    node.operands.forEach((operand, i) => {
      const values = this.clear(operand)
      if (values) return values.forEach((value, k) => (known[starts[i] + k] = value))
      const piece = isFirst ? result : this.namer.invent('piece')
      this.copy(piece, this.variables[operand])
      if (this.nodes[operand].shape.length === 0) {
        this.write(`${piece}.multiply_plain(encode(encoder, [0] * ${starts[i]} + [1]))`)
      } else if (starts[i] > 0) {
        this.write(`${piece}.rotate(${width - starts[i]})  # right by ${starts[i]}`)
      }
      if (!isFirst) this.write(`${result}.add(${piece})`)
      isFirst = false
    })
    if (!known.every(isZero)) this.write(`${result}.add_plain(${this.encoded(known)})`)
  }

  private approximate(node: NodeOf<'approximate'>, index: number, result: string): void {
    const { series, domain } = this.prepared.approximations.get(index)!
    const isBinary = node.operands.length > 1
    if (isBinary) this.addOrSubtract(node, result, true)
    const bounds = `domain=[${numberLiteral(domain.low)}, ${numberLiteral(domain.high)}]`
    const coefficients = list('[', series.map(numberLiteral), ']', { packed: true })
    const table = this.tables.name(
      list('Chebyshev(', [coefficients, bounds], ')'),
      node.fn.toUpperCase(),
    )
    const x = isBinary ? result : this.variables[node.operands[0]]
    this.write(`${result} = polynomial(encoder, ${x}, ${table}, length=${this.extent(node)})`)
    // The series of max and min is in the difference, and gives the distance from the second operand.
    if (node.fn === 'max' || node.fn === 'min') {
      this.addOrSubtract(
        { ...node, kind: 'subtract', operands: [index, node.operands[1]] },
        result,
        false,
      )
    }
  }

  private compute(node: Node, index: number, result: string): void {
    const [first] = node.operands
    const x = this.variables[first]
    const isOfScalar = this.nodes[first].shape.length === 0
    const inPlace = (call: string): void => {
      this.copy(result, x)
      if (call) this.write(call)
    }
    switch (node.kind) {
      case 'add':
      case 'subtract':
        return this.addOrSubtract(node, result, node.kind === 'subtract')
      case 'multiply':
        return this.multiply(node, result)
      case 'negate':
      case 'conjugate':
        return inPlace(`${result}.${node.kind}()`)
      case 'sum':
        return inPlace(isOfScalar ? '' : `${result}.inner_sum(1, WIDTH)`)
      case 'variance': {
        if (isOfScalar) return inPlace(`${result}.sub(${x})`)
        const { low, high } = this.prepared.reach[first]
        const figures = `length=${this.extent(this.nodes[first])}, middle=${numberLiteral((low + high) / 2)}`
        return this.write(`${result} = variance(encoder, ${x}, ${figures})`)
      }
      case 'power':
        if (node.exponent === 0) {
          return this.write(`${result} = encoder.encode_encrypt(tiled([1] * ${this.extent(node)}))`)
        }
        if (node.exponent === 2) return inPlace(`${result}.square()`)
        return inPlace(`functions.pow_in_place(${result}, ${node.exponent})`)
      case 'polynomial': {
        const table = this.tables.refer(
          `Polynomial(${trimmedLiteral(node.coefficients)})`,
          'POLYNOMIAL',
        )
        return this.write(
          `${result} = polynomial(encoder, ${x}, ${table}, length=${this.extent(node)})`,
        )
      }
      case 'linear':
        return this.linear(node, result)
      case 'concat':
        return this.concat(node, result)
      case 'approximate':
        return this.approximate(node, index, result)
      default:
        throw new Error(`HElayers has no ${node.kind}, and its check has let that pass`)
    }
  }
}
