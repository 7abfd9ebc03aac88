// The layout pass. Inputs can be sent in any layout, and elementwise work can be done in any, so
// such nodes stay open until a reader settles them. Each linear node takes its cheapest method,
// counting what it costs to get its operand that way, and to move its result where it is wished.
import { hasCopies, holdsAll, isInOrder, partCount, type Layout } from '../../kernels/layout.ts'
import type { Diagonal } from '../../kernels/diagonals.ts'
import { RotationKeys } from '../../kernels/rotation-keys.ts'
import type { NodeMap } from '../../primitives/maps.ts'
import { traitsOf } from '../../model/operations.ts'
import type { SealParameters } from '../../model/parameters.ts'
import type { Prepared } from '../prepare.ts'
import { COST, costPerPart, estimateTransfer } from './costs.ts'
import { LayoutProblem } from './problem.ts'
import { dropsNumbers, readsSlots, rootOf } from './roles.ts'
import { wishesOf, type Wish } from './wishes.ts'

// Cheap steps on inputs are done again for a second layout, up to this many in a row.
const LONGEST_REDONE = 6

interface Method {
  /** The layout in which it reads its operand. */
  source: Layout
  spread: boolean
  diagonals: Diagonal[][]
}

export interface Arrangement {
  problem: LayoutProblem
  /** By node: the layouts in which it is made. Any other is reached by moving the first. */
  layouts: Layout[][]
  /** By linear node. */
  methods: Map<number, Method>
  /** By node that the client reads: the layout in which it is handed over. */
  opened: Map<number, Layout>
}

const MOST_REPEATED_TERMS = 2 ** 24

export function chooseLayouts(
  prepared: Prepared,
  parameters: Pick<SealParameters, 'scheme' | 'degree'>,
): Arrangement {
  return new LayoutChooser(
    prepared,
    new LayoutProblem(prepared.circuit, prepared.dropped, parameters),
  ).run()
}

class LayoutChooser {
  private readonly prepared: Prepared
  private readonly problem: LayoutProblem
  private readonly wishes: (Wish | null)[]
  private readonly made: Layout[][]
  private readonly methods = new Map<number, Method>()
  /** The nodes that can still take a layout. */
  private readonly open = new Set<number>()
  private readonly withLeftovers = new Set<number>()
  /** For nodes that are cheap to make again: how many steps that takes. */
  private readonly redone = new Map<number, number>()
  private readonly keys = new RotationKeys()
  private readonly rotates: boolean

  constructor(prepared: Prepared, problem: LayoutProblem) {
    this.prepared = prepared
    this.problem = problem
    this.wishes = wishesOf(problem)
    this.made = problem.roles.map(() => [])
    this.rotates = problem.roles.some(({ kind }) => kind === 'linear' || kind === 'view')
  }

  run(): Arrangement {
    const { problem, made, methods } = this
    const { nodes, outputs } = problem.circuit
    const shared = this.sharedNodes()
    problem.roles.forEach(({ kind }, index) => {
      if (kind === 'fresh') {
        this.open.add(index)
        this.redone.set(index, 0)
      } else if (kind === 'placed') this.placeAsWritten(index)
      else if (kind === 'slotwise') this.placeSlotwise(index, shared)
      else if (kind === 'linear') this.placeLinear(index)
    })

    const opened = new Map<number, Layout>()
    const decrypted = nodes.flatMap((node, index) =>
      node.kind === 'decrypt' && !this.prepared.dropped.has(index) ? node.operands : [],
    )
    const shown = outputs
      .map(({ node }) => node)
      .filter((node) => problem.roles[node].kind !== 'absent')
    for (const node of shown) opened.set(node, this.handOver(node, nodes[node].shape.length <= 2))
    for (const node of decrypted)
      if (!opened.has(node)) opened.set(node, this.handOver(node, false))

    // A line that nothing reads is still run, to be looked at.
    for (let index = nodes.length - 1; index >= 0; index--) {
      const root = rootOf(problem.roles, index)
      if (nodes[index].name && this.open.has(root) && made[root].length === 0)
        this.settle(root, this.plainLayout(root))
    }
    this.checkWhole(opened)
    return { problem, layouts: made, methods, opened }
  }

