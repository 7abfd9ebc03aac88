import { SlotBuilder } from '../kernels/builder.ts'
import { variance } from '../kernels/functions.ts'
import * as layout from '../kernels/layout.ts'
import { elementwise, everywhere, mapParts, type Packed } from '../kernels/layout.ts'
import { linear } from '../kernels/linear.ts'
import { powerFactors, product } from '../kernels/products.ts'
import type { SlotProgram } from '../kernels/slot-program.ts'
import { scaledSum, sum, sumInFirstSlot } from '../kernels/sums.ts'
import { isBounded, radius, symmetric } from '../math/interval.ts'
import { gainOf, selection, type LinearMap } from '../math/linear.ts'
import { add, asFloating, type Scalar } from '../math/scalar.ts'
import { isManaged, isRaw, type NodeOf } from '../model/circuit.ts'
import { refuse } from '../model/diagnostic.ts'
import type { SealParameters } from '../model/parameters.ts'
import { lengthOf } from '../model/values.ts'
import { flatten, type FlatNode as Node } from '../primitives/flat.ts'
import { primitiveOf } from '../primitives/table.ts'
import { demandsOf, type Demand } from './demands.ts'
import type { Prepared } from './prepare.ts'
import { packRaw } from './pack-raw.ts'

type Target = Pick<SealParameters, 'scheme' | 'degree' | 'plainModulus'>

/** Lays the circuit's values out in slots and applies the kernels. */
export function pack(prepared: Prepared, target: Target): SlotProgram {
  return new Packer(prepared, target).run()
}

class Packer {
  private readonly builder: SlotBuilder
  private readonly nodes: Node[]
  private readonly demands: Demand[]
  private readonly packed: Packed[] = []
  private readonly prepared: Prepared
  private readonly plainModulus: bigint | null

  constructor(prepared: Prepared, target: Target) {
    this.prepared = prepared
    this.plainModulus = target.plainModulus
    this.builder = new SlotBuilder(target)
    const circuit = flatten(prepared.circuit)
    this.nodes = circuit.nodes
    this.demands = demandsOf(circuit)
  }

  run(): SlotProgram {
    const { builder, prepared } = this
    const parts = this.nodes.map((node, index) => {
      const demand = this.demands[index]
      if (prepared.dropped.has(index) || node.kind === 'constant' || demand.mergedIntoProduct)
        return null
      builder.span = node.span
      builder.keySet = node.keySet
      const value = this.pack(node, index)
      if (value.clean && isBounded(prepared.reach[index]) && !isRaw(node)) {
        for (const part of value.parts) builder.bound(part, radius(prepared.reach[index]))
      }
      this.packed[index] = value
      if (!node.name && !demand.output && !isRaw(node)) return null
      const held = value.parts.map((part) => builder.encrypted(part))
      for (const part of held) builder.nodes[part].name ??= node.name
      return held
    })
    return { nodes: builder.nodes, parts }
  }

  private periodFor(index: number, length: number): number {
    const { repeated, unrepeated } = this.demands[index]
    if (this.nodes[index].shape.length === 0) return 1
    return repeated && !unrepeated
      ? layout.shortestPeriod(this.builder, length)
      : this.builder.slotCount
  }

  /** An operand of managed math. Clear data is laid out to match `period`. */
  private read(index: number, period?: number): Packed {
    const node = this.nodes[index]
    if (node.kind === 'constant') {
      const values = Array.from(node.data.values)
      if (node.shape.length === 0) return everywhere(values[0])
      return layout.packClear(this.builder, values, period ?? this.periodFor(index, values.length))
    }
    const value = this.packed[index]
    if (node.shape.length > 0 || value.period === 1) return value
    return linear(
      this.builder,
      value,
      selection(1, () => 0, this.builder.number(1)),
      1,
    )
  }

