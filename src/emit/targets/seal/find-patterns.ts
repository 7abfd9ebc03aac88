import { isComplex } from '../../../math/scalar.ts'
import { hasBatching } from '../../../model/parameters.ts'
import type { Plan, Step } from '../../../model/plan.ts'
import type { Diagonal, MatrixProduct, Pattern, RotateAndAdd, WeightedSum } from './patterns.ts'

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

const stepOf = ({ integer = 0 }: Step): number => integer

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

  rotateAndAdd(root: number): RotateAndAdd | null {
    const [steps, covers]: number[][] = [[], []]
    let at = root
    while (this.steps[at].op === 'add') {
      if (at !== root && !(this.isInner(at, root) && this.readers[at].length === 2)) break
      const [total, moved] = this.steps[at].operands.toSorted((a, b) => a - b)
      const rotation = this.steps[moved]
      const fits = isRotation(rotation) && rotation.operands[0] === total
      if (!(fits && this.isInner(moved, root) && this.readers[moved].length === 1)) break
      steps.push(stepOf(rotation))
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
    if (!data || data.blind !== undefined || (!data.source && data.values.some(isComplex)))
      return false
    return (data.reading === 'slots' || data.period === 1) && this.isInner(operands[1], root)
  }

  /** Reads a step as a sum, noting in `covered` the steps that make it. */
  private sumAt(top: number, root: number, covered: Set<number>, depth = 0): Sum | null {
    const sum: Sum = { products: [], switches: 0, rotated: [] }
    const pending = [top]
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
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
        sum.rotated.push({ sum: inner, step: stepOf(step) })
      } else return null
    }
    return sum
  }

  sumOfProducts(root: number): WeightedSum | MatrixProduct | null {
    if (!hasBatching(this.plan.parameters)) return null
    const covered = new Set<number>()
    const sum = this.sumAt(root, root, covered)
    if (!sum) return null
    const products = [...covered].filter((index) => this.steps[index].op === 'multiplyPlain')
    const encodes = products.map((index) => this.steps[index].operands[1])
    for (const index of encodes) if (this.isOnlyReadBy(index, covered)) covered.add(index)
    const isScalar = (index: number): boolean => this.steps[index].data?.period === 1
    return sum.rotated.length === 0 && sum.switches === 0 && encodes.every(isScalar)
      ? this.weightedSum(sum.products, covered)
      : this.matrixProduct(sum, root, products, covered)
  }

  private isOnlyReadBy(index: number, covered: Set<number>): boolean {
    return this.readers[index].every((reader) => covered.has(reader))
  }

  private weightedSum(products: number[], covered: Set<number>): WeightedSum | null {
    if (products.length < FEWEST.weights) return null
    return {
      kind: 'weightedSum',
      operands: products.map((product) => this.steps[product].operands[0]),
      covers: [...covered].sort((a, b) => a - b),
      weights: products.map((product) => this.steps[product].operands[1]),
    }
  }

  private matrixProduct(
    sum: Sum,
    root: number,
    products: number[],
    covered: Set<number>,
  ): MatrixProduct | null {
    if (products.length < FEWEST.diagonals) return null
    const switchesIn = (part: Sum): number[] => [
      ...(part.products.length > 0 ? [part.switches] : []),
      ...part.rotated.flatMap((inner) => switchesIn(inner.sum)),
    ]
    const [switches, ...others] = new Set(switchesIn(sum))
    if (others.length > 0) return null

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
    const babies = [...operands, ...turns]

    const babyOf = (step: number): number => babies.indexOf(this.steps[step].operands[0])
    const diagonalOf = (product: number): Diagonal => ({
      baby: babyOf(product),
      encode: this.steps[product].operands[1],
    })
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
        from: babyOf(turn),
        step: stepOf(this.steps[turn]),
      })),
      runs: [...unmoved, ...sum.rotated.map((inner) => runOf(inner.sum, inner.step))],
      switches,
    }
  }
}

/** The patterns among a plan's steps. None hides a step that is `kept`. */
export function findPatterns(plan: Plan, kept: ReadonlySet<number>): Pattern[] {
  const finder = new Finder(plan, kept)
  const patterns: Pattern[] = []
  const covered = new Set<number>()
  for (let root = plan.steps.length - 1; root >= 0; root--) {
    const pattern = covered.has(root)
      ? null
      : (finder.rotateAndAdd(root) ?? finder.sumOfProducts(root))
    if (!pattern) continue
    patterns.push(pattern)
    for (const step of pattern.covers) covered.add(step)
  }
  return patterns
}
