import { isError } from '../../src/model/diagnostic.ts'
import type { Remote } from 'comlink'
import { toBase64 } from '../../src/formats/base64.ts'
import type { Files } from '../../src/model/files.ts'
import type { Failure, Progress } from '../../src/session/protocol.ts'
import { reportParameters, reportValues, toReport } from '../../src/session/report.ts'
import type { Outcome } from '../../src/bridge/outcome.ts'
import type { PartySummary } from '../../src/bridge/party.ts'
import type { CoderApi, WorkerApi } from '../worker/api.ts'
import type { BridgeApi } from '../worker/bridge-api.ts'
import { CANCELLED, Connection, isFailure } from '../worker/connection.ts'
import { spawnCoder } from '../worker/spawn-coder.ts'
import { spawnWorker } from '../worker/spawn.ts'
import { ciphertextOf, Handles, keysOf, type Ciphertext, type Keys } from './handles.ts'
import type { Method, Params } from './params.ts'
import { ERRORS, RpcError } from './rpc.ts'

type Api = WorkerApi & BridgeApi

type Methods = { [Name in Exclude<Method, 'cancel'>]: (params: Params<Name>) => Promise<unknown> }

const filesOf = (files: Record<string, Uint8Array>): Files => new Map(Object.entries(files))

function answered<T>(result: T | Failure): T {
  if (result === CANCELLED) throw new RpcError(ERRORS.cancelled, 'The request was cancelled.')
  if (isFailure(result)) throw new RpcError(ERRORS.internal, result.failure)
  return result
}

/** The bridge's methods, on workers of their own. `stop` ends the one that is running. */
export function createMethods(onProgress: (progress: Progress) => void): {
  methods: Methods
  stop: () => void
} {
  const runner = new Connection<Api>({
    spawn: spawnWorker,
    onEvent: (event) => event.event === 'progress' && onProgress(event.progress),
  })
  const coder = new Connection<CoderApi>({ spawn: spawnCoder })
  const handles = new Handles()

  async function serve<T>(
    objects: (Keys | Ciphertext)[],
    call: (api: Remote<Api>) => Promise<Outcome<T>>,
  ): Promise<T> {
    const outcome = answered(
      await runner.request(new Map(objects.flatMap(({ files }) => [...files])), call),
    )
    if ('problem' in outcome) throw RpcError.of(outcome.problem)
    return outcome.value
  }

  const described = (
    keys: Keys,
    { parameters, galoisSteps, holdsAllData }: PartySummary,
  ): object => ({
    handle: handles.add(keys),
    kinds: Object.keys(keys.party.keys),
    parameters: reportParameters(parameters),
    galoisSteps,
    holdsAllData,
  })

  const methods: Methods = {
    async run({ program, files, trace }) {
      return toReport(
        answered(
          await runner.request(filesOf(files), (api) => api.run(program, { trace, fresh: true })),
        ),
      )
    },
    async emit({ program, files, target }) {
      const ran = await runner.request(filesOf(files), (api) => api.run(program, { fresh: true }))
      const fault = answered(ran).diagnostics.find(isError)
      if (fault) throw RpcError.of(fault)
      const code = answered(
        await coder.request(filesOf(files), async (api) => api.generateCode(program, target)),
      )
      if (!code.ok) throw RpcError.of(code.diagnostic)
      return code.code
    },
    async generateKeys({ files, ...party }) {
      const none = keysOf(party, filesOf(files), {})
      const made = await serve([none], async (api) => api.makeKeys(none.party))
      return described(keysOf(party, none.files, made.keys), made)
    },
    async loadKeys({ files, keys: bytes, ...party }) {
      const keys = keysOf(party, filesOf(files), bytes)
      return described(keys, await serve([keys], async (api) => api.checkKeys(keys.party)))
    },
    async encrypt({ keys: handle, name, values }) {
      const keys = handles.get(handle, 'keys')
      const sealed = await serve([keys], async (api) => api.encrypt(keys.party, name, values))
      return { handle: handles.add(ciphertextOf(keys, sealed)) }
    },
    async evaluate({ keys: handle, inputs }) {
      const keys = handles.get(handle, 'keys')
      const given = Object.entries(inputs).map(
        ([name, input]) => [name, handles.get(input, 'ciphertext')] as const,
      )
      const sealed = Object.fromEntries(given.map(([name, input]) => [name, input.sealed]))
      const outputs = await serve([keys, ...given.map(([, input]) => input)], async (api) =>
        api.evaluate(keys.party, sealed),
      )
      const added = Object.entries(outputs).map(
        ([name, output]) => [name, handles.add(ciphertextOf(keys, output))] as const,
      )
      return { outputs: Object.fromEntries(added) }
    },
    async decrypt({ keys: keysHandle, handle }) {
      const [keys, cipher] = [handles.get(keysHandle, 'keys'), handles.get(handle, 'ciphertext')]
      const { values, shape, noiseBudget } = await serve([keys, cipher], async (api) =>
        api.decrypt(keys.party, cipher.sealed),
      )
      return { values: reportValues(Array.from(values), shape, cipher.sealed.complex), noiseBudget }
    },
    async save({ handle, kind, compression }) {
      const object = handles.any(handle)
      if (object.kind === 'keys') {
        if (!kind)
          throw new RpcError(ERRORS.invalidParams, 'params.kind: Say which of the keys to save.')
        const what = kind === 'parameters' ? kind : { key: kind }
        return {
          data: toBase64(
            await serve([object], async (api) => api.saveObject(object.party, what, compression)),
          ),
        }
      }
      const parts: string[] = []
      for (const part of object.sealed.parts) {
        parts.push(
          toBase64(
            await serve([object.keys, object], async (api) =>
              api.saveObject(object.keys.party, { part }, compression),
            ),
          ),
        )
      }
      return { data: parts.length === 1 ? parts[0] : parts }
    },
    async load({ keys: handle, data, name }) {
      const keys = handles.get(handle, 'keys')
      const cipher = ciphertextOf(keys, { name, shape: [], complex: false, parts: data })
      const sealed = await serve([keys, cipher], async (api) =>
        api.adopt(keys.party, name, cipher.sealed.parts),
      )
      return { handle: handles.add({ ...cipher, sealed }) }
    },
    free: ({ handle }) => Promise.resolve(handles.free(handle)),
  }
  return { methods, stop: () => [runner, coder].forEach((connection) => connection.terminate()) }
}
