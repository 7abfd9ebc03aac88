import { approximationBudgets, gapOf, type Aim, type Budget } from '../analysis/precision.ts'
import { analyzeRanges, type RangeOptions } from '../circuit/ranges.ts'
import type { Approximation } from '../kernels/functions.ts'
import {
  absFromSign,
  degreeOfAbs,
  fitAbs,
  fitSign,
  fitSmooth,
  MAX_DEGREE,
  type Fit,
} from '../math/approximation.ts'
import * as intervals from '../math/interval.ts'
import { isBounded, radius, width, type Interval } from '../math/interval.ts'
import { isSmooth, SMOOTH, type RealFunctionName, type SmoothName } from '../math/real-functions.ts'
import { formatScalar } from '../math/scalar.ts'
import { handedOver, type Circuit, type Node, type NodeOf } from '../model/circuit.ts'
import { error, type Diagnostic } from '../model/diagnostic.ts'
import type { Assurance } from '../model/settings.ts'
import { watchOf, type Watch } from './guards/undecided.ts'

type Approximated = NodeOf<'approximate'>

/** For max, min and comparisons, the series is in the difference of the operands. */
export interface NodeApproximation extends Approximation {
  /** Null where it is right over its whole domain. */
  gap: number | null
  /** Set where the fit leaves room for a guard on its gap. */
  watch?: Watch
  /** For a corner with a guard: the comparison that is undecided wherever the corner is wrong. */
  step?: NodeApproximation
}

/** The functions that are continuous, but have no slope where their operands meet. */
export const isCorner = (node: Node): boolean =>
  node.kind === 'approximate' && ['abs', 'relu', 'max', 'min'].includes(node.fn)

const describe = ({ low, high }: Interval): string =>
  `${formatScalar(low, 4)}..${formatScalar(high, 4)}`

export const functionLabel = ({ fn }: Approximated): string =>
  fn === 'reciprocal' ? '1 / x' : fn === 'greater' ? 'comparison' : fn

export function domainProblem(
  circuit: Circuit,
  node: Approximated,
  ranges: readonly Interval[],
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
  aim: Aim & { assurance: Assurance },
  options: RangeOptions,
): { fits: Map<number, NodeApproximation>; reach: Interval[]; problems: Map<number, Diagnostic> } {
  const { ranges, passing, assurance } = aim
  const budgets = [...approximationBudgets(circuit, aim)].flatMap(([index, budget]) => {
    const node = circuit.nodes[index]
    if (node.kind !== 'approximate') return []
    const size = radius(differenceOf(node, passing)) * heightOf(node.fn)
    // The reach is a little wider than the range.
    const isGapless =
      isCorner(node) && assurance === 'full' && degreeOfAbs(budget.each / size) < 0.97 * MAX_DEGREE
    return [
      { index, node, budget, gap: isSmooth(node.fn) || isGapless ? null : gapOf(node, ranges) },
    ]
  })
  const slack = new Map(
    // Inside the gap a corner is rounded off, and can leave its true range.
    budgets.map(({ index, node, budget, gap }) => [
      index,
      budget.each + (isCorner(node) ? (gap ?? 0) / 4 : 0),
    ]),
  )
  const reach = budgets.length > 0 ? analyzeRanges(circuit, { ...options, slack }) : [...passing]
  const seen = new Set(handedOver(circuit))
  const fits = new Map<number, NodeApproximation>()
  const problems = new Map<number, Diagnostic>()
  for (const { index, node, budget, gap } of budgets) {
    const [first] = node.operands
    const difference = differenceOf(node, reach)
    const guard = assurance === 'none' ? null : { isSeen: seen.has(index) }
    const fitOf = (): NodeApproximation | null => {
      if (isSmooth(node.fn)) return smooth(node.fn, reach[first], passing[first], budget.each)
      const side = sideOf(node, differenceOf(node, passing), difference)
      if (side !== null) return oneSided(node.fn, side, halfDomainOf(difference))
      if (gap === null) return corner(node.fn, difference, budget.each)
      return withGap(node, difference, gap, budget, guard)
    }
    const fit = fitOf()
    if (fit) fits.set(index, fit)
    else problems.set(index, tooDeep(node, reach[first], budget.each))
  }
  return { fits, reach, problems }
}

function differenceOf({ operands }: Node, ranges: readonly Interval[]): Interval {
  const [x, y = intervals.point(0)] = operands.map((operand) => ranges[operand])
  return intervals.subtract(x, y)
}

const fitted = new Map<string, Fit | null>()
const MOST_REMEMBERED = 500

