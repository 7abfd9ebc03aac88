// Runs digit-network.he on every held-out row, and counts its right answers beside those of the
// same network in plain arithmetic.
import { fileURLToPath } from 'node:url'
import { readSource } from '../../src/cli/source.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { realPart } from '../../src/math/scalar.ts'
import { Session } from '../../src/session/session.ts'
import { digitScores, largestAt, rowsOf } from './plain.ts'

const { program, files } = readSource(
  fileURLToPath(new URL('../digit-network.he', import.meta.url)),
)
const session = new Session(nodeWasm)
const rows = rowsOf('digits.csv')
let [clear, encrypted, agreeing, largestError] = [0, 0, 0, 0]

for (const [row, cells] of rows.entries()) {
  const source = { program: program.replace(/^row = \d+$/m, `row = ${row}`), files }
  const { outputs, diagnostics } = await session.run(source, { trace: false })
  const found = outputs.find(({ name }) => name === 'scores')?.values?.map(realPart)
  if (!found) throw new Error(`Row ${row} has no scores: ${diagnostics.at(0)?.message}`)
  const wanted = digitScores(cells.slice(0, 64))
  if (largestAt(wanted) === cells[64]) clear++
  if (largestAt(found) === cells[64]) encrypted++
  if (largestAt(found) === largestAt(wanted)) agreeing++
  largestError = Math.max(largestError, ...found.map((score, i) => Math.abs(score - wanted[i])))
}

const share = (count: number): string =>
  `${count} of ${rows.length} (${((100 * count) / rows.length).toFixed(1)}%)`

console.log(`right in the clear  ${share(clear)}
right encrypted     ${share(encrypted)}
the same answer     ${share(agreeing)}
largest error       ${largestError.toExponential(1)}`)
