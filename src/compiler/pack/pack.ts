import { linearGain } from '../../analysis/gains.ts'
import { constant, SlotBuilder, type Plain, type Term } from '../../kernels/builder.ts'
import { concealed } from '../../kernels/conceal.ts'
import { disguised } from '../../kernels/disguise.ts'
import { partCount, partsOf, placementsOf, type Layout } from '../../kernels/layout.ts'
import { linear, type Weights } from '../../kernels/linear.ts'
import {
  cleaned,
  elementwise,
  everywhere,
  filled,
  isClean,
  packed,
  type Packed,
} from '../../kernels/packed.ts'
import { powerFactors, product } from '../../kernels/products.ts'
import type { Shown, SlotProgram } from '../../kernels/slot-program.ts'
import { broadcastIndices, sameSizes } from '../../math/indexing.ts'
import { isBounded, radius } from '../../math/interval.ts'
import * as scalars from '../../math/scalar.ts'
import { isManaged, isRaw, type Node, type NodeOf } from '../../model/circuit.ts'
import { refuse } from '../../model/diagnostic.ts'
import type { SealParameters } from '../../model/parameters.ts'
import { firstSlotsFrom, placesOf, type Places } from '../../model/placement.ts'
import { hasWrittenPrimes } from '../../model/settings.ts'
import { primitiveOf } from '../../primitives/table.ts'
import type { Arrangement } from '../layout/choose-layouts.ts'
import { readsSlots } from '../layout/roles.ts'
import type { Prepared } from '../prepare.ts'
import { fusionOf, type Fusion } from './fusion.ts'
import { packClear, placedPlain } from './plaintexts.ts'
import { packRaw } from './raw-calls.ts'

export type PackTarget = Pick<SealParameters, 'scheme' | 'degree' | 'plainModulus'>

/** Applies the kernels to the circuit's nodes, stage by stage, in the layouts that were chosen. */
export function pack(
  prepared: Prepared,
  arrangement: Arrangement,
  target: PackTarget,
): SlotProgram {
  return new CircuitPacker(prepared, arrangement, target).run()
}

class CircuitPacker {
  private readonly prepared: Prepared
  private readonly arrangement: Arrangement
  private readonly plainModulus: bigint | null
  private readonly builder: SlotBuilder
  private readonly nodes: Node[]
  private readonly fusion: Fusion
  /** By node: the forms in which it has been made or moved so far. */
  private readonly forms: Packed[][]
  /** By node and tile, so that equal ciphertexts of several layouts are sent once. */
  private readonly encryptions: Map<Layout, Term>[] = []
  private readonly readByFormula: Set<number>

  constructor(prepared: Prepared, arrangement: Arrangement, target: PackTarget) {
    const { circuit } = prepared
    this.prepared = prepared
    this.arrangement = arrangement
    this.plainModulus = target.plainModulus
    this.nodes = circuit.nodes
    this.builder = new SlotBuilder(target, (index) => {
      const node = circuit.nodes[index]
      return node.kind === 'constant' ? node.data.values : null
    })
    this.fusion = fusionOf(circuit, arrangement)
    this.forms = circuit.nodes.map(() => [])
    this.readByFormula = new Set(
      circuit.nodes.flatMap((node) => (isManaged(node) ? node.operands : [])),
    )
  }

  run(): SlotProgram {
    const { builder, nodes, prepared } = this
    const shown = nodes.map((): Shown | null => null)
    const starts: number[] = []
    const byStage = [...nodes.keys()].sort((a, b) => nodes[a].stage - nodes[b].stage)
    for (const index of byStage) {
      const { span, keySet, stage } = nodes[index]
      starts[index] = builder.nodes.length
      Object.assign(builder, { span, keySet, stage })
      if (!this.fusion.factors.has(index))
        for (const layout of this.arrangement.layouts[index]) this.make(index, layout)
      shown[index] = this.show(index)
    }
    for (const rounds of prepared.circuit.loops)
      builder.noteRepeat(rounds.map((index) => starts[index] ?? builder.nodes.length))
    return { nodes: builder.nodes, shown, repeats: builder.repeats }
  }

