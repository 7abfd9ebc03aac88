import type { Remote } from 'comlink'
import { FileUp, X } from 'lucide-react'
import { useCallback, useEffect, useState, type ReactNode } from 'react'
import { formatBytes } from '../../src/model/figures.ts'
import type { Files } from '../../src/model/files.ts'
import { readUpload } from '../files/upload.ts'
import { closeDialog } from '../state/dialogs.ts'
import { IconButton } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Problem } from '../ui/Field.tsx'
import type { CoderApi } from '../worker/api.ts'
import { isFailure } from '../worker/connection.ts'
import { ImportSteps } from './ImportSteps.tsx'
import { isModelFile } from './model-file.ts'
import type { Survey } from './reading.ts'
import { stopImporter, useImporter } from './useImporter.ts'
import '../files/files.css'
import './models.css'

function roleOf(name: string, survey: Survey | null): string {
  if (!survey) return ''
  if (name === survey.parts[0])
    return survey.takes ? `the model; takes ${survey.takes}` : 'the model'
  if (survey.parts.includes(name)) return 'its weights'
  return name === survey.data?.name ? 'the data' : 'not used'
}

/** Takes a model and its data, together or one after the other. */
export function ModelDialog({ files: dropped }: { files?: File[] }): ReactNode {
  const [files, setFiles] = useState<Files>(new Map())
  const [unread, setUnread] = useState<string[]>([])
  const [add] = useState(() => async (more: File[]): Promise<void> => {
    const results = await Promise.all(more.map(readUpload))
    setUnread(results.filter((result) => typeof result === 'string'))
    const uploads = results.filter((result) => typeof result !== 'string')
    setFiles(
      (old) => new Map([...old, ...uploads.map(({ name, bytes }) => [name, bytes] as const)]),
    )
  })
  useEffect(() => void (dropped && add(dropped)), [add, dropped])
  useEffect(() => stopImporter, [])

  const model = [...files.keys()].findLast(isModelFile)
  const ask = useCallback((api: Remote<CoderApi>) => api.surveyModel(model ?? ''), [model])
  const answer = useImporter<Survey>(files, model === undefined ? null : ask)
  const survey = isFailure(answer) ? null : answer
  const problem = isFailure(answer) ? answer.failure : survey?.problem
  const isComplete = model !== undefined && survey?.data && !problem
  return (
    <Dialog title="Bring a model" wide={files.size > 0} onClose={closeDialog}>
      <label className="drop-zone" data-small={Boolean(isComplete)}>
        <FileUp aria-hidden />
        <span>
          {model === undefined
            ? 'Choose a model and its data'
            : survey?.data
              ? 'Choose other files'
              : 'Now choose the data'}
          , or drop them here
        </span>
        <span className="small muted">
          An .onnx file, with its .data file if it has one, and a table or a .npy file with a row
          for each sample. They stay in this browser.
        </span>
        <input
          type="file"
          multiple
          onChange={({ target }) => {
            void add([...(target.files ?? [])])
            target.value = ''
          }}
        />
      </label>
      <ul className="plain-list" aria-label="Files of the model">
        {[...files].map(([name, bytes]) => (
          <li key={name} className="row">
            <strong className="clip">{name}</strong>
            <span className="small muted grow">
              {[formatBytes(bytes.length), roleOf(name, survey)].filter(Boolean).join(' · ')}
            </span>
            <IconButton
              icon={X}
              label={`Remove ${name}`}
              onClick={() => setFiles(new Map([...files].filter(([other]) => other !== name)))}
            />
          </li>
        ))}
      </ul>
      {model !== undefined && answer === null && <p className="small muted">Reading the model…</p>}
      {[...unread, problem].map((text) => (
        <Problem key={text ?? ''} className="model-problem">
          {text}
        </Problem>
      ))}
      {isComplete && survey.data && (
        <ImportSteps
          files={files}
          model={model}
          data={survey.data.name}
          identity={survey.data.identity}
        />
      )}
    </Dialog>
  )
}
