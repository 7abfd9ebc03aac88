import { expect, test } from 'vitest'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { BridgeService } from './service.ts'

const service = new BridgeService(nodeWasm)

/** Encrypts the inputs, evaluates and decrypts `y`, as an app would: its values, or the problem. */
async function answer(program, inputs) {
  const files = new Map()
  const filed = (bytes) => (files.set(`file ${files.size}`, bytes), `file ${files.size - 1}`)
  const stored = (sealed) => ({ ...sealed, parts: sealed.parts.map(filed) })
  const party = { source: { program, files }, keys: {}, publicKeyOnly: false }
  const made = await service.generateKeys(party)
  if (made.problem) return made.problem
  for (const [kind, bytes] of Object.entries(made.value.keys)) party.keys[kind] = filed(bytes)
  const sealed = {}
  for (const [name, values] of Object.entries(inputs)) {
    const { value, problem } = await service.encrypt(party, name, {
      shape: [values.length],
      values,
    })
    if (problem) return problem
    sealed[name] = stored(value)
  }
  const outputs = await service.evaluate(party, sealed)
  const { value, problem } = await service.decrypt(party, stored(outputs.value.y))
  return problem ?? Array.from(value.values, Number)
}

const refusal = (code, message) => ({ code, message: expect.stringMatching(message) })

test('it encodes the inputs of a query, and takes strings', async () => {
  const program =
    'scheme bfv\nsecret who = ["a", "b"]\nsecret age = [1, 2] in 0..120\ny = (who == "Zoë") + 2 * (age >= 50)\noutput y'
  expect(await answer(program, { who: ['Zoe\u0308', '7'], age: [49, '50'] })).toEqual([1, 2])
})

test('it runs the client lines before and after, and refuses those between', async () => {
  const lines =
    'scheme bfv\nsecret x = [1, 2] in 0..99\nclient h = floor(x / 2) in 0..9\ns = sum(h)\n'
  const program = `${lines}client y = s / 4\noutput y`
  expect(await answer(program, { x: [9, 13] })).toEqual([2.5])
  expect(await answer(program, { x: [9, 20] })).toMatchObject(refusal('out-of-range', /refuses h/))
  expect(await answer(`${lines}client t = s\ny = t * t\noutput y`, {})).toMatchObject(
    refusal('unsupported', /With handles/),
  )
})

test('data that breaks a claim or outgrows written parameters is refused', async () => {
  const claiming = 'scheme ckks\nsecret x = [1, 1] in 0..4\ny = within(x + x, 1, 3) ^ 2\noutput y'
  expect(await answer(claiming, { x: [0.75, 1] })).toEqual(
    [2.25, 4].map((y) => expect.closeTo(y, 3)),
  )
  expect(await answer(claiming, { x: [4, 1] })).toMatchObject({
    code: 'out-of-range',
    span: { line: 3 },
  })
  const small = 'scheme bfv\nplain 17 bits\nsecret x = [1, 2] in 0..1000\ny = x * x\noutput y'
  expect(await answer(small, { x: [100, 3] })).toEqual([10000, 9])
  expect(await answer(small, { x: [1000, 3] })).toMatchObject(refusal('out-of-range', /outside/))
})
