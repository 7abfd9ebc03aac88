import { blake2b } from '@noble/hashes/blake2.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import type { PaillierPlan } from '../../model/paillier.ts'
import { parametersKey } from '../../model/parameters.ts'
import type { Input, Plan } from '../../model/plan.ts'
import { assignStages } from '../stages.ts'

// A digest stands for all that a client and a server must agree on, and is part of their address.
// Each half can read it and test guesses against it. So it covers no secret data, and no value that
// only the server has: such a value can change without a new client.

function digestOf(agreed: unknown): string {
  const text = JSON.stringify(agreed, (_, value: unknown) =>
    typeof value === 'bigint' ? String(value) : value,
  )
  return bytesToHex(blake2b(utf8ToBytes(text), { dkLen: 8 }))
}

/** The parameters hold for a secret's range. A public value is here only if the client has it. */
function agreedInput({ name, secret, shape, range, values }: Input): unknown {
  const isBuiltIn = !secret && range.low === range.high
  return [name, secret, shape, range, isBuiltIn && values]
}

export function sealDigest(plan: Plan): string {
  const { parameters, keySets, inputs, steps, outputs } = plan
  const stages = assignStages(plan)
  const calls = steps.map(({ op, operands, integer, scale, level, keySet, data, name }, index) => {
    const call = [stages[index], op, operands, integer, scale, level, keySet]
    if (stages[index] === 'evaluate') return call
    const packed = data?.input && [agreedInput(inputs[data.input.index]), data.input.offset]
    return [...call, packed, data?.period, data?.reading, op === 'load' && name]
  })
  return digestOf([
    parametersKey(parameters),
    keySets.map(({ name, galoisSteps }) => [name, galoisSteps]),
    calls,
    outputs.map((output) => ({ ...output, span: null })),
  ])
}

/** `fields` are the names under which values travel. */
export function paillierDigest(plan: PaillierPlan, fields: string[][] = []): string {
  const { keySets, inputs, steps, outputs } = plan
  const calls = steps.map((step) => {
    const call = [step.op, step.operands, step.shape, step.digits]
    if (step.op === 'load') return [...call, step.name, step.range]
    if (step.op !== 'encrypt' || step.input === null) return call
    return [...call, agreedInput(inputs[step.input])]
  })
  return digestOf([
    keySets.map(({ modulusBits }) => modulusBits),
    calls,
    fields,
    outputs.map(({ name, shape, step, clear }) => [name, shape, step, clear]),
  ])
}
