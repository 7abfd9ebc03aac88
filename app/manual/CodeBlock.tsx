import { Copy, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { colouredLines } from '../code/colouring.ts'
import { ProgramText } from '../editor/ProgramText.tsx'
import { goTo } from '../shell/address.ts'
import { useView } from '../state/view.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { copyText } from '../ui/clipboard.ts'
import { openWorkspace } from '../workspaces/start.ts'
import { fileNameIn } from './page.ts'

const LANGUAGES = { js: 'javascript', ts: 'typescript', python: 'python', cpp: 'cpp' } as const

const isColoured = (language: string): language is keyof typeof LANGUAGES =>
  Object.hasOwn(LANGUAGES, language)

interface CodeBlockProps {
  text: string
  language: string
  /** For a program that does not name its file. */
  name: string
}

export function CodeBlock({ text, language, name }: CodeBlockProps): ReactNode {
  const open = (): void => {
    const stem = fileNameIn(text)?.replace(/\.he$/, '') ?? name
    void openWorkspace({ name: stem, program: `${text}\n`, isStock: true })
    useView.setState({ column: 'program' })
    goTo()
  }
  return (
    <figure className="manual-code">
      {isColoured(language) ? (
        <pre
          tabIndex={0}
          dangerouslySetInnerHTML={{ __html: colouredLines(text, LANGUAGES[language]).join('\n') }}
        />
      ) : (
        <pre tabIndex={0}>{language === 'he' ? <ProgramText text={text} /> : text}</pre>
      )}
      <IconButton icon={Copy} label="Copy" onClick={() => void copyText(text, 'the block')} />
      {language === 'he' && (
        <Button variant="quiet" icon={Play} className="manual-open" onClick={open}>
          Open in the sandbox
        </Button>
      )}
    </figure>
  )
}
