import { BLANK, comment, type Datum, type Statement } from '../module/module.ts'
import type { Namer } from '../module/names.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import type { Flow, Node } from './flow.ts'
import type { Library, Workshop } from './library.ts'
import { keyOf, withLoops, type Loop } from './loops.ts'

/** Where a value lives. */
export interface Home {
  value: Snippet
  /** Whether this function must free it. */
  isOwn: boolean
  /** The user's name for what the variable holds by now. */
  name?: string
  list?: { name: string; index: number; length: number }
}

export const homesInList = (name: string, length: number, isOwn: boolean): Home[] =>
  Array.from({ length }, (_, index) => ({
    value: code`${ref(name)}[${index}]`,
    isOwn,
    list: { name, index, length },
  }))

/** An operand, and whether this call is the last to need it. */
interface Reading {
  home: Home
  isSpent: boolean
  /** It may be freed, but another variable will take its place. */
  isPinned?: boolean
}

/**
 * The statements of one function. A run of calls on a value that has no other use, and no other
 * name, works in place on one variable.
 */
export class Body {
  readonly homes: Map<number, Home>
  private readonly workshop: Workshop
  private readonly library: Library
  private readonly nodes: Node[]
  private readonly repeats: Flow['repeats']
  private readonly namer: Namer
  /** Infinity stands for whoever gets the value after this function. */
  private readonly readers = new Map<number, number[]>()
  private quotedLine = 0

  constructor(
    workshop: Workshop,
    library: Library,
    { nodes, repeats }: Flow,
    namer: Namer,
    given: Map<number, Home>,
  ) {
    this.workshop = workshop
    this.library = library
    this.nodes = nodes
    this.repeats = repeats
    this.namer = namer
    this.homes = new Map(given)
  }

  /** Makes the nodes of `order`. Those of `kept` are still there at the end. */
  write(order: number[], kept: number[]): Statement[] {
    const note = (value: number, reader: number): void => {
      const readers = this.readers.get(value) ?? []
      this.readers.set(value, readers)
      readers.push(reader)
    }
    // Numbers that nothing reads are not made, and so read nothing themselves.
    const read = new Set(kept)
    const isWanted = (index: number): boolean =>
      read.has(index) || !['numbers', 'tensor'].includes(this.nodes[index].holds)
    for (const index of order.toReversed())
      if (isWanted(index)) for (const operand of this.nodes[index].operands) read.add(operand)
    for (const index of order.filter(isWanted))
      for (const operand of this.nodes[index].operands) note(operand, index)
    for (const index of kept) note(index, Infinity)

    return withLoops(this.nodes, order.filter(isWanted), this.repeats).flatMap((item, position) => {
      const first = typeof item === 'number' ? item : item.rounds[0][0]
      const heading = this.quote(first)
      const gap = heading.length > 0 && position > 0 ? [BLANK] : []
      return [
        ...gap,
        ...(typeof item === 'number'
          ? [...heading, ...this.single(item)]
          : this.loop(item, heading)),
      ]
    })
  }

  homeOf(index: number): Home {
    const home = this.homes.get(index)
    if (!home) throw new Error(`Generated code would read node ${index} before it is made`)
    return home
  }

  private quote(index: number): Statement[] {
    const { span, input } = this.nodes[index]
    if (span.line === this.quotedLine || input !== undefined) return []
    this.quotedLine = span.line
    return this.workshop.quotes.at(span).map(comment)
  }

  private lastReader(value: number): number | undefined {
    return this.readers.get(value)?.at(-1)
  }

  private release(homes: Home[], isUnread = false): Statement[] {
    const { memory } = this.library
    const own = [...new Set(homes)].filter(({ isOwn }) => isOwn)
    if (memory === 'none' || (memory === 'collected' && !isUnread)) return []
    const counts = new Map<string, number>()
    for (const { list } of own) if (list) counts.set(list.name, (counts.get(list.name) ?? 0) + 1)
    const isWhole = ({ list }: Home): boolean => !!list && counts.get(list.name) === list.length
    // Python would close the gap in a list.
    const isSingle = (home: Home): boolean =>
      !home.list || (!isWhole(home) && this.workshop.printer.language !== 'python')
    const values = own.filter(isSingle).map(({ value }) => value)
    const lists = own
      .filter(isWhole)
      .flatMap(({ list }) => (list?.index === 0 ? [ref(list.name)] : []))
    return values.length + lists.length > 0 ? [{ kind: 'release', values, lists }] : []
  }

