import type { Scalar } from '../math/scalar.ts'
import type { Places } from '../model/placement.ts'
import { chooseBabySteps, outwardFromZero, type BabyStepRule } from './baby-steps.ts'
import { constant, type SlotBuilder, type Term } from './builder.ts'
import {
  diagonalsOf,
  foldCount,
  weightPlacer,
  windowsOf,
  type Diagonal,
  type Transfer,
  type Window,
} from './diagonals.ts'
import { isClean, packed, type Packed } from './packed.ts'
import { fold, windowSum } from './sums.ts'

export interface Weights {
  /** The largest sum of magnitudes in a row. */
  gain: number
  /** For a map of ones: the number that takes their place. */
  factor: Scalar
  /** The plaintext with these weights in these slots. */
  place(places: Places): Term
}

/**
 * Any linear map of a secret, into any layout: a product with a matrix, a convolution, a sum, or
 * only a move. Depth 1, or 0 for a sum or a move that needs no mask; exact.
 */
export function linear(
  builder: SlotBuilder,
  x: Packed,
  transfer: Transfer,
  weights: Weights,
  diagonals = diagonalsOf(transfer) ?? [],
): Packed {
  const { target } = transfer
  const largest = x.parts.reduce<number>((most, part) => Math.max(most, builder.magnitude(part)), 0)
  const limit = weights.gain * largest
  const folded = (term: Term): Term =>
    fold(builder, term, target.period, foldCount(transfer), limit)

  const unmasked = windowsOf(transfer, diagonals, isClean(x))
  if (unmasked) {
    const parts = builder.repeat(unmasked.windows, (windows) =>
      folded(sumOfWindows(builder, x, windows, weights.factor)),
    )
    return packed(parts, target, unmasked.leftovers ? 'leftovers' : x.padding)
  }

  const { babyOf } = chooseBabySteps(diagonals, builder.keys)
  const placeWeights = weightPlacer(transfer, (shift) => shift - babyOf(shift))
  const babies = new BabySteps(builder, x, diagonals.flat(), babyOf)
  const parts = diagonals.map((own, part) => {
    const plaintexts = placeWeights(part, own).map((places) => weights.place(places))
    const products = own.map((diagonal, i) => ({
      giant: diagonal.shift - babyOf(diagonal.shift),
      baby: () => babies.of(diagonal),
      plaintext: plaintexts[i],
    }))
    const read = [...new Set(own.map((diagonal) => x.parts[diagonal.part]))]
    return builder.rejoin(folded(giantSteps(builder, products, limit)), read, weights.gain)
  })
  // A spread source has nothing in the slots that end up spare.
  return packed(parts, target, transfer.spread && x.padding === 'zero' ? 'zero' : 'residue')
}

/** The factor comes before the rotations, whose errors then count little beside a product's scale. */
function sumOfWindows(builder: SlotBuilder, x: Packed, windows: Window[], factor: Scalar): Term {
  return windows.reduce<Term>((total, { sources, start, stride, count }) => {
    const stacked = sources
      .map(({ part, swapped }) => (swapped ? builder.flip(x.parts[part]) : x.parts[part]))
      .reduce((a, b) => builder.add(a, b))
    const moved = builder.rotateWithFewKeys(builder.multiply(stacked, constant(factor)), start)
    return builder.add(total, windowSum(builder, moved, stride, count))
  }, builder.zero)
}

/** The rotations of each part of a source, made when the first diagonal asks for one of them. */
class BabySteps {
  private readonly builder: SlotBuilder
  private readonly x: Packed
  private readonly babyOf: BabyStepRule
  private readonly steps: number[][] = []
  private readonly made: Map<number, Term>[] = []

  constructor(builder: SlotBuilder, x: Packed, diagonals: Diagonal[], babyOf: BabyStepRule) {
    this.builder = builder
    this.x = x
    this.babyOf = babyOf
    for (const { part, swapped, shift } of diagonals)
      (this.steps[2 * part + Number(swapped)] ??= []).push(babyOf(shift))
  }

  of({ part, swapped, shift }: Diagonal): Term {
    const key = 2 * part + Number(swapped)
    this.made[key] ??= this.make(this.builder.isolate(this.x.parts[part]), swapped, this.steps[key])
    return this.made[key].get(this.babyOf(shift)) ?? this.builder.zero
  }

  private make(part: Term, swapped: boolean, steps: number[]): Map<number, Term> {
    const { builder } = this
    const source = swapped ? builder.flip(part) : part
    const babies = new Map([[0, source]])
    for (const run of outwardFromZero(steps)) {
      run.reduce((previous, step, i) => {
        const moved =
          i === 0
            ? builder.rotateWithFewKeys(previous, step)
            : builder.rotate(previous, step - run[i - 1])
        babies.set(step, moved)
        return moved
      }, source)
    }
    return babies
  }
}

interface Product {
  giant: number
  baby: () => Term
  plaintext: Term
}

/** The sum of the products, each rotated by its giant step, by Horner's rule. */
function giantSteps(builder: SlotBuilder, products: Product[], limit: number): Term {
  const groups = new Map<number, [Term, Term][]>()
  for (const { giant, baby, plaintext } of products) {
    const group = groups.get(giant) ?? []
    groups.set(giant, group)
    group.push([baby(), plaintext])
  }
  const plus = (a: Term, b: Term): Term => builder.bound(builder.add(a, b), limit)
  const sumOf = (giant: number): Term =>
    (groups.get(giant) ?? []).reduce<Term>(
      (total, [baby, plaintext]) => plus(total, builder.multiply(baby, plaintext)),
      builder.zero,
    )
  const horner = (run: number[]): Term =>
    run.reduceRight<Term>(
      (rest, giant, i) => builder.rotate(plus(rest, sumOf(giant)), giant - (run[i - 1] ?? 0)),
      builder.zero,
    )
  return outwardFromZero(groups.keys()).map(horner).reduce(plus, sumOf(0))
}
