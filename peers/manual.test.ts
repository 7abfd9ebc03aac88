// The blocks of the manual that need a peer or a server. scripts/manual.test.ts runs the others.
import { readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { readPage } from '../app/manual/page.ts'
import { ask, cleanUp, prepare, serve, writeProject } from './halves/projects.ts'
import { installed } from './install/cache.ts'
import { ENVIRONMENT_NAME, pip } from './install/wheels.ts'
import { command, python } from './libraries.ts'

afterAll(cleanUp)

const CLICK = 'click==8.5.1'

/** The first block of a page in a language. */
function block(name, language) {
  const { blocks } = readPage(name, readFileSync(`docs/${name}.md`, 'utf8'))
  return blocks.find(({ type, lang }) => type === 'code' && lang === language).text
}

async function runIn(cwd, interpreter, file, code) {
  writeFileSync(join(cwd, file), code)
  return (await command(interpreter, [file], { cwd })).trim()
}

test('the Python block of generated code imports the file', async () => {
  const cwd = writeProject(block('generated-code', 'he'), { target: 'tenseal' })
  const code = `${block('generated-code', 'python')}\nprint(*y)`
  expect(await runIn(cwd, await python('tenseal'), 'use.py', code)).toBe('100 100 0')
})

test.each([
  ['js', 'node-seal', 'use.mjs', 'console.log(score.join(" "))'],
  ['python', 'tenseal', 'use.py', 'print(*score)'],
])('the %s client of the manual gets its answer', async (language, target, file, print) => {
  const program = block('client-and-server', 'he')
  const project = writeProject(program, { target, serverTarget: 'node-seal' })
  const { url } = await serve(await prepare(project, 'node-seal', 'server'))
  const { cwd, start } = await prepare(project, target, 'client')
  const code = block('client-and-server', language).replace(/http:[^'"]+/, url)
  expect(await runIn(cwd, start[0], file, `${code}\n${print}`)).toBe('40')
})

test('the sessions of the manual print what it shows', async () => {
  const project = writeProject(block('client-and-server', 'he'), {
    target: 'node-seal',
    serverTarget: 'node-seal',
  })
  const halves = {
    client: await prepare(project, 'node-seal', 'client'),
    server: await prepare(project, 'node-seal', 'server'),
  }
  const page = readFileSync('docs/client-and-server.md', 'utf8')
  const sessions = [...page.matchAll(/```console\n\$ cd service\/(\w+)\n(.*?)```/gs)]
  let [url, answers] = ['', 0]
  for (const [, side, text] of sessions) {
    const half = halves[side]
    for (const [, line, shown] of text.matchAll(/^\$ (.*)\n([^$].*)?/gm)) {
      const start = /^(?:(\w+)=(\S+) )?npm start/.exec(line)
      const variables = start?.[1] ? { [start[1]]: start[2] } : {}
      if (line.startsWith('echo')) await command('sh', ['-c', line], { cwd: half.cwd })
      else if (start && side === 'server') ({ url } = await serve(half, variables))
      else if (start) {
        expect(await ask(half, url, variables), line).toEqual(JSON.parse(shown))
        answers++
      }
    }
  }
  expect(answers).toBe(4)
})

test('pheutil decrypts what the page on Paillier saves', async () => {
  const interpreter = await python('phe')
  await installed(`${CLICK.replace('==', '-')}-for-${ENVIRONMENT_NAME}`, () =>
    pip(interpreter, ['install', '--no-compile', CLICK]),
  )
  const cwd = writeProject(block('paillier', 'he'), { target: 'phe' })
  writeFileSync(join(cwd, 'payroll.he'), block('paillier', 'he'))
  const script = `sealpad() { "$NODE" "$SEALPAD" "$@"; }\n${block('paillier', 'sh')}`
  const PATH = dirname(interpreter) + delimiter + process.env.PATH
  const env = { PATH, NODE: process.execPath, SEALPAD: resolve('bin/sealpad.js') }
  const printed = await command('sh', ['-ec', script], { cwd, env })
  expect(Number(printed.trim().split('\n').at(-1))).toBeCloseTo(5200 + 4100 * 0.8 + 6900 * 0.5, 5)
})
