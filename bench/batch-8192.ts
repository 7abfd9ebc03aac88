// Usage: node bench/batch-8192.ts [--quick] [--json]
// The suite batch-8192 in the three Python libraries that its published table compares, which are
// installed on first use.
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { command, python } from '../peers/libraries.ts'
import { BATCH_SUITE } from '../src/labs/benchmarks/batch-8192.ts'
import { formatSpread, formatTime, VERDICT_TEXTS } from '../src/labs/benchmarks/notation.ts'
import { describeMachine } from '../src/labs/benchmarks/report.ts'
import type { Measurement } from '../src/labs/benchmarks/run.ts'
import { QUICK, THOROUGH } from '../src/labs/benchmarks/timing.ts'
import { thisMachine } from '../src/cli/bench.ts'
import { table } from '../src/cli/terminal.ts'

const PACKAGES = { 'seal-python': 'seal-python', pyfhel: 'pyfhel', helayers: 'pyhelayers' } as const
const SCRIPT = fileURLToPath(new URL('batch-8192.py', import.meta.url))

const { values: flags } = parseArgs({
  options: { quick: { type: 'boolean' }, json: { type: 'boolean' } },
})
const { batches } = flags.quick ? QUICK : THOROUGH
const publishedRows = BATCH_SUITE.groups.flatMap((group) => group.rows)

const rows: (Measurement & { publishedMicroseconds: number })[] = []
for (const { id, label } of BATCH_SUITE.references) {
  const interpreter = await python(PACKAGES[id as keyof typeof PACKAGES])
  const printed = await command(interpreter, [SCRIPT, id, String(batches)])
  // HElayers may print a notice first.
  for (const row of JSON.parse(printed.trim().split('\n').at(-1)!) as Omit<
    Measurement,
    'parameters'
  >[]) {
    const figures = publishedRows.find(
      ({ operation, published }) => operation === row.operation && published?.[id],
    )
    rows.push({
      parameters: label,
      ...row,
      publishedMicroseconds: figures!.published![id].microseconds!,
    })
  }
}

const [machine, { credit }] = [thisMachine(), BATCH_SUITE]
if (flags.json) {
  console.log(JSON.stringify({ version: 1, machine, credit, rows }, null, 2))
} else {
  const cells = rows.map((row) => [
    row.parameters,
    row.operation,
    formatTime(row.microseconds),
    formatSpread(row),
    formatTime(row.publishedMicroseconds),
    VERDICT_TEXTS[row.verdict],
  ])
  console.log(`This machine: ${describeMachine(machine)}\nPublished: ${credit}\n`)
  console.log(
    table(['library', 'operation', 'this machine', 'spread', 'published', 'value'], cells, 2).join(
      '\n',
    ),
  )
}
if (rows.some(({ verdict }) => verdict !== 'right')) process.exitCode = 1
