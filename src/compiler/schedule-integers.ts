import type { IntegerNoise } from '../analysis/noise.ts'
import type { Value } from './plan-builder.ts'
import { Scheduler, type ManagedNode } from './scheduler.ts'

/** BFV and BGV: relinearize only when a product or a rotation needs it, and switch down early. */
export class IntegerScheduler extends Scheduler {
  private get noise(): IntegerNoise {
    return this.plan.noise as IntegerNoise
  }

  protected made(value: Value): Value {
    return value
  }

  protected settled(value: Value): Value {
    return this.relinearize(value)
  }

  protected managed(node: ManagedNode): Value {
    const { plan } = this
    const [a, b] = node.operands.map((operand) => this.usable(this.held[operand]))
    switch (node.kind) {
      case 'add':
      case 'subtract': {
        const level = Math.min(a.level, b.level)
        return plan.call(node.kind === 'add' ? 'add' : 'sub', [
          this.switchTo(a, level),
          this.switchTo(b, level),
        ])
      }
      case 'multiply': {
        const [x, y] = [this.shrunk(a), this.shrunk(b)]
        const level = this.levelForProduct(x, y)
        return this.multiply(this.switchTo(x, level), this.switchTo(y, level))
      }
      case 'negate':
        return plan.call('negate', [a])
      case 'blind':
        return plan.call('addPlain', [a, plan.encode({ ...node.data, blind: 1 }, 1, a.level)])
      case 'addPlain':
      case 'subPlain':
      case 'multiplyPlain':
        return plan.call(node.kind, [a, plan.encode(node.data, 1, a.level)])
      case 'rotate':
        if (node.step === 0) return plan.call('rotateColumns', [this.shrunk(a)])
        return plan.call('rotateRows', [this.shrunk(a)], { integer: node.step })
      case 'refresh':
        return plan.call('add', [a, this.zeroLike(a)])
      case 'isolate':
      case 'rejoin':
        return a
    }
  }

  /**
   * Relinearized, and under BFV on the lowest level whose rounding hides in the noise it already
   * has: fewer primes make every later call cheaper. BGV's switches change its correction factor,
   * which later sums would pay for, so it switches only before a product.
   */
  private shrunk(value: Value): Value {
    const relinearized = this.relinearize(value)
    if (this.plan.parameters.scheme === 'bgv') return relinearized
    let { level } = relinearized
    while (level > 0 && this.noise.keySwitch(level - 1) < relinearized.noise - 2) level--
    return this.switchTo(relinearized, level)
  }

  /** BGV multiplies the noises, so there is a level on which the product has the least. */
  private levelForProduct(a: Value, b: Value): number {
    const { noise } = this
    const noiseAt = (level: number): number =>
      noise.product(noise.switched(a, level), noise.switched(b, level), level)
    let level = Math.min(a.level, b.level)
    while (level > 0 && noiseAt(level - 1) < noiseAt(level)) level--
    return level
  }
}
