import { expect, test } from 'vitest'
import { paillierKeyBytes, readPaillierFile } from './paillier.ts'

const [p, q] = [2n ** 89n - 1n, 2n ** 107n - 1n]
const n = p * q
const jwk = (key) => new TextDecoder().decode(paillierKeyBytes(key))
const pair = `{"public_key": {"n": ${n}}, "private_key": {"p": ${p}, "q": ${q}}}`
const read = (text) => readPaillierFile(Buffer.from(text), 'f')

test.each([
  ['a pair', pair],
  ['a pair that was dumped twice', JSON.stringify(pair)],
  [
    'a pair whose halves were dumped',
    JSON.stringify({ public_key: `{"n": ${n}}`, private_key: `{"p": ${p}, "q": ${q}}` }),
  ],
  [
    'the private half first',
    `{"secret_key": {"p": "${p}", "q": "${q}"}, "public_key": {"n": ${n}}}`,
  ],
  ['the primes alone', `{"p": ${p}, "q": ${q}}`],
  ['the primes beside the public key', `{"public_key": {"n": ${n}}, "p": ${p}, "q": ${q}}`],
  [
    'two web keys',
    `{"public_key": ${jwk({ kind: 'publicKey', n })}, "private_key": ${jwk({ kind: 'secretKey', n, p, q })}}`,
  ],
])('%s is a secret key', (_, text) => {
  expect(read(text)).toEqual({ kind: 'secretKey', n, p, q })
})

test('values that were dumped twice keep every digit', () => {
  const values = `{\n\t"public_key": {"n": ${n}},\n\t"values": [["${n - 2n}", 0], [${n + 2n}, -1]]}`
  expect(read(JSON.stringify(values))).toEqual({
    kind: 'ciphertext',
    n,
    shape: [2],
    numbers: [
      { mantissa: n - 2n, digits: 0 },
      { mantissa: n + 2n, digits: 1 },
    ],
  })
})

test.each([
  [pair.replace(String(n), String(n + 2n)), /not the two primes of its modulus/],
  [`{"public_key": {"n": ${n}}, "private_key": {"lambda": 5, "mu": 7}}`, /without its primes/],
  [`{"public_key": {"n": ${n}, "g": 2}}`, /generator other than n \+ 1/],
  [JSON.stringify(pair.slice(0, -3)), /not whole JSON/],
])('%s is refused', (text, message) => {
  expect(read(text).message).toMatch(message)
})
