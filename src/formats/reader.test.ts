import { zlibSync } from 'fflate'
import * as fc from 'fast-check'
import initialize from 'node-seal'
import { describe, expect, test } from 'vitest'
import { toBase64 } from './base64.ts'
import { describeFile } from './describe.ts'
import { createFileReader } from './reader.ts'
import {
  ciphertextCoefficients,
  plaintextBytes,
  plaintextCoefficients,
} from './seal/coefficients.ts'
import { mergeGaloisKeys } from './seal/galois-keys.ts'
import { readObject } from './seal/objects.ts'
import { PbfWriter } from 'pbf'
import { parmsId } from './seal/parms-id.ts'

const seal = await initialize()
const save = (object, mode = 'none') => object.saveToArray(seal.ComprModeType[mode]).slice()

/** One of every kind of object, made by node-seal. */
function world(scheme, { degree = 1024, bits = [30, 30, 31], plainBits = 16 } = {}) {
  const settings = new seal.EncryptionParameters(seal.SchemeType[scheme])
  const moduli = seal.CoeffModulus.Create(degree, Int32Array.from(bits))
  settings.setPolyModulusDegree(degree)
  settings.setCoeffModulus(moduli)
  if (scheme !== 'ckks') settings.setPlainModulus(seal.PlainModulus.Batching(degree, plainBits))
  const context = new seal.SEALContext(settings, true, seal.SecLevelType.none)
  const generator = new seal.KeyGenerator(context)
  const [plaintext, ciphertext] = [new seal.Plaintext(), new seal.Ciphertext()]
  const encoder = new seal[scheme === 'ckks' ? 'CKKSEncoder' : 'BatchEncoder'](context)
  if (scheme === 'ckks') encoder.encode(Float64Array.of(1, 2, 3), 2 ** 25, plaintext)
  else encoder.encode(BigInt64Array.of(1n, 2n, 3n), plaintext)
  const [secretKey, publicKey] = [generator.secretKey(), generator.createPublicKey()]
  const encryptor = new seal.Encryptor(context, publicKey, secretKey)
  encryptor.encrypt(plaintext, ciphertext)
  const switching = context.usingKeyswitching() && {
    relinKeys: generator.createRelinKeys(),
    galoisKeys: generator.createGaloisKeysWithSteps(Int32Array.of(1, 0)),
  }
  const parameters = {
    scheme,
    degree,
    primes: bits.map((_, i) => moduli.get(i).value()),
    plainModulus: scheme === 'ckks' ? null : settings.plainModulus().value(),
  }
  const decrypt = (cipher) => {
    const plain = new seal.Plaintext()
    new seal.Decryptor(context, secretKey).decrypt(cipher, plain)
    const slots = scheme === 'ckks' ? encoder.decodeFloat64(plain) : encoder.decodeBigInt64(plain)
    return [...slots.slice(0, 3)].map((x) => Math.round(Number(x)) + 0)
  }
  const objects = { secretKey, publicKey, plaintext, ciphertext, ...switching }
  const evaluator = new seal.Evaluator(context)
  return { settings, context, generator, encryptor, evaluator, parameters, objects, decrypt }
}

const worlds = { bfv: world('bfv'), bgv: world('bgv'), ckks: world('ckks') }
const { bfv } = worlds
const cipherBytes = save(bfv.objects.ciphertext)

const read = (bytes, kind = 'ciphertext', { parameters } = bfv) =>
  createFileReader(new Map([['f', bytes]])).object('f', kind, parameters)
const problem = (message, code = 'bad-file') => ({
  problem: code,
  message: expect.stringMatching(message),
})
const same = (a, b) => Buffer.compare(a, b) === 0

function intoSeal(bytes, kind, { context }) {
  const object = new seal[kind[0].toUpperCase() + kind.slice(1)]()
  object.loadFromArray(context, bytes)
  return object
}

