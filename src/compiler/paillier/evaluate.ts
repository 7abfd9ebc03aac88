import { broadcast } from '../../math/scalar.ts'
import type { PaillierPlan, PaillierStep } from '../../model/paillier.ts'
import { mantissasOf } from './factors.ts'

/** What Paillier does to one number. Ciphertexts are bigints, and so are the mantissas in them. */
export interface Arithmetic {
  encrypt(mantissa: bigint): bigint
  add(a: bigint, b: bigint): bigint
  addPlain(a: bigint, mantissa: bigint): bigint
  multiplyPlain(a: bigint, mantissa: bigint): bigint
}

const IN_THE_CLEAR: Arithmetic = {
  encrypt: (mantissa) => mantissa,
  add: (a, b) => a + b,
  addPlain: (a, b) => a + b,
  multiplyPlain: (a, b) => a * b,
}

/** The one operand of a `load` is the numbers of its file. */
export function evaluateStep(step: PaillierStep, operands: bigint[][], on: Arithmetic): bigint[] {
  const [a, b] = operands
  const times = (x: bigint, factor: bigint): bigint =>
    factor === 1n ? x : on.multiplyPlain(x, factor)
  const total = (terms: bigint[]): bigint => terms.reduce((x, y) => on.add(x, y))
  switch (step.op) {
    case 'encrypt':
      return mantissasOf(step.plain).map((mantissa) => on.encrypt(mantissa))
    case 'load':
      return a.map((x, i) => times(x, 16n ** BigInt(step.digits - step.numbers[i].digits)))
    case 'add':
      return broadcast(a, b, (x, y) => on.add(x, y))
    case 'sub':
      return broadcast(
        a,
        b.map((y) => times(y, -1n)),
        (x, y) => on.add(x, y),
      )
    case 'negate':
      return a.map((x) => times(x, -1n))
    case 'addPlain':
      return broadcast(a, mantissasOf(step.plain), (x, y) => on.addPlain(x, y))
    case 'multiplyPlain':
      return broadcast(a, mantissasOf(step.plain), times)
    case 'sum':
      return [total(a)]
    case 'select':
      return step.positions.map((position) => a[position])
    case 'concat':
      return operands.flat()
    case 'weightedSums': {
      const weights = mantissasOf(step.plain)
      // A negative factor costs a modular inverse, so the negative terms of a row share one.
      return step.rows.map((row) => {
        const [up, down] = [1n, -1n].map((sign) =>
          row
            .filter(({ weight }) => weights[weight] < 0n === sign < 0n)
            .map(({ weight, position }) => times(a[position], sign * weights[weight])),
        )
        return total(down.length > 0 ? [...up, times(total(down), -1n)] : up)
      })
    }
  }
}

/** What each step should hold; null where that needs a file that `loaded` does not give, by step. */
export function clearMantissas(
  { steps }: Pick<PaillierPlan, 'steps'>,
  loaded: ReadonlyMap<number, bigint[]> = new Map(),
): (bigint[] | null)[] {
  const held: (bigint[] | null)[] = []
  steps.forEach((step, index) => {
    const operands =
      step.op === 'load'
        ? [loaded.get(index) ?? null]
        : step.operands.map((operand) => held[operand])
    held.push(
      operands.every((operand) => operand !== null)
        ? evaluateStep(step, operands, IN_THE_CLEAR)
        : null,
    )
  })
  return held
}
