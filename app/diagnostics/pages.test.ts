import { readdirSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { nodeWasm } from '../../src/engines/seal/node-wasm.ts'
import { CODES, isError } from '../../src/model/diagnostic.ts'
import { Session } from '../../src/session/session.ts'

const FOLDER = new URL('../../docs/diagnostics/', import.meta.url)

const pageOf = (code) => readFileSync(new URL(`${code}.md`, FOLDER), 'utf8')

it('has one page for each code, all in the index', () => {
  const index = readFileSync(new URL('README.md', FOLDER), 'utf8')
  const files = CODES.map((code) => `${code}.md`)
  expect(readdirSync(FOLDER).toSorted()).toEqual([...files, 'README.md'].toSorted())
  for (const file of files) expect(index).toContain(`(${file})`)
})

it.each(CODES)('says what %s means, why, and what to do', (code) => {
  const page = pageOf(code)
  expect(page).toMatch(new RegExp(`^# \`${code}\`: .*## Why.*## What to do`, 's'))
})

// One needs a file made under other parameters, and the other a fault in Sealpad.
const WITHOUT_EXAMPLE = ['wrong-parameters', 'internal']

it.each(CODES.filter((code) => !WITHOUT_EXAMPLE.includes(code)))(
  'gives %s for the example on its page',
  async (code) => {
    const page = pageOf(code)
    const program = /```he\n(.*?)```/s.exec(page)![1]
    const { diagnostics } = await new Session(nodeWasm).run({ program, files: new Map() })
    const first = diagnostics.find(isError) ?? diagnostics.at(0)
    expect(first?.code).toBe(code)
    const quoted = [...page.matchAll(/`(.*?)`/g)].map(([, text]) => text)
    expect([...quoted, undefined]).toContain(first?.sealMessage)
  },
)
