import { rangesAround } from '../../src/pipelines/column-ranges.ts'
import { SealSession } from '../../src/session/seal-session.ts'
import { sourceOf, updateFiles } from './files.ts'
import { createFileReader, fileReaders } from './late-reader.ts'
import { browserWasm } from './wasm.ts'
import type { SessionEvents, Source } from '../../src/session/protocol.ts'
import type { WorkerApi } from './api.ts'
import { bridgeApi } from './bridge-api.ts'

export function wholeApi(events: Required<SessionEvents>): WorkerApi {
  const session = new SealSession(browserWasm, events)

  /** A program can only be Paillier's if it says so, or loads a file. */
  async function ready(program: string, mayBePaillier = false): Promise<Source> {
    const source = sourceOf(program)
    if (mayBePaillier || source.files.size > 0 || /paillier/i.test(program))
      session.addPaillier((await import('../../src/pipelines/paillier/family.ts')).PAILLIER)
    return source
  }

  const api: WorkerApi = {
    async updateFiles(changes) {
      if (changes.size > 0) await fileReaders()
      updateFiles(changes)
    },
    identify: async (...question) => (await fileReaders()).identify(...question),
    pickFromTable: async (...question) => (await fileReaders()).pickFromTable(...question),
    compileSeal: browserWasm,
    async secretFiles() {
      const secret: string[] = []
      for (const [name, bytes] of sourceOf('').files) {
        if ((await fileReaders()).holdsSecretKey(bytes)) secret.push(name)
      }
      return secret
    },
    analyze: async (program) => session.analyze(await ready(program)),
    fit: async (program) => session.fit(await ready(program)),
    async expand(program) {
      const { expand } = await import('../../src/fixes/expand.ts')
      return expand(program, createFileReader(sourceOf(program).files))
    },
    rangesAround: (program, data) => rangesAround(sourceOf(program), data),
    async run(program, options) {
      // The wasm arrives while the program is compiled. If it fails to, the run says so.
      browserWasm('throws').catch(() => null)
      const result = await session.run(await ready(program), options)
      // The next parameters then find SEAL loaded. If that fails, their run says so.
      setTimeout(() => void session.standBy().catch(() => null))
      return result
    },
    inspect: (step) => session.inspect(step),
    save: async (program, target, options) =>
      session.save(await ready(program, true), target, options),
    mayHoldSecretKey: async (name) =>
      (await fileReaders()).mayHoldSecretKey(sourceOf('').files.get(name) ?? new Uint8Array()),
    listKeys: () => session.listKeys(),
    generateKeys: async (program, keySet, kinds) =>
      session.generateKeys(await ready(program), keySet, kinds),
    forgetKeys: (keySet, parameters) => session.forgetKeys(keySet, parameters),
    renameKeySet: (from, to) => session.renameKeySet(from, to),
    restoreKeys: (keys) => session.restoreKeys(keys),
  }

  // Only the single-file builds have the bridge.
  return import.meta.env.MODE === 'offline'
    ? { ...api, ...bridgeApi((progress) => events.onProgress(progress)) }
    : api
}
