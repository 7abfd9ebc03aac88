// Generated servers under one client on the loopback: what a request costs, and their memory.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  ask,
  cleanUp,
  compileCpp,
  prepare,
  serve,
  writeProject,
  type Half,
  type Server,
} from '../../peers/halves/projects.ts'
import { post, relay } from '../../peers/halves/relay.ts'
import { command } from '../../peers/libraries.ts'
import { compile } from '../../src/compiler/compile.ts'
import type { Target } from '../../src/emit/targets.ts'
import { createFileReader } from '../../src/formats/reader.ts'
import { figure, type Section } from './section.ts'
import { median } from './statistics.ts'

const REQUESTS = 1000
/** Memory is compared with what it is after these, by when the pools have their size. */
const WARM_UP = 200

const numbers = (length: number, seed: number): number[] =>
  Array.from({ length }, (_, i) => ((seed * 37 + i * i * 11) % 101) / 100)
const WEIGHTS = Array.from({ length: 16 }, (_, row) => numbers(16, row))
const X = numbers(16, 99)
const RIGHT = WEIGHTS.map((row) => row.reduce((sum, weight, i) => sum + weight * X[i], 0))

const PROGRAM = `scheme ckks
precision 12 bits
secret x = ${JSON.stringify(X)} in 0..1
public w = ${JSON.stringify(WEIGHTS)} in -1..1
y = w @ x
output y`

/** The random numbers that hide a result's spare slots are drawn, and so encoded, for each request. */
const BLINDS =
  compile(PROGRAM, createFileReader(new Map())).plan?.steps.filter(({ data }) => data?.blind)
    .length ?? 0

/** Each starts the server with a line on standard error for every plaintext that it encodes. */
const COUNTING: Partial<Record<Target, [file: string, code: string]>> = {
  'node-seal': [
    'counting.mjs',
    `import { seal } from './runtime/node-seal-7.mts'
import { listen } from './runtime/service.mts'
import { createService } from './server.mts'
const { encode } = seal.CKKSEncoder.prototype
seal.CKKSEncoder.prototype.encode = function (...given) {
  console.error('encode')
  return encode.apply(this, given)
}
listen(createService())`,
  ],
  tenseal: [
    'counting.py',
    `import sys
from tenseal import sealapi
import server
encode = sealapi.CKKSEncoder.encode
def counted(*given):
    print("encode", file=sys.stderr)
    return encode(*given)
sealapi.CKKSEncoder.encode = counted
server.listen(server.create_app())`,
  ],
}

async function serverOf(project: string, target: Target): Promise<Half> {
  const cwd = join(project, 'server')
  const counting = COUNTING[target]
  if (!counting) return { cwd, start: [await compileCpp(cwd, 'server.cpp', ['-O2'])] }
  const { start } = await prepare(project, target, 'server')
  writeFileSync(join(cwd, counting[0]), counting[1])
  return { cwd, start: [start[0], counting[0]] }
}

const megabytesOf = async ({ pid }: Server): Promise<number> =>
  Number(await command('ps', ['-o', 'rss=', '-p', String(pid)])) / 1000

interface Served {
  /** By request, from the server's log. */
  requests: { ms: number; encoded: number }[]
  megabytes: [warm: number, last: number]
}

async function measure(target: Target): Promise<Served> {
  const project = writeProject(PROGRAM, { target: 'node-seal', serverTarget: target })
  const server = await serve(await serverOf(project, target))
  const { url, crossings } = await relay([server.url])
  const { y } = (await ask(await prepare(project, 'node-seal', 'client'), url)) as { y: number[] }
  if (!RIGHT.every((right, i) => Math.abs(y[i] - right) < 2 ** -8)) {
    throw new Error(`The ${target} server gives ${y.join()}`)
  }

  const [, { path, sent }] = crossings
  let warm = 0
  for (let done = 1; done < REQUESTS; done++) {
    if (done === WARM_UP) warm = await megabytesOf(server)
    const { status } = await post(server.url + path, sent)
    if (status !== 200)
      throw new Error(`The ${target} server answers request ${done} with ${status}`)
  }
  const last = await megabytesOf(server)
  await server.stop()
  const requests = [...server.log().matchAll(/((?:encode\n)*).*route=evaluate .* ms=(\d+)/g)].map(
    ([, encodings, ms]) => ({ ms: Number(ms), encoded: encodings.split('\n').length - 1 }),
  )
  return { requests, megabytes: [warm, last] }
}

export async function serving(): Promise<Section> {
  const section: Section = {
    header: [
      'server',
      'first ms',
      'second ms',
      'median ms',
      'encodings, first',
      'second',
      `MB after ${WARM_UP}`,
      `after ${REQUESTS}`,
    ],
    rows: [],
    targets: [],
  }
  try {
    for (const target of ['node-seal', 'tenseal', 'cpp'] as const) {
      const { requests, megabytes } = await measure(target)
      const [first, second] = requests
      const times = [first.ms, second.ms, median(requests.map(({ ms }) => ms))]
      const counts = [first, second].map(({ encoded }) =>
        COUNTING[target] ? String(encoded) : '-',
      )
      section.rows.push([target, ...times.map(figure), ...counts, ...megabytes.map(figure)])
      const growth = megabytes[1] / megabytes[0]
      section.targets.push({
        label: `${target}: memory at the end, over that when warm`,
        value: growth,
        goal: { atMost: 1.1 },
      })
      if (!COUNTING[target]) continue
      const value = second.encoded - BLINDS
      section.targets.push({
        label: `${target}: weights encoded for the second request`,
        value,
        goal: { atMost: 0 },
      })
    }
  } finally {
    await cleanUp()
  }
  return section
}