describe.each(Object.entries(worlds))('%s', (scheme, w) => {
  test.each(['none', 'zlib', 'zstd'])('every kind reads as saved, compression %s', (mode) => {
    const files = new Map([['p', save(w.settings, mode)]])
    expect(createFileReader(files).parameters('p')).toEqual(w.parameters)
    for (const [kind, object] of Object.entries(w.objects)) {
      const text = Buffer.from(object.saveToBase64(seal.ComprModeType[mode]))
      for (const [encoding, file] of Object.entries({ binary: save(object, mode), base64: text })) {
        expect(same(read(file, kind, w).bytes, save(object))).toBe(true)
        expect(describeFile(file, w)).toMatchObject({
          kind,
          alternative: null,
          encoding,
          compression: mode,
          sealVersion: '4.1',
        })
      }
    }
  })

  test('no kind passes for another', () => {
    for (const [held, object] of Object.entries({ ...w.objects, parameters: w.settings })) {
      for (const asked of Object.keys(w.objects).filter((kind) => kind !== held)) {
        expect(read(save(object), asked, w)).toEqual(problem(/^"f" holds [^,]+, not /))
      }
    }
  })

  test('seeded objects are read, and SEAL expands them', () => {
    const seeded = {
      publicKey: w.generator.createPublicKeySerializable(),
      relinKeys: w.generator.createRelinKeysSerializable(),
      galoisKeys: w.generator.createGaloisKeysSerializableWithSteps(Int32Array.of(1)),
      ciphertext: w.encryptor.encryptSymmetricSerializable(w.objects.plaintext),
    }
    for (const [kind, object] of Object.entries(seeded)) {
      const file = save(object, 'zstd')
      expect(describeFile(file, w)).toMatchObject({ kind, seeded: true, degree: 1024 })
      const loaded = intoSeal(read(file, kind, w).bytes, kind, w)
      if (kind === 'ciphertext') expect(w.decrypt(loaded)).toEqual([1, 2, 3])
    }
  })

  test('level, size, scale, form and correction are those that SEAL reports', () => {
    const cipher = new seal.Ciphertext()
    w.evaluator.square(w.objects.ciphertext, cipher)
    if (scheme === 'ckks') w.evaluator.rescaleToNextInplace(cipher)
    else w.evaluator.cipherModSwitchToNextInplace(cipher)
    expect(read(save(cipher), 'ciphertext', w)).toMatchObject({
      level: 0,
      size: 3,
      scale: cipher.scale(),
      ntt: cipher.isNttForm(),
    })
    // node-seal's correctionFactor() returns the scale. BGV's is the inverse of the dropped prime.
    const { correction } = read(save(cipher), 'ciphertext', w)
    const { primes, plainModulus } = w.parameters
    expect(scheme === 'bgv' ? (correction * primes[1]) % plainModulus : correction).toBe(1n)
    expect(read(save(w.objects.ciphertext), 'ciphertext', w).level).toBe(1)
    expect(read(save(w.objects.galoisKeys), 'galoisKeys', w).galoisElements).toEqual([3, 2047])
  })

  test('parmsId is the id that SEAL computes', () => {
    const ids = [w.context.lastParmsId(), w.context.firstParmsId(), w.context.keyParmsId()]
    ids.forEach((id, i) => {
      expect([...new BigUint64Array(parmsId(w.parameters, i + 1).buffer)]).toEqual([...id.values()])
    })
  })
})