  /** The ciphertexts in which a value is handed to the client, or else can be looked at. */
  private show(index: number): Shown | null {
    const { builder, arrangement } = this
    const node = this.nodes[index]
    const opened = arrangement.opened.get(index)
    const value = opened
      ? this.handOver(index, opened)
      : node.name || isRaw(node)
        ? this.atRest(index)
        : null
    if (!value) return null
    const parts = value.parts.map((part) => builder.encrypted(part))
    for (const part of parts) builder.nodes[part].name ??= node.name
    return { parts, placements: placementsOf(value.layout), leaves: opened !== undefined }
  }

  private handOver(index: number, layout: Layout): Packed {
    const value = this.read(index, layout)
    const cover = this.prepared.guardReadings.get(index)?.cover ?? null
    if (cover !== null) return disguised(this.builder, value, cover)
    if (this.arrangement.problem.roles[index].kind === 'placed') return value
    const { settings } = this.prepared
    return concealed(this.builder, value, settings.degree === null && !hasWrittenPrimes(settings))
  }

  /** A value where it lies, with no call made for it. */
  private atRest(index: number): Packed | null {
    const { roles, layouts } = this.arrangement.problem
    const role = roles[index]
    if (role.kind !== 'view') return this.forms[index][0] ?? null
    const [root] = this.forms[role.root]
    const layout = root && layouts.relabelled(root.layout, role.sources)
    const isWhole =
      layout &&
      partCount(layout) === root.parts.length &&
      new Set(layout.elements).add(-1).size > role.sources.length
    return isWhole ? { ...root, layout } : null
  }

  private make(index: number, layout: Layout): void {
    const node = this.nodes[index]
    const value = this.kernel(node, index, layout)
    const reach = this.prepared.reach[index]
    if (isClean(value) && isBounded(reach) && !isRaw(node)) {
      const factor = scalars.magnitude(this.fusion.scaledSums.get(index) ?? 1)
      for (const part of value.parts) this.builder.bound(part, radius(reach) * factor)
    }
    this.forms[index].push(value)
  }

  private kernel(node: Node, index: number, layout: Layout): Packed {
    const { builder, prepared } = this
    if (isManaged(node)) {
      const primitive = primitiveOf(node)
      if (primitive.family === 'linear') return this.linear(index, layout)
      if (node.kind === 'multiply' || node.kind === 'power') return this.product(index, layout)
      const operands = this.operands(node, layout)
      if (node.kind === 'concat') return this.concat(operands, layout)
      if (primitive.family !== 'elementwise' || !primitive.kernel)
        throw new Error(`${node.kind} has no kernel`)
      const context = {
        builder,
        plainModulus: this.plainModulus,
        ranges: node.operands.map((operand) => prepared.ranges[operand]),
        approximation: prepared.approximations.get(index),
      }
      return primitive.kernel(node, context, operands)
    }
    switch (node.kind) {
      case 'input':
      case 'encrypt':
        return this.encrypt(node, index, layout)
      case 'raw':
      case 'load':
        return packRaw(
          builder,
          node,
          node.operands.map((operand) => this.readRaw(operand)),
          layout,
          prepared.ranges[index],
        )
      case 'shaped':
        return packed(
          node.operands.map((operand) => this.readRaw(operand).parts[0]),
          layout,
          'leftovers',
        )
      case 'constant':
      case 'given':
      case 'decrypt':
      case 'check':
        throw new Error(`${node.kind} is not encrypted`)
    }
  }

  private read(operand: number, wanted: Layout): Packed {
    const { builder } = this
    const { problem } = this.arrangement
    if (this.nodes[operand].holds === 'data')
      return packClear(builder, this.prepared, operand, wanted)
    const [index, layout] = problem.resolve(operand, wanted)
    const forms = this.forms[index]
    let value = forms.find((form) => form.layout === layout)
    if (!value) {
      const [source] = forms
      value = linear(
        builder,
        source,
        problem.move(source.layout, layout),
        this.ones(builder.number(1), 1),
      )
      forms.push(value)
    }
    return packed(value.parts, wanted, value.padding)
  }

