import { Copy } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { FileFault } from '../../src/formats/fault.ts'
import { writeShareLink } from '../../src/formats/share-link.ts'
import { disguiseSecrets } from '../../src/language/secret-data.ts'
import { ProgramText } from '../editor/ProgramText.tsx'
import { namedFiles } from '../files/loading.ts'
import { EXAMPLES } from '../gallery/catalog.ts'
import { closeDialog } from '../state/dialogs.ts'
import { useResults } from '../state/results.ts'
import { useSyntax, useWorkspace } from '../state/workspace.ts'
import { Button } from '../ui/Button.tsx'
import { copyText } from '../ui/clipboard.ts'
import { Dialog, DialogActions } from '../ui/Dialog.tsx'
import { Checkbox, Problem, VERBATIM } from '../ui/Field.tsx'
import './workspaces.css'

/** Some mail and chat programs cut a link off from about here. */
const SAFE_LINK_LENGTH = 2000
const PREVIEW_CHARACTERS = 5000
const MOST_LINES_NAMED = 8

function lines(numbers: number[]): string {
  const more = numbers.length > MOST_LINES_NAMED ? ', …' : ''
  return `line${numbers.length > 1 ? 's' : ''} ${numbers.slice(0, MOST_LINES_NAMED).join(', ')}${more}`
}

const titleOf = (program: string): string => program.split(/\r?\n/, 1)[0]

/** The example that a program began as, which its first comment still names. */
const exampleBehind = (program: string): string | undefined =>
  EXAMPLES.find((example) => titleOf(example.program) === titleOf(program))?.program

export function ShareDialog(): ReactNode {
  const { name, source } = useWorkspace()
  const program = useSyntax()
  const analyzed = useResults((results) => results.analyzed)
  const variables = analyzed?.source === source ? analyzed.analysis.variables : null
  const interruption = useResults((results) => results.interruption)
  const [includes, setIncludes] = useState(false)
  const disguised = useMemo(
    () => disguiseSecrets(source.program, variables ?? [], exampleBehind(source.program)),
    [source, variables],
  )
  const text = includes ? source.program : disguised.text
  const fragment = useMemo(() => writeShareLink({ name, program: text }), [name, text])

  // The path of a file on this computer is of no use to others, and none of their business.
  const isLocal = location.protocol === 'file:'
  const page = isLocal ? '' : location.origin + location.pathname
  const link = fragment instanceof FileFault ? null : page + fragment
  const isWaiting = !includes && disguised.lines.length > 0 && !variables && !interruption
  const needsFiles = [...namedFiles(program)].some((file) => source.files.has(file))
  return (
    <Dialog title="Share a link" onClose={closeDialog}>
      <p className="small muted">
        The link holds the program's name and text, comments too, but no keys and no files. It is
        uploaded nowhere: whoever has the link has the program.
      </p>
      {disguised.lines.length > 0 && (
        <>
          <p className="note" data-tone={includes ? 'warning' : undefined}>
            {includes
              ? `Your secret data on ${lines(disguised.lines)} is part of the link.`
              : `Your secret data on ${lines(disguised.lines)} stays here: the link has made-up data in its place. Ranges, comments and other public data are in the link.`}
          </p>
          <Checkbox checked={includes} onChange={setIncludes}>
            Include my secret data
          </Checkbox>
        </>
      )}
      {isWaiting && <output className="small muted">Working out the shapes and ranges…</output>}
      <pre className="shared-text" tabIndex={0} aria-label="The program in the link">
        <ProgramText text={text.slice(0, PREVIEW_CHARACTERS)} />
        {text.length > PREVIEW_CHARACTERS && '…'}
      </pre>
      {needsFiles && (
        <p className="small muted">The program reads files, which you would send separately.</p>
      )}
      {isLocal && (
        <p className="small muted">
          This is the offline file, so this is the end of a link only. It opens when it is pasted
          into the page of any copy of Sealpad.
        </p>
      )}
      {link && link.length > SAFE_LINK_LENGTH && (
        <p className="small muted">
          The link has {link.length} characters, and some mail and chat programs cut one that long.
        </p>
      )}
      {fragment instanceof FileFault && (
        <Problem>{fragment.about('The program').message} Export the workspace instead.</Problem>
      )}
      {link && !isWaiting && (
        <DialogActions>
          <input
            className="input mono grow"
            aria-label="Link"
            readOnly
            value={link}
            onFocus={(event) => event.target.select()}
            {...VERBATIM}
          />
          <Button
            variant="primary"
            icon={Copy}
            data-first-focus
            onClick={() => void copyText(link, 'the link')}
          >
            Copy link
          </Button>
        </DialogActions>
      )}
    </Dialog>
  )
}
