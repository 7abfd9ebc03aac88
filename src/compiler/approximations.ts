import type { Precision } from '../analysis/accuracy.ts'
import { approximationBudgets, gapOf } from '../analysis/precision.ts'
import { analyzeRanges } from '../circuit/ranges.ts'
import type { Approximation } from '../kernels/functions.ts'
import { fitAbs, fitSign, fitSmooth, MAX_DEGREE, type Fit } from '../math/approximation.ts'
import * as intervals from '../math/interval.ts'
import { isBounded, radius, width, type Interval } from '../math/interval.ts'
import { isSmooth, SMOOTH, type SmoothName } from '../math/real-functions.ts'
import { formatScalar } from '../math/scalar.ts'
import type { Circuit, NodeOf } from '../model/circuit.ts'
import { attempt, Refusal, refuse, type Diagnostic } from '../model/diagnostic.ts'

type Approximated = NodeOf<'approximate'>

/** For max, min and comparisons, the series is in the difference of the operands. */
export interface NodeApproximation extends Approximation {
  gap: number | null
}

const describe = ({ low, high }: Interval): string =>
  `${formatScalar(low, 4)}..${formatScalar(high, 4)}`

export const functionLabel = ({ fn }: Approximated): string =>
  fn === 'reciprocal' ? '1 / x' : fn === 'greater' ? 'comparison' : fn

export function domainProblem(
  circuit: Circuit,
  node: Approximated,
  ranges: Interval[],
): string | null {
  const [x] = node.operands.map((operand) => ranges[operand])
  const subject =
    circuit.nodes[node.operands[0]].name ??
    (node.fn === 'reciprocal' ? 'the divisor' : 'its operand')
  if (!node.operands.every((operand) => isBounded(ranges[operand]))) {
    return `${functionLabel(node)} is approximated over a range, but nothing bounds ${subject}. Give the data a range with "in LOW..HIGH".`
  }
  const way = ['input', 'load'].includes(circuit.nodes[node.operands[0]].kind)
    ? 'Declare a narrower range for the data, or add a small constant.'
    : 'Narrow the ranges of the data, add a small constant, or vouch for a narrower range with within(x, low, high).'
  if (node.fn === 'reciprocal' && x.low <= 0 && x.high >= 0) {
    return `The range of ${subject}, ${describe(x)}, includes 0, where division has a pole. ${way}`
  }
  if ((node.fn === 'log' && x.low <= 0) || (node.fn === 'sqrt' && x.low < 0)) {
    return `${node.fn} needs values ${node.fn === 'log' ? 'above' : 'of at least'} 0, but the range of ${subject} is ${describe(x)}. ${way}`
  }
  return null
}

/** A polynomial for each approximated node, and the ranges that the computed values can reach. */
export function fitApproximations(
  circuit: Circuit,
  ranges: Interval[],
  precision: Precision,
  skipped: ReadonlySet<number>,
): { fits: Map<number, NodeApproximation>; reach: Interval[]; problems: Map<number, Diagnostic> } {
  const budgets = approximationBudgets(circuit, ranges, precision, skipped)
  const slack = new Map(budgets)
  for (const [index, budget] of budgets) {
    const node = circuit.nodes[index] as Approximated
    // Inside the gap these round their corner off, and can leave their true range.
    if (['relu', 'max', 'min'].includes(node.fn)) slack.set(index, budget + gapOf(node, ranges) / 4)
  }
  const reach = budgets.size > 0 ? analyzeRanges(circuit, { integers: false, slack }) : ranges
  const fits = new Map<number, NodeApproximation>()
  const problems = new Map<number, Diagnostic>()
  for (const [index, budget] of budgets) {
    const node = circuit.nodes[index] as Approximated
    const outcome = attempt(() => fitNode(node, ranges, reach, budget))
    if (outcome instanceof Refusal) problems.set(index, outcome.diagnostic)
    else fits.set(index, outcome)
  }
  return { fits, reach, problems }
}

