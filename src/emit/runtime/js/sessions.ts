// What a server remembers: its clients' keys, and ciphertexts from one round to the next.
import { basename, join } from 'node:path'
import { folderShelf, memoryShelf, type Shelf } from './shelves.ts'
import { BadMessage, isId, randomId, Refusal, type Bytes, type Wire } from './wire.ts'

export type Received = ArrayBuffer | Uint8Array

export interface Answered {
  response: Bytes
  /** For the next stage. It must not reach the client, who could decrypt it. */
  kept: Bytes
}

/** The computation under one client's keys. */
export interface Session {
  answer(stage: number, request: Bytes, kept: Bytes): Answered
  close(): void
}

/** The part of a server that knows the scheme. What it cannot use is a BadMessage. */
export interface Computation {
  open(keys: Bytes): Session
  /** Called after a BadMessage. Says whether all open sessions are void. */
  recover?(): Promise<boolean>
}

/** Which request this is. The ids are empty where the protocol has none. */
export interface Place {
  keyId: string
  runId: string
  stage: number
}

export class Sessions {
  #wire: Wire
  #computation: Computation
  #loaded: Shelf<Session>
  #stored: Shelf<Bytes> | undefined
  #kept: Shelf<Bytes>

  /** With KEY_FOLDER, all of it lasts through a restart and can be shared with other servers. */
  constructor(wire: Wire, computation: Computation) {
    const { KEY_FOLDER, ROUND_TIMEOUT } = process.env
    const { storedKeys, keptStates } = wire.limits
    const folder = KEY_FOLDER && join(KEY_FOLDER, basename(wire.path))
    const seconds = Number(ROUND_TIMEOUT || 300)
    if (!(seconds > 0)) throw new Error('ROUND_TIMEOUT must be a number of seconds')
    this.#wire = wire
    this.#computation = computation
    this.#loaded = this.#noSessions()
    this.#stored = folder ? folderShelf(join(folder, 'keys'), storedKeys, Infinity) : undefined
    this.#kept = folder
      ? folderShelf(join(folder, 'rounds'), keptStates, seconds)
      : memoryShelf(keptStates, seconds)
  }

  /** Gives the id of the keys. */
  register(keys: Bytes): string {
    const keyId = randomId()
    this.#loaded.put(keyId, this.#computation.open(keys))
    this.#stored?.put(keyId, keys)
    return keyId
  }

  answer({ keyId, runId, stage }: Place, request: Bytes): Bytes {
    const session = this.#wire.keys ? this.#find(keyId) : this.#computation.open(new Uint8Array())
    const before = (which: number): string => `${keyId}-${runId}-${which}`
    const held = stage === 0 ? new Uint8Array() : this.#kept.get(before(stage))
    if (!held)
      throw new Refusal(409, `This run is not at stage ${stage}, or has expired. Start it again`)
    const { response, kept } = session.answer(stage, request, held)
    // What this stage began with stays until the next has come, so that it can be repeated.
    if (stage > 1) this.#kept.remove(before(stage - 1))
    if (stage + 1 < this.#wire.stages.length) this.#kept.put(before(stage + 1), kept)
    else if (stage > 0) this.#kept.remove(before(stage))
    return response
  }

  expire(): void {
    this.#kept.sweep()
  }

  async recover(): Promise<void> {
    if (await this.#computation.recover?.()) this.#loaded = this.#noSessions()
  }

  #noSessions(): Shelf<Session> {
    return memoryShelf(this.#wire.limits.loadedKeys, Infinity, (session) => session.close())
  }

  #find(keyId: string): Session {
    const gone = new Refusal(410, 'No keys are kept under this id. Send them again')
    const loaded = this.#loaded.get(keyId)
    if (loaded) return loaded
    const stored = isId(keyId) && this.#stored?.get(keyId)
    if (!stored) throw gone
    try {
      const session = this.#computation.open(stored)
      this.#loaded.put(keyId, session)
      return session
    } catch (problem) {
      if (!(problem instanceof BadMessage)) throw problem
      this.#stored?.remove(keyId)
      throw gone
    }
  }
}