  private readAll(indices: number[]): Packed[] {
    const vectors = indices.filter(
      (i) => this.nodes[i].kind !== 'constant' && this.nodes[i].shape.length > 0,
    )
    const period =
      vectors.length > 0 ? Math.max(...vectors.map((i) => this.packed[i].period)) : undefined
    return indices.map((index) => this.read(index, period))
  }

  private pack(node: Node, index: number): Packed {
    const { builder } = this
    if (node.kind === 'input') return this.input(node, index)
    if (node.kind === 'raw' || node.kind === 'load') {
      const operands = node.operands.map((operand) => this.readRaw(operand, node))
      return packRaw(builder, node, operands, this.prepared.ranges[index])
    }
    if (node.kind === 'multiply' || node.kind === 'power') return this.product(index)
    if (node.kind === 'concat') return this.concat(node)
    if (node.kind === 'shaped') {
      const parts = node.operands.flatMap((operand) => this.readRaw(operand, node).parts)
      return { parts, length: lengthOf(node.shape), period: builder.slotCount, clean: false }
    }

    if (node.kind === 'constant') throw new Error('A constant is packed by its reader')

    const operands = this.readAll(node.operands)
    const [x] = operands
    if (node.kind === 'sum')
      return this.needsFirstSlotOnly(index, x) ? sumInFirstSlot(builder, x) : sum(builder, x)
    if (node.kind === 'variance') {
      const range = this.prepared.reach[node.operands[0]]
      return variance(
        builder,
        x,
        isBounded(range) ? range : symmetric(1),
        this.nodes[node.operands[0]].complex,
        this.demands[node.operands[0]].sums.length > 0
          ? this.scaledSum(node.operands[0], 1 / x.length)
          : null,
      )
    }
    if (node.kind === 'linear') {
      const map = {
        ...node.map,
        weights: node.map.weights.map((w) => (builder.exact ? w : asFloating(w))),
      }
      if (this.needsFirstSlotOnly(index, x)) return this.dotInFirstSlot(x, map)
      return linear(builder, x, map, gainOf(map), this.demands[index].final)
    }
    const primitive = isManaged(node) && primitiveOf(node)
    if (!primitive || primitive.family !== 'elementwise' || !primitive.kernel || !isManaged(node))
      throw new Error(`${node.kind} has no kernel`)
    const context = {
      builder,
      plainModulus: this.plainModulus,
      ranges: node.operands.map((operand) => this.prepared.ranges[operand]),
      approximation: this.prepared.approximations.get(index),
    }
    return primitive.kernel(node, context, operands)
  }

  /** A scalar that is only shown need not fill the slots, if `x` takes up few of them. */
  private needsFirstSlotOnly(index: number, x: Packed): boolean {
    const { readByRaw, readByManaged } = this.demands[index]
    const isScalar = this.nodes[index].shape.length === 0
    return isScalar && !readByRaw && !readByManaged && 4 * x.length <= x.period
  }

  private dotInFirstSlot(x: Packed, { columns, weights }: LinearMap): Packed {
    const { builder } = this
    const row = Array<Scalar>(x.length).fill(builder.number(0))
    columns.forEach((column, k) => (row[column] = add(row[column], weights[k])))
    const products = elementwise(builder, 'multiply', x, layout.packClear(builder, row, x.period))
    return sumInFirstSlot(builder, products)
  }

  private input({ data, symmetric }: NodeOf<'input' | 'constant'>, index: number): Packed {
    const { builder } = this
    const { readByRaw, readByManaged } = this.demands[index]
    const { length } = data.values
    const period = data.period ?? this.periodFor(index, length)
    const size = readByRaw ? length : builder.slotCount
    const parts = Array.from({ length: Math.ceil(length / size) }, (_, part) => {
      const chunk = {
        values: Array.from(data.values.slice(part * size, (part + 1) * size)),
        period: period === builder.slotCount ? null : period,
        reading: data.reading,
        input: { index: data.input!.index, offset: part * size },
      }
      const withPublicKey = !symmetric && (readByRaw || !readByManaged)
      return builder.record(
        { kind: 'encrypt', data: chunk, withPublicKey },
        [],
        radius(this.prepared.ranges[index]),
      )
    })
    return { parts, length, period, clean: true }
  }

