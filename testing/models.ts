// For folders that hold model.onnx, data.npy, and expected.json with another program's answers.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { importModel } from '../src/import/import.ts'
import { readModel } from '../src/import/model.ts'
import { readSamples } from '../src/import/samples.ts'

export function requestIn(folder, more = {}) {
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : null)
  const graph = readModel(read('model.onnx'), read)
  const samples = readSamples('data.npy', read('data.npy'), graph)
  return { title: 'model.onnx', graph, samples, ranges: null, allowsClient: true, ...more }
}

export const importFolder = (folder, more = {}) => importModel(requestIn(folder, more))

/** The outputs of an imported program by plain arithmetic, in the model's order. */
export const clearOutputs = ({ compiled: { prepared, truth } }) =>
  prepared.circuit.outputs.map(({ node }) => truth.outputs.get(node))

/** `outputs` are lists of numbers, in the model's order. */
export function expectAnswers(folder, outputs, tolerance) {
  const expected = Object.entries(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')))
  expect(outputs.map(({ length }) => length)).toEqual(expected.map(([, { length }]) => length))
  expected.forEach(([name, values], output) => {
    const wrong = values.flatMap((value, at) => {
      const [right, given] = [Number(value), Number(outputs[output][at])]
      return Math.abs(given - right) <= tolerance * Math.max(1, Math.abs(right))
        ? []
        : { at, right, given }
    })
    expect(wrong.slice(0, 3), name).toEqual([])
  })
}