describe('files as people save them', () => {
  const text = Buffer.from(cipherBytes).toString('base64')
  const utf16 = (string) => Buffer.from(string, 'utf16le')
  test.each(
    Object.entries({
      'a Node Buffer': Buffer.from(cipherBytes),
      'columns, CRLF and a byte order mark': `\ufeff${text.replace(/.{76}/g, '$&\r\n')}\r\n`,
      'blank lines and indents': `\n\n  ${text.replace(/.{64}/g, '$&\n  ')}\n\n`,
      'a JSON string': `${JSON.stringify(text)}\n`,
      'a data URL': `data:application/octet-stream;base64,${text}`,
      base64url: Buffer.from(cipherBytes).toString('base64url'),
      hex: Buffer.from(cipherBytes).toString('hex').toUpperCase(),
      'a C array': Buffer.from(cipherBytes).toString('hex').replace(/../g, '0x$&, '),
      'bytes as PostgreSQL prints them': `\\x${Buffer.from(cipherBytes).toString('hex')}`,
      'JSON escapes': `"${text.replaceAll('/', '\\/').replaceAll('+', '\\u002B')}"`,
      'the body of a request': JSON.stringify({ id: 'a'.repeat(40), data: [{ cipher: text }] }),
      'a Buffer as JSON': JSON.stringify(Buffer.from(cipherBytes)),
      'JSON that was dumped twice': JSON.stringify(JSON.stringify({ cipher: text }, null, 2)),
      'a field that is JSON itself': JSON.stringify({ body: JSON.stringify({ public_key: text }) }),
      armour: `-----BEGIN MORFIX CIPHER TEXT-----\r\nVersion: 5.1.1\r\n\r\n${text}\r\n-----END MORFIX CIPHER TEXT-----`,
      'UTF-16': utf16(`\ufeff${text}\r\n`),
      'big-endian UTF-16': utf16(`\ufeff${text}`).swap16(),
      'a padded buffer': Buffer.concat([cipherBytes, Buffer.alloc(100)]),
      'a stream of several kinds': Buffer.concat([save(bfv.settings, 'zstd'), cipherBytes]),
    }),
  )('%s', (_name, content) => {
    const { bytes } = read(Buffer.from(content))
    expect(same(bytes, cipherBytes)).toBe(true)
    expect(bfv.decrypt(intoSeal(bytes, 'ciphertext', bfv))).toEqual([1, 2, 3])
  })

  test('another 4.x is rewritten in a copy', () => {
    const newer = cipherBytes.slice()
    newer[4] = newer[89 + 4] = 4
    expect(same(read(newer).bytes, cipherBytes)).toBe(true)
    expect(describeFile(newer).sealVersion).toBe('4.4')
    expect(newer[4]).toBe(4)
  })

  test('3.7, which has no correction factor', () => {
    const older = Buffer.concat([cipherBytes.subarray(0, 81), cipherBytes.subarray(89)])
    older.writeBigUInt64LE(BigInt(older.length), 8)
    for (const header of [0, 81]) older.set([3, 7], header + 3)
    expect(bfv.decrypt(intoSeal(read(older).bytes, 'ciphertext', bfv))).toEqual([1, 2, 3])
  })
})