  /** A variable takes the name of the first call that will work on it and has one. */
  private variableFor(index: number): string {
    for (let at = index; ;) {
      const { name } = this.nodes[at]
      if (name !== undefined) return this.namer.user(name)
      const reader = this.lastReader(at) ?? Infinity
      const next: Node | undefined = this.nodes[reader]
      if (!next?.canOverwrite || next.operands.lastIndexOf(at) !== 0) break
      at = reader
    }
    return this.namer.invent(this.workshop.printer.cased(this.nodes[index].noun))
  }

  /** One call, which stands for a node of each round. */
  private call(
    twins: number[],
    readings: Reading[],
    constants: Record<string, Snippet>,
  ): [Statement[], Home] {
    const node = this.nodes[twins[0]]
    const [first, ...others] = readings
    const inPlace =
      !!node.canOverwrite &&
      first.isSpent &&
      first.home.isOwn &&
      !first.isPinned &&
      !first.home.list &&
      others.every(({ home }) => home !== first.home) &&
      (first.home.name === undefined || first.home.name === node.name)
    const result = inPlace
      ? first.home.value.text
      : node.holds === 'nothing'
        ? ''
        : this.variableFor(twins[0])
    const isOwn = node.holds === 'ciphertext' || node.holds === 'plaintext'
    const home: Home = { value: ref(result), isOwn, name: node.name }

    const operands = readings.map((reading) => reading.home.value)
    const steps = twins.flatMap((twin) => this.nodes[twin].steps)
    const spelled = node.spell({ operands, constants, result, inPlace })
    const spent = (inPlace ? others : readings).filter(({ isSpent }) => isSpent)
    const isUnread = twins.every((twin) => !this.readers.has(twin))
    const statements = [
      ...spelled.map((statement) => ({ ...statement, steps })),
      ...this.release(spent.map((reading) => reading.home)),
      ...(isUnread ? this.release([home], true) : []),
    ]
    return [statements, home]
  }

  private single(index: number): Statement[] {
    const node = this.nodes[index]
    const readings = node.operands.map((operand) => ({
      home: this.homeOf(operand),
      isSpent: this.lastReader(operand) === index,
    }))
    const constants = Object.entries(node.constants).map(([name, constant]) => [
      name,
      this.workshop.tables.constant(constant, name),
    ])
    const [statements, home] = this.call([index], readings, Object.fromEntries(constants))
    this.homes.set(index, home)
    return statements
  }

