import type { ReactNode } from 'react'
import { inBasis } from '../../../src/labs/ring/bases.ts'
import { lift, powerfulIntegers } from '../../../src/labs/ring/lifting.ts'
import type { Element } from '../../../src/labs/ring/ring.ts'
import { Button } from '../../ui/Button.tsx'
import { drawAgain, editOperand } from '../operands.ts'
import { basisColumn, Table } from '../Table.tsx'

function drawUniform(): void {
  editOperand('a', { form: 'uniform' })
  drawAgain('a')
}

export function Lifting({ a }: { a: Element }): ReactNode {
  const { ring } = a
  const { q } = ring.field
  const powerful = inBasis(a, 'powerful')
  const [inPowerful, inDecoding] = [lift(powerful, 'powerful'), lift(powerful, 'decoding')]
  const rewritten = powerfulIntegers(inDecoding)
  const gaps = rewritten.map((value, j) => value - inPowerful.integers[j])
  const differing = gaps.filter((gap) => gap !== 0).length
  const canDiffer = ring.axes.some(({ prime }) => prime > 2)
  return (
    <>
      <p>
        Decryption has to turn residues back into integers. A lift replaces each coefficient with
        the integer nearest to zero that has the same residue modulo {q}. The outcome depends on the
        basis, and the slots have no lift, since that basis exists only modulo q.
      </p>
      <p className="note">
        {differing > 0
          ? `The two lifts are different elements: in ${differing} of ${ring.dimension} coefficients they differ by a multiple of ${q}.`
          : canDiffer
            ? 'The two lifts are the same element. They part once a coefficient passes q/2 in one basis, which is how too much noise spoils a decryption.'
            : 'With no odd prime in m the two bases are one, and so are the two lifts.'}
      </p>
      {canDiffer && (
        <p>
          <Button onClick={drawUniform}>Draw a large a</Button>
        </p>
      )}
      <div className="ring-tables">
        <Table
          title="Lifted in the powerful basis"
          length={ring.dimension}
          columns={[
            basisColumn(ring, 'powerful'),
            { heading: 'Residue', values: powerful.coefficients },
            { heading: 'Lift', values: inPowerful.integers, isResult: true },
          ]}
        >
          The first lift, which suits splitting an element into digits.
        </Table>
        <Table
          title="Lifted in the decoding basis"
          length={ring.dimension}
          columns={[
            basisColumn(ring, 'decoding'),
            { heading: 'Residue', values: inBasis(powerful, 'decoding').coefficients },
            { heading: 'Lift', values: inDecoding.integers, isResult: true },
          ]}
        >
          The second lift, which is the one that decryption takes.
        </Table>
        <Table
          title="Both lifts in the powerful basis"
          length={ring.dimension}
          columns={[
            basisColumn(ring, 'powerful'),
            { heading: 'First', values: inPowerful.integers },
            { heading: 'Second', values: rewritten },
            { heading: 'Gap', values: gaps, isResult: true },
          ]}
        >
          The second is rewritten over the integers, so that the two can be compared.
        </Table>
      </div>
    </>
  )
}
