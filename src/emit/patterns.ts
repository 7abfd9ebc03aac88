import { isComplex, isZero, type Scalar } from '../math/scalar.ts'
import { hasBatching, slotCount } from '../model/parameters.ts'
import type { Plan, Step } from '../model/plan.ts'
import { firstSlots } from '../model/values.ts'

// Runs of calls that one function over a table can make. Each gives a new ciphertext and leaves its
// operands as they were. Sums may be taken in another order, which changes no bit of the result.
// A rotation is rotateVector under CKKS and rotateRows otherwise. All weights are real.

/** `total = operands[0]`; for each step, `total += rotate(total, step)`. */
interface RotateAndAdd {
  kind: 'rotateAndAdd'
  steps: number[]
}

/** The sum of `operands[i] * weights[i]`, each weight filling every slot. */
interface WeightedSum {
  kind: 'weightedSum'
  weights: Scalar[]
  /** Under CKKS: the scale of each weight, and the level of them all. */
  encoding: { scales: number[]; level: number } | null
}

/**
 * One row of a matrix product's table: `values`, then zeros, starting again every `period` slots.
 * It holds one diagonal of the matrix, or several side by side (see kernels/strips.ts).
 */
export interface Diagonal {
  baby: number
  values: Scalar[]
  /** Where it differs from the product's. Only for a dialect that takes `mixedScales`. */
  scale?: number
}

/**
 * Halevi and Shoup's product by diagonals:
 *
 *     babies = operands; for each of babySteps: babies.push(rotate(babies[from], step))
 *     for each run: sum = 0; for each of its groups:
 *       for each diagonal: sum += babies[baby] * encode(values)
 *       if giantStep is not 0: sum = rotate(sum, giantStep)
 *     the result is the total of the runs' sums
 *
 * The first group of a run has a diagonal; a later one may have none.
 */
export interface MatrixProduct {
  kind: 'matrixProduct'
  babySteps: { from: number; step: number }[]
  runs: { diagonals: Diagonal[]; giantStep: number }[][]
  period: number
  /**
   * How many levels the sum of each group's diagonals goes down before it is added to `sum`.
   * Above 0 only for a dialect that takes `switchedGroups`.
   */
  switches: number
  /** Under CKKS: of every diagonal. */
  encoding: { scale: number; level: number } | null
}

export type Shape = RotateAndAdd | WeightedSum | MatrixProduct

export type Pattern<Kind extends Shape = Shape> = Kind & {
  /** The steps that it reads. */
  operands: number[]
  /** The steps that it stands for, in order. The last gives its result. */
  covers: number[]
}

const FEWEST = { rotations: 2, weights: 3, diagonals: 4 }

/** A sum of products, and of rotated sums. */
interface Sum {
  products: number[]
  /** How often the sum of `products` is switched down before anything else is added. */
  switches: number
  rotated: { sum: Sum; step: number }[]
}

const isRotation = ({ op, integer }: Step): boolean =>
  (op === 'rotateRows' || op === 'rotateVector') && integer !== 0

class Finder {
  private readonly plan: Plan
  private readonly steps: Step[]
  private readonly readers: number[][]
  private readonly kept: ReadonlySet<number>

  constructor(plan: Plan, kept: ReadonlySet<number>) {
    this.plan = plan
    this.steps = plan.steps
    this.kept = kept
    this.readers = plan.steps.map(() => [])
    plan.steps.forEach(({ operands }, i) => operands.forEach((o) => this.readers[o].push(i)))
  }

  /** Whether a step can vanish into the pattern that ends at `root`, if nothing else reads it. */
  private isInner(index: number, root: number): boolean {
    const [step, last] = [this.steps[index], this.steps[root]]
    return (
      !this.kept.has(index) &&
      step.span.line === last.span.line &&
      (step.result !== 'ciphertext' || step.keySet === last.keySet) &&
      (step.name === undefined || step.name === last.name)
    )
  }

