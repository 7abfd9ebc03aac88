import { writeFileSync } from 'node:fs'
import { format, resolveConfig } from 'prettier'
import { SETTINGS } from '../src/language/syntax.ts'
import type { FunctionDefinition } from '../src/functions/definition.ts'
import { signatureOf } from '../src/functions/signature.ts'
import { FUNCTIONS } from '../src/functions/table.ts'
import { KEY_LABELS } from '../src/model/keys.ts'
import { OPERATIONS, type Operation } from '../src/model/operations.ts'

export const REFERENCE_PATH = new URL('../docs/reference.md', import.meta.url)

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n')
}

function grouped<Entry extends { group: string }>(
  entries: Record<string, Entry>,
  header: string[],
  row: (name: string, entry: Entry) => string[],
): string[] {
  const groups = new Set(Object.values(entries).map(({ group }) => group))
  return [...groups].flatMap((group) => {
    const members = Object.entries(entries).filter(([, entry]) => entry.group === group)
    return [
      `### ${group}`,
      table(
        header,
        members.map(([name, entry]) => row(name, entry)),
      ),
    ]
  })
}

/** The language reference, from the tables that the parser and the forms read. */
export async function reference(): Promise<string> {
  const page = [
    '# Reference',
    'Made from the tables in `src/` by `npm run reference`. [The language](language.md) explains how these fit together.',
    '## Settings',
    table(
      ['Line', 'Meaning'],
      Object.values(SETTINGS).map(([line, help]) => [`\`${line}\``, help]),
    ),
    '## Functions',
    'On clear values they work under every scheme.',
    ...grouped<FunctionDefinition>(
      FUNCTIONS,
      ['Call', 'On secrets under', 'Meaning'],
      (name, definition) => [
        `\`${signatureOf(name, definition)}\``,
        definition.schemes.join(', ') || 'none',
        definition.help,
      ],
    ),
    '## Raw calls',
    'Each is one call of SEAL, so Paillier has none.',
    ...grouped<Operation>(
      OPERATIONS,
      ['Call', 'Schemes', 'Needs', 'Meaning'],
      (name, { operands, schemes, key, help }) => [
        `\`${name}(${operands.map((operand) => operand.name + (operand.optional ? '?' : '')).join(', ')})\``,
        schemes.join(', '),
        key ? KEY_LABELS[key] : '',
        help,
      ],
    ),
  ]
  return format(page.join('\n\n'), { ...(await resolveConfig(REFERENCE_PATH)), parser: 'markdown' })
}

if (import.meta.main) writeFileSync(REFERENCE_PATH, await reference())
