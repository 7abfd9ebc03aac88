import { Fragment, useMemo, type ReactNode } from 'react'
import { toPolynomial } from '../../src/labs/ring/polynomial.ts'
import type { Element } from '../../src/labs/ring/ring.ts'
import { VerdictBadge } from '../ui/VerdictBadge.tsx'
import { polynomialText } from './notation.ts'
import { useShown } from './residues.ts'

function Polynomial({ element }: { element: Element }): ReactNode {
  const shown = useShown(element.ring.field)
  const coefficients = useMemo(() => toPolynomial(element), [element])
  return <dd>{polynomialText(shown(coefficients))}</dd>
}

/** Elements as polynomials, each after its name. */
export function Equations({ elements }: { elements: Record<string, Element> }): ReactNode {
  return (
    <dl className="ring-equations">
      {Object.entries(elements).map(([name, element]) => (
        <Fragment key={name}>
          <dt>{name} =</dt>
          <Polynomial element={element} />
        </Fragment>
      ))}
    </dl>
  )
}

/** An identity that has just been tried on the elements shown. */
export function Identity({ holds, children }: { holds: boolean; children: ReactNode }): ReactNode {
  return (
    <p className="row">
      <VerdictBadge verdict={holds ? 'right' : 'wrong'} stale={false} />
      <span>{children}</span>
    </p>
  )
}
