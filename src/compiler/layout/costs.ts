import { chooseBabySteps } from '../../kernels/baby-steps.ts'
import {
  diagonalsOf,
  foldCount,
  windowsOf,
  type Diagonal,
  type Transfer,
} from '../../kernels/diagonals.ts'
import { partCount } from '../../kernels/layout.ts'
import type { RotationKeys } from '../../kernels/rotation-keys.ts'
import { foldSteps, windowSteps } from '../../kernels/sums.ts'
import { width } from '../../math/interval.ts'
import type { Prepared } from '../prepare.ts'

/** What things cost, counted in rotations. */
export const COST = {
  /** To encrypt or decrypt a ciphertext, and to send it. */
  ciphertext: 2,
  /** To encode a plaintext, and to multiply by it. */
  plaintext: 0.4,
  product: 1.5,
  sum: 0.05,
  /** A mask takes a level or noise budget, which makes every other call dearer. */
  mask: 4,
}

/** What one part of an elementwise node costs. A polynomial takes about 2√degree products. */
export function costPerPart({ circuit, approximations, ranges }: Prepared, index: number): number {
  const node = circuit.nodes[index]
  const polynomial = (degree: number): number =>
    2 * Math.sqrt(degree) * COST.product + degree * COST.sum
  if (node.kind === 'approximate') return polynomial(approximations.get(index)?.series.length ?? 1)
  if (node.kind === 'polynomial') return polynomial(node.coefficients.length)
  if (node.kind === 'compare') return polynomial(width(ranges[node.operands[0]]))
  if (node.kind === 'power') return COST.product * Math.log2(Math.max(2, node.exponent))
  if (node.operands.some((operand) => circuit.nodes[operand].holds === 'data'))
    return COST.plaintext
  return node.kind === 'multiply' || node.kind === 'conjugate' ? COST.product : COST.sum
}

export interface Estimate {
  cost: number
  diagonals: Diagonal[][]
  steps: number[]
  leftovers: boolean
}

/** What the linear kernel will spend on a transfer; null once that is sure to pass `limit`. */
export function estimateTransfer(
  transfer: Transfer,
  isClean: boolean,
  keys: RotationKeys,
  limit: number,
): Estimate | null {
  const { map, target } = transfer
  // A sum may need no plaintext, however many terms it has.
  const unmaskedAtMost = map.weighted ? 0 : map.terms * partCount(target)
  const diagonals = diagonalsOf(transfer, Math.max(unmaskedAtMost, limit / COST.plaintext))
  if (!diagonals) return null
  const folds = Array<number[]>(partCount(target))
    .fill(foldSteps(target.period, foldCount(transfer)))
    .flat()

  const unmasked = windowsOf(transfer, diagonals, isClean)
  if (unmasked) {
    const rotations = unmasked.windows
      .flat()
      .flatMap(({ start, stride, count }) => [start, ...windowSteps(stride, count)])
    const steps = [...rotations.filter((step) => step !== 0), ...folds]
    return { cost: keys.costOf(steps), diagonals, steps, leftovers: unmasked.leftovers }
  }
  const products = diagonals.flat().length * COST.plaintext + (map.weighted ? 0 : COST.mask)
  if (products > limit) return null
  const steps = [...chooseBabySteps(diagonals, keys).steps, ...folds]
  return { cost: products + keys.costOf(steps), diagonals, steps, leftovers: false }
}