describe('bad files', () => {
  const changed = (bytes, offset, ...values) => {
    const copy = bytes.slice()
    copy.set(values, offset)
    return copy
  }
  const zlib = save(bfv.objects.ciphertext, 'zlib')
  const text = toBase64(cipherBytes)
  test.each([
    ['empty', '', /^"f" is empty\.$/],
    ['blank', '\ufeff \r\n', /empty/],
    ['cut short', cipherBytes.subarray(0, 20_000), /cut short: it ends after 20 kB of 33 kB/],
    ['one byte short', cipherBytes.subarray(0, -1), /after 32880 of 32881 bytes/],
    ['cut in the header', cipherBytes.subarray(0, 9), /cut short/],
    ['base64 cut short', `"${text.slice(0, 999)}`, /cut short/],
    ['base64 with an ellipsis', `${text.slice(0, 64)}\n…`, /line 2 has "…"/],
    ['a picture', Buffer.from('89504e470d0a1a0a', 'hex'), /not a SEAL file.*picture/],
    ['base64 in other text', `cipher = ${text}`, /other text around/],
    ['a Python literal', `b'${text}'`, /other text around/],
    ['prose', 'hello', /not a SEAL file/],
    ['binary read as text', Buffer.from(cipherBytes).toString(), /saved as text/],
    ['SEAL 3.5', changed(cipherBytes, 3, 3, 5), /old library, built on SEAL 3\.5/],
    ['SEAL 3.4', toBase64(changed(cipherBytes, 2, 0, 0)), /old library, built on SEAL 3\.4/],
    ['no header', cipherBytes.subarray(16), /old library, built on SEAL 3\.3 or earlier/],
    ['no header, in base64', toBase64(cipherBytes.subarray(16)), /old library/],
    ['old parameters', save(bfv.settings).subarray(16), /old library/],
    ['old keys', save(bfv.objects.relinKeys).subarray(16), /old library/],
    ['a pickle of protocol 0', 'ccopy_reg\n_reconstructor\np0\n', /is a Python pickle/],
    ['a pickle of protocol 3', Buffer.from('8003430378797a71002e', 'hex'), /is a Python pickle/],
    ['a pickle in base64', 'gASVBwAAAAAAAABDA3h5epQu\n', /is a Python pickle/],
    ['a later SEAL', changed(cipherBytes, 3, 5, 0), /SEAL 5\.0/],
    ['a large coefficient', changed(cipherBytes, 113 + 7, 1), /larger than its prime/],
    ['a wrong checksum', changed(zlib, zlib.length - 1, zlib.at(-1) ^ 1), /checksum/],
    ['other data after it', Buffer.concat([cipherBytes, Buffer.from('x')]), /follow its end/],
    ['two ciphertexts', Buffer.concat([cipherBytes, cipherBytes]), /2 times/],
    ['an unused ciphertext', save(new seal.Ciphertext()), /nothing was encrypted/],
    ['a secret key', save(bfv.objects.secretKey), /holds a secret key, not a ciphertext/],
  ])('%s', (_name, content, message) => {
    expect(read(Buffer.from(content))).toEqual(problem(message))
  })

  test('a coefficient may be one below its prime, and no more', () => {
    const withLast = (word) =>
      changed(
        cipherBytes,
        cipherBytes.length - 8,
        ...new Uint8Array(BigUint64Array.of(word).buffer),
      )
    expect(read(withLast(bfv.parameters.primes[1] - 1n)).level).toBe(1)
    expect(read(withLast(bfv.parameters.primes[1]))).toEqual(problem(/larger than its prime/))
  })

  test('an absent file, with the name that was probably meant', () => {
    const reader = createFileReader(new Map([['secret-key.bin', cipherBytes]]))
    for (const name of ['secret_key.bin', 'secret-key', 'Secret-Key.txt']) {
      expect(reader.parameters(name)).toEqual(problem(/Did you mean "secret-key.bin"\?$/))
    }
    expect(reader.parameters('x')).toEqual(problem(/^There is no file "x"\.$/))
  })

  test('decompression stops at the limit', () => {
    const bomb = Buffer.concat([zlib.subarray(0, 16), zlibSync(new Uint8Array(2 ** 22))])
    bomb.writeBigUInt64LE(BigInt(bomb.length), 8)
    expect(() => readObject(bomb, 2 ** 20)).toThrow(/unpacks to more than/)
    const keys = save(bfv.objects.galoisKeys, 'zstd')
    expect(() => readObject(keys, 2 ** 16)).toThrow(/unpacks to more than/)
    expect(() => readObject(changed(keys, 20, 0, 0xf8))).toThrow(/cannot be unpacked/)
  })

  test('a zstd bomb is given up on at the limit', () => {
    // Each block of four bytes stands for 128 KiB of zeros: 16 GiB in all.
    const blocks = Buffer.alloc(2 ** 19, Buffer.of(2, 0, 16, 0))
    const frame = [0x28, 0xb5, 0x2f, 0xfd, 0, 0x58]
    const header = changed(cipherBytes, 5, 2).subarray(0, 16)
    const file = Buffer.concat([header, Buffer.from(frame), blocks, Buffer.of(1, 0, 0)])
    file.writeBigUInt64LE(BigInt(file.length), 8)
    expect(read(file)).toEqual(problem(/unpacks to more than/, 'limit'))
  })

  test("TenSEAL's tensors are named before parameters are asked for", () => {
    const tensor = (shape, count, batchField) => {
      const writer = new PbfWriter()
      writer.writePackedVarint(1, shape)
      for (let i = 0; i < count; i++) writer.writeBytesField(2, cipherBytes)
      if (batchField) writer.writeVarintField(batchField, 3)
      return writer.finish()
    }
    const implied = (bytes) =>
      createFileReader(new Map([['f', bytes]])).impliedParameters('f', false, {})
    const batched = /is a batched TenSEAL tensor of 3 × 2 values in 2 ciphertexts/
    expect(implied(tensor([2], 2, 3))).toEqual(problem(batched))
    expect(read(tensor([2], 2, 4))).toEqual(problem(batched))
    expect(implied(tensor([2, 2], 4))).toEqual(problem(/is a TenSEAL tensor of 2 × 2 values/))
    expect(read(tensor([1024, 5], 2))).toEqual(problem(/vector of 1,?029 values in 2 ciphertexts/))
    for (const shape of [[], [1]]) {
      expect(describeFile(tensor(shape, 1, 3)).wrapper).toMatchObject({ length: 3, scale: null })
    }
  })

  test('a zstd table that would be read for ever', () => {
    // One block, whose Huffman weights have a table that gives all 32 states to one symbol.
    const block = [0x02, 0x00, 0x02, 6, 0xf0, 0x03, 0xff, 0xff, 0xff, 0xff, 0]
    const frame = [0x28, 0xb5, 0x2f, 0xfd, 0x20, 100, (block.length << 3) | 5, 0, 0, ...block]
    const file = Buffer.concat([changed(cipherBytes, 5, 2).subarray(0, 16), Buffer.from(frame)])
    file.writeBigUInt64LE(BigInt(file.length), 8)
    expect(read(file)).toEqual(problem(/cannot be unpacked/))
  })

  test('whatever is changed, the answer is a problem or bytes that SEAL loads', async () => {
    const specimens = Object.values(worlds).flatMap((w) =>
      Object.entries(w.objects).flatMap(([kind, object]) =>
        ['none', 'zlib', 'zstd'].map((mode) => ({ w, kind, bytes: save(object, mode) })),
      ),
    )
    const place = fc.oneof(fc.nat(200), fc.nat(400_000))
    const edits = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 })
    const seen = { accepted: 0, refused: 0 }
    const property = fc.property(fc.nat(specimens.length - 1), edits, (index, changes) => {
      const { w, kind, bytes } = specimens[index]
      const copy = bytes.slice()
      for (const [offset, value] of changes) copy[offset % copy.length] = value
      const answer = read(copy, kind, w)
      seen['problem' in answer ? 'refused' : 'accepted']++
      if (!('problem' in answer)) intoSeal(answer.bytes, kind, w).delete()
    })
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 600) })
    expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(10)
  }, 600_000)
})