  /** A number that is missing from a layout would be read as 0, with no error. */
  private checkWhole(opened: Map<number, Layout>): void {
    const settled = this.made.flatMap(([first], index): [number, Layout][] =>
      first && !this.open.has(index) ? [[index, first]] : [],
    )
    for (const [index, layout] of [...settled, ...opened])
      if (!holdsAll(layout, this.problem.lengthOf(index)))
        throw new Error(`The layout of node ${index} lacks some of its numbers`)
  }

  /** `several` have more than one reader; of `whole`, a reader wants only some numbers. */
  private sharedNodes(): { several: Set<number>; whole: Set<number> } {
    const { circuit, roles } = this.problem
    const reads = circuit.nodes.flatMap(({ operands }, index) =>
      roles[index].kind === 'view' ? [] : [...new Set(operands)],
    )
    const [read, several, whole] = [new Set<number>(), new Set<number>(), new Set<number>()]
    for (const operand of [...reads, ...circuit.outputs.map(({ node }) => node)]) {
      const root = rootOf(roles, operand)
      if (read.has(root)) several.add(root)
      read.add(root)
    }
    for (const role of roles) {
      if (
        role.kind === 'view' &&
        roles[role.root].kind === 'slotwise' &&
        dropsNumbers(circuit, role)
      )
        whole.add(role.root)
    }
    return { several, whole }
  }

  /** In order. It repeats where some rotation may profit, and otherwise looks as SEAL's encoders place it. */
  private plainLayout(index: number): Layout {
    const { problem } = this
    return this.rotates
      ? problem.layouts.inOrder(problem.lengthOf(index))
      : problem.rawLayout(index)
  }

  /** Where a node's numbers lie with no call made; null while it is open, and for a view with repeats. */
  private naturalLayout(index: number): Layout | null {
    const role = this.problem.roles[index]
    const root = rootOf(this.problem.roles, index)
    const [layout] = this.made[root]
    if (!layout || this.open.has(root)) return null
    return role.kind === 'view' ? this.problem.layouts.relabelled(layout, role.sources) : layout
  }

  /** Visits what it takes to read a node in a layout: open nodes to make, and others to move. */
  private walk(
    start: number,
    wanted: Layout,
    visit: {
      make: (node: number, layout: Layout) => void
      move?: (node: number, layout: Layout) => void
    },
  ): void {
    const { problem } = this
    const pending: [number, Layout][] = [[start, wanted]]
    const seen = new Map<number, Layout[]>()
    for (const read of pending) {
      const [index, layout] = problem.resolve(...read)
      const earlier = seen.get(index) ?? []
      const isAbsent = problem.roles[index].kind === 'absent'
      if (isAbsent || earlier.includes(layout) || this.made[index].includes(layout)) continue
      seen.set(index, [...earlier, layout])
      if (!this.open.has(index)) {
        visit.move?.(index, layout)
        continue
      }
      visit.make(index, layout)
      if (problem.roles[index].kind === 'fresh') continue
      const node = problem.circuit.nodes[index]
      problem
        .operandLayouts(node, layout)
        .forEach((own, i) => pending.push([node.operands[i], own]))
    }
  }

  private settle(index: number, layout: Layout): void {
    this.walk(index, layout, { make: (node, own) => void this.made[node].push(own) })
  }

  private costOfReading(index: number, layout: Layout, limit: number): number {
    let cost = 0
    this.walk(index, layout, {
      make: (node, own) => {
        const isFresh = this.problem.roles[node].kind === 'fresh'
        cost += partCount(own) * (isFresh ? COST.ciphertext : costPerPart(this.prepared, node))
      },
      move: (node, own) => {
        cost += this.costOfMove(this.made[node][0], own, limit - cost)
      },
    })
    return cost
  }

  private costOfMove(source: Layout, target: Layout, limit: number): number {
    if (source === target) return 0
    if (limit < 0) return Infinity
    return (
      estimateTransfer(this.problem.move(source, target), true, this.keys, limit)?.cost ?? Infinity
    )
  }