  /** An operand of a raw call: a managed value is first put as SEAL's encoders would. */
  private readRaw(index: number, reader: Node): Packed {
    const { builder } = this
    const node = this.nodes[index]
    if (node.kind === 'constant') {
      const data = { ...node.data, values: Array.from(node.data.values) }
      const part = builder.record({ kind: 'data', data }, [], builder.magnitude(data))
      return {
        parts: [part],
        length: data.values.length,
        period: data.period ?? builder.slotCount,
        clean: true,
      }
    }
    if (!isManaged(node) && node.kind !== 'shaped') return this.packed[index]
    const value = this.read(index)
    if (value.parts.length > 1) {
      const message = `${node.name ?? 'An operand'} has ${value.length} values, but a raw call takes one ciphertext, which holds ${builder.slotCount}.`
      refuse('out-of-range', reader.span, message)
    }
    const plain = node.shape.length === 0 ? value : layout.unrepeated(builder, value)
    if (node.shape.length > 0) this.packed[index] = value.period === plain.period ? plain : value
    return mapParts(plain, (part) => builder.encrypted(part))
  }

  /** Gathers all the factors of a product, so that they can be paired for the least depth. */
  private product(root: number): Packed {
    const { builder } = this
    const leaves: [index: number, exponent: number][] = []
    const pending: [number, number][] = [[root, 1]]
    for (const [index, exponent] of pending) {
      const node = this.nodes[index]
      if (index !== root && !this.demands[index].mergedIntoProduct) leaves.push([index, exponent])
      else {
        const times = node.kind === 'power' ? node.exponent : 1
        for (const operand of node.operands) pending.push([operand, exponent * times])
      }
    }
    const values = this.readAll(leaves.map(([index]) => index))
    const secrets: Packed[] = []
    let factor = everywhere(builder.number(1))
    leaves.forEach(([index, exponent], i) => {
      const powers =
        exponent > 0
          ? powerFactors(builder, values[i], exponent)
          : [layout.filled(builder, values[i], builder.number(1))]
      if (exponent > 0 && this.nodes[index].kind !== 'constant') secrets.push(...powers)
      else for (const power of powers) factor = elementwise(builder, 'multiply', factor, power)
    })
    const [summed] = leaves.map(([index]) => this.nodes[index]).filter(({ kind }) => kind === 'sum')
    const [scale] = factor.parts
    const isScalar = typeof scale !== 'number' && factor.length === 1
    if (summed && secrets.length === 1 && isScalar && builder.costsLevel(scale)) {
      const isSumAlone = leaves.every(([i, k]) => this.nodes[i].kind === 'constant' || k === 1)
      if (isSumAlone) return this.scaledSum(summed.operands[0], scale.values[0])
    }
    return secrets.length > 0 ? product(builder, secrets, factor) : factor
  }

  /** Where the sum itself is wanted too, its rotations serve both. */
  private scaledSum(operand: number, factor: Scalar): Packed {
    const { builder } = this
    const [first, ...others] = this.demands[operand].sums
    const x = this.read(operand)
    if (others.length === 0 && !this.nodes[first].name) return scaledSum(builder, x, factor)
    return elementwise(builder, 'multiply', sum(builder, x), everywhere(factor))
  }

  private concat(node: Node): Packed {
    const { builder } = this
    const height = lengthOf(node.shape)
    let start = 0
    const placed = node.operands.map((operand) => {
      const x = this.read(operand)
      const map = selection(x.length, (i) => i, builder.number(1))
      const rows = map.rows.map((row) => row + start)
      start += x.length
      return linear(builder, x, { ...map, height, rows }, 1)
    })
    return placed.reduce((a, b) => elementwise(builder, 'add', a, b))
  }
}
