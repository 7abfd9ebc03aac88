import { outsideRange } from '../circuit/declared-ranges.ts'
import { asFloating, isComplex, magnitude, realPart, type Scalar } from '../math/scalar.ts'
import { ancestry, type Guard } from '../model/circuit.ts'
import type { ClearValue, ClearWork } from '../model/clear.ts'
import { refuse, type Span } from '../model/diagnostic.ts'
import { placed } from '../model/placement.ts'
import type { Source } from '../model/plan.ts'
import { broadcastTo, type Ends, type Shape, type Tensor, type Values } from '../model/values.ts'
import type { Use } from '../primitives/primitive.ts'
import { evaluate } from '../primitives/table.ts'

/** The slots that a source fills, as integers or as reals. */
export function slotsOf({ placement }: Source, values: Values, exact: boolean): Scalar[] {
  const slots = placed<Scalar>(placement, values, exact ? 0n : 0)
  return exact || values instanceof Float64Array ? slots : slots.map(asFloating)
}

/** A primitive in the clear. A pole or an overflow is refused, so that no NaN is ever encrypted. */
export function computeClear(use: Use & { name?: string }, operands: Tensor[]): Values {
  const values = evaluate(use, operands)
  if (values.every((value) => typeof value === 'bigint' || Number.isFinite(magnitude(value))))
    return values
  const message = `For this data ${use.name ?? 'this'} has no finite value: it divides by zero, leaves the domain of a function, or is too large.`
  return refuse('out-of-range', use.span, message)
}

const clamped = (x: Scalar, low: number, high: number): Scalar =>
  typeof x === 'number' ? Math.min(high, Math.max(low, x)) : x

export function checkClear(
  { ends, span, name, guard }: { ends: Ends; span: Span; name?: string; guard?: Guard },
  x: Tensor,
  slack: number,
): Values {
  const outside = outsideRange(x, ends, slack)
  if (outside && guard) refuse('out-of-range', span, `For this data, ${guard.problem}.`)
  if (outside)
    refuse('out-of-range', span, `${name ? `The client refuses ${name}. ` : ''}${outside}`)
  if (slack === 0 || x.values.some(isComplex)) return x.values
  const [low, high] = [broadcastTo(ends.low, x.shape), broadcastTo(ends.high, x.shape)]
  return Array.from(x.values, (value, i) => clamped(value, realPart(low[i]), realPart(high[i])))
}

/** Works out a plan's clear values as they are asked for. It throws a `Refusal` for bad data. */
export class ClearValues<Opening> {
  private readonly work: ClearWork<Opening>
  private readonly inputs: readonly Tensor[]
  private readonly open: (opening: Opening, shape: Shape) => Values | null
  private readonly known = new Map<number, Values | null>()
  private readonly graph: { operands: number[] }[] = []

  /** `open` decrypts; it gives null for what has not been computed, or has no key. */
  constructor(
    work: ClearWork<Opening>,
    inputs: readonly Tensor[],
    open: (opening: Opening, shape: Shape) => Values | null,
  ) {
    this.work = work
    this.inputs = inputs
    this.open = open
    for (const [key, { operands }] of work) this.graph[key] = { operands }
  }

  /** Null where it needs a decryption that cannot be had. */
  of(key: number): Values | null {
    for (const each of [...ancestry(this.graph, [key])].sort((a, b) => a - b)) {
      const value = this.work.get(each)
      if (!value || this.known.has(each)) continue
      // What is refused stays unknown, so that its error is raised once.
      this.known.set(each, null)
      this.known.set(each, this.compute(value))
      this.graph[each] = { operands: [] }
    }
    return this.known.get(key) ?? null
  }

  private compute(value: ClearValue<Opening>): Values | null {
    const operands = value.operands.map((key) => {
      const [values, shape] = [this.known.get(key), this.work.get(key)?.shape]
      return values && shape ? { shape, values } : null
    })
    if (!operands.every((operand) => operand !== null)) return null
    if (value.kind === 'input') return this.inputs[value.input].values
    if (value.kind === 'constant') return value.values
    if (value.kind === 'check') return checkClear(value, operands[0], value.slack)
    if (value.kind !== 'decrypt') return computeClear(value, operands)
    const opened = this.open(value.opening, value.shape)
    return opened && Array.from(opened, (x) => clamped(x, value.low, value.high))
  }
}
