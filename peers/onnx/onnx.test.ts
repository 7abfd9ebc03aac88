// The importer against ONNX's own test cases, and against ONNX Runtime on scikit-learn's models.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { ModelFault } from '../../src/import/fault.ts'
import { OPERATORS } from '../../src/import/operators/table.ts'
import { Session } from '../../src/session/session.ts'
import { clearOutputs, expectAnswers, importFolder, requestIn } from '../../testing/models.ts'
import { pythonWithOnnx } from '../install/onnx.ts'
import { command } from '../libraries.ts'

const root = mkdtempSync(join(tmpdir(), 'sealpad-onnx-'))
afterAll(() => rmSync(root, { recursive: true }))

/** The folders that a script beside this file writes. */
async function made(script, ...args) {
  const folder = mkdtempSync(join(root, 'cases-'))
  await command(await pythonWithOnnx(), ['-B', join(import.meta.dirname, script), folder, ...args])
  return readdirSync(folder).map((name) => join(folder, name))
}

/** A refusal names the node, or else the input, output, array or line that is the cause. */
const NAMES_ITS_CAUSE =
  /^(The \w+ node "|The model's (input|output|array) "|"data.npy" |The model has a weight|.* up to 6 lengths.* That is at: )/

test("each of ONNX's cases for these operators is right, or refused by name", async () => {
  const cases = await made('node_cases.py', ...OPERATORS.keys())
  const [tested, counts] = [new Set(), { right: 0, refused: 0 }]
  for (const folder of cases) {
    try {
      // Half precision has 11 bits, and the cases' own answers are rounded to it.
      expectAnswers(folder, clearOutputs(importFolder(folder)), 1e-3)
      for (const { operator } of requestIn(folder).graph.nodes) tested.add(operator)
      counts.right++
    } catch (thrown) {
      if (!(thrown instanceof ModelFault)) throw new Error(folder, { cause: thrown })
      expect.soft(thrown.message, folder).toMatch(NAMES_ITS_CAUSE)
      counts.refused++
    }
  }
  expect(counts).toEqual({ right: 681, refused: 343 })
  // The next test has scikit-learn's operators. ONNX has no case for Erfc, and those of
  // LayerNormalization want its statistics too, so the importer's own tests have these two.
  const untested = [...OPERATORS.keys()].filter((operator) => !tested.has(operator))
  expect(
    untested.filter((name) => !/Classifier|Regressor|Scaler|Normalizer|Imputer|ZipMap/.test(name)),
  ).toEqual(['Erfc', 'LayerNormalization'])
})

test("scikit-learn's models give ONNX Runtime's values, encrypted", async () => {
  const session = new Session(nodeWasm)
  const folders = await made('scikit_models.py')
  expect(folders.length).toBeGreaterThan(30)
  for (const folder of folders) {
    const { written, files } = importFolder(folder)
    const result = await session.run(
      { program: written.program, files },
      { trace: false, once: true },
    )
    expect(result.diagnostics, folder).toEqual([])
    expectAnswers(
      folder,
      result.outputs.map(({ values }) => values),
      2e-3,
    )
  }
})
