// After two linear steps an interval for each element is too wide, since the elements in between
// cannot all be at their ends at once. An affine form keeps each element as a constant plus a
// weighted sum of unknowns: the elements of inputs, and of the last steps that were not linear.
import { expand, tabulate, type Bounds } from '../../math/bounds.ts'
import { upTo } from '../../math/indexing.ts'
import { lengthOf, type Shape } from '../../model/values.ts'
import type { Use } from '../../primitives/primitive.ts'
import { primitiveOf } from '../../primitives/table.ts'
import { affineIn, contributionOf, fansOut, treatsRowsAlike } from './affine-steps.ts'
import type { Bounded } from './arrays.ts'
import { workOut } from './memo.ts'

// Past these, in one circuit, a node is its own unknown. That is sound, but wider than it need be.
const MOST_PRODUCTS = 2 ** 25
const MOST_TERMS = 2 ** 22
const MOST_ELEMENTS = 2 ** 16
/** A larger batch is worked out for its first row alone. */
const SMALL = 256

/** Element i is `constants[i]` plus the terms from `starts[i]` up to `starts[i + 1]`. */
interface Form {
  constants: Float64Array
  starts: Int32Array
  unknowns: ArrayLike<number>
  weights: ArrayLike<number>
}

/** What the forms need to know of a node. */
export interface Formed extends Bounded {
  /** Set where the node is a primitive of its operands and nothing else. */
  use: (Use & { operands: number[] }) | null
}

interface Lineage {
  /** The positions of the operands that it is affine in. */
  positions: number[]
  /** The first and the last node whose elements can be its unknowns. */
  first: number
  last: number
  /** Whether two of its elements can have an unknown in common. */
  isShared: boolean
}

const firstRow = (shape: Shape, rows: number): Shape => (rows > 1 ? shape.with(0, 1) : shape)

export class AffineForms {
  private readonly lineages: Lineage[] = []
  /** By how many rows each stands for, then by node. Null for one that is too large. */
  private readonly forms = new Map<number, Map<number, Form | null>>()
  private readonly lows: number[] = []
  private readonly highs: number[] = []
  /** For each unknown, where the latest term in it lies in the form that is being made. */
  private readonly places: number[] = []
  private products = 0
  private terms = 0
  private readonly nodeAt: (index: number) => Formed

  constructor(nodeAt: (index: number) => Formed) {
    this.nodeAt = nodeAt
  }

  /** Notes a node, and bounds it by its form if some of its terms can cancel. */
  follow(index: number): Bounds | null {
    const { use, shape } = this.nodeAt(index)
    const operands = use?.operands.map(this.nodeAt) ?? []
    const positions = use ? affineIn(use, operands) : []
    const varying = positions.filter((position) => !operands[position].values)
    if (!use || varying.length === 0) {
      this.lineages[index] = { positions: [], first: index, last: index, isShared: false }
      return null
    }
    const parents = varying.map((position) => this.lineages[use.operands[position]])
    const overlap = parents.some(
      ({ first, last }, i) => i > 0 && first <= parents[i - 1].last && last >= parents[i - 1].first,
    )
    const inherited = parents.some(({ isShared }) => isShared)
    this.lineages[index] = {
      positions,
      first: parents.reduce((least, { first }) => Math.min(least, first), index),
      last: parents.reduce((most, { last }) => Math.max(most, last), 0),
      isShared: inherited || overlap || varying.some((at) => fansOut(use, operands[at].shape)),
    }
    const { family } = primitiveOf(use)
    if (!(family === 'linear' ? inherited : family === 'elementwise' && overlap)) return null
    const rows = lengthOf(shape) > SMALL || operands.some(isLarge) ? this.rowsOf(index) : 1
    const form = this.formOf(index, rows)
    return form && this.boundsOf(form, firstRow(shape, rows))
  }

  private rowsOf(index: number): number {
    const { use, shape, bounds } = this.nodeAt(index)
    const isBatch =
      use && bounds.shape[0] === 1 && treatsRowsAlike(use, use.operands.map(this.nodeAt))
    return isBatch ? shape[0] : 1
  }

