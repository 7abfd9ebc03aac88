import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { agreementOf } from '../import/agreement.ts'
import { ModelFault } from '../import/fault.ts'
import { importModel, type Imported } from '../import/import.ts'
import { checkModelSize, readModel } from '../import/model.ts'
import type { SideFiles } from '../import/onnx/tensors.ts'
import type { Written } from '../import/program.ts'
import { readSamples } from '../import/samples.ts'
import {
  costOf,
  describeAgreement,
  describeDisclosure,
  describeRow,
  SIDE_LABELS,
} from '../import/summary.ts'
import type { Extent } from '../math/round-range.ts'
import { isError } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import type { Column } from '../model/tables.ts'
import { Session } from '../session/session.ts'
import { CommandError, onFile, UsageError } from './errors.ts'
import { progressLine } from './progress.ts'
import { readFile } from './source.ts'
import { printable, table } from './terminal.ts'
import { writeFiles } from './write.ts'

export interface ImportFlags {
  data: string
  out: string
  range?: string
  columns?: string
  client?: boolean
  replaceable?: boolean
  run?: boolean
  force?: boolean
}

function parseRange(text: string): Extent {
  const ends = text.split('..').map((end) => (end.trim() === '' ? NaN : Number(end)))
  if (ends.length === 2 && ends.every(Number.isFinite) && ends[0] < ends[1])
    return [ends[0], ends[1]]
  throw new UsageError(`--range takes two numbers, the lower first, as in 0..1; not "${text}".`)
}

function parseColumns(text: string): Column[] {
  return text.split(',').flatMap((item): Column[] => {
    const run = /^\s*(\d+)(?:\.\.(\d+))?\s*$/.exec(item)
    if (!run) return [item.trim()]
    const [first, last] = [Number(run[1]), Number(run.at(2) ?? run[1])]
    if (first < 1 || last < first || last > LIMITS.secretLength)
      throw new UsageError(`--columns counts from 1, as in 1..30; not "${item}".`)
    return Array.from({ length: last - first + 1 }, (_, at) => first + at)
  })
}

/** The files in a model's folder. A link may not lead out of it either. */
function sideFilesOf(model: string): SideFiles {
  const folder = realpathSync(dirname(model))
  const known = new Map<string, Uint8Array>()
  return (path) => {
    if (!existsSync(join(folder, path))) return null
    const real = realpathSync(join(folder, path))
    if (!real.startsWith(join(folder, sep)) || !statSync(real).isFile()) {
      throw new ModelFault(
        `The model's data file "${path}" leads outside its folder, or is no file. Sealpad does not read that.`,
      )
    }
    checkModelSize(statSync(real).size)
    const bytes = known.get(real) ?? readFile(real)
    known.set(real, bytes)
    return bytes
  }
}

const print = (lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`)

const layerTable = ({ lines }: Written): string[] =>
  table(
    ['', 'layer', 'operator', 'each row', 'runs on', 'weights'],
    lines.map((line) => [
      '',
      line.name,
      line.operator,
      describeRow(line),
      SIDE_LABELS[line.side],
      line.weightCount > 0 ? String(line.weightCount) : '',
    ]),
    5,
  )

async function runEncrypted({
  written: { program },
  files,
  expected,
  agreement,
}: Imported): Promise<number> {
  const progress = progressLine()
  const result = await new Session(nodeWasm, { onProgress: progress.show }).run(
    { program, files },
    { trace: false, once: true },
  )
  progress.end()
  const problem = result.diagnostics.find(isError)
  if (problem)
    throw new CommandError(
      `The encrypted run failed at line ${problem.span.line}. ${problem.message}`,
    )
  const valuesOf = (name: string): (typeof result.outputs)[number]['values'] =>
    result.outputs.find((output) => output.name === name)?.values ?? null
  print([`Encrypted, ${describeAgreement(agreementOf(expected, agreement.rows, valuesOf))}.`])
  return 0
}

async function importFiles(path: string, flags: ImportFlags): Promise<number> {
  if (flags.out === '') throw new UsageError('--out needs the name of a folder.')
  const ranges = flags.range === undefined ? null : [parseRange(flags.range)]
  const columns = flags.columns === undefined ? null : parseColumns(flags.columns)
  checkModelSize(onFile('read', path, () => statSync(path).size))
  const graph = readModel(readFile(path), sideFilesOf(path))
  const samples = readSamples(basename(flags.data), readFile(flags.data), graph, { columns })
  const result = importModel({
    title: basename(path),
    graph,
    samples,
    ranges,
    allowsClient: flags.client ?? false,
    replaceable: flags.replaceable,
  })
  if ('proposed' in result) {
    print([...layerTable(result.proposed), ''])
    throw new ModelFault(
      `This model needs the client for more than its last step, so nothing was written. ${describeDisclosure(result.proposed)} Add --client to accept that.`,
    )
  }

  const { written } = result
  const program = join(flags.out, 'program.he')
  const files = [...result.files].map(([name, content]) => ({
    path: join(flags.out, name),
    content,
  }))
  writeFiles([{ path: program, content: written.program }, ...files], flags)
  const disclosure = describeDisclosure(written)
  print([
    ...layerTable(written),
    '',
    ...costOf(result).map(([label, text]) => `${label.padEnd(12)}${text}`),
    '',
    ...(disclosure ? [disclosure] : []),
    `Wrote ${printable(program)}, with ${printable(new Intl.ListFormat('en-GB').format(result.files.keys()))} beside it.`,
    `In the clear, ${describeAgreement(result.agreement)}.`,
  ])
  return flags.run ? runEncrypted(result) : 0
}

export async function importCommand(path: string, flags: ImportFlags): Promise<number> {
  try {
    return await importFiles(path, flags)
  } catch (thrown) {
    throw thrown instanceof ModelFault ? new CommandError(printable(thrown.message)) : thrown
  }
}
