// A server on node-seal.
import type { Server } from 'node:http'
import type { Ciphertext, SEALContext } from 'node-seal'
import { create, load, restartSeal, save } from './node-seal-7.ts'
import { scoped } from './scope.ts'
import { unpackObjects, type SealPart } from './seal-messages.ts'
import { serviceOf } from './service.ts'
import type { Answered, Received } from './sessions.ts'
import { BadMessage, checkFingerprint, joinBytes, type Bytes, type Wire } from './wire.ts'

/** The generated functions and tables of a server. */
export interface SealServerProgram<Tools, Keys, Publics> {
  wire: Wire<SealPart>
  setUp(): Tools
  loadPublicInputs(given?: Partial<Publics>): Publics
  sharedPublics(publicInputs: Publics): string
  serve(
    tools: Tools,
    keys: Keys,
    stage: number,
    received: Ciphertext[],
    kept: Ciphertext[],
    publicInputs: Publics,
  ): { results: Ciphertext[]; kept: Ciphertext[] }
}

function loadSealKeys<Tools extends { context: SEALContext }, Keys, Publics>(
  { wire }: SealServerProgram<Tools, Keys, Publics>,
  { context }: Tools,
  message: Bytes,
): Keys {
  const parts = wire.keys?.parts ?? []
  const objects = unpackObjects(parts, message)
  return scoped((scope) => {
    const loaded = parts.map(({ name, kind }, i) => {
      const empty = scope.own(create(kind === 'relinKeys' ? 'RelinKeys' : 'GaloisKeys'))
      return [name, load(empty, context, objects[i])]
    })
    return scope.handBack(Object.fromEntries(loaded)) as Keys
  })
}

function answerSealStage<Tools extends { context: SEALContext }, Keys, Publics>(
  program: SealServerProgram<Tools, Keys, Publics>,
  { tools, keys, publicInputs }: { tools: Tools; keys: Keys; publicInputs: Publics },
  stage: number,
  request: Bytes,
  held: Bytes,
): Answered {
  const { wire } = program
  const end = Math.max(0, request.length - (wire.shared.length > 0 ? 16 : 0))
  const received = unpackObjects(wire.stages[stage].request.parts, request.subarray(0, end))
  const earlier = unpackObjects(stage > 0 ? wire.stages[stage - 1].kept : [], held)
  const fingerprint = new TextDecoder().decode(request.subarray(end))
  checkFingerprint(wire, fingerprint, program.sharedPublics(publicInputs))
  return scoped((scope) => {
    const loaded = (objects: Bytes[]): Ciphertext[] =>
      objects.map((bytes) => load(scope.ciphertext(), tools.context, bytes))
    const served = program.serve(
      tools,
      keys,
      stage,
      loaded(received),
      loaded(earlier),
      publicInputs,
    )
    const { results, kept } = scope.adopt(served)
    return { response: joinBytes(results.map(save)), kept: joinBytes(kept.map(save)) }
  })
}

function sealService<Tools extends { context: SEALContext }, Keys extends object, Publics>(
  program: SealServerProgram<Tools, Keys, Publics>,
  publicInputs: Publics,
): Server {
  let tools = program.setUp()
  let failures = 0

  function refusing<T>(work: () => T): T {
    try {
      return work()
    } catch (problem) {
      if (problem instanceof BadMessage) throw problem
      failures++
      throw new BadMessage(`SEAL refuses this message: ${(problem as Error).message}`)
    }
  }

  return serviceOf(program.wire, {
    open(message) {
      const keys = refusing(() => loadSealKeys(program, tools, message))
      return {
        answer: (stage, request, kept) =>
          refusing(() =>
            answerSealStage(program, { tools, keys, publicInputs }, stage, request, kept),
          ),
        close: () => void scoped((scope) => scope.adopt(keys)),
      }
    },
    // Each exception in node-seal leaks some of its stack, so after many it is started afresh.
    async recover() {
      if (failures < 100) return false
      failures = 0
      await restartSeal()
      tools = program.setUp()
      return true
    },
  })
}

export interface SealServer<Tools, Keys, Publics> {
  /** A server that is yet to listen. */
  createService: (publicInputs?: Partial<Publics>) => Server
  /** A client's evaluation keys, from their message. They cannot decrypt. */
  loadKeys: (tools: Tools, message: Received) => Keys
  /** From the body of a request to the body of its answer. */
  answer: (tools: Tools, keys: Keys, message: Received, publicInputs?: Publics) => Blob
  answerWithoutKeys: (tools: Tools, message: Received, publicInputs?: Publics) => Blob
  /** The same in a program with rounds. `kept` is what the stage before gave. */
  answerStage: (
    tools: Tools,
    keys: Keys,
    stage: number,
    message: Received,
    kept?: Received,
    publicInputs?: Publics,
  ) => Answered
}

export function sealServer<Tools extends { context: SEALContext }, Keys extends object, Publics>(
  program: SealServerProgram<Tools, Keys, Publics>,
): SealServer<Tools, Keys, Publics> {
  let defaults: Publics | undefined
  const server: SealServer<Tools, Keys, Publics> = {
    createService: (given) => sealService(program, program.loadPublicInputs(given)),
    loadKeys: (tools, message) => loadSealKeys(program, tools, new Uint8Array(message)),
    answer: (tools, keys, message, given) =>
      new Blob([server.answerStage(tools, keys, 0, message, undefined, given).response]),
    answerWithoutKeys: (tools, message, given) => server.answer(tools, {} as Keys, message, given),
    answerStage(tools, keys, stage, message, kept = new Uint8Array(), given) {
      const publicInputs = given ?? (defaults ??= program.loadPublicInputs())
      return answerSealStage(
        program,
        { tools, keys, publicInputs },
        stage,
        new Uint8Array(message),
        new Uint8Array(kept),
      )
    },
  }
  return server
}
