import { asUtf8, textOf } from '../../src/formats/text.ts'
import { formatBytes } from '../../src/model/figures.ts'
import { LIMITS } from '../../src/model/limits.ts'
import { isModelFile } from '../models/model-file.ts'
import { openDialog, useDialog } from '../state/dialogs.ts'
import { useKeys } from '../state/keys.ts'
import { notify } from '../state/notices.ts'
import { markSaved } from '../state/unsaved.ts'
import { currentSource, useWorkspace } from '../state/workspace.ts'
import { download } from '../ui/download.ts'
import { pickFiles } from '../ui/pick-files.ts'
import { BLANK } from '../workspaces/beginning.ts'
import { importZip, openWorkspace } from '../workspaces/start.ts'
import { PASTED } from './names.ts'

const PROGRAM_LINE =
  /^[ \t]*(?:scheme[ \t]+\w+[ \t]*(?:#.*)?$|(?:parameters|secretKey)[ \t]+load\()/m
const MOST_BYTES_PER_CHARACTER = 3

/** Opens as a workspace of its own, with the open one's keys and the files that it names. */
function openOwnProgram(name: string, program: string): Promise<boolean> {
  const files = new Map([...currentSource().files].filter(([file]) => program.includes(file)))
  return openWorkspace({ name, program, files, keys: useKeys.getState().stored })
}

export const newProgram = (): Promise<boolean> => openWorkspace(BLANK)

export function downloadProgram(): void {
  const { name, source } = useWorkspace.getState()
  download(`${name}.he`, source.program)
  markSaved(source.program)
}

/** Null for what is not text. */
const decodeProgram = (file: Uint8Array): string | null =>
  asUtf8(file).includes(0) ? null : textOf(file)

/** False if it did not open. */
async function openProgramFile(file: File): Promise<boolean> {
  const refuse = (cause: string): false => {
    notify(`"${file.name}" ${cause}`, 'problem')
    return false
  }
  const tooLong = `has ${formatBytes(file.size)}; a program may have ${LIMITS.programCharacters} characters.`
  if (file.size > MOST_BYTES_PER_CHARACTER * LIMITS.programCharacters) return refuse(tooLong)
  const buffer = await file.arrayBuffer().catch(() => null)
  if (!buffer) return refuse('could not be read.')
  const text = decodeProgram(new Uint8Array(buffer))
  if (text === null) return refuse('is not a program. For keys and ciphertexts, use Upload.')
  if (text.length > LIMITS.programCharacters) return refuse(tooLong)
  return openOwnProgram(file.name.replace(/(\.he)?(\.txt)?$/i, '') || 'program', text)
}

export async function chooseProgram(): Promise<void> {
  const [file] = await pickFiles({ accept: '.he,.txt' })
  if (file) await openProgramFile(file)
}

async function isProgram(file: File): Promise<boolean> {
  if (/\.he(\.txt)?$/i.test(file.name)) return true
  const head = await file
    .slice(0, 4096)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0))
  return PROGRAM_LINE.test(decodeProgram(new Uint8Array(head)) ?? '')
}

/** Programs open at once, and a model has a dialog of its own. Anything else goes to the upload dialog, or joins the one that is open. */
export async function receiveFiles(files: File[]): Promise<void> {
  const { request } = useDialog.getState()
  if (files.length === 1 && /\.zip$/i.test(files[0].name)) return importZip(files[0])
  if (request?.kind === 'model' || files.some(({ name }) => isModelFile(name)))
    return openDialog({ kind: 'model', files })
  const arePrograms = await Promise.all(files.map(isProgram))
  const program = files.find((_, index) => arePrograms[index])
  if (!program && request?.kind === 'upload')
    return openDialog({ ...request, files, preset: undefined })
  if (program && !(await openProgramFile(program))) return
  const others = files.filter((file) => file !== program)
  if (others.length > 0) openDialog({ kind: 'upload', files: others })
}

export async function receivePaste(clipboard: DataTransfer): Promise<void> {
  // Spreadsheets offer a picture of the cells beside their text.
  const files = [...clipboard.files].filter(({ type }) => !type.startsWith('image/'))
  const text = clipboard.getData('text')
  const link = /^\S*(#program=\S+)$/.exec(text.trim())
  if (files.length > 0) await receiveFiles(files)
  else if (link) location.hash = link[1]
  else if (text.trim()) await receiveFiles([new File([text], PASTED)])
}
