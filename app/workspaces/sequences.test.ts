import 'fake-indexeddb/auto'
import * as fc from 'fast-check'
import { IDBFactory } from 'fake-indexeddb'
import { expect, test, vi } from 'vitest'
import { writeShareLink } from '../../src/formats/share-link.ts'

// The page's own code for opening and saving, on a database in memory and without the workers.
vi.mock('../worker/analyst.ts', () => ({
  analyst: { request: async () => false, abandonIfSlow() {} },
}))
vi.mock('../worker/runner.ts', () => ({
  replaceKeys() {},
  run: async () => ({ failure: 'This test has no SEAL.' }),
}))

function newBrowser() {
  const area = () => {
    const items = new Map()
    return { getItem: (key) => items.get(key) ?? null, setItem: items.set.bind(items) }
  }
  const location = { hash: '', href: '' }
  const globals = {
    indexedDB: new IDBFactory(),
    window: { localStorage: area(), sessionStorage: area() },
    document: { getElementById: () => null },
    location,
    history: { replaceState: () => (location.hash = '') },
    HashChangeEvent: Event,
    addEventListener() {},
    dispatchEvent() {},
  }
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value)
}

async function loadPage() {
  vi.resetModules()
  const page = {
    ...(await import('./library.ts')),
    ...(await import('./keeper.ts')),
    ...(await import('./opening.ts')),
    ...(await import('./start.ts')),
    ...(await import('../state/workspace.ts')),
    ...(await import('../files/program-file.ts')),
    ...(await import('../gallery/opening.ts')),
  }
  await page.openFirstWorkspace()
  page.keepSaving()
  await page.flush()
  return page
}

const stored = async (page) => page.readable(await page.listWorkspaces())

const EXAMPLE = { path: 'example', program: 'scheme bfv\n# an example\n', files: new Map() }

/** Each returns what must be found from then on: a word of a program, a file, or a record's id. */
const ACTIONS = {
  edit(page, word) {
    page.editProgram((text) => `${text}# ${word}\n`)
    return word
  },
  upload(page, word) {
    page.editSource({ files: new Map(page.currentSource().files).set(word, Uint8Array.of(1)) })
    return word
  },
  async drop(page, word) {
    await page.receiveFiles([new File([`scheme bfv\n# ${word}\n`], 'thesis.he')])
    return word
  },
  async link(page, word) {
    location.hash = writeShareLink({ name: 'shared', program: `scheme bfv\n# ${word}\n` })
    await page.openShareLink()
    return word
  },
  async rename(page, word, chosen) {
    if (chosen.id === page.useHome.getState().base.id) await page.renameOpen(word)
    else await page.renameStored(chosen.id, word)
    return chosen.id
  },
  async duplicate(page, _, chosen) {
    const before = await stored(page)
    await page.duplicateStored(chosen.id)
    const copy = (await stored(page)).find(({ id }) => before.every((old) => old.id !== id))
    expect(before.map(({ name }) => name)).not.toContain(copy.name)
    return copy.id
  },
  open: (page, _, chosen) => page.openStored(chosen.id),
  async example(page) {
    await page.openExample(EXAMPLE)
    expect(page.currentSource()).toEqual({ program: EXAMPLE.program, files: new Map() })
  },
  async blank(page) {
    await page.newProgram()
  },
}

const sequences = fc.array(fc.tuple(fc.constantFrom('reload', ...Object.keys(ACTIONS)), fc.nat()), {
  minLength: 12,
  maxLength: 30,
})

test('nothing that the user made or named disappears, whatever they do next', async () => {
  const keepsAll = fc.asyncProperty(sequences, async (sequence) => {
    newBrowser()
    let page = await loadPage()
    const made = []
    for (const [step, [action, choice]] of sequence.entries()) {
      if (action === 'reload') page = await loadPage()
      else {
        const records = await stored(page)
        const kept = await ACTIONS[action](page, `word-${step}.`, records[choice % records.length])
        if (kept) made.push(kept)
      }
      await page.flush()
      const all = JSON.stringify(await stored(page))
      expect(made.filter((word) => !all.includes(word))).toEqual([])
    }
  })
  await fc.assert(keepsAll, { seed: 14, numRuns: Number(process.env.FUZZ_RUNS ?? 12) })
})

test('untouched examples and blank programs do not pile up', async () => {
  newBrowser()
  const page = await loadPage()
  for (const action of ['example', 'blank', 'example', 'example']) await ACTIONS[action](page)
  await page.flush()
  expect((await stored(page)).map(({ name }) => name)).toEqual(['example'])
})
