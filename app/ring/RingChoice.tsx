import { useMemo, type ReactNode } from 'react'
import { readIndex, readModulus, suggestModulus } from '../../src/labs/ring/parameters.ts'
import { cyclotomicPolynomial } from '../../src/labs/ring/polynomial.ts'
import type { Ring } from '../../src/labs/ring/ring.ts'
import { CommitInput, Field } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import { visit, type Topic } from './address.ts'
import { factorsText, lowered, polynomialText } from './notation.ts'

const EXAMPLES = [
  { m: 7, q: 29, why: 'a prime' },
  { m: 9, q: 19, why: 'a prime power' },
  { m: 15, q: 31, why: 'two primes' },
  { m: 16, q: 17, why: 'SEAL in miniature' },
  { m: 105, q: 211, why: 'the first Φ with a −2' },
  { m: 8192, q: 1032193, why: 'SEAL at N = 4096' },
  { m: 14400, q: 14401, why: 'three prime powers' },
  { m: 16381, q: 163811, why: 'the largest prime' },
]

export function RingChoice({ ring, topic }: { ring: Ring; topic: Topic }): ReactNode {
  const { m, dimension, root, axes } = ring
  const { q } = ring.field
  const phi = useMemo(() => polynomialText(cyclotomicPolynomial(ring)), [ring])
  const example = EXAMPLES.findIndex((other) => other.m === m && other.q === q)
  const least = suggestModulus(m)

  const commitIndex = (text: string): string | void => {
    const index = readIndex(text)
    if ('problem' in index) return index.problem
    const fits = (q - 1) % index.value === 0
    visit({ m: index.value, q: fits ? q : suggestModulus(index.value), topic })
  }
  const commitModulus = (text: string): string | void => {
    const modulus = readModulus(text, m)
    if ('problem' in modulus) return modulus.problem
    visit({ m, q: modulus.value, topic })
  }

  return (
    <div className="stack">
      <p className="muted">
        Polynomials in X, modulo a prime q and modulo the cyclotomic polynomial Φ<sub>m</sub>, whose
        roots are the primitive m-th roots of unity.
      </p>
      <Select
        aria-label="Example ring"
        value={String(example)}
        options={[
          { value: '-1', label: 'Choose an example…', disabled: true },
          ...EXAMPLES.map(({ m, why }, i) => ({ value: String(i), label: `m = ${m}: ${why}` })),
        ]}
        onChange={(chosen) => visit({ ...EXAMPLES[Number(chosen)], topic })}
      />
      <Field label="Index m">
        {(id) => (
          <CommitInput id={id} inputMode="numeric" value={String(m)} onCommit={commitIndex} />
        )}
      </Field>
      <Field label="Prime q ≡ 1 mod m">
        {(id) => (
          <CommitInput
            key={m}
            id={id}
            inputMode="numeric"
            value={String(q)}
            onCommit={commitModulus}
          />
        )}
      </Field>
      {q !== least && (
        <p className="small">
          <button type="button" className="link" onClick={() => visit({ m, q: least, topic })}>
            Use the least such prime, {least}
          </button>
        </p>
      )}
      <dl className="ring-facts">
        <dt>m</dt>
        <dd>{factorsText(ring) || 1}</dd>
        <dt>φ(m)</dt>
        <dd>
          {axes.length > 1 && `${axes.map(({ length }) => length).join(' × ')} = `}
          {dimension} <span className="muted">coefficients, and as many slots</span>
        </dd>
        <dt>Φ{lowered(m)}</dt>
        <dd>{phi}</dd>
        <dt>ω</dt>
        <dd>
          {root} <span className="muted">is the least number of order m modulo q</span>
        </dd>
      </dl>
    </div>
  )
}
