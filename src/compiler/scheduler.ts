import { constant } from '../kernels/builder.ts'
import type { SlotNode, SlotProgram } from '../kernels/slot-program.ts'
import { ancestry } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import { OPERATIONS, type Op } from '../model/operations.ts'
import type { Data } from '../model/plan.ts'
import type { Settings } from '../model/settings.ts'
import { hasBatching, slotCount } from '../model/parameters.ts'
import type { PlanBuilder, Value } from './plan-builder.ts'

export interface ScheduleInput {
  program: SlotProgram
  settings: Settings
  reader: FileReader
}

type RawNode = SlotNode & { kind: 'raw' }
export type ManagedNode = Exclude<SlotNode, { kind: 'raw' | 'data' | 'encrypt' }>

/**
 * Turns a slot program into SEAL calls. Raw calls pass through as they are written; a subclass
 * supplies what its scheme needs around the managed ones. `Held` is how it keeps a node's result.
 */
export abstract class Scheduler<Held extends object = Value> {
  /** By slot node: how many steps there were before it. */
  readonly firstSteps: number[] = []
  protected readonly plan: PlanBuilder
  protected readonly nodes: SlotNode[]
  protected readonly held: (Held | Value)[] = []
  private readonly input: ScheduleInput
  private readonly usual = new Map<Value, Value>()
  private readonly relinearized = new Map<Value, Value>()
  private readonly lower = new Map<Value, Value>()
  private readonly finished: Value[] = []

  constructor(plan: PlanBuilder, input: ScheduleInput) {
    this.plan = plan
    this.input = input
    this.nodes = input.program.nodes
  }

  protected abstract managed(node: ManagedNode, index: number): Held | Value
  /** Makes whatever calls were put off. */
  protected abstract made(held: Held | Value): Value
  /** The value as an output or a raw call should find it. */
  protected abstract settled(value: Value): Value

  /** The value of each slot node that has a name, is an output or is a raw call. */
  run(watch?: (value: Value) => void): Value[] {
    const { plan, nodes } = this
    const { program } = this.input
    const shown = new Set(program.shown.flatMap((value) => value?.parts ?? []))
    const needed = ancestry(nodes, shown)
    const leaving = new Set(program.shown.flatMap((value) => (value?.leaves ? value.parts : [])))
    for (const node of nodes) if (node.kind === 'raw') node.operands.forEach((i) => leaving.add(i))

    nodes.forEach((node, index) => {
      const before = plan.steps.length
      this.firstSteps[index] = before
      if (!needed.has(index) || node.kind === 'data') return
      const { span, keySet, stage } = node
      Object.assign(plan, { span, keySet, stage, raw: node.kind === 'raw' })
      const isManaged = node.kind !== 'raw' && node.kind !== 'encrypt'
      if (node.kind === 'raw') this.held[index] = this.rawCall(node)
      else
        this.held[index] =
          node.kind === 'encrypt' ? this.encrypt(node, index) : this.managed(node, index)
      if (shown.has(index) || leaving.has(index)) {
        const value = isManaged ? this.made(this.held[index]) : (this.held[index] as Value)
        this.finished[index] = isManaged && leaving.has(index) ? this.settled(value) : value
        if (node.name) plan.steps[this.finished[index].step].name ??= node.name
      }
      if (watch) for (let step = before; step < plan.steps.length; step++) watch(plan.values[step])
    })
    this.firstSteps[nodes.length] = plan.steps.length
    return this.finished
  }

  /** Where an encryption starts. What the client sends between rounds may need less than the whole chain. */
  protected startOf(_index: number): { scale: number; level: number } {
    return { scale: this.inputScale, level: this.plan.top }
  }

  protected get inputScale(): number {
    return 2 ** (this.plan.parameters.scaleBits ?? 0)
  }

