import type { ProjectFile } from '../module/module.ts'
import type { Side, Target } from '../targets.ts'
import type { Wire } from '../halves/wire.ts'

/** The code of one folder of a project. */
export interface Contents {
  target: Target
  side: Side
  /** Null where `side` is `whole`. */
  wire: Wire | null
  /** The entry point. */
  fileName: string
  /** Its source, runtime and data files. */
  files: ProjectFile[]
  /** Its libraries, pinned in their package manager's way. */
  packages: string[]
  /** Whether it reads keys, parameters or ciphertexts from the disk, which a browser cannot. */
  loadsFiles: boolean
}

/** What makes a folder of its code. */
export interface Packaging {
  /** The manifest, with pinned versions, and whatever else the code needs. */
  files: ProjectFile[]
  /** What must be installed first, as in "Python 3.11 or later". */
  needs: string
  /** The commands that install and build, from within the folder. */
  prepare: string[]
  start: string
  /** The command that checks the outputs for the sample. */
  test: string
  /** A command as Windows spells it. */
  onWindows(command: string): string
  /** The folders that the commands make. */
  products: string[]
  /** The lines of a server's Dockerfile that install it in /app, and its command. */
  image: { lines: string[]; command: string[] }
  /** Further paragraphs for the README, in Markdown. */
  notes: string[]
}

export const textFile = (path: string, lines: string[]): ProjectFile => ({
  path,
  content: lines.map((line) => `${line}\n`).join(''),
})
