// A client on node-seal.
import type { Ciphertext, SEALContext } from 'node-seal'
import { create, load, save, type Saveable } from './node-seal-7.ts'
import { clientOf, type Connect, type KeyHolder } from './remote.ts'
import { Scope } from './scope.ts'
import { unpackObjects, type SealPart } from './seal-messages.ts'
import { fingerprintOf, joinBytes, type Bytes, type Wire } from './wire.ts'

/** The generated functions and tables of a client. */
export interface SealClientProgram<Tools, Keys, Secrets, Publics, Outputs> {
  wire: Wire<SealPart>
  /** The keys that stay with the client. */
  ownKeys: Record<string, 'SecretKey' | 'PublicKey'>
  setUp(): Tools
  generateKeys(tools: Tools): Keys
  loadPublicInputs(given?: Partial<Publics>): Publics
  sharedPublics(publicInputs: Publics): string
  converse(
    tools: Tools,
    keys: Keys,
    exchange: (stage: number, sent: Saveable[], scope: Scope) => Promise<Ciphertext[]>,
    secretInputs: Secrets,
    publicInputs: Publics,
  ): Promise<Outputs>
}

export function sealClient<
  Tools extends { context: SEALContext },
  Keys extends object,
  Secrets,
  Publics,
  Outputs,
>(
  program: SealClientProgram<Tools, Keys, Secrets, Publics, Outputs>,
): Connect<Secrets, Publics, Outputs> {
  const { wire, ownKeys } = program

  function generated(tools: Tools): Bytes[] {
    const scope = new Scope()
    const keys = scope.adopt(program.generateKeys(tools)) as Record<string, Saveable>
    const sent = (wire.keys?.parts ?? []).map(({ name }) => save(keys[name]))
    const saved = [joinBytes(sent), ...Object.keys(ownKeys).map((name) => save(keys[name]))]
    scope.close()
    return saved
  }

  function holdKeys(restored?: Bytes[]): KeyHolder<Secrets, Publics, Outputs> {
    if (restored && restored.length !== 1 + Object.keys(ownKeys).length) {
      throw new Error('These keys were saved by a client on another library')
    }
    const lasting = new Scope()
    const tools = lasting.adopt(program.setUp())
    const saved = restored ?? generated(tools)
    const loaded = Object.entries(ownKeys).map(([name, kind], i) => [
      name,
      load(lasting.own(create(kind)), tools.context, saved[i + 1]),
    ])
    const keys = Object.fromEntries(loaded) as Keys
    return {
      saved,
      close: () => lasting.close(),
      converse(send, secretInputs, given) {
        const publicInputs = program.loadPublicInputs(given)
        const exchange = async (
          stage: number,
          sent: Saveable[],
          scope: Scope,
        ): Promise<Ciphertext[]> => {
          const fingerprint = new TextEncoder().encode(
            fingerprintOf(program.sharedPublics(publicInputs)),
          )
          const answer = await send(stage, joinBytes([...sent.map(save), fingerprint]))
          const objects = unpackObjects(wire.stages[stage].response.parts, answer)
          return objects.map((bytes) => load(scope.ciphertext(), tools.context, bytes))
        }
        return program.converse(tools, keys, exchange, secretInputs, publicInputs)
      },
    }
  }

  return (serverUrl, options) => clientOf(wire, holdKeys, serverUrl, options)
}
