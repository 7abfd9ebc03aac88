import { readFileSync } from 'node:fs'
import { readArray } from '../../src/formats/numpy/npz.ts'
import { reals } from '../../src/labs/benchmarks/values.ts'
import { dot, signed, times, weights, type Job } from './jobs.ts'

const ROWS = 10_000

function exampleArray(file: string, member: string | null, width: number): number[][] {
  const bytes = readFileSync(new URL(`../../examples/${file}`, import.meta.url))
  const values = Array.from(readArray(bytes, member).values, Number)
  return Array.from({ length: values.length / width }, (_, row) =>
    values.slice(row * width, (row + 1) * width),
  )
}

const transposed = (matrix: number[][]): number[][] =>
  matrix[0].map((_, column) => matrix.map((row) => row[column]))

/** The gallery's digit reader, which has the layers of TenSEAL's MNIST tutorial. */
function digitReader(): Job {
  const trained = (member: string, width: number): number[][] =>
    exampleArray('digit-reader.npz', member, width)
  const image = exampleArray('drawing.npy', null, 28)
  const filters = trained('filters', 49)
  const [w1, w2] = [trained('hidden_weights', 64), trained('score_weights', 10)].map(transposed)
  const [[b0], [b1], [b2]] = [
    trained('filter_bias', 4),
    trained('hidden_bias', 64),
    trained('score_bias', 10),
  ]
  const windows = Array.from({ length: 64 }, (_, at) => {
    const [top, left] = [3 * Math.floor(at / 8), 3 * (at % 8)]
    return image.slice(top, top + 7).flatMap((row) => row.slice(left, left + 7))
  })
  const features = filters.flatMap((filter, f) =>
    windows.map((window) => (dot(filter, window) + b0[f]) ** 2),
  )
  const hidden = times(w1, features).map((h, i) => (h + b1[i]) ** 2)
  return {
    name: 'digits',
    title: 'a digit through a convolutional network',
    vectors: { b0, b1, b2 },
    matrices: { image, filters, w1, w2 },
    program: `scheme ckks
precision 6 bits
secret image = npy("image.npy") in 0..1
sums = conv(reshape(image, [1, 28, 28]), reshape(npy("filters.npy"), [4, 1, 7, 7]), stride: 3)
features = (sums + reshape(npy("b0.npy"), [4, 1, 1])) ^ 2
hidden = (npy("w1.npy") @ reshape(features, [-1]) + npy("b1.npy")) ^ 2
y = npy("w2.npy") @ hidden + npy("b2.npy")
output y`,
    expected: times(w2, hidden).map((score, i) => score + b2[i]),
    tolerance: 2 ** -6,
    peerTolerance: 8,
    isLarge: true,
  }
}

function logisticModel(): Job {
  const [table, w] = [weights(ROWS, 30, 11), signed(30, 12)]
  return {
    name: 'logistic',
    title: '10,000 rows through a logistic model',
    vectors: { w },
    matrices: { table },
    program: `scheme ckks
precision 10 bits
secret table = npy("table.npy") in -1..1
scores = table @ npy("w.npy") + 0.5
client y = sigmoid(scores)
output y`,
    expected: times(table, w).map((score) => 1 / (1 + Math.exp(-score - 0.5))),
    tolerance: 2 ** -10,
    isLarge: true,
  }
}

function embeddingSearch(): Job {
  const [embeddings, x] = [weights(ROWS, 384, 13, 0.06), reals(384, 14)]
  return {
    name: 'embeddings',
    title: 'a query against 10,000 embeddings of 384',
    vectors: { x },
    matrices: { embeddings },
    program: `scheme ckks
precision 10 bits
secret x = npy("x.npy") in -1..1
y = npy("embeddings.npy") @ x
output y`,
    expected: times(embeddings, x),
    tolerance: 2 ** -10,
    isLarge: true,
  }
}

export const largeJobs = (): Job[] => [digitReader(), logisticModel(), embeddingSearch()]
