import { SlidersHorizontal, Ungroup } from 'lucide-react'
import { lazy, useState, type ReactNode } from 'react'
import { FilesPanel } from '../files/FilesPanel.tsx'
import { KeysPanel } from '../keys/KeysPanel.tsx'
import { Outputs } from '../outputs/Outputs.tsx'
import { ParametersPanel } from '../parameters/ParametersPanel.tsx'
import { openDialog } from '../state/dialogs.ts'
import { hasManagedSteps, useAnalysis } from '../state/results.ts'
import { showSealDetails, useSealDetails } from '../state/seal-details.ts'
import { useView } from '../state/view.ts'
import { StepList } from '../steps/StepList.tsx'
import { Button } from '../ui/Button.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { VariablesPanel } from '../variables/VariablesPanel.tsx'
import { Boundary } from './Boundary.tsx'
import { useStarted } from './first-result.ts'

const TextView = lazy(async () => ({ default: (await import('../editor/TextView.tsx')).TextView }))
const Inspector = lazy(async () => ({
  default: (await import('../inspector/Inspector.tsx')).Inspector,
}))
const ProtocolPanel = lazy(async () => ({
  default: (await import('../code/ProtocolPanel.tsx')).ProtocolPanel,
}))
const CodePanel = lazy(async () => ({ default: (await import('../code/CodePanel.tsx')).CodePanel }))

export function SetupColumn(): ReactNode {
  return (
    <aside className="setup" aria-label="Setup">
      <Boundary name="The parameters">
        <ParametersPanel />
      </Boundary>
      <Boundary name="The keys">
        <KeysPanel />
      </Boundary>
      <Boundary name="The variables">
        <VariablesPanel />
      </Boundary>
      <Boundary name="The files">
        <FilesPanel />
      </Boundary>
    </aside>
  )
}

export function ProgramColumn(): ReactNode {
  const tab = useView((view) => view.programTab)
  const started = useStarted()
  const [textWasShown, setTextWasShown] = useState(false)
  if (tab === 'text' && !textWasShown) setTextWasShown(true)
  const details = useSealDetails()
  const isManaged = hasManagedSteps(useAnalysis())
  const steps = (
    <Boundary name="The step list">
      <StepList />
    </Boundary>
  )
  const text = <Boundary name="The text">{started && textWasShown && <TextView />}</Boundary>
  return (
    <main className="program">
      <Tabs
        label="Program"
        value={tab}
        onChange={(programTab) => useView.setState({ programTab })}
        tabs={[
          { value: 'steps', label: 'Steps', content: steps },
          { value: 'text', label: 'Text', content: text, keepMounted: true },
        ]}
        actions={
          <>
            {isManaged && (
              <Button
                variant="quiet"
                icon={Ungroup}
                className="wide-only"
                onClick={() => openDialog({ kind: 'rewrite', how: 'expand' })}
              >
                Expand to raw calls
              </Button>
            )}
            <Button
              variant="quiet"
              icon={SlidersHorizontal}
              aria-pressed={details}
              title="SEAL's settings, and the level, size and scale of each value"
              onClick={() => showSealDetails(!details)}
            >
              SEAL details
            </Button>
          </>
        }
      />
      <Boundary name="The outputs">
        <Outputs />
      </Boundary>
    </main>
  )
}

export function DetailsColumn(): ReactNode {
  const tab = useView((view) => view.detailsTab)
  const started = useStarted()
  const inspector = <Boundary name="The inspector">{started && <Inspector />}</Boundary>
  const code = <Boundary name="The code">{started && <CodePanel />}</Boundary>
  const protocol = <Boundary name="The protocol">{started && <ProtocolPanel />}</Boundary>
  return (
    <aside className="details" aria-label="Details">
      <Tabs
        label="Details"
        value={tab}
        onChange={(detailsTab) => useView.setState({ detailsTab })}
        tabs={[
          { value: 'inspector', label: 'Inspector', content: inspector },
          { value: 'code', label: 'Code', content: code },
          { value: 'protocol', label: 'Protocol', content: protocol },
        ]}
      />
    </aside>
  )
}
