import { plural } from '../../model/figures.ts'
import { writeTableOptions, type TableChoice } from '../../model/tables.ts'
import { FileFault } from '../fault.ts'

/** A fault that named arguments of the call can settle. */
export class TableFault extends FileFault {
  /** The message without its advice, for a dialog that offers the choices itself. */
  readonly finding: string
  readonly choices: TableChoice[]

  constructor(finding: string, advice: string, choices: TableChoice[]) {
    super(`${finding} ${advice}`)
    this.finding = finding
    this.choices = choices
  }
}

/** A table can be read in several ways, and nothing in it says which is meant. */
export class Doubt extends TableFault {
  /** A clause that says what is unclear. */
  readonly reason: string

  constructor(reason: string, choices: TableChoice[]) {
    const ways = choices.map(
      ({ label, options }) => `\`${writeTableOptions(options).join(', ')}\` for ${label}`,
    )
    super(`is ambiguous: ${reason}.`, `Add ${ways.join(', or ')}.`, choices)
    this.reason = reason
  }
}

const MAX_LISTED = 50

/** `finding` is about the first of some rows that cannot be read. */
export function badRows(finding: string, numbers: number[]): FileFault {
  const others = numbers.length - 1
  const whole =
    others === 0 ? finding : `${finding} ${plural(others, 'more row')} cannot be read either.`
  if (numbers.length > MAX_LISTED) return new FileFault(`${whole} Mend or remove those rows.`)
  const options = { skip: numbers }
  const rows = others === 0 ? 'the row' : 'the rows'
  return new TableFault(whole, `Mend ${rows}, or add \`${writeTableOptions(options)[0]}\`.`, [
    {
      label:
        others === 0 ? `leave out row ${numbers[0]}` : `leave out those ${numbers.length} rows`,
      options,
    },
  ])
}
