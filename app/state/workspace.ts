import { create } from 'zustand'
import { parse } from '../../src/language/parser.ts'
import type { Program } from '../../src/language/syntax.ts'
import type { Source } from '../../src/session/protocol.ts'

const UNDO_DEPTH = 500
const TYPING_PAUSE_MS = 800

interface Workspace {
  name: string
  source: Source
  past: Source[]
  future: Source[]
}

/** `source` is a new object after every change, so results can tell by identity if they are stale. */
export const useWorkspace = create<Workspace>(() => ({
  source: { program: '', files: new Map() },
  name: 'program',
  past: [],
  future: [],
}))

export const currentSource = (): Source => useWorkspace.getState().source

let lastTypedAt = -Infinity

interface EditOptions {
  /** Keystrokes with no pause between them are undone together. */
  typing?: boolean
}

/** Every change of the text or the files goes through here, onto the one undo stack. */
export function editSource(change: Partial<Source>, options: EditOptions = {}): void {
  const { source, past } = useWorkspace.getState()
  const next = { ...source, ...change }
  if (next.program === source.program && next.files === source.files) return
  const continues = options.typing && performance.now() - lastTypedAt < TYPING_PAUSE_MS
  lastTypedAt = options.typing ? performance.now() : -Infinity
  useWorkspace.setState({
    source: next,
    past: continues ? past : [...past.slice(1 - UNDO_DEPTH), source],
    future: [],
  })
}

export function editProgram(
  edit: string | ((program: string) => string),
  options?: EditOptions,
): void {
  editSource({ program: typeof edit === 'string' ? edit : edit(currentSource().program) }, options)
}

export function undo(): void {
  const { source, past, future } = useWorkspace.getState()
  const previous = past.at(-1)
  if (!previous) return
  lastTypedAt = -Infinity
  useWorkspace.setState({
    source: previous,
    past: past.slice(0, -1),
    future: [...future, source],
  })
}

export function redo(): void {
  const { source, past, future } = useWorkspace.getState()
  const next = future.at(-1)
  if (!next) return
  lastTypedAt = -Infinity
  useWorkspace.setState({
    source: next,
    past: [...past, source],
    future: future.slice(0, -1),
  })
}

/** The text as it stands, and the few before it that results may still be about. */
const TREES_KEPT = 4
let trees: Program[] = []

/** The syntax tree, parsed once for all the panels. */
export function syntaxOf({ program }: Source): Program {
  const tree = trees.find(({ text }) => text === program) ?? parse(program)
  if (trees[0] !== tree)
    trees = [tree, ...trees.filter((other) => other !== tree)].slice(0, TREES_KEPT)
  return tree
}

export const useSyntax = (): Program => useWorkspace(({ source }) => syntaxOf(source))
