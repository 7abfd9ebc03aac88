import type { Progress } from '../../src/session/protocol.ts'
import type { Party } from '../../src/bridge/party.ts'
import { BridgeService } from '../../src/bridge/service.ts'
import { sourceOf } from './files.ts'
import { browserWasm } from './wasm.ts'

/** The worker has the files already, so a party comes with its program's text alone. */
export type NamedParty = Omit<Party, 'source'> & { program: string }

type WithText<Method> = Method extends (party: Party, ...rest: infer Rest) => infer Result
  ? (party: NamedParty, ...rest: Rest) => Result
  : never

export interface BridgeApi {
  makeKeys: WithText<BridgeService['generateKeys']>
  checkKeys: WithText<BridgeService['describe']>
  adopt: WithText<BridgeService['adopt']>
  encrypt: WithText<BridgeService['encrypt']>
  evaluate: WithText<BridgeService['evaluate']>
  decrypt: WithText<BridgeService['decrypt']>
  saveObject: WithText<BridgeService['save']>
}

export function bridgeApi(onProgress: (progress: Progress) => void): BridgeApi {
  const service = new BridgeService(browserWasm, onProgress)
  const partyOf = ({ program, ...rest }: NamedParty): Party => ({
    ...rest,
    source: sourceOf(program),
  })
  return {
    makeKeys: (party) => service.generateKeys(partyOf(party)),
    checkKeys: (party) => service.describe(partyOf(party)),
    adopt: (party, ...rest) => service.adopt(partyOf(party), ...rest),
    encrypt: (party, ...rest) => service.encrypt(partyOf(party), ...rest),
    evaluate: (party, ...rest) => service.evaluate(partyOf(party), ...rest),
    decrypt: (party, ...rest) => service.decrypt(partyOf(party), ...rest),
    saveObject: (party, ...rest) => service.save(partyOf(party), ...rest),
  }
}
