import { expect, test } from 'vitest'
import { compile } from '../../compiler/compile.ts'
import { createFileReader } from '../../formats/reader.ts'
import { RUNTIME } from '#runtime'
import { link } from '../module/link.ts'
import { crossingsOf } from '../subject.ts'
import { sealGraph } from '../targets/seal/graph.ts'
import { splitPlan } from './split.ts'
import { glueOf, halfRuntime } from './glue.ts'
import { DEFAULT_SERVER_PORT, paillierWire, sealWire } from './wire.ts'

const reader = createFileReader(new Map())
const plan = splitPlan(compile('scheme bfv\nsecret x = [1, 2]\ny = x * x\noutput y', reader).plan)
const [[{ request, response }]] = crossingsOf(sealGraph(plan, 'client'), plan.inputs)
const keys = ['secretKey', 'relinKeys'].map((kind) => ({ name: kind, kind, keySet: 'main' }))
const trip = { request, response, kept: [] }

test.each(['js', 'python', 'cpp'])('the %s halves name only what their runtime has', (language) => {
  const wire = sealWire(plan, [trip], [], reader)
  const runtime = halfRuntime(language, 'seal').map((path) => ({ path, ...RUNTIME.file(path) }))
  const filesOf = (side) => link(runtime, glueOf(language, { side, wire, keys }).uses).files
  expect(
    filesOf('server')
      .map(({ path }) => path)
      .join(),
  ).toMatch(/service/)
  expect(
    filesOf('server')
      .map(({ path }) => path)
      .join(),
  ).not.toMatch(/remote/)
  expect(
    filesOf('client')
      .map(({ path }) => path)
      .join(),
  ).not.toMatch(/service/)
  expect(JSON.stringify(filesOf('server'))).toContain(DEFAULT_SERVER_PORT)
})

test('rounds that make the same trip are written once', () => {
  const wire = sealWire(plan, Array(50).fill(trip), [], reader)
  const { text } = glueOf('js', { side: 'client', wire, keys })
  expect(text.match(/request:/g)).toHaveLength(1)
  expect(text.match(/TRIP_1/g)).toHaveLength(51)
})

test('Paillier values of one name travel under two', () => {
  const step = { op: 'load', name: 'x', operands: [], shape: [2], digits: 0, keySet: 'main' }
  const keySets = [{ name: 'main', modulusBits: 2048 }]
  const both = { request: [0, 1], response: [1], kept: [] }
  const { stages } = paillierWire(
    { keySets, steps: [step, step], outputs: [], clear: new Map() },
    [both],
    [],
  )
  expect(stages[0].request.map(({ part }) => part.name)).toEqual(['x', 'x_2'])
})
