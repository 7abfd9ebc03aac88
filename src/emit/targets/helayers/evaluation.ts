import { isZero, negate, type Scalar } from '../../../math/scalar.ts'
import type { NodeOf } from '../../../model/circuit.ts'
import { firstSlots, lengthOf } from '../../../model/values.ts'
import { define, perform, type Datum, type Statement } from '../../module/module.ts'
import { code, ref, type Part, type Snippet } from '../../module/snippet.ts'
import { PYTHON } from '../../printers/python.ts'
import type { Call } from '../../program/flow.ts'
import type { Tables } from '../../program/tables.ts'
import { startsOf, type FlatPrepared, type Formula } from './layout.ts'

const { call } = PYTHON
const ENCODER = ref('encoder')

const valuesOf = ({ data, shape }: NodeOf<'input' | 'constant'>): Scalar[] =>
  firstSlots({ values: Array.from(data.values), period: data.period }, lengthOf(shape), 0)

/** HElayers has overloads for integers, and those are narrow. */
function scalarLiteral(x: Scalar): string {
  const text = PYTHON.number(x)
  return /^-?\d{7,}$/.test(text) ? `${text}.0` : text
}

/** The nodes that a formula reads, but for constants. The one that it can overwrite comes first. */
export function readBy(nodes: Formula[], node: Formula): number[] {
  const read = [
    ...node.operands,
    ...(node.kind === 'linear' && node.given ? [node.given.node] : []),
  ]
  const isClear = (index: number): number => Number(nodes[index].holds === 'data')
  return read
    .filter((index) => nodes[index].kind !== 'constant')
    .sort((a, b) => isClear(a) - isClear(b))
}

/** Spells one node of a circuit as calls on CTiles, which change their object. */
export class Evaluation {
  private readonly prepared: FlatPrepared
  private readonly nodes: Formula[]
  private readonly width: number
  private readonly tables: Tables
  private readonly node: Formula
  private readonly index: number
  private readonly spelled: Call
  private readonly read: number[]

  constructor(prepared: FlatPrepared, width: number, tables: Tables, index: number, spelled: Call) {
    this.prepared = prepared
    this.nodes = prepared.circuit.nodes
    this.width = width
    this.tables = tables
    this.index = index
    this.node = this.nodes[index]
    this.spelled = spelled
    this.read = readBy(this.nodes, this.node)
  }

  private valueOf(operand: number): Snippet {
    return this.spelled.operands[this.read.indexOf(operand)]
  }

  private table(value: Datum, stem: string): Snippet {
    return this.tables.constant({ kind: 'table', value }, stem)
  }

  private change(method: string, ...operands: Part[]): Statement {
    return perform(call(code`${ref(this.spelled.result)}.${method}`, ...operands))
  }

  private giving(value: Snippet): Statement[] {
    return [define(this.spelled.result, value)]
  }

  /** Makes the result a copy of the first operand, unless it is that already. */
  private start(): Statement[] {
    return this.spelled.inPlace ? [] : this.giving(call(ref('CTile'), this.spelled.operands[0]))
  }

  /** How many slots of each repeat the result takes. */
  private extent(): Part {
    return this.node.shape.length === 0 ? ref('WIDTH') : lengthOf(this.node.shape)
  }

  /** A scalar must not reach into the padding of a vector that it is added to. */
  private spills(operand: number): boolean {
    const { shape } = this.node
    return (
      this.nodes[operand].shape.length === 0 && shape.length > 0 && lengthOf(shape) < this.width
    )
  }

  private fitted(operand: number): Snippet {
    const value = this.valueOf(operand)
    return this.spills(operand) ? call(ref('cut_to'), ENCODER, value, this.extent()) : value
  }

  /** The number of a constant scalar. */
  private scalarOf(operand: number): Scalar | null {
    const node = this.nodes[operand]
    return node.kind === 'constant' && node.shape.length === 0 ? valuesOf(node)[0] : null
  }

  /** A clear operand, in the slots of the result. */
  private numbersOf(operand: number): Snippet {
    const node = this.nodes[operand]
    if (node.kind === 'constant' && node.shape.length > 0)
      return this.table(valuesOf(node), node.name ?? 'values')
    const value =
      node.kind === 'constant' ? PYTHON.number(valuesOf(node)[0]) : this.valueOf(operand)
    return call(ref('spread'), value, PYTHON.list(this.node.shape))
  }

  private encoded(operand: number): Snippet {
    return call(ref('encode'), ENCODER, this.numbersOf(operand))
  }

  private addend(other: number, subtracts: boolean): Statement {
    const method = subtracts ? 'sub' : 'add'
    const scalar = this.scalarOf(other)
    if (this.nodes[other].holds !== 'data') return this.change(method, this.fitted(other))
    if (scalar === null || this.spills(other))
      return this.change(`${method}_plain`, this.encoded(other))
    return this.change('add_scalar', scalarLiteral(subtracts ? negate(scalar) : scalar))
  }

