// A client and a server on paillier-bigint. Messages are JSON, with ciphertexts as pheutil writes them.
import type { Server } from 'node:http'
import { PrivateKey, PublicKey } from 'paillier-bigint'
import { clientOf, type Connect, type KeyHolder } from './remote.ts'
import { serviceOf } from './service.ts'
import type { Answered, Received } from './sessions.ts'
import { BadMessage, checkFingerprint, fingerprintOf, type Bytes, type Wire } from './wire.ts'

/** A value of `count` ciphertexts, each of a number times 16^digits. */
export interface PaillierPart {
  name: string
  count: number
  digits: number
}

/** What both halves have of the generated functions and tables. */
interface PaillierProgram<Tools, Publics> {
  wire: Wire<PaillierPart>
  setUp(): Tools
  loadPublicInputs(given?: Partial<Publics>): Publics
  sharedPublics(publicInputs: Publics): string
}

interface KeyPair {
  publicKey: PublicKey
  privateKey: PrivateKey | null
}

export interface PaillierClientProgram<
  Tools,
  Keys,
  Secrets,
  Publics,
  Outputs,
> extends PaillierProgram<Tools, Publics> {
  generateKeys(tools: Tools): Keys
  converse(
    tools: Tools,
    keys: Keys,
    exchange: (stage: number, sent: bigint[][]) => Promise<bigint[][]>,
    secretInputs: Secrets,
    publicInputs: Publics,
  ): Promise<Outputs>
}

export interface PaillierServerProgram<Tools, Publics> extends PaillierProgram<Tools, Publics> {
  modulusBits: number
  serve(
    tools: Tools,
    keys: { publicKey: PublicKey },
    stage: number,
    received: bigint[][],
    kept: bigint[][],
    publicInputs: Publics,
  ): { results: bigint[][]; kept: bigint[][] }
}

function jsonBytes(value: unknown): Bytes {
  return new TextEncoder().encode(JSON.stringify(value))
}

function parseMessage(message: Bytes): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(message))
  } catch {
    throw new BadMessage('The message is not JSON')
  }
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined
}

/** 0 for anything but decimal text of up to so many bits, and a few more. */
function decimalIn(text: unknown, bits: number): bigint {
  return typeof text === 'string' && text.length <= bits / 3 && /^\d+$/.test(text)
    ? BigInt(text)
    : 0n
}

function areCoprime(a: bigint, b: bigint): boolean {
  while (b > 0n) [a, b] = [b, a % b]
  return a === 1n
}

function packValues(parts: PaillierPart[], values: bigint[][]): object {
  const entries = parts.map(({ name, digits }, i) => [
    name,
    values[i].map((c) => ({ v: String(c), e: 0 - digits })),
  ])
  return Object.fromEntries(entries)
}

function unpackValues(
  parts: PaillierPart[],
  packed: unknown,
  { n, bitLength }: PublicKey,
): bigint[][] {
  return parts.map(({ name, count, digits }) => {
    const numbers = fieldOf(packed, name)
    if (!Array.isArray(numbers) || numbers.length !== count) {
      throw new BadMessage(`${name} must be a list of ${count} ciphertexts`)
    }
    return numbers.map((number) => {
      const c = decimalIn(fieldOf(number, 'v'), 2 * bitLength)
      if (fieldOf(number, 'e') === -digits && c < n * n && areCoprime(c, n)) return c
      throw new BadMessage(`${name} needs ciphertexts of this key, with the exponent ${0 - digits}`)
    })
  })
}

function savedKeyPair({ publicKey, privateKey }: KeyPair): Bytes {
  const numbers = privateKey ? [privateKey.lambda, privateKey.mu] : []
  return jsonBytes([publicKey.n, ...numbers].map(String))
}

function restoredKeyPair(saved: Bytes): KeyPair {
  const numbers = parseMessage(saved)
  if (!Array.isArray(numbers))
    throw new Error('These keys were saved by a client on another library')
  const [n, lambda, mu] = numbers.map(BigInt)
  const publicKey = new PublicKey(n, n + 1n)
  return { publicKey, privateKey: lambda ? new PrivateKey(lambda, mu, publicKey) : null }
}

