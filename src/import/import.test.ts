import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { clearOutputs, expectAnswers, importFolder } from '../../testing/models.ts'
import { onnxModel } from '../../testing/onnx.ts'
import { batchingOf } from './batch.ts'
import { ModelFault } from './fault.ts'
import { fold } from './fold.ts'
import { importModel } from './import.ts'
import { readModel } from './model.ts'
import { answersOf } from './oracle.ts'
import { readSamples } from './samples.ts'
import { describeDisclosure } from './summary.ts'
import { translate } from './translate.ts'

const SAMPLES = join(import.meta.dirname, 'samples')
const FOLDERS = readdirSync(SAMPLES).filter((name) => /^(torch|keras|scikit)-/.test(name))

test.each(FOLDERS)("%s gives ONNX Runtime's values", (name) => {
  const folder = join(SAMPLES, name)
  expectAnswers(folder, clearOutputs(importFolder(folder)), 1e-4)
})

function imported(model, { table = 'a,b\n1,2\n3,-1', side = () => null, ...more } = {}) {
  const graph = readModel(model, side)
  const samples = readSamples('t.csv', Buffer.from(table), graph)
  return importModel({
    title: 'm.onnx',
    graph,
    samples,
    ranges: null,
    allowsClient: false,
    ...more,
  })
}

const stepsOf = ({ written }) => written.program.trim().split('\n\n').at(-2).split('\n')
const numbersOf = (result) => clearOutputs(result).flatMap((values) => Array.from(values, Number))
const W = {
  w: [
    [2, 2],
    [1, 2, 3, 4],
  ],
  b: [[2], [10, 20]],
}
const around = (operator) =>
  onnxModel(
    [1, 2],
    [
      ['MatMul', ['x', 'w'], 'h'],
      [operator, ['h'], 'a'],
      ['MatMul', ['a', 'w'], 'y'],
    ],
    W,
  )

test('neighbouring linear steps become one line', () => {
  const nodes = [
    ['Sub', ['x', 'b'], 'centred'],
    ['MatMul', ['centred', 'w'], 'h'],
    ['Mul', ['h', 'b'], 'scaled'],
    ['Gemm', ['scaled', 'w', 'b'], 'y'],
  ]
  const result = imported(onnxModel([1, 2], nodes, W))
  expect(stepsOf(result)).toEqual(['y = x @ y_weights + y_bias'])
  // (1, 2) - b = (-9, -18) → (-63, -90) → (-630, -1800), and (3, -1) → (-70, -98) → (-700, -1960).
  expect(numbersOf(result)).toEqual([-6020, -8440, -6570, -9220])
})

test('each column gets a round range, unless one is given', () => {
  const model = onnxModel([1, 2], [['MatMul', ['x', 'w'], 'y']], W)
  expect(imported(model).written.program).toContain('csv("t.csv") in [0, -2]..[4, 3]')
  expect(imported(model, { ranges: [[-5, 5]] }).written.program).toContain('in -5..5')
  expect(() => imported(model, { ranges: [[0, 5]] })).toThrow(/Sample 2 .* has -1, outside/)
})

describe('who does what', () => {
  test('a final softmax needs no consent', () => {
    const result = imported(
      onnxModel(
        [1, 2],
        [
          ['MatMul', ['x', 'w'], 'h'],
          ['Softmax', ['h'], 'y'],
        ],
        W,
      ),
    )
    expect(stepsOf(result)).toEqual(['h = x @ h_weights', 'client y = softmax(h)'])
    expect(describeDisclosure(result.written)).toBeNull()
  })

  test('a hidden relu goes to the client only with consent, after saying what it sees', () => {
    expect(describeDisclosure(imported(around('Relu')).proposed)).toContain('it sees h (2)')
    expect(stepsOf(imported(around('Relu'), { allowsClient: true }))).toContain(
      'client a = relu(h)',
    )
  })

  test('a hidden sigmoid stays on the server', () => {
    expect(stepsOf(imported(around('Sigmoid')))).toContain('a = sigmoid(h)')
  })
})

test("a model's names stay text", () => {
  const name = 'y"\noutput x # '
  const { written } = imported(onnxModel([1, 2], [['MatMul', ['x', 'w'], name]], W), {
    title: 'a\nscheme bfv',
  })
  expect(written.outputNames).toEqual(['y_output_x'])
  expect(written.program.split('\n')[0]).toBe('# a scheme bfv, encrypted')
})

const stored = (content) =>
  onnxModel([1, 2], [['MatMul', ['x', 'w'], 'y']], { w: [[2, 2], content] })

