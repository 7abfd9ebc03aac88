import { orRefused, refusalOf, type Refused } from './emit.ts'
import type { Protocol } from './halves/protocol.ts'
import type { ProjectFile } from './module/module.ts'
import { contentOf } from './printers/lines.ts'
import { jsonOf } from './printers/literals.ts'
import { print } from './printers/print.ts'
import { splitProject, wholeProject } from './project/assemble.ts'
import { packaged, type Folder } from './project/folder.ts'
import type { Subject } from './subject.ts'
import { fileNameOf, type Side, type Target } from './targets.ts'

/** With `serverTarget`, the project is split, and `target` is its client's. */
export interface Deployment {
  target: Target
  serverTarget?: Target
}

export type Project = { ok: true; files: ProjectFile[] } | Refused

export type Described = { ok: true; protocol: Protocol } | Refused

function folderOf(subject: Subject, target: Target, side: Side): Folder {
  const { backend, wire, data } = subject.assign(target, side, true)
  const { module, files: tables } = backend.build()
  const { lines, runtime, libraries } = print(module, backend.printer, true)
  const fileName = fileNameOf(target, side)
  const expected: ProjectFile[] =
    side === 'server'
      ? []
      : [
          {
            path: 'example-outputs.json',
            content: `${jsonOf(subject.expected())}\n`,
            private: true,
          },
        ]
  const files = [
    { path: fileName, content: contentOf(lines) },
    ...runtime,
    ...tables,
    ...expected,
    ...data,
  ]
  const packages = backend.packages(libraries)
  const notes = backend.notes.length > 0 ? [backend.notes.join(' ')] : []
  return packaged(
    { target, side, wire, fileName, files, packages, loadsFiles: data.length > 0 },
    notes,
  )
}

const refusalOfHalves = (subject: Subject, client: Target, server: Target): Refused | null =>
  refusalOf(subject, client, 'client') ?? refusalOf(subject, server, 'server')

export function emitProtocol(
  subject: Subject,
  { target, serverTarget }: Required<Deployment>,
): Described {
  return orRefused<Described>(
    () =>
      refusalOfHalves(subject, target, serverTarget) ?? {
        ok: true,
        protocol: subject.protocol(target),
      },
  )
}

/** The files of a project that runs as it is. */
export function emitProject(subject: Subject, { target, serverTarget }: Deployment): Project {
  return orRefused((): Project => {
    const refusal = serverTarget
      ? refusalOfHalves(subject, target, serverTarget)
      : refusalOf(subject, target, 'whole')
    if (refusal) return refusal
    if (!serverTarget)
      return {
        ok: true,
        files: wholeProject(folderOf(subject, target, 'whole'), subject.parameters),
      }
    const [client, server] = [
      folderOf(subject, target, 'client'),
      folderOf(subject, serverTarget, 'server'),
    ]
    return {
      ok: true,
      files: splitProject(client, server, subject.protocol(target), subject.parameters),
    }
  })
}
