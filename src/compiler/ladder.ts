import type { PlanBuilder } from './plan-builder.ts'

export interface Tier {
  level: number
  scale: number
}

/** One rescale: multiply by 1 at scale `boost` if that is above 1, then drop `primes` primes. */
export interface Descent extends Tier {
  boost: number
  primes: number
}

// A scale may sink this far below that of the inputs before it is boosted.
const LOWEST_RATIO = 2 ** -1.5

/**
 * The scales that managed CKKS values take: a product of two values on one rung, rescaled, lands
 * on the next. Values on one rung have the very same scale, so no sum ever needs it overwritten.
 */
export class Ladder {
  readonly rungs: Tier[]
  private readonly plan: PlanBuilder
  private readonly inputScale: number

  constructor(plan: PlanBuilder, inputScale: number) {
    this.plan = plan
    this.inputScale = inputScale
    this.rungs = [{ level: plan.top, scale: inputScale }]
    for (let last = this.rungs[0]; last.level > 0; this.rungs.push(last)) {
      last = this.descend({ level: last.level, scale: last.scale * last.scale })
    }
  }

  /** Whether a scale is that of a product, still to be rescaled. */
  isRaised({ scale }: Tier): boolean {
    return scale > this.inputScale ** 1.5
  }

  /** The first rung that a value on this level can reach. */
  indexAt(level: number): number {
    return this.rungs.findIndex((rung) => rung.level <= level)
  }

  /** Hand-written primes need not match the scale, so this can take several, or a boost. */
  descend(from: Tier): Descent {
    const prime = (level: number): number => Number(this.plan.primeAt(level))
    let [level, scale] = [from.level - 1, from.scale / prime(from.level)]
    while (level > 0 && scale > this.inputScale * Math.sqrt(prime(level))) scale /= prime(level--)
    const sunk = scale < this.inputScale * LOWEST_RATIO
    const boost = sunk ? 2 ** Math.round(Math.log2(this.inputScale / scale)) : 1
    return { level, scale: scale * boost, boost, primes: from.level - level }
  }
}