  rotateAndAdd(root: number): Pattern<RotateAndAdd> | null {
    const [steps, covers]: number[][] = [[], []]
    let at = root
    while (this.steps[at].op === 'add') {
      if (at !== root && !(this.isInner(at, root) && this.readers[at].length === 2)) break
      const [total, moved] = this.steps[at].operands.toSorted((a, b) => a - b)
      const rotation = this.steps[moved]
      const fits = isRotation(rotation) && rotation.operands[0] === total
      if (!(fits && this.isInner(moved, root) && this.readers[moved].length === 1)) break
      steps.push(rotation.integer!)
      covers.push(at, moved)
      at = total
    }
    if (steps.length < FEWEST.rotations) return null
    const order = { steps: steps.toReversed(), covers: covers.toReversed() }
    return { kind: 'rotateAndAdd', operands: [at], ...order }
  }

  private isConstantProduct({ op, operands }: Step, root: number): boolean {
    if (op !== 'multiplyPlain') return false
    const { data } = this.steps[operands[1]]
    if (!data || data.input || data.blind !== undefined || data.values.some(isComplex)) return false
    return (data.reading === 'slots' || data.period === 1) && this.isInner(operands[1], root)
  }

  /** Reads a step as a sum, noting in `covered` the steps that make it. */
  private sumAt(top: number, root: number, covered: Set<number>, depth = 0): Sum | null {
    const sum: Sum = { products: [], switches: 0, rotated: [] }
    for (const pending = [top]; pending.length > 0;) {
      const index = pending.pop()!
      const step = this.steps[index]
      if (index !== root && !(this.isInner(index, root) && this.readers[index].length === 1)) {
        return null
      }
      covered.add(index)
      if (step.op === 'add') pending.push(...step.operands.toReversed())
      else if (this.isConstantProduct(step, root) && sum.switches === 0) sum.products.push(index)
      else if (step.op === 'modSwitchToNext' && index !== root && sum.products.length === 0) {
        const inner = this.sumAt(step.operands[0], root, covered, depth + 1)
        if (!inner || inner.rotated.length > 0) return null
        Object.assign(sum, { products: inner.products, switches: inner.switches + 1 })
      } else if (isRotation(step) && depth < 1024) {
        const inner = this.sumAt(step.operands[0], root, covered, depth + 1)
        if (!inner || inner.rotated.length > 1) return null
        sum.rotated.push({ sum: inner, step: step.integer! })
      } else return null
    }
    return sum
  }

  sumOfProducts(root: number): Pattern<WeightedSum> | Pattern<MatrixProduct> | null {
    if (!hasBatching(this.plan.parameters)) return null
    const covered = new Set<number>()
    const sum = this.sumAt(root, root, covered)
    if (!sum) return null
    const products = [...covered].filter((index) => this.steps[index].op === 'multiplyPlain')
    const encodes = products.map((index) => this.steps[index].operands[1])
    if (new Set(encodes.map((index) => this.steps[index].level)).size > 1) return null
    for (const index of encodes) if (this.isOnlyReadBy(index, covered)) covered.add(index)
    const isScalar = (index: number): boolean => this.steps[index].data!.period === 1
    return sum.rotated.length === 0 && sum.switches === 0 && encodes.every(isScalar)
      ? this.weightedSum(sum.products, covered)
      : this.matrixProduct(sum, root, products, covered)
  }

  private isOnlyReadBy(index: number, covered: Set<number>): boolean {
    return this.readers[index].every((reader) => covered.has(reader))
  }

  private encodeOf(product: number): Step {
    return this.steps[this.steps[product].operands[1]]
  }

  private weightedSum(products: number[], covered: Set<number>): Pattern<WeightedSum> | null {
    if (products.length < FEWEST.weights) return null
    const encodes = products.map((product) => this.encodeOf(product))
    const { level } = encodes[0]
    return {
      kind: 'weightedSum',
      operands: products.map((product) => this.steps[product].operands[0]),
      covers: [...covered].sort((a, b) => a - b),
      weights: encodes.map(({ data }) => data!.values[0]),
      encoding: level === undefined ? null : { scales: encodes.map(({ scale }) => scale!), level },
    }
  }

