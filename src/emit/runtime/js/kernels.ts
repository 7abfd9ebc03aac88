// Runs of calls that one function over a table can make. Each leaves its operands as they were.
import { isBlank } from './node-seal-7.ts'
import type { Tensor, Written } from './tensors.ts'
import type { Tools } from './parameters.ts'
import { encode, rotate, timesZero } from './reals.ts'
import type { Scope } from './scope.ts'
import { slotsOf, type Content } from './slots.ts'
import type { Ciphertext, GaloisKeys, Plaintext } from 'node-seal'

/** For public values: a later call with the same ones does not encode them again. */
export function encodeOnce(
  tools: Tools,
  scope: Scope,
  values: Written[],
  scale = 1,
  level?: number,
): Plaintext {
  const encoder: (
    tools: Tools,
    scope: Scope,
    values: Written[],
    scale: number,
    level?: number,
  ) => Plaintext = encode
  const make = (): Plaintext => encoder(tools, scope, values, scale, level)
  return tools.plaintexts.of(values, [scale, level ?? -1], make, (made) => scope.handBack([made]))
}

/** The product with public values, which may all be zero. */
export function timesWeights(
  tools: Tools,
  scope: Scope,
  x: Ciphertext,
  values: Written[],
  scale = 1,
  level?: number,
): Ciphertext {
  const [plaintext, product] = [encodeOnce(tools, scope, values, scale, level), scope.ciphertext()]
  const withZero: (
    tools: Tools,
    scope: Scope,
    x: Ciphertext,
    into: Ciphertext,
    scale: number,
    level?: number,
  ) => void = timesZero
  if (isBlank(plaintext)) withZero(tools, scope, x, product, scale, level)
  else tools.evaluator.multiplyPlain(x, plaintext, product)
  scope.free(plaintext)
  return product
}

/** The first term becomes the total; a later one is added to it and freed. */
function accumulate(
  { evaluator }: Tools,
  scope: Scope,
  total: Ciphertext | undefined,
  term: Ciphertext,
): Ciphertext {
  if (!total) return term
  evaluator.add(total, term, total)
  scope.free(term)
  return total
}

/** The sum of each ciphertext times its weight. */
export function weightedSum(
  tools: Tools,
  scope: Scope,
  operands: Ciphertext[],
  weights: Content[],
  sources: Tensor[] = [],
): Ciphertext {
  const productAt = (i: number): Ciphertext => {
    const { scale, level } = weights[i]
    return timesWeights(tools, scope, operands[i], slotsOf(weights[i], sources), scale, level)
  }
  const total = productAt(0)
  for (let i = 1; i < operands.length; i++) accumulate(tools, scope, total, productAt(i))
  return total
}

/** Adds a rotation of the total to the total, once for each step. This is how slots are summed. */
export function rotateAndAdd(
  tools: Tools,
  scope: Scope,
  keys: GaloisKeys,
  x: Ciphertext,
  steps: number[],
): Ciphertext {
  const [total, rotated] = [scope.copy(x), scope.ciphertext()]
  for (const step of steps) {
    rotate(tools, keys, total, step, rotated)
    tools.evaluator.add(total, rotated, total)
  }
  scope.free(rotated)
  return total
}

interface Matrix {
  /** Each makes a further rotation of the vector: of which earlier one, and how far. */
  babySteps: number[][]
  runs: { giantStep: number; diagonals: (Content & { baby: number })[] }[][]
  /** How many levels the sum of a group goes down, since a rotation costs less there. */
  switches: number
}

/**
 * A matrix times a vector, by diagonals (Halevi and Shoup). An entry of "diagonals" is a plaintext
 * that holds one diagonal, or several side by side. It meets the vector or one of its rotations,
 * the baby steps, and giant steps bring the products into place.
 */
export function multiplyMatrix(
  tools: Tools,
  scope: Scope,
  keys: GaloisKeys,
  vectors: Ciphertext[],
  matrix: Matrix,
  sources: Tensor[] = [],
): Ciphertext {
  const babies = [...vectors]
  for (const [from, step] of matrix.babySteps) {
    const rotated = scope.ciphertext()
    rotate(tools, keys, babies[from], step, rotated)
    babies.push(rotated)
  }
  let total: Ciphertext | undefined
  for (const groups of matrix.runs) {
    let sum: Ciphertext | undefined
    for (const { diagonals, giantStep } of groups) {
      if (diagonals.length > 0) {
        const group = weightedSum(
          tools,
          scope,
          diagonals.map(({ baby }) => babies[baby]),
          diagonals,
          sources,
        )
        for (let i = 0; i < matrix.switches; i++)
          tools.evaluator.cipherModSwitchToNext(group, group)
        sum = accumulate(tools, scope, sum, group)
      }
      if (sum && giantStep !== 0) rotate(tools, keys, sum, giantStep, sum)
    }
    if (sum) total = accumulate(tools, scope, total, sum)
  }
  scope.free(...babies.slice(vectors.length))
  if (!total) throw new RangeError('A matrix must have a diagonal')
  return total
}