  private formOf(last: number, rows: number): Form | null {
    const known = this.forms.get(rows) ?? new Map<number, Form | null>()
    this.forms.set(rows, known)
    const needs = (index: number): number[] => {
      const { use } = this.nodeAt(index)
      if (!use || (rows > 1 && this.rowsOf(index) !== rows)) return []
      const read = this.lineages[index].positions.map((position) => use.operands[position])
      return read.filter((operand) => !this.nodeAt(operand).values)
    }
    return workOut(known, last, needs, (index, formOf) => {
      const shape = firstRow(this.nodeAt(index).shape, rows)
      if (lengthOf(shape) > MOST_ELEMENTS || this.terms + lengthOf(shape) > MOST_TERMS) return null
      this.terms += lengthOf(shape)
      const composed = needs(index).length > 0 ? this.composed(index, rows, formOf) : null
      return composed ?? this.asUnknowns(expand(this.nodeAt(index).bounds, shape))
    })
  }

  private asUnknowns({ low, high }: Bounds): Form {
    const unknowns = upTo(low.length).map((i) => this.lows.length + i)
    low.forEach((end, i) => {
      this.lows.push(end)
      this.highs.push(high[i])
      this.places.push(-1)
    })
    const [constants, weights] = [0, 1].map((x) => new Float64Array(low.length).fill(x))
    return { constants, starts: upTo(low.length + 1), unknowns, weights }
  }

  private composed(
    index: number,
    rows: number,
    formOf: (node: number) => Form | null,
  ): Form | null {
    const { use: whole } = this.nodeAt(index)
    if (!whole) return null
    const use = { ...whole, shape: firstRow(whole.shape, rows) }
    const isElementwise = primitiveOf(use).family === 'elementwise'
    const operands = use.operands.map(this.nodeAt).map((operand, position) => {
      const hasRows = isElementwise ? operand.shape.length === use.shape.length : position === 0
      return hasRows ? { ...operand, shape: firstRow(operand.shape, rows) } : operand
    })
    const length = lengthOf(use.shape)
    const parts = []
    let products = 0
    for (const position of this.lineages[index].positions) {
      const { values, bounds, shape } = operands[position]
      const form = values ? constantForm(expand(bounds, shape).low) : formOf(use.operands[position])
      if (!form) return null
      const contribution = contributionOf(use, operands, position)
      const { terms } = contribution.map
      products += length * terms * (1 + form.unknowns.length / form.constants.length)
      if (this.products + products > MOST_PRODUCTS) return null
      parts.push({
        ...contribution,
        form,
        columns: new Int32Array(terms),
        at: new Int32Array(terms),
      })
    }
    this.products += products

    const [constants, starts] = [new Float64Array(length), new Int32Array(length + 1)]
    const [unknowns, weights]: number[][] = [[], []]
    const addElement = (result: number, form: Form, element: number, factor: number): void => {
      constants[result] += factor * form.constants[element]
      for (let term = form.starts[element]; term < form.starts[element + 1]; term++) {
        const unknown = form.unknowns[term]
        const place = this.places[unknown]
        if (place >= starts[result] && unknowns[place] === unknown) {
          weights[place] += factor * form.weights[term]
        } else {
          this.places[unknown] = unknowns.push(unknown) - 1
          weights.push(factor * form.weights[term])
        }
      }
    }
    for (let result = 0; result < length; result++) {
      for (const { map, weights: factors, sign, form, columns, at } of parts) {
        map.row(result, columns, at)
        for (let k = 0; k < map.terms; k++) {
          const factor = factors ? factors[at[k]] : sign
          if (columns[k] >= 0 && factor !== 0) addElement(result, form, columns[k], factor)
        }
      }
      starts[result + 1] = unknowns.length
      if (this.terms + unknowns.length > MOST_TERMS) return null
    }
    this.terms += unknowns.length
    return { constants, starts, unknowns, weights }
  }

  private boundsOf({ constants, starts, unknowns, weights }: Form, shape: Shape): Bounds {
    return tabulate(shape, (i) => {
      const range = { low: constants[i], high: constants[i] }
      for (let term = starts[i]; term < starts[i + 1]; term++) {
        if (weights[term] === 0) continue
        const a = weights[term] * this.lows[unknowns[term]]
        const b = weights[term] * this.highs[unknowns[term]]
        range.low += Math.min(a, b)
        range.high += Math.max(a, b)
      }
      return range
    })
  }
}

const isLarge = ({ shape, values }: Bounded): boolean => !values && lengthOf(shape) > SMALL

function constantForm(constants: Float64Array): Form {
  return { constants, starts: new Int32Array(constants.length + 1), unknowns: [], weights: [] }
}
