import { blake2b } from '@noble/hashes/blake2.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import type { ClearWork } from '../../model/clear.ts'
import type { PaillierPlan } from '../../model/paillier.ts'
import { parametersKey } from '../../model/parameters.ts'
import type { Input, Plan } from '../../model/plan.ts'
import { stepsMadeBy } from './split.ts'

// A digest stands for all that a client and a server must agree on, and is part of their address.
// Each half can read it and test guesses against it. So it covers no secret data, and no value that
// only the server has: such a value can change without a new client.

function digestOf(agreed: unknown): string {
  const text = JSON.stringify(agreed, (key, value: unknown) => {
    if (key === 'span') return undefined
    return typeof value === 'bigint' ? String(value) : value
  })
  return bytesToHex(blake2b(utf8ToBytes(text), { dkLen: 8 }))
}

/** The parameters hold for an input's range. Values that can be replaced are compared in each request. */
const agreedInput = ({ name, secret, shape, range, ends, replaceable, values }: Input): unknown => [
  name,
  secret,
  shape,
  range,
  ends,
  !secret && !replaceable && values,
]

/** All that the client computes, checks and decrypts: the server's parameters were chosen for it. */
const clientWork = (clear: ClearWork<unknown>, inputs: Input[]): unknown =>
  [...clear]
    .filter(([, { onClient }]) => onClient)
    .map(([key, value]) => [key, value, value.kind === 'input' && agreedInput(inputs[value.input])])

export function sealDigest(plan: Plan): string {
  const { parameters, keySets, inputs, steps, outputs, clear, rows } = plan
  const onClient = stepsMadeBy(plan, 'client')
  const calls = steps.map((step, index) => {
    const { stage, op, operands, integer, scale, level, keySet, data, decoding, name } = step
    const call = [stage, op, operands, integer, scale, level, keySet]
    if (!onClient[index]) return call
    return [...call, data?.source, data?.period, data?.reading, decoding, op === 'load' && name]
  })
  return digestOf([
    parametersKey(parameters),
    keySets.map(({ name, galoisSteps }) => [name, galoisSteps]),
    calls,
    clientWork(clear, inputs),
    outputs,
    rows,
  ])
}

/** `fields` are the names under which values travel. */
export function paillierDigest(plan: PaillierPlan, fields: string[][]): string {
  const { keySets, inputs, steps, outputs } = plan
  const calls = steps.map((step) => {
    const call = [step.stage, step.op, step.operands, step.shape, step.digits]
    if (step.op === 'load') return [...call, step.name, step.range]
    if (step.op !== 'encrypt' || step.input === null) return call
    return [...call, agreedInput(inputs[step.input])]
  })
  return digestOf([
    keySets.map(({ modulusBits }) => modulusBits),
    calls,
    fields,
    clientWork(plan.clear, inputs),
    // The numbers of a clear value can follow from secret data.
    outputs.map(({ name, shape, step, value, clear }) => [name, shape, step, value ?? clear]),
    plan.rows,
  ])
}