  private encrypt(
    { data, withPublicKey, keySet }: SlotNode & { kind: 'encrypt' },
    index: number,
  ): Value {
    const { scale, level } = this.startOf(index)
    const plain = this.plan.encode(data, scale, level)
    const files = this.input.settings.keySets.find(({ name }) => name === keySet)?.files ?? {}
    const symmetric =
      !withPublicKey &&
      !this.input.settings.publicKeyOnly &&
      (Object.keys(files).length === 0 || (files.secretKey && !files.publicKey))
    return this.plan.call(symmetric ? 'encryptSymmetric' : 'encrypt', [plain])
  }

  private rawCall({ source, operands: indices, magnitude }: RawNode): Value {
    const { plan } = this
    if (source.kind === 'load') {
      const holds = source.holds === 'plaintext' ? 'plaintext' : 'ciphertext'
      const object = this.input.reader.object(source.file, holds, plan.parameters)
      if ('problem' in object) refuse(object.problem, source.span, object.message)
      return plan.load({ file: source.file, object }, holds, magnitude)
    }

    const { op, origin, integer } = source
    const like = source.scale && 'like' in source.scale ? this.finished[indices.at(-1)!] : null
    const scale =
      like?.scale ?? (source.scale && 'exact' in source.scale ? source.scale.exact : null)
    const encoded = (index: number, at: { scale: number; level: number }): Value => {
      const node = this.nodes[index]
      const placing = { origin, ...(plan.parameters.scheme === 'ckks' && at) }
      if (node.kind === 'data') return plan.call('encode', [], { data: node.data, ...placing })
      const value = this.finished[index]
      return value.holds === 'clear' && op !== 'decode'
        ? plan.call('encode', [value], placing)
        : value
    }
    if (op === 'encode') {
      return encoded(indices[0], {
        scale: scale ?? this.inputScale,
        level: source.level ?? like?.level ?? plan.top,
      })
    }

    const cipher = OPERATIONS[op].withPlain ? this.finished[indices[0]] : null
    const at = {
      scale: cipher && op !== 'multiplyPlain' ? cipher.scale : this.inputScale,
      level: cipher?.level ?? plan.top,
    }
    const operands = indices.slice(0, like ? -1 : undefined).map((index) => encoded(index, at))
    const decoding = {
      reading: hasBatching(plan.parameters) ? source.reading : 'coefficients',
      length: slotCount(plan.parameters),
      signed: true,
      complex: source.complex,
    }
    const value = plan.call(op, operands, {
      origin,
      ...(integer !== undefined && { integer }),
      ...(scale !== null && { scale }),
      ...(op === 'decode' && { decoding }),
    })
    value.magnitude = magnitude
    return value
  }

  private cached(cache: Map<Value, Value>, value: Value, op: Op): Value {
    if (!cache.has(value)) cache.set(value, this.plan.call(op, [value]))
    return cache.get(value)!
  }

  /** In the scheme's usual form, which raw calls may have left; relinearized if that is at hand. */
  protected usable(value: Value): Value {
    const ntt = this.plan.parameters.scheme !== 'bfv'
    const usual =
      value.ntt === ntt ? value : this.cached(this.usual, value, ntt ? 'toNtt' : 'fromNtt')
    return this.relinearized.get(usual) ?? usual
  }

  protected relinearize(value: Value): Value {
    return value.size > 2 ? this.cached(this.relinearized, value, 'relinearize') : value
  }

  protected switchTo(value: Value, level: number): Value {
    let current = value
    while (current.level > level) current = this.cached(this.lower, current, 'modSwitchToNext')
    return current
  }

  protected multiply(a: Value, b: Value): Value {
    return a === b ? this.plan.call('square', [a]) : this.plan.call('multiply', [a, b])
  }

  /** A fresh encryption of zero that can be added to `like`. */
  protected zeroLike(like: Value): Value {
    const data: Data = {
      ...constant(this.plan.parameters.scheme === 'ckks' ? 0 : 0n),
      reading: 'slots',
    }
    return this.switchTo(
      this.plan.call('encrypt', [this.plan.encode(data, like.scale, like.level)]),
      like.level,
    )
  }
}
