import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { paillierKeyBytes } from './paillier.ts'
import { mayHoldSecretKey } from './secrecy.ts'

const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url))
const [key, x] = [sample('own/secret-key.bin'), sample('own/x.bin')]
const [p, q] = [2n ** 89n - 1n, 2n ** 107n - 1n]
const npy = (type) => Buffer.from(`\x93NUMPY\x01\0v\0{'descr': '${type}'}`, 'latin1')
const base64 = (bytes) => bytes.toString('base64')
const twice = (outer, inner) => JSON.stringify({ ...outer, body: JSON.stringify(inner) })
const armour = (text, kind = 'DATA') => `-----BEGIN ${kind}-----\n${text}\n-----END ${kind}-----\n`

test.each([
  ['a secret key', key, true],
  ['one in base64', key.toString('base64'), true],
  ['one in JSON', JSON.stringify({ x: x.toString('base64'), k: key.toString('base64') }), true],
  ['one in a TenSEAL context', sample('tenseal/secret-context.bin'), true],
  ['one after many other objects', Buffer.concat([...Array(20).fill(x), key]), true],
  ['one that is cut short', key.subarray(0, -1), true],
  ['one that is cut short, in base64', key.toString('base64').slice(0, -40), true],
  ['one in an archive', gzipSync(key), true],
  ['a private key of another kind', '{"kty": "DAJ", "p": "AQ", "q": "AQ"}', true],
  ['a Paillier secret key', paillierKeyBytes({ kind: 'secretKey', n: p * q, p, q }), true],
  ['one beside its public key', `{"public_key": {"n": ${p * q}}, "private": [${p}, ${q}]}`, true],
  ['one in a field that is JSON', twice({ x: base64(x) }, { k: base64(key) }), true],
  [
    'one after a block of another kind',
    armour(base64(x)) + armour('AAAA') + armour(base64(key)),
    true,
  ],
  ['a ciphertext beside a key in PEM', armour(base64(x)) + armour('AAAA', 'PRIVATE KEY'), true],
  ['a ciphertext beside a pickle', JSON.stringify([base64(x), 'gASVBwAAAAAAAABDA3h5epQu']), true],
  ['a ciphertext beside primes', JSON.stringify({ x: base64(x), k: { p: 'AQ', q: 'AQ' } }), true],
  ['a Paillier ciphertext beside one', JSON.stringify({ v: '1', e: 0, k: base64(key) }), true],
  ['a pickle in base64', 'gASVBwAAAAAAAABDA3h5epQu', true],
  [
    'one of an old SEAL',
    base64(Buffer.from(`${'ab'.repeat(32)}000000000000f03f0008000000000000`, 'hex')),
    true,
  ],
  ['a ciphertext in JSON that was dumped twice', twice({}, { x: base64(x) }), false],
  ['a Paillier public key', paillierKeyBytes({ kind: 'publicKey', n: p * q }), false],
  ['a Paillier ciphertext', '{"v": "12345", "e": 0}', false],
  ['a ciphertext', x, false],
  ['a public key', sample('own/public-key.bin'), false],
  ['Galois keys', sample('own/galois-keys.bin'), false],
  ['a TenSEAL vector', sample('tenseal/x.bin'), false],
  ['an array of numbers', npy('<f8'), false],
  ['an array of objects', npy('|O'), true],
  ['a zip of arrays', zipSync({ 'a.npy': npy('<i4') }), false],
  ['one in a zip of arrays', zipSync({ 'a.npy': npy('<i4'), 'b.npy': key }), true],
  ['a workbook', zipSync({ 'xl/workbook.xml': Uint8Array.of(60) }), false],
  ['a table', '[kg],age\n1,2\n', false],
  ['a table in UTF-16', Buffer.from('\ufeffa,b\r\n1,2\r\n', 'utf16le'), false],
])('%s', (_, content, expected) => {
  expect(mayHoldSecretKey(Buffer.from(content))).toBe(expected)
})