test.each([
  [
    'unknown operators',
    onnxModel(
      [1, 2],
      [
        ['LSTM', ['x'], 'a'],
        ['Sin', ['a'], 'b'],
        ['Sin', ['b'], 'y'],
      ],
    ),
    /LSTM, in node "a"\n {2}Sin, in nodes "b", "y"/,
  ],
  [
    'another width',
    onnxModel([1, 3], [['Relu', ['x'], 'y']]),
    /2 numbers in each row, but the model takes 3/,
  ],
  ['a missing data file', stored({ location: 'm.data' }), /"m.data", which is missing/],
  [
    'huge weights',
    onnxModel([1, 2], [['MatMul', ['x', 'w'], 'y']], { w: [[1e5, 1e5], { location: 'm.data' }] }),
    /too large for memory/,
  ],
  [
    'a huge layer',
    onnxModel([1, 2], [['Expand', ['x', 's'], 'y']], { s: [[2], [10n ** 10n, 2n]] }),
    /Expand node "y" needs an array/,
  ],
  ['a weight that is NaN', stored([1, 2, 3, NaN]), /finite/],
  [
    'a batch whose samples mix',
    onnxModel([2, 2], [['Softmax', ['x'], 'y', { axis: 0 }]]),
    /mixes the samples/,
  ],
  ["PyTorch's own file", Buffer.from('PK\x03\x04'), /Export it to ONNX/],
])('%s is refused', (_name, model, message) => {
  expect(() => imported(model)).toThrow(message)
})

test.each(['../m.data', '/etc/m.data', 'a/../../m.data', '..\\m.data', 'C:m.data', ''])(
  'the data file %j is never asked for',
  (location) => {
    const side = () => expect.unreachable()
    expect(() => imported(stored({ location }), { side })).toThrow(/outside its folder/)
  },
)

describe('a damaged model is refused or read, and never breaks the importer', () => {
  const specimens = FOLDERS.filter((name) => !name.endsWith('dynamo')).map((name) => {
    const [model, data] = ['model.onnx', 'data.npy'].map((file) =>
      readFileSync(join(SAMPLES, name, file)),
    )
    return { model, samples: readSamples('data.npy', data, { inputs: [] }) }
  })

  /** All but the compiler, which has fuzz tests of its own. */
  function problemOf(model, { data }) {
    try {
      const graph = readModel(model, () => null)
      const batching = batchingOf(graph.inputs, data.shape.slice(1))
      fold(translate(graph, batching, data).map(({ layer }) => layer))
      answersOf(graph, batching, data)
      return null
    } catch (thrown) {
      if (thrown instanceof ModelFault) return thrown.message
      throw thrown
    }
  }

  test('cut anywhere', () => {
    const [{ model, samples }] = specimens
    for (let end = 1; end < model.length - 40; end += 37) {
      expect(problemOf(model.subarray(0, end), samples)).toMatch(/cut short|not an ONNX|incomplete/)
    }
  })

  test('with bytes changed', async () => {
    const runs = Number(process.env.FUZZ_RUNS ?? 300)
    const byte = fc.oneof(fc.nat(255), fc.nat(4))
    const changes = fc.array(fc.tuple(fc.noBias(fc.nat()), byte), { minLength: 1, maxLength: 3 })
    await fc.assert(
      fc.property(fc.constantFrom(...specimens.keys()), changes, (which, some) => {
        const { model, samples } = specimens[which]
        const mutant = Uint8Array.from(model)
        for (const [at, value] of some) mutant[at % mutant.length] = value
        expect(problemOf(mutant, samples) ?? 'Read.').toMatch(/^[A-Z]/)
      }),
      { seed: 1, numRuns: runs },
    )
  }, 600_000)
})

test('replaceable weights get a range, and a file from which a server takes them', () => {
  const model = onnxModel([1, 2], [['Gemm', ['x', 'w', 'b'], 'y']], W)
  const { written, files, compiled } = imported(model, { replaceable: true })
  expect(written.program).toContain('"y_weights") in -20..20\n')
  expect(JSON.parse(Buffer.from(files.get('public-inputs.json')).toString())).toEqual({
    y_weights: [
      [1, 2],
      [3, 4],
    ],
    y_bias: [10, 20],
  })
  expect(
    compiled.plan.inputs.filter(({ replaceable, secret }) => replaceable && !secret),
  ).toHaveLength(2)
})

test("Keras's Erfc has the values of the tables", () => {
  const [half, one] = numbersOf(
    imported(onnxModel([1, 2], [['Erfc', ['x'], 'y']], {}), {
      table: 'a,b\n0.5,1',
      allowsClient: true,
    }),
  )
  expect(half).toBeCloseTo(0.4795001, 6)
  expect(one).toBeCloseTo(0.1572992, 6)
})