  private loop({ rounds, reads }: Loop, heading: Statement[]): Statement[] {
    const { nodes, library, namer } = this
    const { printer, tables } = this.workshop
    const [first, last] = [rounds[0], rounds[rounds.length - 1]]
    const twinsAt = (place: number): number[] => rounds.map((round) => round[place])
    const roundOf = new Map(rounds.flatMap((round, r) => round.map((index) => [index, r])))
    const isOfOneLine = first.every((index) => nodes[index].span.line === nodes[first[0]].span.line)
    const before = isOfOneLine ? heading : heading.slice(0, -1)
    const [counter, row] = [namer.invent('index'), namer.invent('row')]

    // What a round hands to the next has a variable outside the loop.
    const carriers = new Map<number, Home>()
    const copies: Statement[][] = []
    reads.forEach((list, place) =>
      list.forEach((read, k) => {
        if (read.from !== 'previous' || carriers.has(read.place)) return
        const name = this.variableFor(last[read.place])
        carriers.set(read.place, { value: ref(name), isOwn: true })
        copies.push(library.copy(name, this.homeOf(nodes[first[place]].operands[k]).value))
      }),
    )
    // What is read after the loop goes into a list, but for the last value of a carrier.
    const leaves = (index: number): boolean => !roundOf.has(this.lastReader(index) ?? index)
    const lists = new Map<number, string>()
    first.forEach((index, place) => {
      if (
        !twinsAt(place)
          .slice(0, carriers.has(place) ? -1 : undefined)
          .some(leaves)
      )
        return
      const { name, noun, type } = nodes[index]
      const list = namer.invent(printer.cased(`${name ?? noun}List`))
      lists.set(place, list)
      before.push({
        kind: 'define',
        name: list,
        type: printer.listType(type),
        value: printer.list([]),
      })
    })

    const lined = new Map<string, Home>()
    const fromOutside = (operands: number[]): Home => {
      const homes = operands.map((operand) => this.homeOf(operand))
      const [{ list, value }] = homes
      if (homes.every((home) => home === homes[0])) return { value, isOwn: false }
      if (
        list &&
        homes.every(
          (home, r) => home.list?.name === list.name && home.list.index === list.index + r,
        )
      ) {
        const offset = list.index === 0 ? '' : ` + ${list.index}`
        return { value: code`${ref(list.name)}[${ref(counter)}${offset}]`, isOwn: false }
      }
      const known = lined.get(operands.join())
      if (known) return known
      const name = namer.invent('operands')
      const type = printer.listType(nodes[operands[0]].type)
      before.push({
        kind: 'define',
        name,
        type,
        value: printer.list(homes.map((home) => home.value)),
      })
      const home = { value: code`${ref(name)}[${ref(counter)}]`, isOwn: false }
      lined.set(operands.join(), home)
      return home
    }

    const table = rounds.map((): Record<string, Datum> => ({}))
    const columns = new Map<string, Snippet>()
    const constantAt = (place: number, name: string): Snippet => {
      const constants = twinsAt(place).map((index) => nodes[index].constants[name])
      const keys = constants.map(({ value }) => keyOf(value))
      if (keys.every((key) => key === keys[0])) return tables.constant(constants[0], name)
      const known = columns.get(name + keys.join())
      if (known) return known
      let column = name
      for (let count = 2; column in table[0]; count++) column = `${name}${count}`
      constants.forEach(({ value }, r) => (table[r][column] = value))
      const cell = printer.read(printer.cell(ref(row), column), constants[0].kind)
      columns.set(name + keys.join(), cell)
      return cell
    }

    // A value is spent at the last place that reads it, in its own round or in the next.
    const lastPlace = (from: 'round' | 'previous', place: number): number =>
      reads.findLastIndex((list) => list.some((read) => read.from === from && read.place === place))
    const made: Home[] = []
    this.quotedLine = isOfOneLine ? this.quotedLine : 0
    const body = first.flatMap((index, place) => {
      const twins = twinsAt(place)
      const readings = reads[place].map((read, k): Reading => {
        if (read.from === 'outside') {
          return { home: fromOutside(twins.map((twin) => nodes[twin].operands[k])), isSpent: false }
        }
        const isLast = lastPlace(read.from, read.place) === place
        const carrier = carriers.get(read.place)
        if (read.from === 'previous' && carrier) {
          return { home: carrier, isSpent: isLast, isPinned: carriers.size > 1 || lists.size > 0 }
        }
        return { home: made[read.place], isSpent: isLast && !carrier && !lists.has(read.place) }
      })
      const constants = Object.keys(nodes[index].constants).map((name) => [
        name,
        constantAt(place, name),
      ])
      const quoted = this.quote(index)
      const [statements, home] = this.call(twins, readings, Object.fromEntries(constants))
      made.push(home)
      return [...quoted, ...statements]
    })

    for (const [place, list] of lists) {
      let { value } = made[place]
      if (carriers.has(place)) {
        const copy = namer.invent('copy')
        body.push(...library.copy(copy, value))
        value = ref(copy)
      }
      body.push({ kind: 'append', list: ref(list), value: printer.moved(value) })
      const homes = homesInList(list, rounds.length, made[place].isOwn)
      twinsAt(place).forEach((index, r) => this.homes.set(index, homes[r]))
    }
    const ended: Home[] = []
    ;[...carriers].forEach(([place, carrier], position) => {
      const isMoved = made[place].value.text !== carrier.value.text
      if (isMoved)
        body.push({
          kind: 'assign',
          target: carrier.value,
          value: printer.moved(made[place].value),
        })
      const changing = (one: Statement): Statement =>
        isMoved && one.kind === 'define' ? { ...one, changes: true } : one
      before.push(...copies[position].map(changing))
      if (lists.has(place) || !leaves(last[place])) ended.push(carrier)
      else this.homes.set(last[place], { ...carrier, name: nodes[last[place]].name })
    })

    const opening: Statement[] = []
    if (columns.size > 0) {
      opening.push({
        kind: 'alias',
        name: row,
        value: code`${tables.table(table, 'rounds')}[${ref(counter)}]`,
      })
    }
    const outside = new Set(rounds.flat().flatMap((index) => nodes[index].operands))
    const spent = [...outside].filter((index) => !roundOf.has(index) && !leaves(index))
    return [
      ...before,
      { kind: 'count', name: counter, count: rounds.length, body: [...opening, ...body] },
      ...this.release([...spent.map((index) => this.homeOf(index)), ...ended]),
    ]
  }
}
