import { SAFE_MODULUS_BITS } from '../../model/paillier.ts'
import type { Parameters } from '../../model/parameters.ts'

export interface Warning {
  title: string
  text: string
}

const NO_TLS: Warning = {
  title: 'No TLS',
  text: 'The generated server speaks plain HTTP, so anyone on the way can read its token. Put it behind a proxy with TLS before it listens on a network.',
}

const ROUNDS: Warning = {
  title: 'Each round is a reaction',
  text: 'The client decrypts what the server sends and then goes on, or stops. A dishonest server can learn from which of the two it does, so use rounds only with a server that follows the protocol.',
}

const when = (holds: boolean, warning: Warning): Warning[] => (holds ? [warning] : [])

/** After SECURITY.md of Microsoft SEAL. */
export function sealWarnings(
  { scheme, security, allowTransparent }: Parameters,
  hasRounds: boolean,
): Warning[] {
  return [
    ...when(security === 'none', {
      title: 'These parameters are not secure',
      text: 'The program says "security none". Assume that the server can read everything.',
    }),
    ...when(allowTransparent, {
      title: 'A result may be transparent',
      text: 'The program says "transparent allow", so a result may be readable without any key.',
    }),
    scheme === 'ckks'
      ? {
          title: 'Never share CKKS decryptions',
          text: 'The error in a decrypted CKKS result depends on the secret key. Whoever has both a ciphertext and its decryption, as the server would, can recover that key.',
        }
      : {
          title: 'Keep decryptions and noise budgets private',
          text: 'The noise budget or the decryption of a ciphertext that someone else made can reveal the secret key to them.',
        },
    {
      title: 'No protection against a dishonest server',
      text: 'Nothing proves that the server ran this program. It can answer with any ciphertext, and the client cannot tell. If it can see how the client reacts to crafted answers, even whether they decrypt, it can work out the secret key.',
    },
    ...when(hasRounds, ROUNDS),
    {
      title: 'No circuit privacy',
      text: "A result carries traces of how it was computed. Do not count on the server's values or its computation staying hidden from the client.",
    },
    NO_TLS,
  ]
}

export function paillierWarnings(modulusBits: number, hasRounds: boolean): Warning[] {
  return [
    ...when(modulusBits < SAFE_MODULUS_BITS, {
      title: 'This key is too short',
      text: `A modulus of ${modulusBits} bits is within reach of factoring.`,
    }),
    {
      title: 'No protection against a dishonest server',
      text: 'Nothing proves that the server ran this program. If it can see how the client reacts to crafted answers, even whether they overflow, it can work out the secret data.',
    },
    ...when(hasRounds, ROUNDS),
    {
      title: 'No protection against a dishonest client',
      text: "The server cannot check that the inputs lie in their ranges. A client that chooses them can read the server's weights off the results, several in one request.",
    },
    {
      title: 'Not safe from quantum computers',
      text: 'Paillier rests on factoring. Ciphertexts recorded today could be read with a large quantum computer; none is known to break the schemes of SEAL.',
    },
    NO_TLS,
  ]
}
