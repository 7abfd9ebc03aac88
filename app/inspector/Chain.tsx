import type { ReactNode } from 'react'
import { bitLength } from '../../src/math/modular.ts'
import {
  hasSpecialPrime,
  modulusBitsAtLevel,
  primesAtLevel,
  topLevel,
  type Parameters,
} from '../../src/model/parameters.ts'
import { hasScale } from '../parameters/scheme.ts'
import { Term } from '../ui/Term.tsx'
import { Section } from './Section.tsx'

interface ChainProps {
  parameters: Parameters
  level: number
  scale: number
}

/** The primes, and those of them that a value still has. */
export function Chain({ parameters, level, scale }: ChainProps): ReactNode {
  const { primes, scheme } = parameters
  const held = primesAtLevel(parameters, level).length
  const special = hasSpecialPrime(parameters) ? primes.length - 1 : null
  const bits = modulusBitsAtLevel(parameters, level)
  const roleOf = (index: number): string =>
    index === special ? 'special' : index < held ? 'held' : 'dropped'
  return (
    <Section
      title="Modulus chain"
      aside={
        <span className="muted small">
          level {level} of {topLevel(parameters)}
        </span>
      }
    >
      <ol className="modulus-chain plain-list">
        {primes.map((prime, index) => (
          <li
            key={index}
            data-role={roleOf(index)}
            style={{ flexGrow: bitLength(prime) }}
            title={`${prime}, ${roleOf(index)}`}
          >
            {bitLength(prime)}
            <span className="visually-hidden"> bits, {roleOf(index)}</span>
          </li>
        ))}
      </ol>
      <p className="muted small">
        This value has {bits} bits of <Term name="primes" /> left
        {hasScale(scheme) && `, of which its scale takes ${Math.round(Math.log2(scale))}`}.
        {special !== null && (
          <>
            {' '}
            The last is the <Term name="special prime" />.
          </>
        )}
      </p>
    </Section>
  )
}
