import type { Ciphertext, Plaintext } from 'node-seal'
import prepareWasm from '../../scripts/wasm/prepare.ts'
import { scoped, type Own } from '../../src/engines/seal/scope.ts'
import { createInstance } from '../../src/engines/seal/instance.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { lastUses } from '../../src/model/circuit.ts'
import { slotCount } from '../../src/model/parameters.ts'
import type { Plan, Step } from '../../src/model/plan.ts'
import { firstSlots, lengthOf } from '../../src/model/values.ts'

type Method = (...operands: unknown[]) => void

await prepareWasm()
const instance = await createInstance(nodeWasm, 'throws')
const { seal } = instance

/** A plan's calls on Sealpad's wasm, with no engine, cache or check around them. */
export const callDirectly = (plan: Plan): { ms: number; values: number[] } =>
  scoped((own) => timeCalls(plan, own))

function timeCalls(plan: Plan, own: Own): { ms: number; values: number[] } {
  const start = performance.now()
  const { scheme, degree, primes, plainModulus } = plan.parameters
  const parameters = new seal.EncryptionParameters(seal.SchemeType[scheme])
  parameters.setPolyModulusDegree(degree)
  const moduli = new seal.VectorModulus()
  for (const prime of primes) moduli.push_back(new seal.Modulus(prime))
  parameters.setCoeffModulus(moduli)
  if (plainModulus) parameters.setPlainModulus(new seal.Modulus(plainModulus))
  const context = own(
    instance.withoutSecrets(() => new seal.SEALContext(parameters, true, seal.SecLevelType.tc128)),
  )

  const [{ used, galoisSteps }] = plan.keySets
  const generator = own(new seal.KeyGenerator(context))
  const secretKey = own(generator.secretKey())
  const encryptor = own(new seal.Encryptor(context, own(generator.createPublicKey()), secretKey))
  const relinKeys = used.includes('relinKeys') && own(generator.createRelinKeys())
  const galoisKeys =
    galoisSteps.length > 0 && own(generator.createGaloisKeysWithSteps(Int32Array.from(galoisSteps)))
  const evaluator = own(new seal.Evaluator(context))
  const encoder = own(plainModulus ? new seal.BatchEncoder(context) : new seal.CKKSEncoder(context))

  const encode = ({ data, scale, level }: Step): Plaintext => {
    const plain = new seal.Plaintext()
    const slots = firstSlots(data!, slotCount(plan.parameters), plainModulus ? 0n : 0)
    if (!('decodeFloat64' in encoder)) encoder.encode(new BigInt64Array(slots as bigint[]), plain)
    else encoder.encode(new Float64Array(slots as number[]), scale!, plain)
    for (let at = primes.length - 2; at > (level ?? at); at--)
      evaluator.plainModSwitchToNextInplace(plain)
    return plain
  }
  const call = (step: Step, operands: unknown[]): Ciphertext => {
    const { op, integer } = step
    if (op === 'setScale') {
      const copy = (operands[0] as Ciphertext).copy()
      return (copy.setScale(step.scale!), copy)
    }
    const to = new seal.Ciphertext()
    const keys = op === 'relinearize' ? [relinKeys] : op.startsWith('rotate') ? [galoisKeys] : []
    const owner = (op === 'encryptSymmetric' ? encryptor : evaluator) as unknown
    const name = op === 'modSwitchToNext' ? 'cipherModSwitchToNext' : op
    const rest = [...(integer === undefined ? [] : [integer]), ...keys]
    ;(owner as Record<string, Method>)[name](...operands, ...rest, to)
    return to
  }

  const held: (Ciphertext | Plaintext)[] = []
  const last = lastUses(plan.steps)
  for (const { parts } of plan.outputs) for (const part of parts) last[part] = Infinity
  plan.steps.forEach((step, index) => {
    const operands = step.operands.map((operand) => held[operand])
    held.push(step.op === 'encode' ? encode(step) : call(step, operands))
    for (const operand of new Set(step.operands))
      if (last[operand] === index) held[operand].delete()
  })

  const decryptor = own(new seal.Decryptor(context, secretKey))
  const plain = own(new seal.Plaintext())
  const open = (part: number): number[] => {
    decryptor.decrypt(own(held[part]) as Ciphertext, plain)
    const slots: unknown =
      'decodeFloat64' in encoder ? encoder.decodeFloat64(plain) : encoder.decodeBigInt64(plain)
    return Array.from(slots as Float64Array, Number)
  }
  const values = plan.outputs.flatMap(({ parts, shape }) =>
    parts.flatMap(open).slice(0, lengthOf(shape)),
  )
  return { ms: performance.now() - start, values }
}
