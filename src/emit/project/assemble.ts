import type { ProjectFile } from '../module/module.ts'
import type { Protocol } from '../halves/protocol.ts'
import { SECRET_PATTERNS, type Folder } from './folder.ts'
import { textFile } from './packaging.ts'
import { splitReadme, wholeReadme } from './readme.ts'

/** `parameters` are the README's paragraphs on what was chosen, and why. */
export const wholeProject = (folder: Folder, parameters: string[]): ProjectFile[] => [
  { path: 'README.md', content: wholeReadme(folder, parameters) },
  ...folder.files,
]

export function splitProject(
  client: Folder,
  server: Folder,
  protocol: Protocol,
  parameters: string[],
): ProjectFile[] {
  const files = [client, server].flatMap(({ side, files: own }) =>
    own.map((file) => ({ ...file, path: `${side}/${file.path}` })),
  )
  const secrets = files.filter((file) => file.private).map(({ path }) => path)
  return [
    { path: 'README.md', content: splitReadme(client, server, protocol, parameters) },
    textFile('.gitignore', ['# Secret data and keys', ...secrets, ...SECRET_PATTERNS]),
    ...files,
  ]
}
