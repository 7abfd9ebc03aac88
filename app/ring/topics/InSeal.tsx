import type { ReactNode } from 'react'
import { inBasis } from '../../../src/labs/ring/bases.ts'
import type { Element } from '../../../src/labs/ring/ring.ts'
import { orbits } from '../../../src/labs/ring/slots.ts'
import { Button } from '../../ui/Button.tsx'
import { visit } from '../address.ts'
import { Equations } from '../Equations.tsx'
import { SlotRows } from '../SlotRows.tsx'

const NAMES = [
  ['φ(m) = N', 'the polynomial modulus degree'],
  ['q', 'the plain modulus, or one prime of the coefficient modulus'],
  ['q ≡ 1 mod m', 'the condition for batching, and on every coefficient prime'],
  ['powerful = decoding', 'a polynomial’s coefficients'],
  ['powerful → CRT', 'the NTT, and BatchEncoder’s decode'],
  ['CRT → powerful', 'the inverse NTT, and BatchEncoder’s encode'],
  ['k = 3', 'rotateRows by one step; k is the Galois element'],
  ['k = −1', 'rotateColumns, or complexConjugate under CKKS'],
]

export function InSeal({ a }: { a: Element }): ReactNode {
  const { ring } = a
  const { m, axes, field } = ring
  const hasTwoRows = m >= 8 && axes.every(({ prime }) => prime === 2)
  return (
    <>
      <p>
        SEAL uses only m = 2N, with N a power of two. Then Φ is X<sup>N</sup> + 1, the powerful and
        decoding bases are both 1, X, X², …, and g is 1. Only coefficients and slots remain, at the
        price that each ring is twice the size of the one before.
      </p>
      {hasTwoRows ? (
        <>
          <p>
            This is SEAL’s ring for N = {m / 2}. Under the plain modulus {field.q}, BatchEncoder
            turns these two rows into the plaintext a, and back.
          </p>
          <Equations elements={{ a }} />
          <SlotRows title="SEAL’s two rows" element={inBasis(a, 'crt')} rows={orbits(ring, 3)} />
        </>
      ) : (
        <p>
          <Button onClick={() => visit({ m: 16, q: 17, topic: 'seal' })}>
            See SEAL’s two rows at m = 16
          </Button>
        </p>
      )}
      <div className="ring-table ring-names">
        <table aria-label="SEAL’s names">
          <thead>
            <tr>
              <th scope="col">Here</th>
              <th scope="col">In SEAL</th>
            </tr>
          </thead>
          <tbody>
            {NAMES.map(([ours, theirs]) => (
              <tr key={ours}>
                <th scope="row">{ours}</th>
                <td>{theirs}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="muted small">
        The mathematics is from Lyubashevsky, Peikert and Regev,{' '}
        <cite>A Toolkit for Ring-LWE Cryptography</cite>, and Crockett and Peikert,{' '}
        <cite>Λ∘λ: Functional Lattice Cryptography</cite>.
      </p>
    </>
  )
}
