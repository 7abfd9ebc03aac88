// What the command line and the dialog say about an import.
import { formatBytes, plural } from '../model/figures.ts'
import { describeParameters } from '../model/parameters.ts'
import { summarize } from '../pipelines/seal/summary.ts'
import { describeProtocol } from '../session/code.ts'
import type { Agreement } from './agreement.ts'
import type { Imported } from './import.ts'
import type { Line, Written } from './program.ts'

export const SIDE_LABELS: Record<Line['side'], string> = {
  input: 'client encrypts',
  server: 'server',
  client: 'client',
  final: 'client, at the end',
}

export const describeRow = ({ shape }: Line): string => shape.join(' × ') || '1'

const together = (items: string[]): string => new Intl.ListFormat('en').format(items)

/** What the client learns beyond the answer; null if nothing. */
export function describeDisclosure({ lines, seen, held }: Written): string | null {
  const own = lines.filter(({ side }) => side === 'client').map(({ name }) => name)
  if (own.length === 0) return null
  const values = together(seen.map((line) => `${line.name} (${describeRow(line)})`))
  return [
    `The client computes ${together(own)}.`,
    seen.length > 0 &&
      `For each row it sees ${values}, and from enough rows it can work out the weights behind them.`,
    held.length > 0 && `It holds ${together(held)} from the model.`,
    'The server still sees nothing of the data.',
  ]
    .filter(Boolean)
    .join(' ')
}

export function describeAgreement({ rows, sameLabels, largestDifference }: Agreement): string {
  const bound = Math.max(-12, Math.ceil(Math.log10(largestDifference)))
  const values = `the values are the model's to within 1e${bound}`
  return sameLabels === null
    ? values
    : `the label is the model's on ${sameLabels} of ${plural(rows, 'row')}, and ${values}`
}

function describeTime(ms: number): string {
  if (ms < 1000) return 'under a second'
  return ms < 90_000
    ? `about ${plural(Math.round(ms / 1000), 'second')}`
    : `about ${Math.round(ms / 60_000)} minutes`
}

/** For one request with all the rows of the data, between halves in JavaScript. */
export function costOf({
  written: { program },
  files,
  compiled,
}: Imported): [label: string, text: string][] {
  const described = describeProtocol(
    { program, files },
    { target: 'node-seal', serverTarget: 'node-seal' },
  )
  const rotations = compiled.plan.keySets.flatMap(({ galoisSteps }) => galoisSteps).length
  const traffic = (): [string, string][] => {
    if (!described.ok) return [['Traffic', described.diagnostic.message]]
    const { keys, total } = described.protocol
    return [
      [
        'Keys',
        keys
          ? `${formatBytes(keys.bytes)}, sent once, with ${plural(rotations, 'rotation key')}`
          : 'none to send',
      ],
      [
        'Traffic',
        `${formatBytes(total.sent)} to the server and ${formatBytes(total.received)} back`,
      ],
      [
        'Rounds',
        total.trips > 1
          ? `${total.trips - 1} beyond the request and its answer`
          : 'one request and its answer',
      ],
    ]
  }
  return [
    ['Parameters', describeParameters(compiled.plan.parameters)],
    ...traffic(),
    ['Time', describeTime(summarize(compiled).estimate.ms)],
  ]
}
