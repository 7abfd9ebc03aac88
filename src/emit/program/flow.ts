import type { Span } from '../../model/diagnostic.ts'
import type { Shape } from '../../model/values.ts'
import type { Datum, Statement } from '../module/module.ts'
import type { Snippet } from '../module/snippet.ts'
import type { CellKind, NumberKind } from '../printers/printer.ts'
import type { Side } from '../targets.ts'

// A plan of any scheme, as the calls that generated code makes. Client and server take turns:
// the client has the even ones, from 0, and the server's turn in stage s is 2s + 1.

/** `numbers` are the slots of a decoded plaintext; a `tensor` is a value in the clear. */
type Holding = 'ciphertext' | 'plaintext' | 'numbers' | 'tensor' | 'nothing'

export interface Vertex {
  operands: readonly number[]
  holds: Holding
  /** Null for what follows from the inputs alone. Each turn that needs that makes it. */
  turn: number | null
  span: Span
  /** The user's name for the result. */
  name?: string
  /** The index of the input that it reads and checks. */
  input?: number
  /** Whether it holds numbers that are written in the program. */
  hasData?: boolean
}

export interface Constant {
  kind: CellKind
  value: Datum
}

/** What a node is spelled with. */
export interface Call {
  operands: Snippet[]
  constants: Record<string, Snippet>
  result: string
  /** Whether `result` is the first operand, to be overwritten; if not, it is yet to be declared. */
  inPlace: boolean
}

export interface Node extends Vertex {
  type: Snippet
  /** What the result is called if the user has no name for it. */
  noun: string
  /** The steps of the plan that it stands for. */
  steps: number[]
  canOverwrite?: boolean
  /** Nodes of one form are spelled alike, but for their operands and constants. */
  form: string
  constants: Record<string, Constant>
  spell(call: Call): Statement[]
}

/** An output: a tensor that is read from nodes, numbers that are known already, or unreadable. */
export interface Shown {
  name: string
  span: Span
  shape: Shape
  kind: NumberKind
  /** Whether it has a row for each row of the inputs. */
  hasRows: boolean
  operands: number[]
  value: ((operands: Snippet[]) => Snippet) | { known: Datum } | { unreadable: string }
}

export interface Flow {
  nodes: Node[]
  outputs: Shown[]
  /** For each run of rounds: the first node of each, and the one after them all. */
  repeats: number[][]
}

/** What crosses in one stage, and what each side holds until the next. */
export interface Handover {
  request: number[]
  response: number[]
  kept: number[]
  held: number[]
}

const lastTurnOf = (vertices: readonly Vertex[]): number =>
  vertices.reduce((last, { turn }) => Math.max(last, 2 * Math.ceil((turn ?? 0) / 2)), 2)

export const isOwnTurn = (side: Side, turn: number): boolean =>
  side === 'whole' || (turn % 2 === 1) === (side === 'server')

/** By stage. `shown` are the vertices that the outputs are read from. */
export function handoversOf(vertices: readonly Vertex[], shown: readonly number[]): Handover[] {
  const last = lastTurnOf(vertices)
  const readIn = vertices.map(() => new Set<number>())
  for (const { operands, turn } of vertices) {
    if (turn !== null) for (const operand of operands) readIn[operand].add(turn)
  }
  for (const index of shown) readIn[index].add(last)

  const stages = Array.from({ length: last / 2 }, (): Handover => {
    return { request: [], response: [], kept: [], held: [] }
  })
  vertices.forEach(({ turn, holds }, index) => {
    if (turn === null) return
    const lastRead = Math.max(turn, ...readIn[index])
    const staysWithClient = turn % 2 === 0 && holds !== 'ciphertext' && turn > 0
    for (let stage = Math.floor(turn / 2); 2 * stage < lastRead; stage++) {
      const { request, response, kept, held } = stages[stage]
      if (staysWithClient) held.push(index)
      else {
        if (turn === 2 * stage) request.push(index)
        if (readIn[index].has(2 * stage + 2)) response.push(index)
        if (lastRead > 2 * stage + 2) kept.push(index)
      }
    }
  })
  return stages
}

/** What each turn makes, in order: its clear work first, and with it whatever has no turn. */
export function workOf(vertices: readonly Vertex[], shown: readonly number[]): number[][] {
  const last = lastTurnOf(vertices)
  const turns = Array.from({ length: last + 1 }, () => new Set<number>())
  vertices.forEach(({ turn }, index) => turn !== null && turns[turn].add(index))
  const isFree = (index: number): boolean => vertices[index].turn === null
  for (const index of shown.filter(isFree)) turns[last].add(index)
  const rank = (index: number): number =>
    Number(!['tensor', 'nothing'].includes(vertices[index].holds))
  return turns.map((work) => {
    for (const index of work)
      for (const operand of vertices[index].operands.filter(isFree)) work.add(operand)
    return [...work].sort((a, b) => rank(a) - rank(b) || a - b)
  })
}

/** The inputs that a side reads. */
export function inputsReadBy(
  side: Side,
  vertices: readonly Vertex[],
  shown: readonly number[],
): Set<number> {
  const own = workOf(vertices, shown).filter((_, turn) => isOwnTurn(side, turn))
  return new Set(own.flat().flatMap((index) => vertices[index].input ?? []))
}

/** What is known of a plan's calls before any library spells them. */
export interface Graph {
  vertices: Vertex[]
  outputs: Pick<Shown, 'name' | 'span' | 'operands'>[]
}

export const shownIn = ({ outputs }: Pick<Graph, 'outputs'>): number[] =>
  outputs.flatMap(({ operands }) => operands)

/** The vertices that are read in the very turn that makes them. */
export function readInOwnTurn(graph: Graph): Set<number> {
  const { vertices } = graph
  const readers = [...vertices, { operands: shownIn(graph), turn: lastTurnOf(vertices) }]
  return new Set(
    readers.flatMap(({ operands, turn }) =>
      operands.filter((index) => vertices[index].turn === turn),
    ),
  )
}
