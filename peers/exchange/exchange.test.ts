// Each library makes files for Sealpad to compute on, and computes on the files that Sealpad saves.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { filesToSave } from '../../src/cli/save.ts'
import { writeFiles } from '../../src/cli/write.ts'
import { readSource } from '../../src/cli/source.ts'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { describeFile } from '../../src/formats/describe.ts'
import { Session } from '../../src/session/session.ts'
import { command, cppSeal, npmPackage, python } from '../libraries.ts'

const root = mkdtempSync(join(tmpdir(), 'sealpad-exchange-'))
const here = (name) => join(import.meta.dirname, name)
const session = new Session(nodeWasm)

// Saving warns of the secret key.
beforeAll(() => void vi.spyOn(process.stderr, 'write').mockReturnValue(true))
afterAll(() => rmSync(root, { recursive: true }))

async function compileCpp() {
  const { compileFlags, linkFlags } = await cppSeal()
  const program = join(root, 'with_seal')
  await command('c++', [...compileFlags, here('with_seal.cpp'), ...linkFlags, '-o', program])
  return [program]
}

const nodeSeal = (version) => async () => [
  process.execPath,
  here('with_node_seal.cjs'),
  await npmPackage(`node-seal@${version}`),
]
const sealApi = (library, name) => async () => [await python(library), here('with_seal.py'), name]

/** Gives a function that runs the library's script in a folder, and reads what it prints. */
function peer(install) {
  let start
  beforeAll(async () => void (start = await install()))
  return async (cwd, ...args) => {
    const printed = await command(start[0], [...start.slice(1), ...args], { cwd })
    return printed ? JSON.parse(printed) : null
  }
}

async function run(folder, program) {
  writeFileSync(join(folder, 'program.he'), program)
  const source = readSource(join(folder, 'program.he'))
  return { source, result: await session.run(source, { trace: false }) }
}

async function outputsOf(folder, program, count = 4) {
  const { result } = await run(folder, program)
  expect(result.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([])
  return result.outputs.map(({ values }) => values.slice(0, count).map(Number))
}

async function saved(scheme, flags) {
  const folder = mkdtempSync(join(root, 'ours-'))
  const { source, result } = await run(
    folder,
    `scheme ${scheme}
     degree 8192
     coeff [60, 40, 40, 60]
     ${scheme === 'ckks' ? 'scale 40 bits' : 'plain 20 bits'}
     galois [1, 2]
     secret x = [2, 3, 4, 5]
     y = relinearize(square(x))
     z = ${scheme === 'ckks' ? 'rotateVector' : 'rotateRows'}(x, 1)
     output x, y, z`,
  )
  writeFiles(
    await filesToSave(session, source, result, folder, { save: folder, secretKey: true, ...flags }),
    {},
  )
  return folder
}

const near = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 3)))
const described = (folder, name) => describeFile(readFileSync(join(folder, `${name}.bin`)))
const ANSWER = 'secretKey load("secret-key.bin")\nsecret a = load("answer.bin")\noutput a'
const ALL = ['bfv', 'bgv', 'ckks']

describe.each([
  { name: 'C++', install: compileCpp, version: '4.1', for: 'cpp', compression: 'zlib' },
  {
    name: 'seal-python',
    install: sealApi('seal-python', 'seal-python'),
    version: '4.4',
    for: 'seal-python',
  },
  {
    name: 'tenseal.sealapi',
    install: sealApi('tenseal', 'tenseal-sealapi'),
    version: '4.3',
    for: 'tenseal-sealapi',
    schemes: ['bfv', 'ckks'],
  },
  {
    name: 'Pyfhel',
    install: async () => [await python('pyfhel'), here('with_pyfhel.py')],
    version: '4.1',
    for: 'pyfhel',
    compression: 'zstd',
  },
  {
    name: 'node-seal 5.1',
    install: nodeSeal('5.1.7'),
    version: '4.1',
    for: 'node-seal',
    compression: 'zstd',
  },
  { name: 'node-seal 5.0', install: nodeSeal('5.0.1'), version: '4.0' },
  { name: 'node-seal 4.5', install: nodeSeal('4.5.7'), version: '3.6', schemes: ['bfv', 'ckks'] },
])('$name', ({ install, version, schemes = ALL, for: recipient, compression }) => {
  const library = peer(install)

  test.each(schemes)('its %s files open here, with or without their parameters', async (scheme) => {
    const folder = mkdtempSync(join(root, 'theirs-'))
    await library(folder, 'make', scheme)
    const program = `secretKey load("secret-key.bin")
      publicKey load("public-key.bin")
      relinKeys load("relin-keys.bin")
      galoisKeys load("galois-keys.bin")
      secret x = load("x.bin")
      secret w = [1, 1, 1, 1]
      y = ${scheme === 'ckks' ? 'rotateVector' : 'rotateRows'}(relinearize(multiply(x, w)), 1)
      output x, y`
    const expected = near([
      [2, 3, 4],
      [3, 4, 5],
    ])
    expect(await outputsOf(folder, `parameters load("parameters.bin")\n${program}`, 3)).toEqual(
      expected,
    )
    expect(await outputsOf(folder, program, 3)).toEqual(expected)
    expect(described(folder, 'x')).toMatchObject({ sealVersion: version, madeWith: { scheme } })
  })

  const forms = schemes.flatMap((scheme) => [
    { scheme, seeded: false },
    { scheme, seeded: true },
  ])
  if (!recipient) return
  test.each(forms)(
    'it computes on our $scheme files, seeded: $seeded',
    async ({ scheme, seeded }) => {
      const flags = {
        for: recipient,
        seeded,
        compression: (seeded && compression) || 'none',
      }
      const folder = await saved(scheme, flags)
      for (const name of ['x', 'public-key', 'relin-keys', 'galois-keys']) {
        expect(described(folder, name).seeded).toBe(seeded)
      }
      expect(await library(folder, 'use', scheme)).toEqual(
        near([
          [9, 16, 25, 0],
          [7, 8, 9, 10],
          [4, 9, 16, 25],
        ]),
      )
      expect(await outputsOf(folder, ANSWER)).toEqual(near([[9, 16, 25, 0]]))
    },
  )
})

describe('TenSEAL', () => {
  const library = peer(async () => [await python('tenseal'), here('with_tenseal.py')])

  test.each(['bfv', 'ckks'])('its %s contexts and vectors open here', async (scheme) => {
    const folder = mkdtempSync(join(root, 'theirs-'))
    await library(folder, 'make', scheme)
    const program = (file) => `secretKey load("secret-context.bin")
      relinKeys load("context.bin")
      secret x = load("${file}")
      y = relinearize(square(x))
      output y`
    expect(await outputsOf(folder, program('x.bin'))).toEqual(near([[4, 9, 16, 25]]))
    expect(described(folder, 'x').wrapper).toMatchObject({ library: 'TenSEAL', length: 4 })
    const { result } = await run(folder, program('tensor.bin'))
    expect(result.diagnostics[0].message).toMatch(/TenSEAL tensor .* in 2 ciphertexts/)
  })

  test.each([
    ['bfv', false],
    ['ckks', false],
    ['ckks', true],
  ])('it computes on our %s files, seeded: %s', async (scheme, seeded) => {
    const folder = await saved(scheme, { for: 'tenseal', seeded })
    expect(await library(folder, 'use', scheme)).toEqual({
      values: near([[54], [7, 8, 9, 10], [4, 9, 16, 25]]),
      private: [false, true],
    })
    const program = ANSWER.replace('secret-key', 'secret-context')
    expect(await outputsOf(folder, program, 1)).toEqual(near([[54]]))
  })
})
