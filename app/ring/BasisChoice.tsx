import type { ReactNode } from 'react'
import type { Basis } from '../../src/labs/ring/ring.ts'
import { Choice } from '../ui/Field.tsx'
import { useBasis } from './choices.ts'

const BASES: Record<Basis, string> = { powerful: 'Powerful', decoding: 'Decoding', crt: 'CRT' }

export function BasisChoice(): ReactNode {
  const { basis } = useBasis()
  return (
    <Choice
      label="Basis"
      options={BASES}
      value={basis}
      onChange={(chosen) => useBasis.setState({ basis: chosen })}
    />
  )
}
