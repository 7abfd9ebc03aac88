import { expect, test } from 'vitest'
import { compiled, source } from '../../testing/programs.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { Session } from '../session/session.ts'
import { IntegerNoise } from './noise.ts'

// The forecasts that count errors as uncorrelated, against SEAL under keys made anew each time.

const KEYS = Number(process.env.SEALPAD_KEYS ?? 3)
const CKKS = 'scheme ckks\ndegree 4096\nscale 30 bits\nsecret x = fill(1, 1024) in 0..1\n'

test.each([
  ['a sum, where the bias of key switching leads', `coeff [45, 30, 34]\n${CKKS}y = sum(x)`],
  ['a sum, where its rounding leads', `coeff [25, 25, 59]\n${CKKS}y = sum(x)`],
  ['a mean under a tiny special prime', `coeff [40, 30, 17]\n${CKKS}y = mean(x)`],
  [
    'a sum of 25 unrelated squares',
    'scheme bfv\nsecret x = fill(3, 100000) in 0..3\ny = sum(x ^ 2)',
  ],
])('%s stays within its forecast', async (_, lines) => {
  const program = `${lines}\noutput y`
  const { plan, schedule } = compiled(program)
  const [step] = plan.outputs[0].parts
  const { noise } = schedule.values[step]
  const promised =
    plan.parameters.scheme === 'ckks' ? -Math.log2(noise) : IntegerNoise.budget(noise)
  const spare = []
  for (let round = 0; round < KEYS; round++) {
    const { trace } = await new Session(nodeWasm).run(source(program), { once: true })
    spare.push((trace[step].noiseBudget ?? trace[step].precisionBits) - Math.floor(promised))
  }
  if (process.env.SEALPAD_KEYS) console.log(promised, Math.min(...spare), Math.max(...spare))
  expect(Math.min(...spare)).toBeGreaterThanOrEqual(0)
})
