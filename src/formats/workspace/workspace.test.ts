import { readFileSync } from 'node:fs'
import { unzipSync, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import * as z from 'zod/mini'
import { valuesOf } from '../../../testing/programs.ts'
import { nodeWasm } from '../../engines/seal/node-wasm.ts'
import { Session } from '../../session/session.ts'
import { SAMPLE_RECORD } from '../samples/own/record-v1.ts'
import { SWITCHING_KEY_BYTES, withoutBulk } from './contents.ts'
import { readRecord } from './record.ts'
import { readVersioned } from './versions.ts'
import { readWorkspaceZip, writeWorkspaceZip } from './zip.ts'

const zip = readFileSync(new URL('../samples/own/workspace-v1.zip', import.meta.url))
const entries = unzipSync(zip)
const manifest = Buffer.from(entries['workspace.json']).toString()
const edited = (from, to) =>
  zipSync({ ...entries, 'workspace.json': Buffer.from(manifest.replace(from, to)) })
const empty = { name: 'n', program: '', files: new Map(), keys: [], withheld: [] }

describe('a zip', () => {
  test('of version 1 opens, and its key decrypts its file', async () => {
    const { program, files, keys } = readWorkspaceZip(zip)
    const session = new Session(nodeWasm)
    session.restoreKeys(keys)
    expect(valuesOf(await session.run({ program, files }), 'x').slice(0, 3)).toEqual([7n, -8n, 9n])
  })

  test.each([
    ['ckks', 'y = sum(x * x)', 4],
    ['paillier\nmodulus 2048 bits', 'y = sum(x)', 2],
  ])('takes every kind of key of scheme %j', async (scheme, step, kinds) => {
    const keys = []
    const program = `scheme ${scheme}\nsecret x = [1, 2, 3, 4]\n${step}\noutput y`
    await new Session(nodeWasm, { onKey: (key) => keys.push(key) }).run({
      program,
      files: new Map(),
    })
    expect(new Set(keys.map(({ kind }) => kind)).size).toBe(kinds)
    const summary = ({ bytes, ...address }) => [address, Buffer.from(bytes).toString('base64')]
    expect(readWorkspaceZip(writeWorkspaceZip({ ...empty, keys })).keys.map(summary)).toEqual(
      keys.map(summary),
    )
  })

  test('takes the keys of another scheme as they are', () => {
    const parameters = { scheme: 'later', bits: 3072, n: 2n ** 3071n }
    const keys = [
      { keySet: 'a', kind: 'secretKey', galoisStep: null, parameters, bytes: Uint8Array.of(1) },
    ]
    expect(readWorkspaceZip(writeWorkspaceZip({ ...empty, keys })).keys).toEqual(keys)
  })

  test('keeps any file name, under a path that is safe to unpack', () => {
    const names = [
      '../up',
      '/etc/x',
      'C:\\x',
      'A.csv',
      'a.csv',
      'program.he',
      'workspace.json',
      'keys',
      '__proto__',
      'constructor',
      'nul.txt',
      '..',
      '',
      'größe 😀.csv',
      '𝐀'.repeat(99),
    ]
    const files = new Map(names.map((name, i) => [name, Uint8Array.of(i)]))
    const written = writeWorkspaceZip({ ...empty, files })
    expect(readWorkspaceZip(written).files).toEqual(files)
    const paths = Object.keys(unzipSync(written))
    expect(paths.filter((path) => /[/\\:]|^\.|^nul/.test(path))).toEqual([])
    expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(names.length + 2)
  })

  test.each(['my work/', 'my work\\'])(
    'opens after it was edited and packed again in %s',
    (folder) => {
      const changed = {
        ...entries,
        'workspace.json': Buffer.from(`\ufeff${manifest.replaceAll('\n', '\r\n')}`),
        'program.he': Buffer.from('\ufeffscheme bgv', 'utf16le'),
      }
      const inFolder = Object.entries(changed).map(([path, bytes]) => [folder + path, bytes])
      const again = zipSync({
        '__MACOSX/._workspace.json': Uint8Array.of(0),
        ...Object.fromEntries(inFolder),
      })
      expect(readWorkspaceZip(again)).toEqual({ ...readWorkspaceZip(zip), program: 'scheme bgv' })
    },
  )

  const withSize = (size) => {
    const bytes = Buffer.from(zip)
    bytes.writeUInt32LE(size, bytes.lastIndexOf('x.bin') - 46 + 24)
    return bytes
  }
  const flipped = Buffer.from(zip)
  flipped[5000] ^= 1

  test.each([
    [/is empty/, new Uint8Array()],
    [/not a zip/, Buffer.from('scheme bfv')],
    [/cut short/, zip.subarray(0, -30)],
    [/"x.bin" does not match its checksum/, flipped],
    [/"x.bin" does not match its checksum/, withSize(10)],
    [/limit for a zip/, withSize(2 ** 31)],
    [/has no workspace.json/, zipSync({ 'a.txt': Uint8Array.of(1) })],
    [/not a workspace of Sealpad/, edited('sealpad-workspace', 'other')],
    [/newer Sealpad/, edited('"version": 1', '"version": 2')],
    [/lacks "gone.he"/, edited('program.he', 'gone.he')],
    [/field "keys.0.address.kind"/, edited('"secretKey"', '"key"')],
    [/parameters of "keys\/main-secretKey.bin"/, edited('2048', '2047')],
    [/not the Paillier key/, edited('"bfv"', '"paillier"')],
    [/bad key/, edited('12289', '40961')],
    [/bad key/, edited('keys/main-secretKey.bin', 'x.bin')],
  ])('is refused: %s', (message, bytes) => {
    expect(readWorkspaceZip(bytes).message).toMatch(message)
  })
})

test('a record of version 1 is read; a damaged or newer one says so', () => {
  const upgraded = { ...SAMPLE_RECORD, version: 2, edited: undefined, untouched: false }
  expect(readRecord({ ...SAMPLE_RECORD, edited: false })).toEqual(upgraded)
  expect(readRecord({ ...SAMPLE_RECORD, program: 1 }).message).toMatch(/field "program"/)
  expect(readRecord({ version: 9999 }).message).toMatch(/newer Sealpad/)
})

test('an old value passes through the later upgrades, in order', () => {
  const upgrades = ['b', 'c'].map((step) => (old) => ({ trail: old.trail + step }))
  const schema = z.object({ version: z.literal(3), trail: z.string() })
  const trails = [1, 2, 3].map(
    (version) => readVersioned({ version, trail: 'a' }, upgrades, schema).trail,
  )
  expect(trails).toEqual(['abc', 'ac', 'a'])
})

test('switching keys are kept for the latest key sets that fit', () => {
  const key = (keySet, kind, share) => ({
    keySet,
    kind,
    parameters: {},
    bytes: { length: share * SWITCHING_KEY_BYTES },
  })
  const keys = [
    key('old', 'relinKeys', 0.6),
    key('new', 'relinKeys', 0.3),
    key('new', 'galoisKeys', 0.3),
    key('huge', 'secretKey', 2),
    key('huge', 'galoisKeys', 2),
  ]
  expect(withoutBulk(keys)).toEqual(keys.slice(1, 4))
})