describe('other parameters', () => {
  test.each([
    [world('bfv', { degree: 2048 }), 'ciphertext', /its degree is 2048/],
    [world('bfv', { degree: 2048 }), 'secretKey', /its degree is 2048/],
    [world('bfv', { plainBits: 17 }), 'ciphertext', /its plain modulus is 120833/],
    [world('bfv', { plainBits: 20 }), 'plaintext', /its plain modulus is above/],
    [world('bfv', { bits: [35, 30, 31] }), 'ciphertext', /first primes have \[35, 30\] bits/],
    [world('bfv', { bits: [30, 31] }), 'relinKeys', /its primes have \[30, 31\] bits/],
    [worlds.bgv, 'secretKey', /its scheme is BGV\./],
    [worlds.ckks, 'galoisKeys', /its scheme is CKKS\./],
  ])('%#', (other, kind, message) => {
    expect(read(save(other.objects[kind]), kind)).toEqual(problem(message, 'wrong-parameters'))
  })

  test('without parameters, a BGV ciphertext is not told from a public key', () => {
    expect(describeFile(save(worlds.bgv.objects.ciphertext))).toMatchObject({
      kind: 'publicKey',
      alternative: 'ciphertext',
    })
  })

  test.each([
    ['one prime', world('bgv', { bits: [50] }), 0],
    [
      'a chain that the plain modulus ends early',
      world('bfv', { bits: [25, 30, 30, 31], plainBits: 28 }),
      1,
    ],
  ])('%s', (_name, w, level) => {
    for (const [kind, object] of Object.entries(w.objects)) {
      expect(read(save(object), kind, w).level).toBe(kind === 'ciphertext' ? level : null)
    }
  })
})