/** Typing recompiles the program on every key, and most approximations stay the same. */
function remembered(key: unknown[], fit: () => Fit | null): Fit | null {
  if (fitted.size > MOST_REMEMBERED) fitted.clear()
  const text = key.join()
  if (!fitted.has(text)) fitted.set(text, fit())
  return fitted.get(text) ?? null
}

function tooDeep(node: Approximated, x: Interval, budget: number): Diagnostic {
  const steepAtZero = ['sqrt', 'log', 'reciprocal'].includes(node.fn)
  const way = steepAtZero
    ? 'It is steep near 0: keep the range further from 0, as by adding a small constant, ask for less precision, or apply it after decrypting.'
    : 'Declare a narrower range, or ask for less precision.'
  const message = `To be within ${formatScalar(budget, 2)} over ${describe(x)}, ${functionLabel(node)} needs a polynomial of a degree above ${MAX_DEGREE}. ${way}`
  return error('too-deep', node.span, message)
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

/** All but sign and abs themselves are made from half of one of those. */
const heightOf = (fn: RealFunctionName): number => (fn === 'sign' || fn === 'abs' ? 1 : 0.5)

/** A domain this much wider than the values lets an argument be as far off, whatever the degree. */
const HEADROOM = 2 ** -8

const halfDomainOf = (difference: Interval): number => (radius(difference) || 1) * (1 + HEADROOM)

/** A sharp function on ±`half`, from a fit of sign or of abs on -1..1. */
function scaled(
  fn: RealFunctionName,
  fit: Fit,
  half: number,
  gap: number | null,
): NodeApproximation {
  const jumps = fn === 'sign' || fn === 'greater'
  const height = (jumps ? 1 : half) * heightOf(fn)
  const addsLine = !jumps && fn !== 'abs'
  const series = [...fit.series, 0].map((c) => (fn === 'min' ? -c : c) * height)
  if (fn === 'greater') series[0] += 0.5
  if (addsLine) series[1] += height
  return {
    series: series.slice(0, Math.max(2, fit.series.length)),
    error: fit.error * height,
    slope: (fit.slope + Number(addsLine)) * height,
    domain: intervals.symmetric(half),
    allowedError: Math.min(HEADROOM / 2, (gap || Infinity) / half / 32),
    gap,
  }
}

/**
 * The sign that the difference of the operands has, as far as the function can tell, if it is always
 * the same. A corner passes its operand's error on, so for it the computed values count.
 */
function sideOf(node: Approximated, exact: Interval, computed: Interval): number | null {
  const { low, high } = isCorner(node) && width(exact) > 0 ? computed : exact
  if (low > 0 || (low === 0 && isCorner(node))) return 1
  if (high < 0 || (high === 0 && node.fn !== 'sign')) return -1
  return low === high ? 0 : null
}

/** Where the operands never cross, a step is a constant and a corner is a line. */
function oneSided(fn: RealFunctionName, side: number, half: number): NodeApproximation {
  const jumps = fn === 'sign' || fn === 'greater'
  return scaled(
    fn,
    { series: jumps ? [side] : [0, side], error: 0, slope: Number(!jumps) },
    half,
    null,
  )
}

function corner(
  fn: RealFunctionName,
  difference: Interval,
  budget: number,
): NodeApproximation | null {
  const half = halfDomainOf(difference)
  const tolerance = budget / (half * heightOf(fn))
  const fit = remembered(['abs', tolerance], () => fitAbs(tolerance))
  return fit && scaled(fn, fit, half, null)
}

function withGap(
  node: Approximated,
  difference: Interval,
  gap: number,
  budget: Budget,
  guard: { isSeen: boolean } | null,
): NodeApproximation | null {
  const { fn } = node
  const half = halfDomainOf(difference)
  // A sixteenth of the gap is left for the error that the operands already have.
  const inner = Math.min(0.5, ((15 / 16) * gap) / half)
  // The node's error where a step from 0 to 1 is off by 1: anywhere, and inside the gap.
  const unit = 2 * heightOf(fn) * (isCorner(node) ? half : 1)
  const unitInGap = isCorner(node) ? unit * inner : unit
  const watch = guard && watchOf(node, budget, unitInGap, guard.isSeen && !isCorner(node))
  const tolerance = 2 * Math.min(budget.each / unit, watch?.ripple ?? Infinity)
  const sign = remembered(['sign', inner, tolerance], () => fitSign(inner, tolerance))
  if (!sign) return null
  if (!isCorner(node)) return { ...scaled(fn, sign, half, gap), ...(watch && { watch }) }
  const fit = remembered(['corner', inner, tolerance], () => absFromSign(sign, inner))
  return (
    fit && {
      ...scaled(fn, fit, half, gap),
      ...(watch && { watch, step: scaled('greater', sign, half, gap) }),
    }
  )
}
