import { useMemo, type ReactNode } from 'react'
import { areEqual, inBasis } from '../../../src/labs/ring/bases.ts'
import { divisors } from '../../../src/labs/ring/integers.ts'
import type { Basis, Element, Ring } from '../../../src/labs/ring/ring.ts'
import { embed, extensionOver, twace } from '../../../src/labs/ring/subrings.ts'
import { Field } from '../../ui/Field.tsx'
import { Select } from '../../ui/Select.tsx'
import { BasisChoice } from '../BasisChoice.tsx'
import { useBasis, useChoice } from '../choices.ts'
import { Equations, Identity } from '../Equations.tsx'
import { power } from '../notation.ts'
import { useShown } from '../residues.ts'
import { basisColumn, Table, type Column } from '../Table.tsx'

const EFFECTS: Record<Basis, { twace: string; embed: string }> = {
  powerful: {
    twace: 'The twace keeps the coefficients of the basis elements that the two rings share.',
    embed: 'Embedding puts them back in their places, with zeros between.',
  },
  decoding: {
    twace: 'Here too the twace only picks out coefficients, so none of them grows.',
    embed: 'Embedding puts them back, with a negated copy along each new odd prime.',
  },
  crt: {
    twace: 'Each slot is a weighted sum of the slots above it, with weights that add up to 1.',
    embed: 'Embedding copies each slot to all the slots above it.',
  },
}

/** An odd index and its double name the same ring, so that divisor is passed over. */
const largestSubring = ({ m }: Ring): number =>
  divisors(m).findLast((d) => d < m && !(2 * d === m && d % 2 === 1)) ?? 1

export function Subrings({ a }: { a: Element }): ReactNode {
  const { ring } = a
  const indices = divisors(ring.m)
  const [index, setIndex] = useChoice('subring', ring, largestSubring)
  const { basis } = useBasis()
  const shown = useShown(ring.field)
  const extension = useMemo(() => extensionOver(ring, index), [ring, index])
  const { small, slotBelow, weights } = extension
  const above = inBasis(a, basis)
  const below = twace(extension, above)
  const back = embed(extension, below)
  const slotColumns: Column[] = [
    { heading: 'above', label: (slot) => power('ψ', small.units[slotBelow[slot]]) },
    { heading: 'Weight', values: shown(weights) },
  ]
  return (
    <>
      <p>
        For each divisor of m, the ring of that index lies inside this one. <b>embed</b> carries an
        element up unchanged. <b>twace</b>, the trace tweaked by g and scaled, brings one down and
        undoes embed. With the two, a scheme can switch to a smaller and cheaper ring.
      </p>
      <Field label="Index of the subring" className="ring-choice">
        {(id) => (
          <Select
            id={id}
            value={String(index)}
            options={indices.map(String)}
            onChange={(chosen) => setIndex(Number(chosen))}
          />
        )}
      </Field>
      <p>
        The subring has dimension {small.dimension}. Its X is this ring’s{' '}
        {power('X', ring.m / index)}, and its root of unity is ψ = {power('ω', ring.m / index)} ={' '}
        {small.root}.
      </p>
      <Equations elements={{ a: above, 'y = twace(a)': below, 'embed(y)': back }} />
      <Identity holds={areEqual(below, twace(extension, back))}>twace(embed(y)) = y</Identity>
      <BasisChoice />
      <div className="ring-tables">
        <Table
          title="In the subring"
          length={small.dimension}
          columns={[
            basisColumn(small, basis, 'ψ'),
            { heading: 'y = twace(a)', values: shown(below.coefficients), isResult: true },
          ]}
        >
          {EFFECTS[basis].twace}
        </Table>
        <Table
          title="In this ring"
          length={ring.dimension}
          columns={[
            basisColumn(ring, basis),
            ...(basis === 'crt' ? slotColumns : []),
            { heading: 'a', values: shown(above.coefficients) },
            { heading: 'embed(y)', values: shown(back.coefficients), isResult: true },
          ]}
        >
          {EFFECTS[basis].embed}
        </Table>
      </div>
    </>
  )
}
