import { mayHoldSecretKey } from '../../src/formats/secrecy.ts'
import { Session } from '../../src/session/session.ts'
import { holdsSecretKey, identify } from '../files/identify.ts'
import { pickFromTable } from '../files/data-files.ts'
import { sourceOf, updateFiles } from './files.ts'
import { browserWasm } from './wasm.ts'
import type { SessionEvents } from '../../src/session/protocol.ts'
import type { WorkerApi } from './api.ts'
import { bridgeApi } from './bridge-api.ts'

export function wholeApi(events: Required<SessionEvents>): WorkerApi {
  const session = new Session(browserWasm, events)
  const api: WorkerApi = {
    updateFiles,
    identify,
    pickFromTable,
    compileSeal: browserWasm,
    secretFiles: () =>
      [...sourceOf('').files].flatMap(([name, bytes]) => (holdsSecretKey(bytes) ? name : [])),
    analyze: (program) => session.analyze(sourceOf(program)),
    fit: (program) => session.fit(sourceOf(program)),
    expand: (program) => session.expand(sourceOf(program)),
    async run(program, options) {
      const result = await session.run(sourceOf(program), options)
      // The next parameters then find SEAL loaded. If that fails, their run says so.
      setTimeout(() => void session.standBy().catch(() => null))
      return result
    },
    inspect: (step) => session.inspect(step),
    save: (program, target, options) => session.save(sourceOf(program), target, options),
    mayHoldSecretKey: (name) => mayHoldSecretKey(sourceOf('').files.get(name) ?? new Uint8Array()),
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