  /** What a layout of this node will cost its readers. */
  private costToReaders(index: number, layout: Layout, limit: number): number {
    const wish = this.wishes[index]
    // Of otherwise equal layouts, a shorter period gives later sums fewer rotations.
    const size = partCount(layout) * COST.ciphertext + Math.log2(layout.period) * COST.sum
    if (!wish || (wish.inOrder && isInOrder(layout, this.problem.lengthOf(index)))) return size
    return size + this.costOfMove(layout, wish.layout, limit - size)
  }

  private placeAsWritten(index: number): void {
    const { problem } = this
    const { layouts, circuit } = problem
    const node = circuit.nodes[index]
    const encrypted = node.operands.filter((operand) => problem.roles[operand].kind !== 'absent')
    for (const operand of readsSlots(node) ? encrypted : [])
      this.settle(operand, problem.rawLayout(operand))

    // Tiled data keeps its period through calls that move no slots.
    const periodOf = (operand: number): number => {
      const source = circuit.nodes[operand]
      if (problem.roles[operand].kind === 'placed') return this.made[operand][0].period
      if (source.kind === 'constant') return source.data.period ?? layouts.slotCount
      return problem.rawLayout(operand).period
    }
    let period = layouts.slotCount
    if (node.kind === 'input') period = node.data.period ?? period
    else if (node.kind === 'raw' && traitsOf(node.op).effect !== 'move')
      period = Math.max(1, ...node.operands.map(periodOf))
    this.made[index].push(
      layouts.inOrder(problem.lengthOf(index), Math.min(period, layouts.slotCount)),
    )
    if (node.kind !== 'input') this.withLeftovers.add(index)
  }

  private placeSlotwise(index: number, shared: { several: Set<number>; whole: Set<number> }): void {
    const { problem } = this
    const { nodes } = problem.circuit
    const node = nodes[index]
    const encrypted = node.operands.filter((operand) => problem.roles[operand].kind !== 'absent')
    const alike = encrypted.filter(
      (operand) => node.kind !== 'concat' && nodes[operand].shape.length === node.shape.length,
    )
    const natural = [...new Set(alike.flatMap((operand) => this.naturalLayout(operand) ?? []))]
    this.open.add(index)

    let [layout] = natural
    if (natural.length > 1) {
      const costs = natural.map(
        (one) =>
          this.costOfReading(index, one, Infinity) + this.costToReaders(index, one, Infinity),
      )
      layout = natural[costs.indexOf(Math.min(...costs))]
    } else if (!layout) {
      const stepsBefore = encrypted.map((operand) => {
        const root = rootOf(problem.roles, operand)
        return this.open.has(root) ? (this.redone.get(root) ?? Infinity) : 0
      })
      const steps = 1 + Math.max(...stepsBefore)
      if (steps <= LONGEST_REDONE && costPerPart(this.prepared, index) <= COST.plaintext)
        this.redone.set(index, steps)
      if (!shared.whole.has(index) && (this.redone.has(index) || !shared.several.has(index))) return
      const wish = this.wishes[index]
      layout =
        wish && !wish.inOrder && !hasCopies(wish.layout) ? wish.layout : this.plainLayout(index)
    }
    this.settle(index, layout)
    this.open.delete(index)
    if (alike.some((operand) => this.withLeftovers.has(rootOf(problem.roles, operand))))
      this.withLeftovers.add(index)
  }

  private placeLinear(index: number): void {
    const { problem } = this
    const found = problem.mapOf(index)
    const { map, operand } = found
    const isClean = !this.withLeftovers.has(rootOf(problem.roles, operand))
    let best:
      (Method & { target: Layout; cost: number; steps: number[]; leftovers: boolean }) | null = null
    for (const { target, spread, source: sourceOf, least } of this.candidates(index, found)) {
      const limit = best?.cost ?? Infinity
      if (least >= limit) continue
      const source = sourceOf()
      // A period can shrink where the blocks are equal, and then they are no longer there to add up.
      if (spread && source.elements.length < target.elements.length * map.terms) continue
      let cost = this.costToReaders(index, target, limit)
      cost += this.costOfReading(operand, source, limit - cost)
      if (cost >= limit) continue
      const estimate = estimateTransfer(
        problem.transfer(found, source, target, spread),
        isClean,
        this.keys,
        limit - cost,
      )
      if (!estimate) continue
      cost += estimate.cost + (estimate.leftovers ? COST.mask : 0)
      if (cost < limit) best = { ...estimate, source, spread, target, cost }
    }
    if (!best) throw new Error('No layout holds a linear node')
    this.settle(operand, best.source)
    this.keys.add(best.steps)
    this.methods.set(index, best)
    this.made[index].push(best.target)
    if (best.leftovers) this.withLeftovers.add(index)
  }

