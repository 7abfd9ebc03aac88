import { broadcastStrides } from '../../math/indexing.ts'
import { symmetric, UNBOUNDED, type Interval } from '../../math/interval.ts'
import type { Scalar } from '../../math/scalar.ts'
import type { Circuit, Guard, Node, NodeBody } from '../../model/circuit.ts'
import type { Span } from '../../model/diagnostic.ts'
import type { Settings } from '../../model/settings.ts'
import type { Shape } from '../../model/values.ts'

/** What a guard asks of the ciphertexts that the client decrypts for it. */
export interface GuardReading {
  /** The error that they may have, under CKKS. */
  allowedNoise: number
  /** The bound of the random number that is added; null for a value that the client sees anyway. */
  cover: number | null
}

/** The analysed circuit that guards are added to. */
export interface Guarded {
  circuit: Circuit
  ranges: Interval[]
  reach: Interval[]
  /** By encrypted node. */
  guardReadings: Map<number, GuardReading>
  settings: Pick<Settings, 'scheme'>
}

/** Appends the nodes of one guard. Their ranges are those for data that passes it. */
export class GuardBuilder {
  private readonly guarded: Guarded
  private readonly watched: Node
  private readonly span: Span
  private readonly guard: Guard

  constructor(guarded: Guarded, watched: Node, span: Span, guard: Guard) {
    this.guarded = guarded
    this.watched = watched
    this.span = span
    this.guard = guard
  }

  /** An encrypted node, of the shape of its first operand unless another is given. */
  add(body: NodeBody, operands: number[], range: Interval, shape?: Shape): number {
    const { stage } = this.watched
    const own = shape ?? this.guarded.circuit.nodes[operands[0]].shape
    return this.append(
      { ...this.facts(), ...body, operands, shape: own, holds: 'ciphertext', stage },
      range,
    )
  }

  constant(value: bigint | number): number {
    const data = { values: [value], period: 1, reading: 'slots' } as const
    const range = { low: Number(value), high: Number(value) }
    const place = { operands: [], shape: [], holds: 'data', stage: 0 } satisfies Partial<Node>
    return this.append({ ...this.facts(), ...place, kind: 'constant', data }, range)
  }

  /** `count` copies, along a new first axis. */
  repeated(node: number, count: number): number {
    if (count <= 1) return node
    const own = this.guarded.circuit.nodes[node].shape
    const shape = [count, ...own]
    const view = { kind: 'view', offset: 0, strides: broadcastStrides(own, shape) } as const
    return this.add(view, [node], this.guarded.ranges[node], shape)
  }

  /** The client decrypts a node, and refuses unless all its values are within ±`limit`. */
  expectSmall(node: number, limit: bigint | number, reading: GuardReading): void {
    // A decryption is clamped to its range, which must therefore reach past the limit.
    const seen = this.decrypt(node, reading, symmetric(2 * Number(limit) + 1))
    this.check(seen, limit)
  }

  decrypt(node: number, reading: GuardReading, range: Interval): number {
    this.guarded.guardReadings.set(node, reading)
    return this.onClient({ kind: 'decrypt' }, node, range)
  }

  check(node: number, limit: bigint | number): void {
    const end = (value: Scalar): { shape: Shape; values: Scalar[] } => ({
      shape: [],
      values: [value],
    })
    this.onClient({ kind: 'check', ends: { low: end(-limit), high: end(limit) } }, node)
  }

  onClient(body: NodeBody, operand: number, range = UNBOUNDED): number {
    const { shape } = this.guarded.circuit.nodes[operand]
    const integers = this.guarded.settings.scheme === 'ckks' ? {} : ({ integers: true } as const)
    const place = { operands: [operand], shape, stage: this.watched.stage + 1, ...integers }
    return this.append(
      { ...this.facts(), ...body, ...place, holds: 'data', clientOnly: true },
      range,
    )
  }

  private facts(): Pick<Node, 'reading' | 'complex' | 'keySet' | 'span' | 'guard'> {
    const { span, guard, watched } = this
    return { reading: 'slots', complex: false, keySet: watched.keySet, span, guard }
  }

  private append(node: Node, range: Interval): number {
    const { circuit, ranges, reach } = this.guarded
    const index = circuit.nodes.push(node) - 1
    ranges[index] = range
    reach[index] = range
    return index
  }
}
