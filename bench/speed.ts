// Usage: npm run bench [-- --quick] [part …]. Without names, every part runs.
// A wrong result ends it with an error; a missed target is printed, since times depend on the machine.
import { parseArgs } from 'node:util'
import prepareWasm from '../scripts/wasm/prepare.ts'
import { describeMachine } from '../src/labs/benchmarks/report.ts'
import { thisMachine } from '../src/cli/bench.ts'
import { editing, scaling } from './speed/growth.ts'
import { overhead } from './speed/overhead.ts'
import { againstPeers, realJobs } from './speed/peers.ts'
import { rotation } from './speed/rotation.ts'
import { formatSection, type Effort, type Section } from './speed/section.ts'
import { serving } from './speed/serving.ts'
import { queries, rows, slack } from './speed/sizes.ts'
import { typing } from './speed/typing.ts'

const PARTS: Record<string, (effort: Effort) => Promise<Section>> = {
  jobs: againstPeers,
  models: realJobs,
  rotation,
  queries,
  rows,
  slack,
  overhead,
  editing,
  scaling,
  typing,
  serving,
}

const { values: flags, positionals } = parseArgs({
  options: { quick: { type: 'boolean' } },
  allowPositionals: true,
})
const unknown = positionals.find((name) => !(name in PARTS))
if (unknown)
  throw new Error(`There is no part "${unknown}", only ${Object.keys(PARTS).join(', ')}.`)
const effort = flags.quick ? { processes: 1, attempts: 2 } : { processes: 3, attempts: 6 }

await prepareWasm()
console.log(`${describeMachine(thisMachine())}\n`)
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS))
  console.log(formatSection(await PARTS[name](effort)))
