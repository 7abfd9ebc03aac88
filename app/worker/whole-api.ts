import { Session } from '../../src/session/session.ts'
import { sourceOf, updateFiles } from './files.ts'
import { fileReaders } from './late-reader.ts'
import { browserWasm } from './wasm.ts'
import type { SessionEvents } from '../../src/session/protocol.ts'
import type { WorkerApi } from './api.ts'
import { bridgeApi } from './bridge-api.ts'

export function wholeApi(events: Required<SessionEvents>): WorkerApi {
  const session = new Session(browserWasm, events)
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
    analyze: (program) => session.analyze(sourceOf(program)),
    fit: (program) => session.fit(sourceOf(program)),
    expand: (program) => session.expand(sourceOf(program)),
    async run(program, options) {
      // The wasm arrives while the program is compiled. If it fails to, the run says so.
      browserWasm('throws').catch(() => null)
      const result = await session.run(sourceOf(program), options)
      // The next parameters then find SEAL loaded. If that fails, their run says so.
      setTimeout(() => void session.standBy().catch(() => null))
      return result
    },
    inspect: (step) => session.inspect(step),
    save: (program, target, options) => session.save(sourceOf(program), target, options),
    mayHoldSecretKey: async (name) =>
      (await fileReaders()).mayHoldSecretKey(sourceOf('').files.get(name) ?? new Uint8Array()),
    listKeys: () => session.listKeys(),
    generateKeys: (program, keySet, kinds) =>
      session.generateKeys(sourceOf(program), keySet, kinds),
    forgetKeys: (keySet, parameters) => session.forgetKeys(keySet, parameters),
    renameKeySet: (from, to) => session.renameKeySet(from, to),
    restoreKeys: (keys) => session.restoreKeys(keys),
  }

  // Only the single-file builds have the bridge.
  return import.meta.env.MODE === 'offline'
    ? { ...api, ...bridgeApi((progress) => events.onProgress(progress)) }
    : api
}