const fitted = new Map<string, Fit | null>()
const MOST_REMEMBERED = 500

/** Typing recompiles the program on every key, and most approximations stay the same. */
function remembered(key: unknown[], fit: () => Fit | null): Fit | null {
  if (fitted.size > MOST_REMEMBERED) fitted.clear()
  const text = key.join()
  if (!fitted.has(text)) fitted.set(text, fit())
  return fitted.get(text)!
}

function fitNode(
  node: Approximated,
  ranges: Interval[],
  reach: Interval[],
  budget: number,
): NodeApproximation {
  const [x, y = intervals.point(0)] = node.operands.map((operand) => reach[operand])
  const { fn } = node
  const result = isSmooth(fn)
    ? smooth(fn, x, ranges[node.operands[0]], budget)
    : sharp(node, intervals.subtract(x, y), gapOf(node, ranges), budget)
  if (result) return result
  const steepAtZero = ['sqrt', 'log', 'reciprocal'].includes(fn)
  const way = steepAtZero
    ? 'It is steep near 0: keep the range further from 0, as by adding a small constant, ask for less precision, or apply it after decrypting.'
    : 'Declare a narrower range, or ask for less precision.'
  const message = `To be within ${formatScalar(budget, 2)} over ${describe(x)}, ${functionLabel(node)} needs a polynomial of a degree above ${MAX_DEGREE}. ${way}`
  return refuse('too-deep', node.span, message)
}

/** Past its domain a polynomial of degree d takes off within about 1/d². */
const overshoot = ({ series }: Fit): number => 0.1 / series.length ** 2

function smooth(
  name: SmoothName,
  reach: Interval,
  range: Interval,
  budget: number,
): NodeApproximation | null {
  const domain = width(reach) > 0 ? reach : intervals.widen(reach, (radius(reach) || 1) * 2 ** -30)
  // An earlier approximation's error can reach a little past where the function is defined.
  const [least, most] = {
    sqrt: [0, Infinity],
    log: [range.low / 2, Infinity],
    reciprocal: range.low > 0 ? [range.low / 2, Infinity] : [-Infinity, range.high / 2],
  }[name as string] ?? [-Infinity, Infinity]
  const f = (t: number): number =>
    SMOOTH[name](Math.min(most, Math.max(least, domain.low + ((t + 1) / 2) * width(domain))))
  const fit = remembered([name, domain.low, domain.high, least, most, budget], () =>
    fitSmooth(f, budget),
  )
  return fit && { ...fit, domain, allowedError: overshoot(fit), gap: null }
}

function sharp(
  node: Approximated,
  difference: Interval,
  gap: number,
  budget: number,
): NodeApproximation | null {
  const half = radius(difference) || 1
  const jumps = node.fn === 'sign' || node.fn === 'greater'
  // The others are made from half of sign or of abs.
  const share = node.fn === 'sign' || node.fn === 'abs' ? 1 : 0.5
  const height = (jumps ? 1 : half) * share
  const side = difference.low > gap ? 1 : difference.high < -gap ? -1 : 0
  // A sixteenth of the gap is left for the error that the operands already have.
  const inner = Math.min(0.5, ((15 / 16) * gap) / half) || 0.5
  const fit = side
    ? { series: jumps ? [side] : [0, side], error: 0, slope: Number(!jumps) }
    : remembered([jumps, inner, budget / height], () =>
        (jumps ? fitSign : fitAbs)(inner, budget / height),
      )
  if (!fit) return null

  const series = [...fit.series, 0].map((c) => (node.fn === 'min' ? -c : c) * height)
  if (node.fn === 'greater') series[0] += 0.5
  if (!jumps && share < 1) series[1] += height
  return {
    series: series.slice(0, Math.max(2, fit.series.length)),
    error: fit.error * height,
    slope: (fit.slope + Number(!jumps && share < 1)) * height,
    domain: intervals.symmetric(half),
    allowedError: Math.min(overshoot(fit), inner / 32),
    gap,
  }
}
