import { paillierGroup } from './paillier-rows.ts'
import { sealGroup } from './seal-rows.ts'
import type { Row, Suite } from './suite.ts'
import { integers } from './values.ts'

const DEGREE = 4096

const article = (microseconds: number, bytes?: number): Row['published'] => ({
  article: { microseconds, bytes },
})

export const PAILLIER_BFV_SUITE: Suite = {
  id: 'paillier-bfv',
  title: 'Paillier and BFV',
  summary:
    'A Paillier ciphertext holds one integer, and this BFV ciphertext holds 4096. From how many values on is BFV quicker, and smaller?',
  credit: 'An article by the author of node-seal, which does not state its hardware.',
  references: [{ id: 'article', label: 'Article' }],
  groups: [
    paillierGroup({
      bits: 3072,
      quick: true,
      rows: [
        { operation: 'keys', published: article(2_285_233) },
        { operation: 'encrypt', published: article(232_081) },
        { operation: 'decrypt', published: article(229_535) },
        { operation: 'add', published: article(55) },
        { operation: 'multiplyPlain', published: article(1409) },
      ],
      // As large as a slot of the BFV ciphertext can be.
      operands: () => ({
        x: integers(2, 1, 2 ** 18, 2 ** 19),
        y: integers(2, 2, 2 ** 18, 2 ** 19),
      }),
    }),
    sealGroup({
      scheme: 'bfv',
      degree: DEGREE,
      primeBits: [36, 36, 37],
      plainBits: 20,
      quick: true,
      rows: [
        { operation: 'keys', call: 'keyPair', published: article(5428) },
        { operation: 'encode', call: 'encode', published: article(269) },
        { operation: 'encrypt', call: 'encrypt', saved: 'zstd', published: article(6438, 91_213) },
        { operation: 'decrypt', call: 'decrypt', published: article(1844) },
        { operation: 'decode', call: 'decode', published: article(352) },
        { operation: 'add', call: 'add', published: article(118) },
        { operation: 'multiplyPlain', call: 'multiplyPlain', published: article(2535) },
        { operation: 'multiply', call: 'multiply', published: article(18_647) },
      ],
      operands: () => ({
        x: integers(DEGREE, 1, -700, 700),
        y: integers(DEGREE, 2, -700, 700),
        scale: 1,
      }),
    }),
  ],
}
