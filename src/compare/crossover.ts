import { DEFAULT_MODULUS_BITS } from '../model/paillier.ts'
import { slotCount } from '../model/parameters.ts'
import {
  isAble,
  requestMs,
  timedRun,
  trafficOf,
  type Compared,
  type Costs,
  type Outcome,
  type Comparer,
} from './schemes.ts'

export const LENGTHS = Array.from({ length: 15 }, (_, power) => 2 ** power)

/** Once one length takes this long, the longer ones are extrapolated. */
const LONGEST_POINT_MS = 1000

interface Point {
  length: number
  ms: number
  bytes: number
  extrapolated: boolean
}

export interface Curve {
  scheme: Compared
  /** The values in one ciphertext. */
  slots: number
  points: Point[]
}

export interface Crossing {
  /** The shortest vector for which SEAL costs less; null if none of up to the last length. */
  length: number | null
  extrapolated: boolean
}

export interface Crossover {
  seal: Curve
  paillier: Curve
  ms: Crossing
  bytes: Crossing
}

function settingsOf({ parameters }: Pick<Costs, 'parameters'>): string {
  if (parameters.scheme === 'paillier')
    return `scheme paillier\nmodulus ${parameters.modulusBits} bits`
  const { scheme, security, degree, primes, plainModulus, scaleBits } = parameters
  const encoding = plainModulus === null ? `scale ${scaleBits} bits` : `plain ${plainModulus}`
  return `scheme ${scheme}\nsecurity ${security}\ndegree ${degree}\nprimes [${primes.join(', ')}]\n${encoding}`
}

/** A program cannot be stretched to other lengths, so this one stands in for it, under its parameters. */
const workload = (length: number): string => `secret x = fill(1, ${length})\ny = x + x\noutput y`

/** Null where the parameters cannot hold a vector. */
async function curveOf(
  runner: Comparer,
  scheme: Compared,
  settings: string,
  onLength: (length: number) => void,
): Promise<Curve | null> {
  const curve: Curve = { scheme, slots: 1, points: [] }
  for (const length of LENGTHS) {
    const last = curve.points.findLast(({ extrapolated }) => !extrapolated)
    if (last && last.ms > LONGEST_POINT_MS) {
      const growth = Math.ceil(length / curve.slots) / Math.ceil(last.length / curve.slots)
      curve.points.push({
        length,
        ms: last.ms * growth,
        bytes: last.bytes * growth,
        extrapolated: true,
      })
      continue
    }
    onLength(length)
    const source = { program: `${settings}\n${workload(length)}`, files: new Map() }
    const result = last ? await runner.run(source, { fresh: true }) : await timedRun(runner, source)
    if (!result.ok) return null
    if (result.parameters) curve.slots = slotCount(result.parameters)
    curve.points.push({
      length,
      ms: requestMs(result),
      bytes: trafficOf(result, result.outputs[0].steps),
      extrapolated: false,
    })
  }
  return curve
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Each side's cost is its number of ciphertexts times the median cost of one. */
export function crossing(seal: Curve, paillier: Curve, figure: 'ms' | 'bytes'): Crossing {
  const measured = ({ points }: Curve): Point[] =>
    points.filter(({ extrapolated }) => !extrapolated)
  const [ofSeal, ofPaillier] = [seal, paillier].map((curve) =>
    median(measured(curve).map((point) => point[figure] / Math.ceil(point.length / curve.slots))),
  )
  const length = Math.floor(ofSeal / ofPaillier) + 1
  // Past a full ciphertext, SEAL's cost grows as fast as it did up to there.
  if (length > Math.min(seal.slots, LENGTHS.at(-1)!)) return { length: null, extrapolated: true }
  return { length, extrapolated: length > measured(paillier).at(-1)!.length }
}

/** Paillier against the fastest SEAL scheme that held the program, on vectors of growing length. */
export async function findCrossover(
  runner: Comparer,
  outcomes: Outcome[],
  onLength: (scheme: Compared, length: number) => void = () => {},
): Promise<Crossover | null> {
  const able = outcomes.filter(isAble).toSorted((a, b) => a.ms - b.ms)
  const rival = able.find(({ scheme }) => scheme !== 'paillier')
  const own = able.find(({ scheme }) => scheme === 'paillier') ?? {
    parameters: { scheme: 'paillier', modulusBits: DEFAULT_MODULUS_BITS } as const,
  }
  const measure = (scheme: Compared, settings: string): Promise<Curve | null> =>
    curveOf(runner, scheme, settings, (length) => onLength(scheme, length))
  const seal = rival && (await measure(rival.scheme, settingsOf(rival)))
  const paillier = seal && (await measure('paillier', settingsOf(own)))
  if (!seal || !paillier) return null
  return {
    seal,
    paillier,
    ms: crossing(seal, paillier, 'ms'),
    bytes: crossing(seal, paillier, 'bytes'),
  }
}
