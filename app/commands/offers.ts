import { FlaskConical } from 'lucide-react'
import { goTo, LABS } from '../shell/address.ts'
import { useView } from '../state/view.ts'
import { currentProgram } from '../steps/actions.ts'
import { ROW_COMMANDS } from '../steps/row-commands.ts'
import { rowOnLine, rowsOf, type Row } from '../steps/rows.ts'
import { wordsOf } from '../ui/words.ts'
import { isEnabled, type Command } from './command.ts'
import { PANEL_COMMANDS } from './panel-commands.ts'
import { COMMANDS } from './table.ts'

export interface Offer extends Command {
  /** Muted, after the title. */
  detail?: string
}

export type Group = [heading: string, offers: Offer[]]

function forSelectedLine(): Group[] {
  const { selection } = useView.getState()
  const row = selection && rowOnLine(rowsOf(currentProgram()), selection.line)
  if (!row) return []
  const offers = Object.values<Command<Row>>(ROW_COMMANDS)
    .filter((command) => isEnabled(command, row))
    .map(({ title, icon, run }) => ({ title, icon, detail: row.text, run: () => run(row) }))
  return [[`Line ${row.line}`, offers]]
}

const LAB_OFFERS = LABS.map(({ path, title }): Offer => ({
  title,
  icon: FlaskConical,
  anywhere: true,
  run: () => goTo(path),
}))

/** Every command, for the program and the selection as they stand. */
export const commandGroups = (): Group[] => [
  ['General', Object.values(COMMANDS).filter((command) => command !== COMMANDS.palette)],
  ...Object.entries(PANEL_COMMANDS),
  ...forSelectedLine(),
  ['Labs', LAB_OFFERS],
]

/** The offers whose titles have all the words; those that start with the query come first. */
export function matching(groups: Group[], query: string): Group[] {
  const words = wordsOf(query)
  if (words.length === 0) return groups
  const rank = (offer: Offer): number => {
    const title = offer.title.toLowerCase()
    if (!isEnabled(offer, undefined)) return 3
    if (title.startsWith(words.join(' '))) return 0
    return words.every((word) => title.includes(word)) ? 1 : 2
  }
  return groups
    .map(([heading, offers]): Group => {
      const found = offers.filter(({ title }) =>
        words.every((word) => `${heading} ${title}`.toLowerCase().includes(word)),
      )
      return [heading, found.toSorted((a, b) => rank(a) - rank(b))]
    })
    .filter(([, offers]) => offers.length > 0)
    .toSorted(([, [a]], [, [b]]) => rank(a) - rank(b))
}
