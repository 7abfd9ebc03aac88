import type { CkksNoise } from '../analysis/noise.ts'
import { constant, isWholeConstant } from '../kernels/builder.ts'
import type { SlotNode } from '../kernels/slot-program.ts'
import { largestMagnitude } from '../math/scalar.ts'
import { refuse, type Span } from '../model/diagnostic.ts'
import type { Data } from '../model/plan.ts'
import { Ladder, type Tier } from './ladder.ts'
import type { PlanBuilder, Value } from './plan-builder.ts'
import { Scheduler, type ManagedNode, type ScheduleInput } from './scheduler.ts'

/** A product with clear data that is put off until it is known on which rung it is wanted. */
interface Pending {
  operand: Value
  data: Data
  magnitude: number
  /** The earliest rung on which it can be made. */
  rung: number
}

type Held = Value | Pending

const ONE: Data = { ...constant(1), reading: 'slots' }

// What a mask leaves in a spare slot is part of the error, so a blind this much larger drowns it.
const BLIND_OVER_ERROR = 2 ** 12

// Switching down early costs a product and a rescale, which one spare level does not repay.
const WORTHWHILE_DROP = 2

/**
 * CKKS: rescale and relinearize as late as possible, with exact scales. A value's height is twice
 * its rung, and one more while it has the scale of a product; sums meet at the greater height.
 */
export class CkksScheduler extends Scheduler<Pending> {
  /** Errors that would carry a polynomial's argument out of its domain, as multiples of the limit. */
  readonly excesses: { excess: number; span: Span }[] = []
  private readonly ladder: Ladder
  private readonly latestRung: number[]
  private readonly feedsProduct = new Set<number>()
  private readonly rescaled = new Map<Value, Value>()
  private readonly brought = new Map<Held, Value[]>()

  constructor(plan: PlanBuilder, input: ScheduleInput, switchEarly: boolean) {
    super(plan, input)
    this.ladder = new Ladder(plan, this.inputScale)
    const hasRaw = this.nodes.some(({ kind }) => kind === 'raw')
    this.latestRung = switchEarly && !hasRaw ? latestRungs(this.nodes) : []
    for (const { kind, operands } of this.nodes) {
      if (kind !== 'multiply' && kind !== 'multiplyPlain') continue
      for (const operand of operands) this.feedsProduct.add(operand)
    }
  }

  protected made(held: Held): Value {
    return 'step' in held ? this.usable(held) : this.bring(held, 2 * held.rung + 1)
  }

  protected settled(value: Value): Value {
    return value.level > 0 ? this.rescale(value) : this.relinearize(value)
  }

  protected override startOf(index: number): Tier {
    return this.nodes[index].stage === 0
      ? super.startOf(index)
      : this.ladder.rungs[Math.min(this.latestRung[index] ?? 0, this.ladder.rungs.length - 1)]
  }

  protected managed(node: ManagedNode, index: number): Held {
    const result = this.calls(node, index)
    if (node.kind !== 'blind') result.magnitude = Math.min(result.magnitude, node.magnitude)
    return result
  }

  private calls(node: ManagedNode, index: number): Held {
    const { plan } = this
    const [a, b] = node.operands.map((operand) => this.held[operand])
    switch (node.kind) {
      case 'add':
      case 'subtract':
        return plan.call(node.kind === 'add' ? 'add' : 'sub', this.aligned(a, b))
      case 'multiply': {
        const [x, y] = [this.rescale(this.made(a)), this.rescale(this.made(b))]
        const rung = this.rungFor(index, Math.max(this.rungOf(x), this.rungOf(y)))
        const [left, right] = [x, y].map((value) => this.relinearize(this.onRung(value, rung)))
        return this.multiply(left, right)
      }
      case 'multiplyPlain': {
        const value = this.made(a)
        if (isWholeConstant(node.data)) {
          return plan.call('multiplyPlain', [value, plan.encode(node.data, 1, value.level)])
        }
        const operand = this.rescale(value)
        const rung = this.rungFor(index, this.rungOf(operand))
        return { operand, data: node.data, magnitude: node.magnitude, rung }
      }
      case 'negate':
        return plan.call('negate', [this.made(a)])
      case 'blind': {
        const value = this.made(a)
        const blind = Math.max(node.magnitude, value.noise * BLIND_OVER_ERROR)
        const plain = plan.encode(
          { ...node.data, blind: 2 ** Math.ceil(Math.log2(blind)) },
          value.scale,
          value.level,
        )
        return Object.assign(plan.call('addPlain', [value, plain]), { magnitude: plain.magnitude })
      }
      case 'addPlain':
      case 'subPlain': {
        const value = this.made(a)
        const sum = plan.call(node.kind, [value, plan.encode(node.data, value.scale, value.level)])
        return Object.assign(sum, { magnitude: node.magnitude })
      }
      case 'rotate': {
        // Before its rescale a value has bits to spare, and a rotation adds no error that counts.
        let value = this.feedsProduct.has(index) ? this.rescale(this.made(a)) : this.made(a)
        if (!this.ladder.isRaised(value)) {
          const rung = this.rungFor(index, this.rungOf(value))
          if (rung > this.rungOf(value)) value = this.onRung(value, rung)
        }
        if (node.step === 0) return plan.call('complexConjugate', [this.relinearize(value)])
        const source = this.relinearize(value)
        const moved = plan.call('rotateVector', [source], { integer: node.step })
        // The sums that follow will count this error `summed` times.
        const { summed = 1 } = node
        const added = (plan.noise as CkksNoise).keySwitch(moved.level, summed) / summed
        return Object.assign(moved, { noise: source.noise + added / moved.scale })
      }
      case 'refresh':
        return plan.call('add', [this.made(a), this.zeroLike(this.made(a))])
      case 'isolate': {
        const value = this.settled(this.made(a))
        this.excesses.push({ excess: value.noise / node.allowedError, span: node.span })
        return { ...value, noise: 0 }
      }
      case 'rejoin': {
        const [result, ...inputs] = node.operands.map((operand) => this.made(this.held[operand]))
        const inherited = inputs.reduce(
          (most, input) => Math.max(most, this.settled(input).noise),
          0,
        )
        return { ...result, noise: result.noise + node.gain * inherited }
      }
    }
  }

