import type { ReactNode } from 'react'
import { areEqual, inBasis } from '../../../src/labs/ring/bases.ts'
import { divideByG, gOf, multiplyByG } from '../../../src/labs/ring/g.ts'
import type { Element } from '../../../src/labs/ring/ring.ts'
import { BasisChoice } from '../BasisChoice.tsx'
import { useBasis } from '../choices.ts'
import { Equations, Identity } from '../Equations.tsx'
import { lowered } from '../notation.ts'
import { useShown } from '../residues.ts'
import { basisColumn, Table } from '../Table.tsx'

export function ElementG({ a }: { a: Element }): ReactNode {
  const { ring } = a
  const { basis } = useBasis()
  const shown = useShown(ring.field)
  const [g, operand] = [inBasis(gOf(ring), basis), inBasis(a, basis)]
  const [product, quotient] = [multiplyByG(operand), divideByG(operand)]
  const factors = ring.axes
    .filter(({ prime }) => prime > 2)
    .map(({ prime }) => `(1 − ζ${lowered(prime)})`)
  return (
    <>
      <p>
        g is the product of 1 − ζ<sub>p</sub> over the odd primes p in m, so here g ={' '}
        {factors.join('') || '1, as for every power of two'}. Ring-LWE’s noise belongs in the dual
        of the ring, which is the ring times g/{ring.mHat}. A scheme that stays in the ring gains a
        factor g with each product of ciphertexts, and divides it out when it decrypts.
      </p>
      <Equations elements={{ g, a: operand, 'a · g': product, 'a / g': quotient }} />
      <Identity holds={areEqual(operand, multiplyByG(quotient))}>(a / g) · g = a</Identity>
      <BasisChoice />
      <div className="ring-tables">
        <Table
          title="Times and over g"
          length={ring.dimension}
          columns={[
            basisColumn(ring, basis),
            { heading: 'g', values: shown(g.coefficients) },
            { heading: 'a', values: shown(operand.coefficients) },
            { heading: 'a · g', values: shown(product.coefficients), isResult: true },
            { heading: 'a / g', values: shown(quotient.coefficients), isResult: true },
          ]}
        >
          Both take linear time in any basis. Modulo q the quotient always exists, but it is small
          only where g divides a over the integers.
        </Table>
      </div>
    </>
  )
}
