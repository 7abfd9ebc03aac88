import { reduce } from '../math/modular.ts'
import { isZero, type Scalar } from '../math/scalar.ts'
import { traitsOf } from '../model/operations.ts'
import type { Plan } from '../model/plan.ts'

const FIELD = 2 ** 47 - 115

/**
 * The steps whose result is certain to have no random part. Each random part gets a number, which
 * follows sums exactly. SEAL can find a few more of these when it runs.
 */
export function transparentSteps({ steps, parameters }: Plan): Set<number> {
  const { plainModulus } = parameters
  const vanishes = (x: Scalar): boolean =>
    isZero(plainModulus !== null && typeof x === 'bigint' ? reduce(x, plainModulus) : x)
  const known = new Map<string, number>()
  const numberFor = (expression: string): number => {
    if (!known.has(expression)) {
      known.set(expression, Math.floor(Math.abs(Math.sin(known.size + 1)) * FIELD))
    }
    return known.get(expression)!
  }

  const parts: number[] = []
  const found = new Set<number>()
  steps.forEach(({ op, operands, integer, result, data, raw }, index) => {
    const [a, b] = operands.map((operand) => parts[operand])
    const { effect, withPlain, encrypts } = traitsOf(op)
    let part: number
    // Only a raw call multiplies by a plaintext of zeros.
    const mayVanish = data && !data.blind && (raw || !data.source)
    if (data) part = mayVanish && data.values.every(vanishes) ? 0 : numberFor(`#${index}`)
    else if (encrypts || operands.length === 0) part = numberFor(`#${index}`)
    else if (effect === 'add') part = withPlain ? a : (a + b) % FIELD
    else if (effect === 'subtract') part = withPlain ? a : (a + FIELD - b) % FIELD
    else if (effect === 'negate') part = (FIELD - a) % FIELD
    else if (effect === 'multiply' && withPlain && b === 0) part = 0
    else part = numberFor(`${op} ${a} ${b} ${integer} ${steps[index].keySet}`)
    parts.push(part)
    if (part === 0 && result === 'ciphertext') found.add(index)
  })
  return found
}