  /** The ways to do a linear node, those with the lowest bound on their cost first. */
  private candidates(
    index: number,
    { map, operand }: NodeMap,
  ): { target: Layout; spread: boolean; source: () => Layout; least: number }[] {
    const { problem } = this
    const { layouts } = problem
    const wished = this.wishes[index]
    // Each copy of a result has all its terms, so long sums that are broadcast are made once and moved.
    const isTooRepeated =
      wished &&
      hasCopies(wished.layout) &&
      (wished.layout.elements.length - 2 * map.height) * map.terms > MOST_REPEATED_TERMS
    const wish = isTooRepeated ? null : wished
    const byColumns = (length: number): Layout[] =>
      map.batch > 1 ? [layouts.byColumns(map.batch, length / map.batch, wish?.together ?? 1)] : []
    const [sourceColumns, targetColumns] = [problem.lengthOf(operand), map.height].map(byColumns)
    const isByColumns = ({ source, target }: { source: () => Layout; target: Layout }): boolean =>
      sourceColumns.includes(source()) && targetColumns.includes(target)
    const targets = [...(wish ? [wish.layout] : []), layouts.inOrder(map.height), ...targetColumns]
    const natural = this.naturalLayout(operand)
    const length = problem.lengthOf(operand)
    const sources = natural ? [natural] : [layouts.inOrder(length), ...sourceColumns]

    const spread = [...new Set(natural ? [] : targets)].map((target) => ({
      target,
      spread: true,
      source: () => layouts.spread(target, map),
      least: Math.ceil((target.elements.length * map.terms) / layouts.slotCount) * COST.ciphertext,
    }))
    // No sum takes fewer rotations than that of a spread, unless its result must then be repeated.
    if (!map.weighted && !natural && !(wish && hasCopies(wish.layout))) return spread
    const byDiagonals = [...new Set(sources)].flatMap((source) => {
      const inPlace = layouts.anchored(source, map)
      const unfolded = wish?.inOrder ? layouts.inOrder(map.height, source.period) : null
      return [...new Set([...targets, inPlace, unfolded])]
        .filter((target) => target !== null)
        .map((target) => ({ target, spread: false, source: () => source, least: 0 }))
    })
    // A long table by columns is as quick to judge, and by rows it has thousands of diagonals.
    if (map.batch > 1 && length > layouts.slotCount)
      byDiagonals.sort((a, b) => Number(isByColumns(b)) - Number(isByColumns(a)))
    // A small spread is quick to judge and usually wins, which cuts the search for diagonals short.
    const isSmall = ({ least }: { least: number }): boolean => least <= map.terms * COST.plaintext
    return [...spread.filter(isSmall), ...byDiagonals, ...spread.filter((one) => !isSmall(one))]
  }

  private handOver(index: number, inOrder: boolean): Layout {
    const { problem } = this
    const length = problem.lengthOf(index)
    const natural = this.naturalLayout(index)
    if (
      natural &&
      (!inOrder || isInOrder(natural, length) || problem.roles[index].kind === 'placed')
    )
      return natural
    const made = this.made[index].find((layout) => isInOrder(layout, length) && !hasCopies(layout))
    // Keeping a longer period saves the rotations that would make the result repeat.
    const moved =
      natural && [1, natural.period].map((period) => problem.layouts.inOrder(length, period))
    const costs = moved?.map((layout) => this.costOfReading(index, layout, Infinity)) ?? []
    const layout = made ?? moved?.[costs.indexOf(Math.min(...costs))] ?? this.plainLayout(index)
    this.settle(index, layout)
    return layout
  }
}
