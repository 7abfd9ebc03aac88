// What a run of steps is for, so that generated code can make it with a function.
// Numbers are indices of steps, but for rotation steps. A rotation is rotateVector under CKKS and
// rotateRows otherwise. Sums may be taken in another order, which changes no bit of the result.

/** Gives a new ciphertext, and leaves its operands as they were. */
interface Covering {
  /** The ciphertexts that it reads. */
  operands: number[]
  /** The steps that it stands for, in order. The last gives its result. */
  covers: number[]
}

/** `total = operands[0]`; for each step, `total += rotate(total, step)`. */
export interface RotateAndAdd extends Covering {
  kind: 'rotateAndAdd'
  steps: number[]
}

/** The sum of `operands[i] * weights[i]`. A weight is an `encode` step. */
export interface WeightedSum extends Covering {
  kind: 'weightedSum'
  weights: number[]
}

/** Its `encode` step holds one diagonal of the matrix, or several side by side. */
export interface Diagonal {
  baby: number
  encode: number
}

/**
 * Halevi and Shoup's product by diagonals:
 *
 *     babies = operands; for each of babySteps: babies.push(rotate(babies[from], step))
 *     for each run: sum = 0; for each of its groups:
 *       sum += the total of babies[baby] * encode over its diagonals, `switches` levels down
 *       if giantStep is not 0: sum = rotate(sum, giantStep)
 *     the result is the total of the runs' sums
 *
 * The first group of a run has a diagonal; a later one may have none.
 */
export interface MatrixProduct extends Covering {
  kind: 'matrixProduct'
  babySteps: { from: number; step: number }[]
  runs: { diagonals: Diagonal[]; giantStep: number }[][]
  switches: number
}

/** Patterns share no step. */
export type Pattern = RotateAndAdd | WeightedSum | MatrixProduct
