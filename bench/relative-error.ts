import { meanRelativeError, reals } from '../src/labs/benchmarks/values.ts'
import { nodeWasm } from '../src/engines/seal/node-wasm.ts'
import { Rig } from '../src/engines/seal/rig.ts'
import { scoped } from '../src/engines/seal/scope.ts'
import { timedCall } from '../src/engines/seal/timed-calls.ts'
import { createPrimes } from '../src/model/moduli.ts'

// How far a mean relative error depends on the data: the figures behind docs/benchmarks.md.

const DRAWS = 200

function summary(errors: number[]): string {
  const sorted = errors.toSorted((a, b) => a - b)
  const figures = [sorted[0], sorted[sorted.length >> 1], sorted.at(-1)!]
  const [least, median, most] = figures.map((error) => error.toExponential(1))
  return `least ${least}, median ${median}, most ${most}`
}

const signed = (count: number, seed: number): number[] => reals(count, seed).map((r) => 2 * r - 1)

/** 2r − 1 has lost its last bits, and so would need no rounding. */
const withEveryBit = (value: number): number => value * (1 - 2 ** -30)

// Paillier itself is exact, so its error is that of rounding to a scale of 2^52.
const rounded = (value: number): number => Math.round(value * 2 ** 52) / 2 ** 52
for (const [name, draw] of Object.entries({ '0..1': reals, '-1..1': signed })) {
  const errors = Array.from({ length: DRAWS }, (_, seed) => {
    const values = draw(200, seed + 1).map(withEveryBit)
    const [x, y] = [values.slice(0, 100), values.slice(100)]
    const sums = x.map((value, at) => rounded(value) + rounded(y[at]))
    return meanRelativeError(
      sums,
      x.map((value, at) => value + y[at]),
    )
  })
  console.log(`Paillier, 100 sums of ${name}: ${summary(errors)}`)
}

for (const [degree, bits] of [
  [4096, [30, 24, 24, 30]],
  [8192, [60, 40, 40, 60]],
  [16384, [60, 50, 50, 50, 50, 50, 50, 60]],
] as const) {
  const primes = createPrimes(degree, bits)!
  const rig = await Rig.open(nodeWasm, { scheme: 'ckks', degree, primes, plainModulus: null })
  const scale = 2 ** bits[1]
  const errors = Array.from({ length: DRAWS / 10 }, (_, seed) =>
    scoped((own) => {
      const values = signed(degree, seed + 1)
      const [x, y] = [values.slice(0, degree / 2), values.slice(degree / 2)]
      const timed = timedCall(rig, 'multiplyAndRescale', { x, y, scale }, own)
      timed.call(0)
      return meanRelativeError(
        timed.values(),
        x.map((value, at) => value * y[at]),
      )
    }),
  )
  const offset = Math.abs(scale / Number(primes.at(-2)) - 1).toExponential(1)
  console.log(`CKKS ${degree}, products of -1..1 in every slot: ${summary(errors)}`)
  console.log(`CKKS ${degree}, the prime of the rescale differs from the scale by ${offset}`)
}
