import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { BFV } from '../../testing/programs.ts'
import { main } from './main.ts'

const folder = mkdtempSync(join(tmpdir(), 'sealpad-'))
afterAll(() => rmSync(folder, { recursive: true }))

function written(name, content) {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

async function sealpad(...args) {
  const printed = { stdout: '', stderr: '' }
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((printed[name] += text))),
  )
  try {
    return { status: await main(args), ...printed }
  } finally {
    for (const spy of spies) spy.mockRestore()
  }
}

test('the report has values in their shapes, and one step for each call', async () => {
  const program =
    'scheme bfv\nsecret m = [[1, 2], [3, 9007199254740993]]\ns = m[0][1]\nn = negate(m)\noutput n, s'
  const { status, stdout } = await sealpad(
    'run',
    written('shapes.he', Buffer.from(`\ufeff${program}`, 'utf16le')),
    '--json',
  )
  const report = JSON.parse(stdout)
  expect([status, report.version, report.ok]).toEqual([0, 1, true])
  expect(report.outputs).toMatchObject({
    n: {
      values: [
        [-1, -2],
        [-3, '-9007199254740993'],
      ],
      maxError: 0,
    },
    s: { values: 2, expected: 2 },
  })
  expect(report.steps.at(-1)).toMatchObject({
    line: 4,
    op: 'negate',
    size: 2,
    scaleBits: null,
    noiseBudget: expect.any(Number),
  })
  expect(Object.keys(report.ms)).toEqual([
    'compile',
    'context',
    'keys',
    'encrypt',
    'evaluate',
    'decrypt',
  ])
})

test('an error is shown at its place, and --fix rewrites the file', async () => {
  const path = written(
    'mistake.he',
    `${BFV}secret x = [1, 2]\ny = rotateRows(square(x), 1) # left\noutput y\n`,
  )
  const failed = await sealpad('run', path)
  expect(failed.status).toBe(1)
  expect(failed.stdout).toMatch(
    /mistake\.he:6:5: error not-relinearized.*\n.*6 \| y = .*\n.*\^{24}\n.*SEAL says: encrypted size must be 2/,
  )
  const fixed = await sealpad('run', path, '--fix')
  expect([fixed.status, fixed.stdout]).toEqual([0, expect.stringContaining('y = [4, 0, 0')])
  expect(readFileSync(path, 'utf8')).toContain('y = rotateRows(relinearize(square(x)), 1) # left')
})

test.each([
  ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
])('--fix leaves the rest of a file in %s as it was', async (_, encode) => {
  const program = (square) =>
    `# café\n${BFV}secret x = [1, 2]\ny = rotateRows(${square}, 1) # à gauche\noutput y\n`.replaceAll(
      '\n',
      '\r\n',
    )
  const path = written('encoded.he', encode(program('square(x)')))
  expect((await sealpad('run', path, '--fix')).status).toBe(0)
  expect(readFileSync(path)).toEqual(encode(program('relinearize(square(x))')))
})

test('a line of many calls is one row, unless --calls asks for all', async () => {
  const program = `${BFV}secret x = [1, 2]\nfor i in 1..14 { x = negate(x) }\ny = add(x, x)\noutput y`
  const path = written('long.he', program)
  const folded = (await sealpad('run', path)).stdout
  expect(folded).toMatch(/ 6 +14 calls +x .*\n +7 +add +y /)
  expect(folded).not.toContain('negate')
  expect((await sealpad('run', path, '--calls')).stdout.match(/negate/g)).toHaveLength(14)
})

test('inspect describes several files, also after a bad one', async () => {
  const samples = ['x.bin', 'secret-context.bin'].map(
    (name) => `src/formats/samples/tenseal/${name}`,
  )
  const { status, stdout, stderr } = await sealpad('inspect', written('junk.bin', '?'), ...samples)
  expect(status).toBe(1)
  expect(stderr).toContain('junk.bin')
  expect(stdout).toMatch(/a TenSEAL vector of 3 values[^]*a TenSEAL context/)
})

test('what --save writes, another program loads', async () => {
  const saved = join(folder, 'saved')
  const first = await sealpad(
    'run',
    written(
      'save.he',
      `${BFV}secret x = [5, -6]\nparameters = relinearize(square(x))\noutput parameters`,
    ),
    '--save',
    saved,
  )
  expect(first.stderr).toMatch(/secret key/)
  expect(readdirSync(saved).sort()).toEqual([
    'output-parameters.bin',
    'parameters.bin',
    'public-key.bin',
    'relin-keys.bin',
    'secret-key.bin',
  ])
  if (process.platform !== 'win32')
    expect(statSync(join(saved, 'secret-key.bin')).mode & 0o777).toBe(0o600)

  const path = written(
    'saved/open.he',
    'parameters load("parameters.bin")\nsecretKey load("secret-key.bin")\nsecret c = load("output-parameters.bin")\noutput c',
  )
  const { stdout } = await sealpad(
    'run',
    path,
    '--json',
    '--save',
    join(folder, 'again'),
    '--no-secret-key',
  )
  expect(JSON.parse(stdout).outputs.c.values.slice(0, 3)).toEqual([25, 36, 0])
  expect(readdirSync(join(folder, 'again'))).not.toContain('secret-key.bin')
})

