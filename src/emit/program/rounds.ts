import type { Declaration, FunctionDeclaration, Statement } from '../module/module.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import { isOwnTurn } from './flow.ts'
import type { Workshop } from './library.ts'
import type { Turns } from './turns.ts'

const withoutComments = (body: Statement[]): Statement[] =>
  body.filter(({ kind }) => kind !== 'comment' && kind !== 'blank')

const callsOf = ({ name, body }: FunctionDeclaration): string =>
  JSON.stringify([name, withoutComments(body)], (key, value: unknown) =>
    key === 'steps' ? undefined : value,
  )

/** Credits the statements of one turn with the steps of another that makes the same calls. */
function credit(body: Statement[], twin: Statement[]): void {
  const others = withoutComments(twin)
  withoutComments(body).forEach((statement, i) => {
    const other = others[i]
    if (other.steps) statement.steps = [...(statement.steps ?? []), ...other.steps]
    if ('body' in statement && 'body' in other) credit(statement.body, other.body)
  })
}

/** The functions of a program with rounds. Turns that make the same calls share one. */
export function roundFunctions(
  workshop: Workshop,
  turns: Turns,
): { declarations: Declaration[]; clientTurns: Snippet; serverTurns: Snippet } {
  const { printer, tables, side } = workshop
  const known = new Map<string, FunctionDeclaration>()
  const counts = new Map<string, number>()
  const lists: Snippet[][] = [[], []]
  for (const turn of [...turns.work.keys()].filter((one) => isOwnTurn(side, one))) {
    const made = turns.ofRound(turn)
    const calls = callsOf(made)
    const twin = known.get(calls)
    if (twin) credit(twin.body, made.body)
    else {
      const count = (counts.get(made.name) ?? 0) + 1
      counts.set(made.name, count)
      known.set(calls, made)
      if (count > 1) made.name = workshop.namer.invent(made.name)
    }
    if (turn < turns.work.length - 1) lists[turn % 2].push(ref((twin ?? made).name))
  }

  const names = [tables.nameOf('client_turns'), tables.nameOf('server_turns')]
  const listed = lists.flatMap((list, i): Declaration[] => {
    const type =
      printer.language === 'cpp' ? code`std::vector<decltype(&${list.at(0) ?? ''})>` : undefined
    return list.length > 0
      ? [{ kind: 'constant', name: names[i], about: 'By stage.', type, value: printer.list(list) }]
      : []
  })
  return {
    declarations: [...known.values(), ...listed],
    clientTurns: ref(names[0]),
    serverTurns: ref(names[1]),
  }
}
