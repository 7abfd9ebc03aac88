// Interval arithmetic takes each use of a value as independent, so x * (1 - x) comes out too wide.
// Following x piece by piece through the elementwise steps on it mends most of that.
import { at, hullAlong, tabulate, type Bounds } from '../../math/bounds.ts'
import { split, type Interval } from '../../math/interval.ts'
import { workOut } from './memo.ts'

const PIECES = 32
/** Intervals worked out in one circuit. Past this, ranges are wider than they need be. */
const MOST_WORK = 2 ** 22
const LONGEST_WALK = 256

/** What the pieces need to know of a node. */
export interface Followed {
  bounds: Bounds
  integers: boolean
  /** Set where the node is an elementwise function of its operands and nothing else. */
  step: { operands: number[]; apply: (operands: Bounds[]) => Bounds } | null
  isConstant: boolean
}

interface Lineage {
  /** The nearest and the furthest node of which this one is an elementwise function. */
  parent: number
  root: number
}

export class Pieces {
  private readonly lineages: Lineage[] = []
  /** By the node that was cut, then by node: bounds with a last axis for the pieces. */
  private readonly cuts = new Map<number, Map<number, Bounds>>()
  private work = 0
  private readonly nodeAt: (index: number) => Followed

  constructor(nodeAt: (index: number) => Followed) {
    this.nodeAt = nodeAt
  }

  /** Notes a node, and bounds it by pieces if it reads one value more than once. */
  follow(index: number, readsTwice: boolean): Bounds | null {
    const { step, bounds } = this.nodeAt(index)
    const varying = step?.operands.filter((operand) => !this.nodeAt(operand).isConstant) ?? []
    const [first, second = first] = varying
    const root = this.lineages[first]?.root
    if (varying.length === 0 || root !== this.lineages[second].root) {
      this.lineages[index] = { parent: index, root: index }
      return null
    }
    const parent = this.commonAncestor(first, second) ?? root
    this.lineages[index] = { parent, root }
    const isAffordable = this.work + PIECES * bounds.low.length <= MOST_WORK
    return (first !== second || readsTwice) && isAffordable ? this.byPieces(index, parent) : null
  }

  private commonAncestor(a: number, b: number): number | null {
    let [early, late] = [Math.min(a, b), Math.max(a, b)]
    for (let steps = 0; steps < LONGEST_WALK && early !== late; steps++) {
      const { parent } = this.lineages[late]
      late = Math.max(early, parent)
      early = Math.min(early, parent)
    }
    return early === late ? early : null
  }

  private byPieces(last: number, cut: number): Bounds {
    const known = this.cuts.get(cut) ?? new Map([[cut, inPieces(this.nodeAt(cut))]])
    this.cuts.set(cut, known)
    const needs = (index: number): number[] => this.nodeAt(index).step?.operands ?? []
    const pieces = workOut(known, last, needs, (index, piecesOf) => {
      const { step, bounds } = this.nodeAt(index)
      if (!step) return { ...bounds, shape: [...bounds.shape, 1] }
      this.work += PIECES * bounds.low.length
      return step.apply(step.operands.map(piecesOf))
    })
    return { ...hullAlong(pieces, pieces.shape.length - 1), shape: pieces.shape.slice(0, -1) }
  }
}

function inPieces({ bounds, integers }: Followed): Bounds {
  let pieces: Interval[] = []
  return tabulate([...bounds.shape, PIECES], (i) => {
    if (i % PIECES === 0) pieces = split(at(bounds, i / PIECES), PIECES, integers)
    return pieces[i % PIECES]
  })
}