  private matrixProduct(
    sum: Sum,
    root: number,
    products: number[],
    covered: Set<number>,
  ): Pattern<MatrixProduct> | null {
    const encodes = products.map((product) => this.encodeOf(product))
    const { scale, level } = encodes[0]
    if (products.length < FEWEST.diagonals) return null
    const switchesIn = (part: Sum): number[] => [
      ...(part.products.length > 0 ? [part.switches] : []),
      ...part.rotated.flatMap((inner) => switchesIn(inner.sum)),
    ]
    const [switches, ...others] = new Set(switchesIn(sum))
    if (others.length > 0) return null
    const slots = slotCount(this.plan.parameters)
    const periods = encodes.map(({ data }) => data!.period ?? slots)
    const period = periods.reduce((a, b) => Math.max(a, b))
    if (periods.some((other) => period % other !== 0)) return null

    // A rotation that only this product reads is one of its baby steps.
    const sources = new Set(products.map((product) => this.steps[product].operands[0]))
    const turns: number[] = []
    for (let at = root - 1, first = Math.min(...sources); at >= first; at--) {
      const step = this.steps[at]
      if (!sources.has(at) || !isRotation(step)) continue
      if (!(this.isInner(at, root) && this.isOnlyReadBy(at, covered))) continue
      covered.add(at)
      turns.unshift(at)
      sources.add(step.operands[0])
      first = Math.min(first, step.operands[0])
    }
    if (turns.length === 0 && sum.rotated.length === 0) return null
    const operands = [...sources].filter((index) => !covered.has(index)).sort((a, b) => a - b)
    const babies = new Map([...operands, ...turns].map((index, baby) => [index, baby]))

    const diagonalOf = (product: number): Diagonal => {
      const zero = level === undefined ? 0n : 0
      const values = firstSlots(this.encodeOf(product).data!, period, zero)
      values.length = Math.max(1, values.findLastIndex((value) => !isZero(value)) + 1)
      const own = this.encodeOf(product).scale
      const baby = babies.get(this.steps[product].operands[0])!
      return { baby, values, ...(own !== scale && { scale: own }) }
    }
    const runOf = (part: Sum, giantStep: number): MatrixProduct['runs'][number] => [
      ...part.rotated.flatMap((inner) => runOf(inner.sum, inner.step)),
      { diagonals: part.products.map(diagonalOf).sort((a, b) => a.baby - b.baby), giantStep },
    ]
    const unmoved = sum.products.length > 0 ? [runOf({ ...sum, rotated: [] }, 0)] : []
    return {
      kind: 'matrixProduct',
      operands,
      covers: [...covered].sort((a, b) => a - b),
      babySteps: turns.map((turn) => ({
        from: babies.get(this.steps[turn].operands[0])!,
        step: this.steps[turn].integer!,
      })),
      runs: [...unmoved, ...sum.rotated.map((inner) => runOf(inner.sum, inner.step))],
      period,
      switches,
      encoding: level === undefined ? null : { scale: scale!, level },
    }
  }
}

export const hasMixedScales = (shape: Shape): boolean =>
  shape.kind === 'matrixProduct' &&
  shape.runs.flat().some(({ diagonals }) => diagonals.some(({ scale }) => scale !== undefined))

/** The patterns of the given kinds, by their last step. None hides a step that is `kept`. */
export function findPatterns(
  plan: Plan,
  kept: ReadonlySet<number>,
  kinds: ReadonlySet<string>,
): Map<number, Pattern> {
  const finder = new Finder(plan, kept)
  const patterns = new Map<number, Pattern>()
  const covered = new Set<number>()
  for (let root = plan.steps.length - 1; root >= 0; root--) {
    if (covered.has(root)) continue
    const pattern = finder.rotateAndAdd(root) ?? finder.sumOfProducts(root)
    if (!pattern || !kinds.has(pattern.kind)) continue
    if (hasMixedScales(pattern) && !kinds.has('mixedScales')) continue
    if ('switches' in pattern && pattern.switches > 0 && !kinds.has('switchedGroups')) continue
    patterns.set(root, pattern)
    for (const step of pattern.covers) covered.add(step)
  }
  return patterns
}
