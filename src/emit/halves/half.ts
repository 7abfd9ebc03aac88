import type { KeyKind } from '../../model/keys.ts'
import type { Wire } from './wire.ts'

/** What the code that ties a program to its client or server must know of it. */
export interface Half {
  side: 'client' | 'server'
  wire: Wire
  /** The members of the generated `Keys`. */
  keys: { name: string; kind: KeyKind; keySet: string }[]
  /** In JavaScript, whether types are written. */
  typed?: boolean
  /** Under Paillier, the size of a key. */
  modulusBits?: number
  /** For a program of one stage, the members of `Encrypted` and `Results` in the wire's order. */
  members?: { request: string[]; response: string[] }
}

/** The end of a half's source file. */
export interface Glue {
  text: string
  /** The names that it takes from runtime files. */
  uses: string[]
  /** The statements that run only when the file is the entry point. */
  main: string
}

/** The keys that never leave the client. */
export const ownKeysOf = ({ keys }: Half): Half['keys'] =>
  keys.filter(({ kind }) => kind === 'secretKey' || kind === 'publicKey')

/** The member of `Keys` for each key that is sent, in the order of their message. */
export function sentKeysOf({ keys, wire }: Half): string[] {
  return (wire.keys ?? []).map(({ keySet, part }) => {
    const member = keys.find((key) => key.keySet === keySet && key.kind === part.kind)
    if (!member) throw new Error(`The half has no ${part.kind} of the key set ${keySet}`)
    return member.name
  })
}