  /** The operands of a slotwise node, all in its layout. */
  private operands(node: Node, layout: Layout): Packed[] {
    const { problem } = this.arrangement
    const operands = problem.operandLayouts(node, layout).map((own, position) => {
      const operand = node.operands[position]
      const { holds, shape } = this.nodes[operand]
      if (node.kind === 'concat') return this.read(operand, own)
      if (holds === 'data' && !sameSizes(shape, node.shape)) return null
      const value = this.read(operand, own)
      return own === problem.layouts.scalar
        ? everywhere(layout, value.parts[0])
        : { ...value, layout }
    })
    // A clear scalar is added to the numbers alone, which keeps clean padding clean for nothing.
    const mayFill = node.kind === 'multiply' || operands.some((value) => value && !isClean(value))
    return operands.map(
      (value, position) => value ?? this.broadcast(node, node.operands[position], layout, mayFill),
    )
  }

  private broadcast(node: Node, operand: number, layout: Layout, mayFill: boolean): Packed {
    const { layouts } = this.arrangement.problem
    const { shape } = this.nodes[operand]
    if (shape.length === 0 && mayFill)
      return everywhere(layout, this.read(operand, layouts.scalar).parts[0])
    return {
      ...this.read(operand, layouts.through(layout, broadcastIndices(shape, node.shape))),
      layout,
    }
  }

  private concat(pieces: Packed[], layout: Layout): Packed {
    const { builder } = this
    // Each piece's spare slots are the other pieces' places, where a residue is harmless.
    return pieces
      .map((piece) => cleaned(builder, piece))
      .map(({ parts, padding }) => packed(parts, layout, padding))
      .reduce((a, b) => elementwise(builder, 'add', a, b))
  }

  private linear(index: number, target: Layout): Packed {
    const { builder, prepared } = this
    const { problem, methods } = this.arrangement
    const found = problem.mapOf(index)
    const method = methods.get(index)
    if (!method) throw new Error('A linear node has no method')
    const factor = this.fusion.scaledSums.get(index) ?? builder.number(1)
    const gain = linearGain(prepared.circuit, found, prepared.ranges) * scalars.magnitude(factor)
    const value = found.weights
    const weights: Weights =
      value === null
        ? this.ones(factor, gain)
        : { gain, factor, place: (places) => placedPlain(builder, prepared, value, places) }
    const transfer = problem.transfer(found, method.source, target, method.spread)
    return linear(
      builder,
      this.read(found.operand, method.source),
      transfer,
      weights,
      method.diagonals,
    )
  }

  /** The weights of a sum or a move. Its masks are placements of the circuit's 1, so they take no room. */
  private ones(factor: scalars.Scalar, gain: number): Weights {
    const { builder, prepared } = this
    const place = (places: Places): Term =>
      builder.multiply(
        placedPlain(builder, prepared, prepared.circuit.one, places),
        constant(factor),
      )
    return { gain, factor, place }
  }

  /** Gathers all the factors of a product, so that they can be paired for the least depth. */
  private product(root: number, layout: Layout): Packed {
    const { builder, fusion, nodes } = this
    const [secrets, factors]: Packed[][] = [[], []]
    let number = builder.number(1)
    const pending = [root]
    for (const index of pending) {
      const node = nodes[index]
      const exponent = node.kind === 'power' ? node.exponent : 1
      const isScaled = node.operands.some((operand) => fusion.scaledSums.has(operand))
      node.operands.forEach((operand, position) => {
        const factor = nodes[operand]
        if (fusion.factors.has(operand)) pending.push(operand)
        else if (factor.kind === 'constant' && factor.shape.length === 0) {
          if (!isScaled) number = scalars.multiply(number, factor.data.values[0])
        } else if (exponent === 0) secrets.push(filled(builder, layout, builder.number(1)))
        else {
          const value = this.factor(node, position, layout)
          if (factor.holds === 'data') factors.push(value)
          else secrets.push(...powerFactors(builder, value, exponent))
        }
      })
    }
    return product(builder, secrets, this.merged(factors, number, layout, secrets.some(isClean)))
  }

  private factor(node: Node, position: number, layout: Layout): Packed {
    const { problem } = this.arrangement
    const operand = node.operands[position]
    const { holds, shape } = this.nodes[operand]
    if (holds === 'data' && !sameSizes(shape, node.shape))
      return this.broadcast(node, operand, layout, true)
    const own = problem.operandLayouts(node, layout)[position]
    const value = this.read(operand, own)
    return own === layout ? value : everywhere(layout, value.parts[0])
  }