  private rungOf({ level }: Value): number {
    return this.ladder.indexAt(level)
  }

  private rungFor(index: number, natural: number): number {
    const latest = Math.min(this.latestRung[index] ?? 0, this.ladder.rungs.length - 1)
    return latest - natural >= WORTHWHILE_DROP ? latest : natural
  }

  /** An operand of a product on that rung. One that a raw call made keeps its own scale. */
  private onRung(value: Value, rung: number): Value {
    if (rung > this.rungOf(value)) return this.bring(value, 2 * rung)
    return this.switchTo(value, this.ladder.rungs[rung].level)
  }

  private exhausted(): never {
    const { span, parameters, top } = this.plan
    const message = `This needs another rescale, but the ${parameters.primes.length} primes allow ${top} and the steps before have used them.`
    return refuse('chain-exhausted', span, message)
  }

  private rescale(value: Value): Value {
    if (!this.ladder.isRaised(value)) return value
    const { plan } = this
    // Rescaling three polynomials would add far more error than rescaling two.
    const source = this.relinearize(value)
    if (!this.rescaled.has(source)) {
      if (source.level === 0) this.exhausted()
      const { boost, primes } = this.ladder.descend(source)
      let current = source
      if (boost > 1)
        current = plan.call('multiplyPlain', [current, plan.encode(ONE, boost, current.level)])
      for (let i = 0; i < primes; i++) current = plan.call('rescaleToNext', [current])
      this.rescaled.set(source, current)
    }
    return this.rescaled.get(source)!
  }

  private heightOf(held: Held): number {
    if (!('step' in held)) return 2 * held.rung + 1
    const rung = this.rungOf(held)
    const { level, scale } = this.ladder.rungs[rung]
    if (held.level === level && held.scale === scale) return 2 * rung
    if (held.level === level && held.scale === scale * scale) return 2 * rung + 1
    // A raw call left it off the ladder; a product with 1 puts it back on.
    return this.ladder.isRaised(held) ? this.heightOf(this.rescale(held)) : 2 * rung + 1
  }

  private aligned(a: Held, b: Held): Value[] {
    const [x, y] = [a, b].map((held) => ('step' in held ? this.usable(held) : held))
    if ('step' in x && 'step' in y && x.scale === y.scale) {
      return [x, y].map((value) => this.switchTo(value, Math.min(x.level, y.level)))
    }
    const height = Math.max(this.heightOf(x), this.heightOf(y))
    return [this.bring(x, height), this.bring(y, height)]
  }

  private bring(held: Held, height: number): Value {
    const made = this.brought.get(held) ?? []
    this.brought.set(held, made)
    return (made[height] ??= this.bringAnew(held, height))
  }

  private bringAnew(held: Held, height: number): Value {
    const { level, scale } = this.ladder.rungs[height >> 1] ?? this.exhausted()
    const target = height % 2 ? scale * scale : scale
    if ('step' in held) {
      if (held.scale === target && held.level >= level) return this.switchTo(held, level)
      if (this.ladder.isRaised(held)) return this.bring(this.rescale(held), height)
    }
    if (height % 2 === 0) return this.rescale(this.bring(held, height - 1))
    if ('step' in held) return this.scaledProduct(held, ONE, level, target)
    const product = this.scaledProduct(held.operand, held.data, level, target)
    return Object.assign(product, { magnitude: Math.min(product.magnitude, held.magnitude) })
  }

  /** A product with clear data that lands on exactly this level and scale. */
  private scaledProduct(operand: Value, data: Data, level: number, target: number): Value {
    const { plan } = this
    const ratio = target / operand.scale
    const nearby = [ratio, ratio * (1 + 2 ** -52), ratio * (1 - 2 ** -53)]
    const scale = nearby.find((candidate) => operand.scale * candidate === target) ?? ratio
    const size = data.source?.bound ?? data.blind ?? largestMagnitude(data.values)
    // Data that rounds to nothing would give a transparent ciphertext.
    if (size * scale < (data.period ?? plan.parameters.degree)) {
      const zero = this.zeroLike({ ...operand, level, scale: target })
      return { ...zero, noise: zero.noise + size * operand.magnitude }
    }
    const value = this.switchTo(operand, level)
    const product = plan.call('multiplyPlain', [value, plan.encode(data, scale, level)])
    // No double may give the target exactly; then the two differ in their last bit only.
    return product.scale === target ? product : plan.call('setScale', [product], { scale: target })
  }
}

/** For each node, the last rung on which it can take its operands without lengthening the chain. */
function latestRungs(nodes: SlotNode[]): number[] {
  const deepest = nodes.reduce((most, { depth }) => Math.max(most, depth), 0)
  const due = nodes.map(() => deepest)
  const latest = [...due]
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { depth, operands } = nodes[index]
    const cost = depth - Math.max(0, ...operands.map((operand) => nodes[operand].depth))
    latest[index] = due[index] - cost
    for (const operand of operands) due[operand] = Math.min(due[operand], latest[index])
  }
  return latest
}
