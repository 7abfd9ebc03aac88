import type { ReactNode } from 'react'
import { inBasis } from '../../../src/labs/ring/bases.ts'
import type { Element } from '../../../src/labs/ring/ring.ts'
import { multiply } from '../../../src/labs/ring/slots.ts'
import { Equations } from '../Equations.tsx'
import { useShown } from '../residues.ts'
import { basisColumn, Table, type Column } from '../Table.tsx'

export function Product({ a, b }: { a: Element; b: Element }): ReactNode {
  const { ring } = a
  const shown = useShown(ring.field)
  const [left, right] = [inBasis(a, 'crt'), inBasis(b, 'crt')]
  const product = multiply(left, right)
  const slots = { a: left, b: right, 'a · b': product }
  const powerful = {
    a: inBasis(a, 'powerful'),
    b: inBasis(b, 'powerful'),
    'a · b': inBasis(product, 'powerful'),
  }
  const columns = (elements: Record<string, Element>): Column[] =>
    Object.entries(elements).map(([heading, { coefficients }]) => ({
      heading,
      values: shown(coefficients),
      isResult: heading === 'a · b',
    }))
  return (
    <>
      <p>
        Multiply the polynomials, then reduce modulo Φ and modulo {ring.field.q}. By hand that takes{' '}
        {ring.dimension}² products of residues, and in the slots it takes {ring.dimension}. This is
        why one product of ciphertexts multiplies two whole vectors.
      </p>
      <Equations elements={powerful} />
      <div className="ring-tables">
        <Table
          title="In the slots"
          length={ring.dimension}
          columns={[basisColumn(ring, 'crt'), ...columns(slots)]}
        >
          Each row is a product of its own, modulo {ring.field.q}.
        </Table>
        <Table
          title="In the powerful basis"
          length={ring.dimension}
          columns={[basisColumn(ring, 'powerful'), ...columns(powerful)]}
        >
          Each coefficient of the product draws on the other rows too.
        </Table>
      </div>
    </>
  )
}
