import type { ReactNode } from 'react'
import { inBasis } from '../../../src/labs/ring/bases.ts'
import type { Basis, Element } from '../../../src/labs/ring/ring.ts'
import { Equations } from '../Equations.tsx'
import { lowered, power } from '../notation.ts'
import { useShown } from '../residues.ts'
import { RootWheel } from '../RootWheel.tsx'
import { basisColumn, Table, type Column } from '../Table.tsx'

export function Bases({ a }: { a: Element }): ReactNode {
  const { ring } = a
  const { m, field, axes, dimension, units, exponents } = ring
  const shown = useShown(field)
  const powerful = inBasis(a, 'powerful')
  const roots = field.powers(ring.root, m)
  const column = (basis: Basis): Column => ({
    heading: 'a',
    values: shown(inBasis(basis === a.basis ? a : powerful, basis).coefficients),
    isResult: true,
  })
  return (
    <>
      <div className="ring-opening">
        <div className="stack">
          <p>
            An element is a list of {dimension} residues, but which list depends on the basis. Each
            of three bases makes something easy, and a library moves between them as it works.
          </p>
          <Equations elements={{ a: powerful }} />
          <p>
            {axes.length > 1
              ? `This ring is the tensor product of the rings of index ${axes.map(({ value }) => value).join(' and ')}. So the residues form a ${axes.map(({ length }) => length).join(' × ')} array, and a change of basis is a small transform along each side of it in turn.`
              : 'At most one prime divides this index, so the powerful basis is simply 1, X, X², …. Try m = 15 to see the ring come apart as a tensor product.'}
          </p>
        </div>
        <RootWheel ring={ring} />
      </div>
      <div className="ring-tables">
        <Table
          title="Powerful basis"
          length={dimension}
          columns={[
            basisColumn(ring, 'powerful'),
            { heading: 'which is', label: (j) => power('X', exponents[j]) },
            column('powerful'),
          ]}
        >
          Products of powers of one root of unity for each prime power in m
          {axes.map(
            ({ value }, i) => `${i ? ',' : ':'} ζ${lowered(value)} = ${power('X', m / value)}`,
          )}
          . Its elements are short, so it suits rounding and splitting into digits.
        </Table>
        <Table
          title="Decoding basis"
          length={dimension}
          columns={[basisColumn(ring, 'decoding'), column('decoding')]}
        >
          The dual of the conjugate powerful basis, scaled into the ring. Decryption rounds here,
          where the most noise can be tolerated.{' '}
          {axes.some(({ prime }) => prime > 2)
            ? 'Its coefficients are differences of powerful ones, along each odd prime.'
            : 'With no odd prime in m, it is the powerful basis.'}
        </Table>
        <Table
          title="CRT basis"
          length={dimension}
          columns={[
            basisColumn(ring, 'crt'),
            { heading: 'which is', label: (slot) => String(roots[units[slot]]) },
            column('crt'),
          ]}
        >
          The values of a at the roots of Φ modulo {field.q}, by the Chinese remainder theorem.
          These are the slots, and sums and products act on each by itself.
        </Table>
      </div>
    </>
  )
}
