// FUZZ_RUNS=100000 makes this the long run.
import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { describeFile } from './describe.ts'
import { FileFault } from './fault.ts'
import { fileFacts, filePhrase, objectFacts } from './facts.ts'
import { createFileReader } from './reader.ts'
import { readShareLink } from './share-link.ts'
import { readPasted } from './table/pasted.ts'
import { readWorkspaceZip } from './workspace/zip.ts'
import { tensealContext, tensealVector } from './wrappers/tenseal.ts'

const RUNS = Number(process.env.FUZZ_RUNS ?? 500)
const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url))
const text = (string) => Buffer.from(string)
const stored = sample('own/parameters.bin')
const parameters = createFileReader(new Map([['p', stored]])).parameters('p')
const [base64, hex] = ['base64', 'hex'].map((encoding) => stored.toString(encoding))

/** Overwrites, inserts, deletes and cuts, mostly near the start, where the structure is. */
function mutants(specimens, pieces) {
  const place = fc.oneof(fc.nat(40), fc.nat(200), fc.nat(200_000))
  const piece = fc.oneof(fc.uint8Array({ maxLength: 2 }), fc.constantFrom(...pieces))
  const edit = fc.tuple(
    place,
    piece,
    fc.constantFrom('over', 'over', 'over', 'in', 'in', 'out', 'cut'),
  )
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 })
  return fc.tuple(fc.constantFrom(...specimens), edits).map(([specimen, changes]) =>
    changes.reduce((bytes, [offset, added, how]) => {
      const at = offset % (bytes.length + 1)
      const skipped = { over: added.length, in: 0, out: added.length + 1, cut: Infinity }[how]
      const middle = how === 'out' || how === 'cut' ? [] : [added]
      return Buffer.concat([bytes.subarray(0, at), ...middle, bytes.subarray(at + skipped)])
    }, specimen),
  )
}

/** Every answer is a result or a whole sentence about the file, and both do occur. */
async function fuzz(inputs, read) {
  const seen = { accepted: 0, refused: 0 }
  const property = fc.property(inputs, (bytes) => {
    for (const answer of read(bytes, createFileReader(new Map([['f', bytes]])))) {
      seen['problem' in answer ? 'refused' : 'accepted']++
      if (!('problem' in answer)) continue
      expect(answer.message).toMatch(/^"f" .*[.?]$/s)
      expect(answer.message.replace(/"(\\.|[^"])*"/g, '')).not.toMatch(
        /undefined|NaN(?! as its)|\[object/,
      )
    }
  })
  await fc.assert(property, { seed: 1, numRuns: RUNS })
  expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(10)
}

function readObject(bytes, reader) {
  const file = describeFile(bytes, { name: 'f', parameters })
  if ('problem' in file) return [file]
  expect(String([filePhrase(file), objectFacts(file), fileFacts(file)])).not.toMatch(
    /undefined|NaN|null/,
  )
  return [
    file,
    file.kind === 'parameters' ? reader.parameters('f') : reader.object('f', file.kind, parameters),
  ]
}

const WORDS = [
  [0],
  [255],
  [128, 128, 128, 128, 16],
  Array(10).fill(255),
  [0x5e, 0xa1, 16],
  [10],
  [18],
  [26],
]
const binary = (...specimens) =>
  mutants(
    specimens,
    WORDS.map((word) => Uint8Array.from(word)),
  )
const TIMEOUT = 3_600_000

test('SEAL objects', () => fuzz(binary(stored, sample('own/x.bin')), readObject), TIMEOUT)

test('Pyfhel contexts', () => fuzz(binary(sample('pyfhel/context.bin')), readObject), TIMEOUT)

test(
  'TenSEAL contexts and vectors',
  () => {
    const context = (keys) => tensealContext({ parameters: stored, scale: 2 ** 20, keys })
    const specimens = [
      context({}),
      context({ secretKey: stored, publicKey: stored }),
      tensealVector(stored, 300, 2 ** 20),
      tensealVector(sample('own/x.bin'), 3, null),
    ]
    return fuzz(binary(...specimens), readObject)
  },
  TIMEOUT,
)

const MARKS = [
  '"',
  "'",
  '\\',
  '\\u00',
  '\n',
  '\r\n',
  '=',
  ' ',
  '{',
  ']',
  ',',
  '-----',
  '```',
  '0x',
  '\ufeff',
]

