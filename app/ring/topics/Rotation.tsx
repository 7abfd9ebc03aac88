import type { ReactNode } from 'react'
import { inBasis } from '../../../src/labs/ring/bases.ts'
import { readUnit } from '../../../src/labs/ring/parameters.ts'
import type { Element } from '../../../src/labs/ring/ring.ts'
import { automorphism, longestRotation, orbits } from '../../../src/labs/ring/slots.ts'
import { Button } from '../../ui/Button.tsx'
import { CommitInput, Field } from '../../ui/Field.tsx'
import { useChoice } from '../choices.ts'
import { Equations } from '../Equations.tsx'
import { power } from '../notation.ts'
import { editOperand, useOperands } from '../operands.ts'
import { useShown } from '../residues.ts'
import { RootWheel } from '../RootWheel.tsx'
import { SlotRows } from '../SlotRows.tsx'
import { basisColumn, Table } from '../Table.tsx'

export function Rotation({ a }: { a: Element }): ReactNode {
  const { ring } = a
  const { m, units } = ring
  const [k, setK] = useChoice('exponent', ring, longestRotation)
  const isCounting = useOperands((operands) => operands.a.form === 'counting')
  const shown = useShown(ring.field)
  const before = inBasis(a, 'crt')
  const after = automorphism(before, k)
  const rows = orbits(ring, k)
  const name = `a(${power('X', k)})`
  const commit = (text: string): string | void => {
    const unit = readUnit(text, m)
    return 'problem' in unit ? unit.problem : setK(unit.value)
  }
  return (
    <>
      <div className="ring-opening">
        <div className="stack">
          <p>
            Put X<sup>k</sup> for X, where k shares no factor with m. This automorphism only moves
            values between slots: the slot at ω<sup>i</sup> gets what was at ω<sup>ik</sup>. It is
            how a ciphertext is rotated, and each k needs a Galois key of its own.
          </p>
          <Field label="Exponent k" className="ring-choice">
            {(id) => <CommitInput id={id} value={String(k)} onCommit={commit} />}
          </Field>
          <Equations elements={{ a, [name]: after }} />
          <p>
            Lay the slots out as i, ik, ik², … and they form{' '}
            {rows.length === 1 ? 'one row' : `${rows.length} rows`} of {rows[0].length}. Each row
            turns left by one.
          </p>
          {!isCounting && (
            <p>
              <Button onClick={() => editOperand('a', { form: 'counting' })}>
                Put 1, 2, 3, … in the slots of a
              </Button>
            </p>
          )}
        </div>
        <RootWheel ring={ring} k={k} />
      </div>
      <div className="ring-pair">
        <SlotRows title="Before" element={before} rows={rows} />
        <SlotRows title="After" element={after} rows={rows} turned={1} />
      </div>
      <div className="ring-tables">
        <Table
          title="Every slot"
          length={ring.dimension}
          columns={[
            basisColumn(ring, 'crt'),
            { heading: 'takes from', label: (slot) => power('ω', (units[slot] * k) % m) },
            { heading: 'a', values: shown(before.coefficients) },
            { heading: name, values: shown(after.coefficients), isResult: true },
          ]}
        >
          The same move, with the slots in rising order.
        </Table>
      </div>
    </>
  )
}
