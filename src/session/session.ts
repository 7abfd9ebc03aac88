import type { WasmSource } from '../engines/seal/instance.ts'
import { PAILLIER } from '../pipelines/paillier/family.ts'
import type { SessionEvents } from './protocol.ts'
import { SealSession } from './seal-session.ts'

/** A session for all four schemes. */
export class Session extends SealSession {
  constructor(wasm: WasmSource, events: SessionEvents = {}) {
    super(wasm, events)
    this.addPaillier(PAILLIER)
  }
}
