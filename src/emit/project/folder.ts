import type { ProjectFile } from '../module/module.ts'
import { DEFAULT_SERVER_PORT } from '../halves/wire.ts'
import { TARGETS, type TargetInfo } from '../targets.ts'
import { cppPackaging } from './cpp.ts'
import { javascriptPackaging } from './javascript.ts'
import { textFile, type Contents, type Packaging } from './packaging.ts'
import { pythonPackaging } from './python.ts'

/** One folder of a project, which stands alone. */
export interface Folder extends Contents {
  packaging: Packaging
  /** What the README must say of its library. */
  notes: string[]
}

const PACKAGINGS: Record<TargetInfo['language'], (contents: Contents) => Packaging> = {
  typescript: javascriptPackaging,
  javascript: javascriptPackaging,
  python: pythonPackaging,
  cpp: cppPackaging,
}

/** The names that the README gives to KEY_FILE and KEY_FOLDER, and a usual place for a token. */
export const SECRET_PATTERNS = ['*.keys', 'keys/', '.env']

function dockerfile({ image }: Packaging): ProjectFile {
  return textFile('Dockerfile', [
    ...image.lines,
    '',
    '# Mount a volume on /keys, and the keys of clients outlast the container.',
    'RUN install --directory --owner nobody /keys',
    'USER nobody',
    `ENV HOST=0.0.0.0 PORT=${DEFAULT_SERVER_PORT} KEY_FOLDER=/keys`,
    `EXPOSE ${DEFAULT_SERVER_PORT}`,
    `CMD [${image.command.map((word) => `"${word}"`).join(', ')}]`,
  ])
}

/** Adds the manifest, the lists of what is never published and, for a server, the Dockerfile. */
export function packaged(contents: Contents, notes: string[]): Folder {
  const packaging = PACKAGINGS[TARGETS[contents.target].language](contents)
  const secrets = contents.files.filter((file) => file.private).map(({ path }) => path)
  const ignored = [
    '# Secret data and keys',
    ...secrets,
    ...SECRET_PATTERNS,
    '',
    '# Installed and built',
    ...packaging.products,
  ]
  const forDocker = [dockerfile(packaging), textFile('.dockerignore', ignored)]
  const files = [
    ...contents.files,
    ...packaging.files,
    textFile('.gitignore', ignored),
    ...(contents.side === 'server' ? forDocker : []),
  ]
  return { ...contents, files, packaging, notes }
}