test('--save replaces no key unless forced, and writes nothing else meanwhile', async () => {
  const [keys, table] = [join(folder, 'keys'), join(folder, 'with-keys.csv')]
  const args = ['run', written('keys.he', `${BFV}secret x = 5\noutput x`), '--save', keys]
  const contents = () => readdirSync(keys).map((name) => readFileSync(join(keys, name), 'hex'))
  await sealpad(...args)
  const before = contents()
  for (const more of [[], ['--no-secret-key'], ['--export', table]]) {
    const { status, stderr } = await sealpad(...args, ...more)
    expect([status, stderr]).toEqual([1, expect.stringMatching(/public-key\.bin.*--force/)])
  }
  expect(contents()).toEqual(before)
  expect(existsSync(table)).toBe(false)

  // The last file cannot be written, so the first is not either.
  rmSync(join(keys, 'x.bin'))
  const withoutOutput = contents()
  mkdirSync(join(keys, 'x.bin'))
  expect((await sealpad(...args, '--force')).stderr).toContain('it is a folder')
  rmSync(join(keys, 'x.bin'), { recursive: true })
  expect(contents()).toEqual(withoutOutput)

  expect((await sealpad(...args, '--force')).status).toBe(0)
  expect(contents()).not.toContain(before.at(-2))
})

test.each(['csv', 'json'])('--export replaces a .%s only if it is an export', async (format) => {
  const file = join(folder, `outputs.${format}`)
  const exported = async (value, ...more) => {
    const program = written('export.he', `${BFV}secret x = ${value}\noutput x`)
    return (await sealpad('run', program, '--export', file, ...more)).status
  }
  expect([await exported(111), await exported(222)]).toEqual([0, 0])
  const text = readFileSync(file, 'utf8')
  expect(text).toContain('222')

  const annotated = format === 'csv' ? `${text}checked by me\r\n` : text.replace('{', '{"my": 1,')
  writeFileSync(file, annotated)
  expect([await exported(333), readFileSync(file, 'utf8')]).toEqual([1, annotated])
  expect(await exported(333, '--force')).toBe(0)
})

test('--export keeps an earlier export that the program reads', async () => {
  const text = 'output,index,column,value,expected,verdict\r\nx,,,4,4,right\r\n'
  const file = written('earlier.csv', text)
  const program = written(
    'again.he',
    `${BFV}secret x = csv("earlier.csv", "value")\ny = x + 1\noutput y`,
  )
  const { status, stderr } = await sealpad('run', program, '--export', file)
  expect([status, stderr]).toEqual([1, expect.stringContaining('--force')])
  expect(readFileSync(file, 'utf8')).toBe(text)
})

test.each([
  [['run'], 2, /missing required argument/],
  [['run', 'a.he', '--jsn'], 2, /--jsn/],
  [['rnu', 'a.he'], 2, /Did you mean run/],
  [['a.he'], 2, /sealpad run a\.he/],
  [['run', 'a.he', 'b.he'], 2, /too many/],
  [['emit', 'a.he', '--target', 'cobol'], 2, /node-seal/],
  [['--port', 'http'], 2, /number/],
  [['--port=65536'], 2, /65535/],
  [['run', join(folder, 'absent.he')], 1, /no such file/],
])('%j exits with %i', async (args, status, message) => {
  expect(await sealpad(...args)).toEqual({
    status,
    stdout: '',
    stderr: expect.stringMatching(message),
  })
})

test.each([
  ['noise-exhausted', 'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits', 'x ^ 8'],
  ['precision-lost', 'scheme ckks\nscale 40 bits', 'setScale(x, 30)'],
])('emit refuses a program that a run finds %s', async (code, settings, formula) => {
  const program = written('wrong.he', `${settings}\nsecret x = [2, 3, 4]\ny = ${formula}\noutput y`)
  const { status, stdout, stderr } = await sealpad('emit', program, '--target', 'tenseal')
  expect([status, stdout]).toEqual([1, ''])
  expect(stderr).toContain(code)
})

test('emit writes a project, and replaces no changed file unless forced', async () => {
  const program = written('project.he', 'scheme bfv\nsecret a = 2\nb = a + a\noutput b')
  const out = join(folder, 'project')
  const args = ['emit', program, '--target', 'node-seal-js', '--server-target', 'cpp']
  expect(await sealpad(...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--out'),
  })

  args.push('--out', out)
  expect((await sealpad(...args)).status).toBe(0)
  expect(readdirSync(out)).toEqual(['.gitignore', 'README.md', 'client', 'server'])
  expect(readdirSync(join(out, 'server'))).toContain('server.cpp')
  expect((await sealpad(...args)).status).toBe(0)

  const edited = written('project/client/client.mjs', 'my own work')
  expect(await sealpad(...args)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(edited),
  })
  expect(readFileSync(edited, 'utf8')).toBe('my own work')
  expect((await sealpad(...args, '--force')).status).toBe(0)
  expect(readFileSync(edited, 'utf8')).toMatch(/^export .*\bconnect\b/m)
})

test('a saved output that is out of order has its layout beside it', async () => {
  const saved = join(folder, 'laid-out')
  const program =
    'scheme bfv\nsecret x = reshape(0..74, [3, 5, 5]) in 0..99\ny = (x * x)[:, ::2, ::2]\nz = x * x\noutput y, z'
  expect((await sealpad('run', written('laid.he', program), '--save', saved)).status).toBe(0)
  const reader =
    'parameters load("parameters.bin")\nsecretKey load("secret-key.bin")\nsecret y = load("y.bin")\noutput y'
  const { stdout } = await sealpad('run', written('laid-out/read.he', reader), '--json')
  const slots = JSON.parse(stdout).outputs.y.values
  const { shape, slot } = JSON.parse(readFileSync(join(saved, 'y.layout.json'), 'utf8'))
  const picked = [0, 1, 2].flatMap((c) =>
    [0, 2, 4].flatMap((i) => [0, 2, 4].map((j) => 25 * c + 5 * i + j)),
  )
  expect(shape).toEqual([3, 3, 3])
  expect(slot.map((at) => slots[at])).toEqual(picked.map((x) => x * x))
})