test('an answer is remembered across readers, and named for the file asked', () => {
  expect(read(cipherBytes)).toBe(read(cipherBytes))
  const empty = new Uint8Array()
  const reader = createFileReader(
    new Map([
      ['a', empty],
      ['b', empty],
    ]),
  )
  expect(['a', 'b'].map((name) => reader.parameters(name).message)).toEqual([
    '"a" is empty.',
    '"b" is empty.',
  ])
})

test('toBase64 agrees with Node', async () => {
  const agrees = (bytes) => toBase64(bytes) === Buffer.from(bytes).toString('base64')
  await fc.assert(fc.property(fc.uint8Array(), agrees), { seed: 1 })
  expect(agrees(new Uint8Array(5_000_000).fill(251))).toBe(true)
})

describe('for the engine', () => {
  test('a plaintext from coefficients, and back', () => {
    const coefficients = BigUint64Array.of(1n, 0n, 255n)
    const plain = intoSeal(plaintextBytes({ coefficients }), 'plaintext', bfv)
    expect(plain.toString()).toBe('FFx^2 + 1')
    expect(plaintextCoefficients(save(plain))).toEqual(coefficients)
  })

  test('a CKKS plaintext is rebuilt byte for byte', () => {
    const saved = save(worlds.ckks.objects.plaintext)
    const content = {
      coefficients: plaintextCoefficients(saved),
      parmsId: parmsId(worlds.ckks.parameters, 2),
      scale: 2 ** 25,
    }
    expect(same(plaintextBytes(content), saved)).toBe(true)
  })

  test('the coefficients of a ciphertext and of its negation add up to the primes', () => {
    const negated = new seal.Ciphertext()
    bfv.evaluator.negate(bfv.objects.ciphertext, negated)
    const [a, b] = [cipherBytes, save(negated)].map(ciphertextCoefficients)
    const [p, q] = bfv.parameters.primes
    expect([...a].map((word, i) => word + b[i])).toEqual(
      [p, q, p, q].flatMap((prime) => Array(1024).fill(prime)),
    )
  })

  test('merged Galois keys rotate by each step', () => {
    const parts = [2, 1, 2].map((step, i) =>
      save(
        bfv.generator[i ? 'createGaloisKeysWithSteps' : 'createGaloisKeysSerializableWithSteps'](
          Int32Array.of(step),
        ),
      ),
    )
    const keys = intoSeal(mergeGaloisKeys(parts), 'galoisKeys', bfv)
    const rotated = (step) => {
      const cipher = new seal.Ciphertext()
      bfv.evaluator.rotateRows(bfv.objects.ciphertext, step, keys, cipher)
      return bfv.decrypt(cipher)
    }
    expect([keys.size(), rotated(1), rotated(2)]).toEqual([2, [2, 3, 0], [3, 0, 0]])
    expect(() => mergeGaloisKeys([save(bfv.objects.relinKeys)])).toThrow(/not Galois keys/)
  })
})
