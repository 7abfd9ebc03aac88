import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { command, npmPackage } from './libraries.ts'

// The package as users get it, in an empty folder, under a Node that cannot run stock node-seal.
const scratch = mkdtempSync(join(tmpdir(), 'sealpad-installed-'))
afterAll(() => rmSync(scratch, { recursive: true }))

const PROGRAM = 'scheme bfv\nsecret x = [1, 2, 3]\ny = x * x\noutput y\n'
const SCRIPT = `import { emit, run, type Report } from 'sealpad'
const program = ${JSON.stringify(PROGRAM.replace('[1, 2, 3]', 'csv("t.csv", "n")'))}
const files = { 't.csv': 'n\\n4\\n5\\n' }
const report: Report = await run(program, { files })
// @ts-expect-error: there is no such target.
const wrong = (): string => emit(program, 'cobol')
console.log(JSON.stringify([report.outputs.y.values, emit(program, 'cpp', { files }).includes('seal/seal.h'), wrong.length]))`

const tsc = (cwd, ...args) =>
  command(process.execPath, [resolve('node_modules/typescript/bin/tsc'), '--strict', ...args], {
    cwd,
  })

const origins = {
  'a tarball': async () => {
    // `npm test` has built it already.
    const printed = await command(
      'npm',
      ['pack', '--ignore-scripts', '--json', '--pack-destination', scratch],
      { cwd: resolve('.') },
    )
    return join(scratch, JSON.parse(printed)[0].filename)
  },
  'a git URL': () => `git+file://${resolve('.')}`,
}

describe.each(Object.keys(origins))('installed from %s on Node 20', (origin) => {
  const cwd = mkdtempSync(join(scratch, 'user-'))
  let env
  beforeAll(async () => {
    const node20 = join(await npmPackage('node@20.20.2'), 'node_modules/.bin')
    const own = (folder) => folder.startsWith(resolve('node_modules'))
    // What npm has set for this project's own scripts would leak into the user's.
    const unset = Object.keys(process.env)
      .filter((name) =>
        /^(npm_(?!config_(registry|cafile))|INIT_CWD$|NODE$|FORCE_COLOR$)/.test(name),
      )
      .map((name) => [name, undefined])
    env = {
      ...process.env,
      ...Object.fromEntries(unset),
      PATH: [node20, ...process.env.PATH.split(delimiter).filter((it) => !own(it))].join(delimiter),
    }
    expect(await command('node', ['--version'], { cwd, env })).toMatch(/^v20\./)
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }')
    writeFileSync(join(cwd, 'squares.he'), PROGRAM)
    await command('npm', ['install', '--no-audit', '--no-fund', await origins[origin]()], {
      cwd,
      env,
    })
  })

  test('the project keeps its own Node', () => {
    expect(existsSync(join(cwd, 'node_modules/.bin/sealpad'))).toBe(true)
    expect(existsSync(join(cwd, 'node_modules/.bin/node'))).toBe(false)
  })

  test('npx sealpad runs a program, without colour in a pipe', async () => {
    expect(await command('npx', ['sealpad', 'run', 'squares.he'], { cwd, env })).toContain(
      'y = [1, 4, 9]  ✓ exact',
    )
    expect(await command('npx', ['sealpad', '--version'], { cwd, env })).toMatch(/^\d+\.\d+\.\d+/)
    expect(await command('npx', ['sealpad', '--help'], { cwd, env })).toContain('sealpad run')
  })

  test('npx sealpad serves the app', async () => {
    const server = spawn('npx', ['sealpad', '--port', '0'], { cwd, env, detached: true })
    try {
      const [address] = /http:\S+/.exec(String(await once(server.stdout, 'data')))
      expect(await (await fetch(address)).text()).toContain('<title>Sealpad')
      expect((await fetch(new URL('sealpad.html', address))).ok).toBe(true)
    } finally {
      process.kill(-Number(server.pid))
    }
  })

  test('a typed script calls run and emit', async () => {
    writeFileSync(join(cwd, 'script.ts'), SCRIPT)
    await tsc(cwd, '--module', 'nodenext', '--target', 'es2023', 'script.ts')
    expect(JSON.parse(await command('node', ['script.js'], { cwd, env }))).toEqual([
      [16, 25],
      true,
      0,
    ])
  })
})

test('the React Native example type-checks against the real react-native-webview', async () => {
  const packages = await npmPackage(
    'react-native-webview@17.1.0',
    'react-native@0.89.1',
    'react@19.3.1',
    '@types/react@19.3.4',
  )
  const cwd = mkdtempSync(join(packages, 'check-'))
  try {
    for (const folder of ['client', 'examples/react-native'])
      cpSync(folder, join(cwd, folder), { recursive: true })
    const flags = [
      '--noEmit',
      '--skipLibCheck',
      '--allowImportingTsExtensions',
      '--jsx',
      'react-jsx',
      '--module',
      'preserve',
      '--lib',
      'es2022,dom',
    ]
    expect(await tsc(cwd, ...flags, 'examples/react-native/App.tsx')).toBe('')
  } finally {
    rmSync(cwd, { recursive: true })
  }
})
