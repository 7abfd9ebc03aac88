import { integers, reals } from '../../src/labs/benchmarks/values.ts'

const PRECISION_BITS = 14

export type JobName = 'dot' | 'squares' | 'cubic' | 'matrix' | 'statistics' | 'network'

/** What every contestant is given, as JSON. */
export interface Job<Name = string> {
  name: Name
  title: string
  vectors: Record<string, number[]>
  matrices: Record<string, number[][]>
  /** The job in Sealpad's language. */
  program: string
  /** All outputs in one list, by plain arithmetic. */
  expected: number[]
  tolerance: number
  /** For a peer's own recipe that is less exact than that. */
  peerTolerance?: number
  /** Whether the program reads each array as NAME.npy, and a second request is timed too. */
  isLarge?: boolean
}

/** One run from nothing. Key sizes are without compression. */
export interface Attempt {
  ms: number
  values: number[]
  parameters: string
  galoisBytes: number
  keyBytes: number
  /** Sealpad alone: choosing the parameters, which the peers are handed. */
  compileMs?: number
  /** One more request under the same keys. */
  againMs?: number
}

/** What one process prints: its first attempt is the cold one. */
export interface Series {
  attempts: Attempt[]
  peakBytes: number
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0)
export const dot = (a: number[], b: number[]): number => sum(a.map((x, i) => x * b[i]))
export const times = (matrix: number[][], x: number[]): number[] => matrix.map((row) => dot(row, x))
export const signed = (count: number, seed: number): number[] =>
  reals(count, seed).map((x) => 2 * x - 1)

export function weights(rows: number, columns: number, seed: number, largest = 1): number[][] {
  const all = signed(rows * columns, seed).map((x) => x * largest)
  return Array.from({ length: rows }, (_, row) => all.slice(row * columns, (row + 1) * columns))
}

function job(
  name: JobName,
  title: string,
  range: string,
  { vectors, matrices = {} }: Pick<Job, 'vectors'> & Partial<Pick<Job, 'matrices'>>,
  formulas: Record<string, string>,
  expected: number[],
): Job<JobName> {
  const exact = title.startsWith('BFV')
  const program = [
    ...(exact ? ['scheme bfv'] : ['scheme ckks', `precision ${PRECISION_BITS} bits`]),
    ...Object.entries(vectors).map(([x, data]) => `secret ${x} = [${data.join()}] in ${range}`),
    ...Object.entries(matrices).map(([m, data]) => `public ${m} = ${JSON.stringify(data)}`),
    ...Object.entries(formulas).map(([y, formula]) => `${y} = ${formula}`),
    `output ${Object.keys(formulas).join()}`,
  ].join('\n')
  const tolerance = exact ? 0 : 2 ** -PRECISION_BITS
  return { name, title, vectors, matrices, program, expected, tolerance }
}

function sixJobs(): Job<JobName>[] {
  const [a, b, many] = [64, 64, 50_000].map((count, seed) => integers(count, seed + 1, 0, 100))
  const [points, sample, pixels] = [4096, 1000, 30].map((count, seed) => reals(count, seed + 4))
  const [m, v] = [weights(64, 64, 7), signed(64, 8)]
  const [w1, w2] = [weights(12, 30, 9, 0.3), weights(3, 12, 10, 0.5)]
  const mean = sum(sample) / sample.length
  const hidden = times(w1, pixels).map((h) => h * h)
  return [
    job('dot', 'BFV dot product', '0..100', { vectors: { a, b } }, { y: 'dot(a, b)' }, [dot(a, b)]),
    job('squares', 'BFV sum of squares', '0..100', { vectors: { x: many } }, { y: 'sum(x^2)' }, [
      dot(many, many),
    ]),
    job(
      'cubic',
      'CKKS cubic',
      '0..1',
      { vectors: { x: points } },
      { y: 'pi * x^3 + 0.4 * x + 1' },
      points.map((x) => Math.PI * x ** 3 + 0.4 * x + 1),
    ),
    job(
      'matrix',
      'CKKS matrix times vector',
      '-1..1',
      { vectors: { x: v }, matrices: { m } },
      { y: 'm @ x' },
      times(m, v),
    ),
    job(
      'statistics',
      'CKKS mean and variance',
      '0..1',
      { vectors: { x: sample } },
      { average: 'mean(x)', spread: 'variance(x)' },
      [mean, sum(sample.map((x) => (x - mean) ** 2)) / sample.length],
    ),
    job(
      'network',
      'CKKS network',
      '0..1',
      { vectors: { x: pixels }, matrices: { w1, w2 } },
      { y: 'w2 @ (w1 @ x)^2' },
      times(w2, hidden),
    ),
  ]
}

export const JOBS = sixJobs()
