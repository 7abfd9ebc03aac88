import { compile } from '../src/compiler/compile.ts'
import { nodeWasm } from '../src/engines/seal/node-wasm.ts'
import { createFileReader } from '../src/formats/reader.ts'
import { Session } from '../src/session/session.ts'

// How compiling compares with running, and how it grows with the program.

/** A running total of products, differences and multiples of two secret vectors. */
function program(scheme: string, statements: number): string {
  const terms = [(k: number): string => `(a + ${k}) * b`, (k: number): string => `${k} * a - b`]
  const lines = Array.from({ length: statements }, (_, i) => `y = y + ${terms[i % 2](i + 2)}`)
  const data = ['a', 'b'].map((name) => `secret ${name} = random(100, -1, 1) in -1..1`)
  return [`scheme ${scheme}`, ...data, 'y = a', ...lines, 'output y'].join('\n')
}

/** Processor time, which other work on the machine disturbs least. */
async function milliseconds(work: () => unknown, tries: number): Promise<number> {
  let best = Infinity
  for (let i = 0; i < tries; i++) {
    const start = process.threadCpuUsage()
    await work()
    const { user, system } = process.threadCpuUsage(start)
    best = Math.min(best, (user + system) / 1000)
  }
  return best
}

const files = new Map<string, Uint8Array>()
const rows = []
for (const scheme of ['bfv', 'bgv', 'ckks']) {
  const [short, long] = [program(scheme, 1000), program(scheme, 10_000)]
  const compiling = (text: string): Promise<number> =>
    milliseconds(() => compile(text, createFileReader(files)), 3)
  const [thousand, tenThousand] = [await compiling(short), await compiling(long)]
  const whole = await milliseconds(async () => {
    const { ok } = await new Session(nodeWasm).run({ program: short, files }, { trace: false })
    if (!ok) throw new Error(`The ${scheme} program did not give the right result.`)
  }, 1)
  rows.push({
    scheme,
    'compile 1,000 (ms)': Math.round(thousand),
    'run them (ms)': Math.round(whole - thousand),
    'compile / run': Number((thousand / (whole - thousand)).toFixed(2)),
    '10,000 / 1,000': Number((tenThousand / thousand).toFixed(1)),
  })
}
console.table(rows)