  private addOrSubtract(subtracts: boolean): Statement[] {
    const [[base], [left, right]] = [this.read, this.node.operands]
    const isReversed = base !== left
    return [
      ...(this.spills(base) ? this.giving(this.fitted(base)) : this.start()),
      ...(subtracts && isReversed ? [this.change('negate')] : []),
      this.addend(isReversed ? left : right, subtracts && !isReversed),
    ]
  }

  private factor(): Statement {
    const [[base], [left, right]] = [this.read, this.node.operands]
    const other = base === left ? right : left
    const scalar = this.scalarOf(other)
    if (other === base) return this.change('square')
    if (this.nodes[other].holds !== 'data') return this.change('multiply', this.valueOf(other))
    return scalar === null
      ? this.change('multiply_plain', this.encoded(other))
      : this.change('multiply_scalar', scalarLiteral(scalar))
  }

  private concat(): Statement[] {
    const { operands, shape } = this.node
    const starts = startsOf(this.prepared.circuit, operands)
    const known = Array<Scalar>(lengthOf(shape)).fill(0)
    const [pieces, others]: [Snippet[], Statement[]] = [[], []]
    operands.forEach((operand, i) => {
      const node = this.nodes[operand]
      if (node.kind === 'constant')
        return valuesOf(node).forEach((value, k) => (known[starts[i] + k] = value))
      const value = this.valueOf(operand)
      if (node.holds === 'data')
        others.push(
          this.change(
            'add_plain',
            call(ref('encode'), ENCODER, code`[0] * ${starts[i]} + ${value}.ravel().tolist()`),
          ),
        )
      else
        pieces.push(
          node.shape.length === 0
            ? call(ref('cut_to'), ENCODER, value, 1, starts[i])
            : call(ref('moved_to'), value, starts[i]),
        )
    })
    if (!known.every(isZero))
      others.push(
        this.change('add_plain', call(ref('encode'), ENCODER, this.table(known, 'values'))),
      )
    return [
      ...this.giving(pieces[0]),
      ...pieces.slice(1).map((piece) => this.change('add', piece)),
      ...others,
    ]
  }

  private polynomial(x: Snippet, series: Snippet): Statement[] {
    return this.giving(call(ref('polynomial'), ENCODER, x, series, code`length=${this.extent()}`))
  }

  private approximate(fn: string): Statement[] {
    const fit = this.prepared.approximations.get(this.index)
    if (!fit) throw new Error(`${fn} has no polynomial`)
    const { operands } = this.node
    const bounds = `domain=[${PYTHON.number(fit.domain.low)}, ${PYTHON.number(fit.domain.high)}]`
    const series = call(ref('Chebyshev'), this.table(fit.series, fn), bounds)
    if (operands.length === 1) return this.polynomial(this.spelled.operands[0], series)
    // The series of max and min is in the difference, and gives the distance from the second operand.
    const ending = fn === 'max' || fn === 'min' ? [this.addend(operands[1], false)] : []
    return [
      ...this.addOrSubtract(true),
      ...this.polynomial(ref(this.spelled.result), series),
      ...ending,
    ]
  }

  statements(): Statement[] {
    const { node } = this
    const [x, weights] = this.spelled.operands
    const encrypted = (values: Snippet): Statement[] =>
      this.giving(code`${ENCODER}.encode_encrypt(${call(ref('tiled'), values)})`)
    if (node.kind === 'input' || node.kind === 'encrypt') {
      const values = node.kind === 'input' && !x ? this.table(valuesOf(node), 'values') : x
      return encrypted(node.shape.length === 0 ? call(ref('spread'), values, '[]') : values)
    }
    if (node.kind === 'add' || node.kind === 'subtract')
      return this.addOrSubtract(node.kind === 'subtract')
    if (node.kind === 'multiply') return [...this.start(), this.factor()]
    if (node.kind === 'negate' || node.kind === 'conjugate')
      return [...this.start(), this.change(node.kind)]
    if (node.kind === 'concat') return this.concat()
    if (node.kind === 'approximate') return this.approximate(node.fn)
    if (node.kind === 'polynomial')
      return this.polynomial(
        x,
        call(ref('Polynomial'), this.table(node.coefficients, 'coefficients')),
      )
    if (node.kind === 'sum') {
      const isOfScalar = this.nodes[node.operands[0]].shape.length === 0
      return [...this.start(), ...(isOfScalar ? [] : [this.change('inner_sum', 1, ref('WIDTH'))])]
    }
    if (node.kind === 'power') {
      if (node.exponent === 0) return encrypted(code`[1] * ${this.extent()}`)
      const raising = perform(
        code`${ref('functions')}.pow_in_place(${ref(this.spelled.result)}, ${node.exponent})`,
      )
      return [...this.start(), node.exponent === 2 ? this.change('square') : raising]
    }
    if (node.kind !== 'linear')
      throw new Error(`HElayers has no ${node.kind}, and its check has let that pass`)
    const { map, given, shape } = node
    const entries = map.rows.map((row, k) => [
      row,
      map.columns[k],
      given ? given.indices[k] : map.weights[k],
    ])
    const name = shape.length === 0 ? 'weighted_total' : 'transform'
    return this.giving(
      call(ref(name), ENCODER, x, this.table(entries, 'entries'), ...(given ? [weights] : [])),
    )
  }
}
