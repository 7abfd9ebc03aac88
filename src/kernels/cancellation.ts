import { imaginaryPart, realPart, type Scalar } from '../math/scalar.ts'
import { traitsOf, type Effect } from '../model/operations.ts'
import { forEachPlace, type Placement } from '../model/placement.ts'
import type { Data } from '../model/plan.ts'
import type { Values } from '../model/values.ts'
import type { SlotNode } from './slot-program.ts'

/** A ciphertext as one number with its derivative in a random direction of the secrets. */
interface Shadow {
  value: number
  slope: number
}

/** A repeatable number in 0.5..1.5. */
const scatter = (seed: number): number => 0.5 + (Math.abs(Math.sin(seed + 0.5) * 43758.5453) % 1)

const times = (a: Shadow, b: Shadow): Shadow => ({
  value: a.value * b.value,
  slope: a.value * b.slope + a.slope * b.value,
})

const plus = (a: Shadow, b: Shadow, sign = 1): Shadow => ({
  value: a.value + sign * b.value,
  slope: a.slope + sign * b.slope,
})

const constant = (value: number): Shadow => ({ value, slope: 0 })

// A larger matrix could only cancel against itself, which a few of its numbers show.
const MOST_DIGESTED = 50_000

const firstRunOf = ([block]: Placement): Placement => [
  {
    ...block,
    axes: block.axes.slice(-1).map((axis) => ({ ...axis, count: Math.min(axis.count, 16) })),
  },
]

/**
 * Finds sums such as (x + y) - (y + x), which do not depend on the secrets. SEAL refuses their
 * result as transparent. A false find only costs an encryption of zero.
 */
export class Cancellation {
  private readonly shadows: Shadow[] = []
  /** The same with 1 for all clear data, since a factor that can be replaced may equal any other. */
  private readonly bare: Shadow[] = []
  private readonly hasReplaceable: boolean[] = []
  private readonly totals = new Map<number, number>()
  private readonly weights: Float64Array
  private readonly constantOf: (node: number) => Values | null

  constructor(slotCount: number, constantOf: (node: number) => Values | null) {
    this.weights = new Float64Array(slotCount).map((_, slot) => scatter(slot))
    this.constantOf = constantOf
  }

  cancels(a: number, b: number, sign: 1 | -1): boolean {
    const isOpen = this.hasReplaceable[a] || this.hasReplaceable[b]
    const [x, y] = [a, b].map((node) => (isOpen ? this.bare : this.shadows)[node].slope)
    const rest = isOpen ? Math.abs(x) - Math.abs(y) : x + sign * y
    return Math.abs(rest) <= 1e-9 * (Math.abs(x) + Math.abs(y))
  }

  /** Call for each node in turn. */
  follow(node: SlotNode): void {
    const data = 'data' in node ? node.data : null
    const isReplaceable = !!data?.source && !this.constantOf(data.source.value)
    const isFresh = node.kind === 'encrypt' || node.kind === 'refresh'
    this.hasReplaceable.push(
      !isFresh && (isReplaceable || node.operands.some((operand) => this.hasReplaceable[operand])),
    )
    this.shadows.push(inRange(shadowOf(node, this.shadows, data && this.digest(data))))
    this.bare.push(inRange(shadowOf(node, this.bare, data && constant(1))))
  }

  /** A weighted mean of the slots: linear in the data, and c for the constant c. */
  private digest({ values, period, source }: Data): Shadow {
    const { weights } = this
    const count = period ?? weights.length
    const total = this.totals.get(count) ?? weights.subarray(0, count).reduce((a, b) => a + b)
    this.totals.set(count, total)
    let sum = 0
    const include = (x: Scalar, slot: number): void => {
      sum += (realPart(x) + 0.73 * imaginaryPart(x)) * (weights[slot] ?? 1)
    }
    const known = source && this.constantOf(source.value)
    if (source && !known) return constant(1)
    if (source && known)
      forEachPlace(
        known.length > MOST_DIGESTED ? firstRunOf(source.placement) : source.placement,
        (slot, index) => include(known[index], slot),
      )
    else values.forEach(include)
    return constant(sum / total)
  }
}

/** Deep products would leave the range of doubles. Folding back keeps equal things equal. */
function inRange(shadow: Shadow): Shadow {
  const size = Math.abs(shadow.slope)
  const extreme = size > 1e60 || Math.abs(shadow.value) > 1e60 || (size < 1e-60 && size > 0)
  const fold = (x: number): number =>
    Math.sign(x) * scatter(Math.round(Math.log(Math.abs(x) || 1) * 1e3))
  return extreme ? { value: fold(shadow.value), slope: fold(shadow.slope) } : shadow
}

function shadowOf(node: SlotNode, shadows: Shadow[], data: Shadow | null): Shadow {
  const [a, second = a] = node.operands.map((operand) => shadows[operand])
  const b = data ?? second
  const seed = shadows.length
  const fresh = { value: scatter(seed), slope: scatter(-seed - 9) }
  switch (node.kind) {
    case 'encrypt':
    case 'refresh':
      return fresh
    case 'data':
      return b
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'negate':
      return after(node.kind, a, b)
    case 'blind':
    case 'addPlain':
      return after('add', a, b)
    case 'subPlain':
      return after('subtract', a, b)
    case 'multiplyPlain':
      return after('multiply', a, b)
    case 'rotate':
      return after('move', a, b, node.step)
    case 'isolate':
    case 'rejoin':
      return a
    case 'raw': {
      if (node.source.kind === 'load') return fresh
      const { effect, encrypts } = traitsOf(node.source.op)
      return encrypts ? fresh : after(effect, a, b, node.source.integer)
    }
  }
}

function after(effect: Effect, a: Shadow, b: Shadow, integer?: number): Shadow {
  switch (effect) {
    case 'add':
      return plus(a, b)
    case 'subtract':
      return plus(a, b, -1)
    case 'multiply':
      return times(a, b)
    case 'power': {
      const exponent = integer ?? 2
      return { value: a.value ** exponent, slope: exponent * a.value ** (exponent - 1) * a.slope }
    }
    case 'negate':
      return times(a, constant(-1))
    case 'move':
      return times(a, constant(scatter(integer ?? 0)))
    case 'none':
    case 'zero':
      return a
  }
}