test.each([
  [
    'base64',
    [
      base64,
      `'${base64}'`,
      `data:;base64,${base64}`,
      sample('pyfhel/context.bin').toString('base64'),
    ],
  ],
  ['hex', [hex, hex.replace(/../g, '0x$&, ')]],
  [
    'armour',
    [
      `-----BEGIN MORFIX PLAIN TEXT-----\nVersion: 5.1.1\n\n${base64}\n-----END MORFIX PLAIN TEXT-----\n`,
    ],
  ],
  [
    'JSON',
    [
      JSON.stringify({ id: 1, p: [base64] }),
      JSON.stringify(stored),
      JSON.stringify(base64).replaceAll('/', '\\/'),
    ],
  ],
])(
  '%s',
  (_name, specimens) => {
    const inputs = [...specimens.map(text), Buffer.from(`\ufeff${specimens[0]}`, 'utf16le')]
    return fuzz(mutants(inputs, MARKS.map(text)), readObject)
  },
  TIMEOUT,
)

test(
  'tables',
  () => {
    const specimens = [
      'name,pay\nA,"1,200.50"\nB,300\nTotal,1500.5\n',
      'Title\n\nName;Pay\r\nÅ;1.200,5\r\nB;(300)\r\n\r\nA note',
      'sep=|\npay|b\n1e3|$5\n12%|-7\n',
      'pay\n1,5\n2\n',
      '1 2\n3.5 4e-2\n',
    ]
    const pieces = [
      ...MARKS,
      ';',
      '\t',
      '|',
      '.',
      '-',
      '%',
      '(',
      'e',
      '000',
      'e9999',
      'pay',
      '#',
      '""',
      '\u2028',
      'true',
    ]
    return fuzz(mutants(specimens.map(text), pieces.map(text)), (bytes, reader) => {
      const tables = ['pay', 1, [2, 'pay'], null].map((columns) => reader.table('f', columns))
      for (const { shape, values } of tables.filter((table) => 'values' in table)) {
        expect(values.length).toBe(shape[0] * (shape[1] ?? 1))
        expect(values.every((value) => typeof value === 'bigint' || Number.isFinite(value))).toBe(
          true,
        )
      }
      readPasted(new TextDecoder().decode(bytes), {})
      return [...tables, reader.texts('f', 1)]
    })
  },
  TIMEOUT,
)

const answerOf = (result) => (result instanceof FileFault ? result.about('"f"') : result)

test('share links, none of which opens as another program', async () => {
  const link = sample('own/link-v1.txt')
  const original = readShareLink(String(link))
  const pieces = ['.', '%', '%2e', '%0A', ' ', '=', '#', '9', 'AAAA', '____'].map(text)
  await fuzz(mutants([link], pieces), (bytes) => {
    const shared = readShareLink(String(bytes))
    if (!(shared instanceof FileFault)) expect(shared).toEqual(original)
    return [answerOf(shared)]
  })
})

const packed = unzipSync(sample('own/workspace-v1.zip'))

test('workspace zips, none of which opens with other content', async () => {
  const manifest = { ...JSON.parse(String(Buffer.from(packed['workspace.json']))), keys: [] }
  const entries = {
    'workspace.json': text(JSON.stringify(manifest)),
    'program.he': packed['program.he'],
    'x.bin': stored,
  }
  const zips = [0, 9].map((level) => Buffer.from(zipSync(entries, { level })))
  const original = readWorkspaceZip(zips[0])
  const pieces = [[0], [255], [255, 255, 255, 255], [255, 255, 255, 63], [80, 75, 5, 6]].map(
    (word) => Buffer.from(word),
  )
  await fuzz(mutants(zips, pieces), (bytes) => {
    const contents = readWorkspaceZip(bytes)
    if (!(contents instanceof FileFault)) expect(contents).toEqual(original)
    return [answerOf(contents)]
  })
})

test('the description in a workspace zip', async () => {
  const pieces = ['0', '9', '-', '1e999', 'null', '[]', '{}', '"', 'ckks', 'bgv', '../'].map(text)
  await fuzz(mutants([Buffer.from(packed['workspace.json'])], pieces), (bytes) => [
    answerOf(readWorkspaceZip(zipSync({ ...packed, 'workspace.json': bytes }, { level: 0 }))),
  ])
})
