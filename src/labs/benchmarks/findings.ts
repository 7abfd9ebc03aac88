// What the rows of a run say when they are put together.
import { plural } from '../../model/figures.ts'
import type { Measurement } from './run.ts'

type Figure = 'microseconds' | 'bytes'

/** The sum of a figure over some operations of one scheme, or null until all are measured. */
function total(
  rows: Measurement[],
  scheme: string,
  operations: string[],
  figure: Figure,
): number | null {
  const figures = operations.map(
    (operation) =>
      rows.find((row) => row.parameters.startsWith(scheme) && row.operation === operation)?.[
        figure
      ],
  )
  return figures.every((x) => x !== undefined) ? figures.reduce((sum, x) => sum + x) : null
}

const CONTESTS: [claim: string, figure: Figure, paillier: string[], bfv: string[]][] = [
  [
    'encrypts and decrypts more quickly',
    'microseconds',
    ['encrypt', 'decrypt'],
    ['encode', 'encrypt', 'decrypt', 'decode'],
  ],
  ['adds more quickly', 'microseconds', ['add'], ['add']],
  ['multiplies by plain values more quickly', 'microseconds', ['multiplyPlain'], ['multiplyPlain']],
  ['is smaller', 'bytes', ['encrypt'], ['encrypt']],
]

/** Paillier pays for each value, and BFV once for the whole ciphertext. */
function breakEvenPoints(rows: Measurement[]): string[] {
  return CONTESTS.flatMap(([claim, figure, paillier, bfv]) => {
    const [each, once] = [
      total(rows, 'Paillier', paillier, figure),
      total(rows, 'BFV', bfv, figure),
    ]
    if (!each || once === null) return []
    return [`BFV ${claim} from ${plural(Math.floor(once / each) + 1, 'value')} on.`]
  })
}

function costOfOverwriting(rows: Measurement[]): string[] {
  return rows.flatMap(({ parameters, operation, error }) => {
    const exact = rows.find((row) => row.parameters === parameters && row.operation === 'multiply')
    if (operation !== 'multiply, scale overwritten' || !error || !exact?.error) return []
    const factor = Number((error / exact.error).toPrecision(2))
    return [
      `${parameters.split(',')[0]}: overwriting the scale multiplies a product’s error by ${factor}.`,
    ]
  })
}

function overflows(rows: Measurement[]): string[] {
  return rows.flatMap(({ parameters, operation, verdict, note }) =>
    verdict === 'wrong-as-expected' ? [`${operation} under ${parameters}: ${note}`] : [],
  )
}

const FINDERS: Record<string, (rows: Measurement[]) => string[]> = {
  'paillier-bfv': breakEvenPoints,
  'paillier-ckks': costOfOverwriting,
  'batch-8192': overflows,
}

export function findings(suite: string, rows: Measurement[]): string[] {
  return FINDERS[suite]?.(rows.filter(({ verdict }) => verdict !== 'wrong')) ?? []
}
