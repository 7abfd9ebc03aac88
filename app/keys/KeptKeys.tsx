import { Download, Ellipsis, SlidersHorizontal, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { parse } from '../../src/language/parser.ts'
import { declareKeySet } from '../../src/language/statement-edits.ts'
import { formatBytes } from '../../src/model/figures.ts'
import { KEY_KINDS, KEY_LABELS, type KeyKind } from '../../src/model/keys.ts'
import { describeParameters, parametersKey } from '../../src/model/parameters.ts'
import type { Analysis, KeyListing } from '../../src/session/protocol.ts'
import { withParameters } from '../parameters/settings.ts'
import { openDialog } from '../state/dialogs.ts'
import { useKeys } from '../state/keys.ts'
import { keyParametersOf, useAnalysis } from '../state/results.ts'
import { asLastUsed } from '../state/unsaved.ts'
import { editProgram } from '../state/workspace.ts'
import { IconButton } from '../ui/Button.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { belongsTo } from '../worker/runner.ts'
import { keySetNames } from './key-sets.ts'

export const SHORT_LABELS: Record<KeyKind, string> = {
  secretKey: 'Secret',
  publicKey: 'Public',
  relinKeys: 'Relin',
  galoisKeys: 'Galois',
}

function isInUse(key: KeyListing, analysis: Analysis | null): boolean {
  const keySet = analysis?.keySets.find(({ name }) => name === key.keySet)
  const parameters = keyParametersOf(analysis)
  if (!parameters || keySet?.sources[key.kind].from !== 'generated') return false
  return belongsTo(key, keySet.name, parameters)
}

/** Generated keys that the program does not use now: they are never thrown away unasked. */
export function KeptKeys(): ReactNode {
  const analysis = useAnalysis()
  const groups = new Map<string, KeyListing[]>()
  for (const key of useKeys(({ listed }) => listed)) {
    const group = `${key.keySet}/${parametersKey(key.parameters)}`
    if (!isInUse(key, analysis)) groups.set(group, [...(groups.get(group) ?? []), key])
  }
  if (groups.size === 0) return null
  return (
    <details className="disclosure">
      <summary>Keys kept from earlier ({groups.size})</summary>
      <ul className="plain-list" aria-label="Kept keys">
        {[...groups].map(([group, keys]) => (
          <Kept key={group} keys={keys} />
        ))}
      </ul>
    </details>
  )
}

function Kept({ keys }: { keys: KeyListing[] }): ReactNode {
  const [{ keySet, parameters }] = keys
  const description = describeParameters(parameters)
  const bringBack = (text: string): string => {
    const program = parse(withParameters(text, asLastUsed(parameters)))
    return keySetNames(program).includes(keySet) ? program.text : declareKeySet(program, keySet)
  }
  return (
    <li className="entry kept-keys">
      <p className="grow small">
        {keySet}, {formatBytes(keys.reduce((total, { size }) => total + size, 0))}
        <span className="muted">{description}</span>
      </p>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Keys of ${keySet} for ${description}`} />}>
        {KEY_KINDS.filter((kind) => keys.some((key) => key.kind === kind)).map((kind) => (
          <MenuItem
            key={kind}
            icon={Download}
            onSelect={() => openDialog({ kind: 'save', target: { kind, keySet, parameters } })}
          >
            Download the {KEY_LABELS[kind]}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem icon={SlidersHorizontal} onSelect={() => editProgram(bringBack)}>
          Go back to these parameters
        </MenuItem>
        <MenuItem
          icon={Trash2}
          onSelect={() => openDialog({ kind: 'deleteKeys', keySet, parameters, regenerate: false })}
        >
          Delete these keys
        </MenuItem>
      </Menu>
    </li>
  )
}
