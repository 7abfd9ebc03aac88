import { Copy, Download, FolderDown } from 'lucide-react'
import { useCallback, type ReactNode } from 'react'
import { fileNameOf, TARGETS, type Side } from '../../src/emit/targets.ts'
import type { Source } from '../../src/session/protocol.ts'
import { useSyntax } from '../state/workspace.ts'
import { isBlank } from '../steps/rows.ts'
import { Button } from '../ui/Button.tsx'
import { Choice } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import { generateCode } from '../worker/coder.ts'
import { isFailure } from '../worker/connection.ts'
import {
  chooseTarget,
  copyCode,
  downloadCode,
  downloadProject,
  TARGET_OPTIONS,
  targetOf,
  useDeployment,
} from './deployment.ts'
import { Listing } from './Listing.tsx'
import { NoCode } from './NoCode.tsx'
import { useAnswer } from './useAnswer.ts'
import './code.css'

const SIDES: Record<Side, string> = { whole: 'One file', client: 'Client', server: 'Server' }

/** The program as code for a library, kept in step with the edits. */
export function CodePanel(): ReactNode {
  const choices = useDeployment()
  const { side, target: client } = choices
  const target = targetOf(choices, side)
  const ask = useCallback(
    async (source: Source) => ({ ...(await generateCode(source, target, side, client)), target }),
    [target, side, client],
  )
  const { answer, pending } = useAnswer(ask)
  const generated = answer && !isFailure(answer) && answer.ok ? answer : null
  const ready = pending ? null : generated
  const isEmpty = isBlank(useSyntax())

  return (
    <div className="code-panel">
      <div className="code-bar">
        <div className="row">
          <Choice
            label="File"
            value={side}
            options={SIDES}
            onChange={(chosen) => useDeployment.setState({ side: chosen })}
          />
          <span className="grow" />
          <Button
            icon={FolderDown}
            aria-label="Download the project"
            title={`A zip of ${side === 'whole' ? 'this file' : 'client and server'}, with manifest, data files and README`}
            disabled={!ready && !(answer && 'needsProject' in answer)}
            onClick={() => void downloadProject(side !== 'whole')}
          >
            Project
          </Button>
        </div>
        <div className="row">
          <Select
            className="grow"
            aria-label="Target"
            value={target}
            options={TARGET_OPTIONS}
            onChange={(chosen) => chooseTarget(side, chosen)}
          />
          <Button
            icon={Copy}
            aria-label="Copy the code"
            disabled={!ready}
            onClick={() => void copyCode(ready!)}
          >
            Copy
          </Button>
          <Button
            icon={Download}
            className="code-download"
            aria-label="Download the file"
            title={fileNameOf(target, side)}
            disabled={!ready}
            onClick={() => downloadCode(ready!)}
          >
            File
          </Button>
        </div>
      </div>
      {answer && (isFailure(answer) || !answer.ok) && (
        <NoCode problem={answer} stale={pending} onChoose={(able) => chooseTarget(side, able)} />
      )}
      {ready && isEmpty && (
        <p className="muted code-blank">
          So far this only sets the library up. Add a variable and a step, and the code follows.
        </p>
      )}
      {generated && (
        <Listing
          generated={generated}
          language={TARGETS[generated.target].language}
          stale={pending}
        />
      )}
    </div>
  )
}
