import type { PaillierCompiled } from '../../compiler/paillier/compile.ts'
import { decode, largestOf } from '../../math/fixed-point.ts'
import { bitLength } from '../../math/modular.ts'
import {
  capacityOf,
  ciphertextBytes,
  decryptedSteps,
  DEFAULT_MODULUS_BITS,
  keySetOf,
  securityBits,
  type PaillierPlan,
  type PaillierStep,
} from '../../model/paillier.ts'
import { lengthOf } from '../../model/values.ts'
import type { Analysis, PaillierFacts, Variable } from '../../model/results.ts'
import { variablesOf } from '../results.ts'

/** A modular product on 2048 bits takes about this long, and the time grows with the square. */
const PRODUCT_MS = 0.004

export const productsIn = (step: PaillierStep): number =>
  step.op === 'weightedSums'
    ? step.rows.reduce((total, row) => total + row.length, 0)
    : lengthOf(step.shape)

function roughMilliseconds(plan: PaillierPlan): number {
  const outputs = new Set(decryptedSteps(plan))
  return plan.steps.reduce((total, step, index) => {
    const { modulusBits } = keySetOf(plan, step.keySet)
    const [count, power] = [lengthOf(step.shape), 1.5 * modulusBits]
    const terms = productsIn(step)
    const work =
      step.op === 'encrypt'
        ? count * power
        : terms * (100 + 6 * ('plain' in step ? step.plain.digits : 0))
    const decryptions = outputs.has(index) || step.op === 'load' ? count : 1
    return total + (work + (decryptions * power) / 2) * PRODUCT_MS * (modulusBits / 1024) ** 2
  }, 0)
}

export const bytesOf = (plan: PaillierPlan, { shape, keySet }: PaillierStep): number =>
  lengthOf(shape) * ciphertextBytes(keySetOf(plan, keySet).modulusBits)

function factsOf(plan: PaillierPlan | null): PaillierFacts {
  const main = plan?.keySets[0] ?? { modulusBits: DEFAULT_MODULUS_BITS, loaded: null }
  return {
    parameters: plan && { scheme: 'paillier', modulusBits: main.modulusBits },
    securityBits: securityBits(main.modulusBits),
    capacityBits: bitLength(capacityOf(main)) - 1,
    fractionBits: 4 * (plan?.digits ?? 0),
    steps: (plan?.steps ?? []).map(({ shape, digits, bounds }) => ({
      count: lengthOf(shape),
      fractionBits: 4 * digits,
      mostBits: bounds && bitLength(largestOf(bounds)),
    })),
  }
}

function variablesIn(compiled: PaillierCompiled): Variable[] {
  if (!compiled.plan) return []
  const { circuit, plan } = compiled
  const stepOf = new Map(plan.steps.map(({ node }, step) => [node, step]))
  return variablesOf(circuit, (node) => {
    const step = stepOf.get(node)
    if (step === undefined) return { range: null, steps: [] }
    const { bounds, digits } = plan.steps[step]
    const [low, high] = bounds?.map((mantissa) => decode({ mantissa, digits })) ?? []
    return { range: bounds && { low, high }, steps: [step] }
  })
}

/** What a front end shows of a compiled program. The diagnostics have no fixes yet. */
export function summarizePaillier(compiled: PaillierCompiled): Analysis {
  const { diagnostics, plan } = compiled
  return {
    diagnostics,
    parameters: null,
    paillier: factsOf(plan),
    chosen: { settings: [], explanation: '' },
    advice: null,
    keySets: (plan?.keySets ?? []).map(({ name, sources, used, galoisSteps }) => ({
      name,
      sources,
      used,
      galoisSteps,
    })),
    capabilities: { keyKinds: ['secretKey', 'publicKey'], sealFiles: false, rawCalls: false },
    variables: variablesIn(compiled),
    steps: (plan?.steps ?? []).map(({ op, operands, keySet, name, span, stage }) => ({
      op,
      operands,
      result: 'ciphertext',
      keySet,
      name,
      span,
      stage,
      raw: false,
      state: null,
    })),
    rounds: plan?.steps.reduce((most, { stage }) => Math.max(most, stage), 0) ?? 0,
    approximations: [],
    estimate: {
      ms: plan ? roughMilliseconds(plan) : 0,
      bytes: plan?.steps.reduce((total, step) => total + bytesOf(plan, step), 0) ?? 0,
    },
  }
}