  /** The clear factors, with all that are constants as one, so that they cost one level. */
  private merged(
    factors: Packed[],
    number: scalars.Scalar,
    layout: Layout,
    isZeroPadded: boolean,
  ): Packed[] {
    const { builder } = this
    const isConstant = ({ parts }: Packed): boolean =>
      parts.every((part) => typeof part !== 'number' && !part.source?.replaceable)
    const [constants, others] = [
      factors.filter(isConstant),
      factors.filter((factor) => !isConstant(factor)),
    ]
    // A product that takes a level anyway also clears the spare slots.
    const cleans = !isZeroPadded && factors.length === 0 && builder.costsLevel(constant(number))
    const scalar = cleans ? filled(builder, layout, number) : everywhere(layout, constant(number))
    return [constants.reduce((a, b) => elementwise(builder, 'multiply', a, b), scalar), ...others]
  }

  private encrypt(node: NodeOf<'input' | 'encrypt'>, index: number, layout: Layout): Packed {
    const { builder } = this
    const { problem } = this.arrangement
    const isInput = node.kind === 'input'
    const isPlaced = problem.roles[index].kind === 'placed'
    const isReadRaw =
      isPlaced && this.nodes.some((reader) => readsSlots(reader) && reader.operands.includes(index))
    const withPublicKey =
      isInput && !node.symmetric && (isReadRaw || !this.readByFormula.has(index))
    const bound = radius(this.prepared.ranges[index])
    const encrypted = (plain: Plain): Term =>
      builder.record(
        { kind: 'encrypt', data: { ...plain, reading: node.reading }, withPublicKey },
        [],
        bound,
      )
    if (isInput && isPlaced && (isReadRaw || partCount(layout) === 1)) {
      const whole = encrypted(this.asWritten(index, node.data.period))
      return packed(
        partsOf(layout).map(() => whole),
        layout,
        'zero',
      )
    }

    const sent = (this.encryptions[index] ??= new Map())
    const parts = builder.repeat(partsOf(layout), (indices) => {
      const tile = problem.layouts.of(indices)
      const plain = placedPlain(
        builder,
        this.prepared,
        isInput ? index : node.operands[0],
        placesOf(tile.elements),
      )
      const part = sent.get(tile) ?? (plain.source ? encrypted(plain) : plain)
      sent.set(tile, part)
      return part
    })
    return packed(parts, layout, 'zero')
  }

  /** All numbers of a clear value in one plaintext, as SEAL's encoders place them. */
  private asWritten(value: number, period: number | null): Plain {
    const placement = firstSlotsFrom(0, this.arrangement.problem.lengthOf(value))
    const bound = radius(this.prepared.ranges[value])
    return { values: [], period, source: { value, placement, bound, replaceable: true } }
  }

  /** An operand of a raw call: a managed value is first put as SEAL's encoders would. */
  private readRaw(index: number): Packed {
    const { builder } = this
    const { problem } = this.arrangement
    const node = this.nodes[index]
    if (problem.roles[index].kind === 'placed' && node.kind !== 'shaped')
      return this.forms[index][0]
    const layout = problem.rawLayout(index)
    if (node.holds === 'data') {
      const written =
        node.kind === 'constant'
          ? node.data.period
          : node.kind === 'given'
            ? node.period
            : undefined
      const period = written ?? (node.shape.length === 0 ? 1 : null)
      const plain =
        node.kind === 'constant'
          ? { ...node.data, values: Array.from(node.data.values), period }
          : this.asWritten(index, period)
      const part = builder.record(
        { kind: 'data', data: { ...plain, reading: node.reading } },
        [],
        builder.magnitude(plain),
      )
      return {
        parts: [part],
        layout: { ...layout, period: period ?? builder.slotCount },
        padding: 'zero',
      }
    }
    if (partCount(layout) > 1) {
      const message = `${node.name ?? 'An operand'} has ${problem.lengthOf(index)} values, but a raw call takes one ciphertext, which holds ${builder.slotCount}.`
      refuse('out-of-range', builder.span, message)
    }
    const value = cleaned(builder, this.read(index, layout))
    return { ...value, parts: value.parts.map((part) => builder.encrypted(part)) }
  }
}
