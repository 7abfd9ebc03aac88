import { Columns3 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AnyScheme } from '../../src/model/schemes.ts'
import { openDialog } from '../state/dialogs.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/Select.tsx'
import { schemeNamed } from './scheme.ts'
import { change, Setting } from './Setting.tsx'
import { schemeSettings } from './settings.ts'

export const UNSET = { value: '', label: '—', disabled: true }

const OPTIONS: { value: AnyScheme; label: string }[] = [
  { value: 'bfv', label: 'BFV, integers' },
  { value: 'bgv', label: 'BGV, integers' },
  { value: 'ckks', label: 'CKKS, reals' },
  { value: 'paillier', label: 'Paillier, sums' },
]

export function SchemeSetting({ scheme, locked }: { scheme?: string; locked: boolean }): ReactNode {
  return (
    <Setting label="Scheme" term="scheme">
      {(id) => (
        <Select
          id={id}
          value={schemeNamed(scheme) ?? ''}
          disabled={locked}
          options={[...(schemeNamed(scheme) ? [] : [UNSET]), ...OPTIONS]}
          onChange={(value) => change(schemeSettings(value as AnyScheme))}
        />
      )}
    </Setting>
  )
}

export function CompareButton(): ReactNode {
  return (
    <Button icon={Columns3} onClick={() => openDialog({ kind: 'compare' })}>
      Compare schemes
    </Button>
  )
}