export function paillierClient<Tools, Keys extends KeyPair, Secrets, Publics, Outputs>(
  program: PaillierClientProgram<Tools, Keys, Secrets, Publics, Outputs>,
): Connect<Secrets, Publics, Outputs> {
  function holdKeys(restored?: Bytes[]): KeyHolder<Secrets, Publics, Outputs> {
    const tools = program.setUp()
    const keys = restored ? (restoredKeyPair(restored[1]) as Keys) : program.generateKeys(tools)
    return {
      saved: [new Uint8Array(), savedKeyPair(keys)],
      close() {},
      converse(send, secretInputs, given) {
        const publicInputs = program.loadPublicInputs(given)
        const exchange = async (stage: number, sent: bigint[][]): Promise<bigint[][]> => {
          const { request, response } = program.wire.stages[stage]
          const shared = fingerprintOf(program.sharedPublics(publicInputs)) || undefined
          const inputs = packValues(request.parts, sent)
          const answer = await send(
            stage,
            jsonBytes({ n: String(keys.publicKey.n), inputs, shared }),
          )
          return unpackValues(
            response.parts,
            fieldOf(parseMessage(answer), 'results'),
            keys.publicKey,
          )
        }
        return program.converse(tools, keys, exchange, secretInputs, publicInputs)
      },
    }
  }

  return (serverUrl, options) => clientOf(program.wire, holdKeys, serverUrl, options)
}

function answerPaillierStage<Tools, Publics>(
  program: PaillierServerProgram<Tools, Publics>,
  publicInputs: Publics,
  stage: number,
  message: Bytes,
  held: Bytes,
): Answered {
  const { wire, modulusBits } = program
  const request = parseMessage(message)
  const n = decimalIn(fieldOf(request, 'n'), modulusBits)
  if (n.toString(2).length !== modulusBits || n % 2n === 0n) {
    throw new BadMessage(`n must be a modulus of ${modulusBits} bits`)
  }
  const publicKey = new PublicKey(n, n + 1n)
  const trip = wire.stages[stage]
  const received = unpackValues(trip.request.parts, fieldOf(request, 'inputs'), publicKey)
  checkFingerprint(wire, fieldOf(request, 'shared') ?? '', program.sharedPublics(publicInputs))
  const before = stage > 0 ? parseMessage(held) : { n: String(n) }
  if (fieldOf(before, 'n') !== String(n)) throw new BadMessage('This run began with another key')
  const earlier = unpackValues(
    stage > 0 ? wire.stages[stage - 1].kept : [],
    fieldOf(before, 'kept'),
    publicKey,
  )

  const { results, kept } = program.serve(
    program.setUp(),
    { publicKey },
    stage,
    received,
    earlier,
    publicInputs,
  )
  // New randomness hides the public values that went into a result.
  const fresh = results.map((value) =>
    value.map((c) => publicKey.addition(c, publicKey.encrypt(0n))),
  )
  return {
    response: jsonBytes({ results: packValues(trip.response.parts, fresh) }),
    kept: jsonBytes({ n: String(n), kept: packValues(trip.kept, kept) }),
  }
}

export interface PaillierServer<Publics> {
  /** A server that is yet to listen. */
  createService: (publicInputs?: Partial<Publics>) => Server
  /** From the text of a request to that of its answer. */
  answer: (message: string) => string
  /** The same in a program with rounds. `kept` is what the stage before gave. */
  answerStage: (stage: number, message: Received, kept?: Received) => Answered
}

export function paillierServer<Tools, Publics>(
  program: PaillierServerProgram<Tools, Publics>,
): PaillierServer<Publics> {
  let defaults: Publics | undefined
  const server: PaillierServer<Publics> = {
    createService(given) {
      const publicInputs = program.loadPublicInputs(given)
      const answer = (stage: number, request: Bytes, kept: Bytes): Answered =>
        answerPaillierStage(program, publicInputs, stage, request, kept)
      return serviceOf(program.wire, { open: () => ({ answer, close() {} }) })
    },
    answer: (message) =>
      new TextDecoder().decode(server.answerStage(0, new TextEncoder().encode(message)).response),
    answerStage(stage, message, kept = new Uint8Array()) {
      defaults ??= program.loadPublicInputs()
      return answerPaillierStage(
        program,
        defaults,
        stage,
        new Uint8Array(message),
        new Uint8Array(kept),
      )
    },
  }
  return server
}
