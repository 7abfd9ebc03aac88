import { radius, type Interval } from '../math/interval.ts'
import { absolute, bitLength } from '../math/modular.ts'
import { formatScalar } from '../math/scalar.ts'
import { ancestry, handedOver, type Circuit } from '../model/circuit.ts'
import { error, warning, type Diagnostic } from '../model/diagnostic.ts'
import type { SealParameters } from '../model/parameters.ts'
import type { Range } from '../model/values.ts'
import { fitsModulus, LARGEST_EXACT, type Truth } from './circuit-oracle.ts'

/** A circuit, the ranges of its nodes, and those that are never computed. */
interface Analysed {
  circuit: Circuit
  ranges: readonly Interval[]
  dropped: ReadonlySet<number>
}

/** The nodes whose true values the plain modulus cannot tell apart. */
export function wrappedNodes(
  { circuit: { nodes }, dropped }: Analysed,
  truth: Truth,
  plainModulus: bigint | null,
): Set<number> {
  const wraps = (index: number): boolean => {
    const extremes = truth.extremes[index]
    return (
      nodes[index].holds !== 'data' &&
      !dropped.has(index) &&
      !!extremes &&
      !!plainModulus &&
      !fitsModulus(extremes, plainModulus)
    )
  }
  return new Set([...nodes.keys()].filter(wraps))
}

/**
 * Where values first wrap around under BFV and BGV. That is an error if the client decrypts one that is;
 * sums and products are exact modulo the plain modulus, so a later step can also bring it back.
 */
export function overflows(
  analysed: Analysed,
  truth: Truth,
  { plainModulus }: SealParameters,
): Diagnostic[] {
  if (plainModulus === null) return []
  const { circuit, ranges } = analysed
  const { nodes, outputs } = circuit
  const wrapped = wrappedNodes(analysed, truth, plainModulus)
  const wrappedOperands = nodes.map(({ operands }) => ({
    operands: operands.filter((i) => wrapped.has(i)),
  }))
  const harmful = ancestry(
    wrappedOperands,
    handedOver(circuit).filter((node) => wrapped.has(node)),
  )
  const firsts = [...wrapped].filter((index) => wrappedOperands[index].operands.length === 0)
  const diagnostics = firsts.map((index) => {
    const { name = 'This', span } = nodes[index]
    const message = `${name} ${reaches(truth.extremes[index]!)}, but ${holds(plainModulus)}. SEAL wraps around without a word${harmful.has(index) ? '' : '; only a later sum or product that comes back into range is right again'}.`
    return (harmful.has(index) ? error : warning)('overflow', span, message)
  })
  // Ranges are kept for whole values, so after a raw rotation they are too wide to warn by.
  const vague =
    circuit.dependsOnDegree || circuit.bindings.some(({ rangeInferred }) => rangeInferred)
  if (diagnostics.length > 0 || vague) return diagnostics

  const risky = outputs.find(
    ({ node }) =>
      truth.extremes[node] &&
      nodes[node].holds !== 'data' &&
      !fitsModulus(ranges[node], plainModulus),
  )
  if (!risky || !Number.isFinite(radius(ranges[risky.node]))) return []
  const message = `This data fits, but for other data in the declared ranges ${risky.name} could reach ${formatScalar(radius(ranges[risky.node]), 15)}, and ${holds(plainModulus)}.`
  return [warning('overflow', nodes[risky.node].span, message)]
}

function holds(t: bigint): string {
  return `the plain modulus ${t} holds only ±${(t - 1n) / 2n}, or 0..${t - 1n} if nothing is negative`
}

function reaches({ low, high }: Range): string {
  const largest = absolute(BigInt(low)) > absolute(BigInt(high)) ? BigInt(low) : BigInt(high)
  if (absolute(largest) > LARGEST_EXACT) return `has more than ${bitLength(LARGEST_EXACT) - 1} bits`
  if (bitLength(largest) > 70) return `reaches ${formatScalar(Number(largest), 4)}`
  return low < 0 && high > 0 ? `runs from ${low} to ${high}` : `reaches ${largest}`
}
