import { createFileReader } from '../formats/reader.ts'
import type { ProjectFile } from './backend.ts'
import { BACKENDS } from './backends.ts'
import { withDataFiles } from './data-files.ts'
import { jobFor, orRefused, refusalOf, textOf, type Refused, type Subject } from './emit.ts'
import { sealProtocol } from './halves/describe.ts'
import type { Protocol } from './halves/protocol.ts'
import { sealWire } from './halves/wire.ts'
import { splitReadme, wholeReadme, type Folder } from './readme.ts'
import { splitPlan } from './split.ts'
import { assignStages, handoverOf } from './stages.ts'
import { TARGETS, type Side, type Target, type TargetInfo } from './targets.ts'

/** With `serverTarget`, the project is split, and `target` is its client's. */
export interface Deployment {
  target: Target
  serverTarget?: Target
}

export type Project = { ok: true; files: ProjectFile[] } | Refused

type Written = Folder & { files: ProjectFile[] }

function folderOf(subject: Subject, target: Target, side: Side): Written | Refused {
  const { job, data } = withDataFiles(jobFor(subject, target, side), subject.files ?? new Map())
  const refusal = refusalOf(job, target)
  if (refusal) return refusal
  const source = BACKENDS[target].source(job)
  const packaging = BACKENDS[target].project(job, source)
  const prefix = side === 'whole' ? '' : `${side}/`
  const files = [{ path: job.fileName, content: textOf(source) }, ...packaging.files, ...data]
  return {
    target,
    job,
    packaging,
    data,
    files: files.map((file) => ({ ...file, path: prefix + file.path })),
  }
}

/** Throws a Refusal for a program that cannot be split. */
function splitProtocol(subject: Subject, clientTarget: Target): Protocol {
  const { unseeded }: TargetInfo = TARGETS[clientTarget]
  const plan = splitPlan(subject.compiled.plan)
  const { encrypt: request, evaluate: response } = handoverOf(plan, assignStages(plan))
  const reader = createFileReader(subject.files ?? new Map())
  const wire = sealWire(plan, [{ request, response, kept: [] }], [], reader)
  return sealProtocol(plan, wire, subject.compiled.states, !unseeded)
}

export type Described = { ok: true; protocol: Protocol } | Refused

export function emitProtocol(subject: Subject, deployment: Required<Deployment>): Described {
  const { target, serverTarget } = deployment
  return orRefused<Described>(
    () =>
      refusalOf(jobFor(subject, target, 'client'), target) ??
      refusalOf(jobFor(subject, serverTarget, 'server'), serverTarget) ?? {
        ok: true,
        protocol: splitProtocol(subject, target),
      },
  )
}

/** The files of a project that runs as it is. */
export function emitProject(subject: Subject, { target, serverTarget }: Deployment): Project {
  const project = (readme: string, ...folders: Written[]): Project => ({
    ok: true,
    files: [{ path: 'README.md', content: readme }, ...folders.flatMap(({ files }) => files)],
  })
  return orRefused(() => {
    const first = folderOf(subject, target, serverTarget ? 'client' : 'whole')
    if ('ok' in first) return first
    if (!serverTarget) return project(wholeReadme(first), first)
    const server = folderOf(subject, serverTarget, 'server')
    if ('ok' in server) return server
    return project(splitReadme(first, server, splitProtocol(subject, target)), first, server)
  })
}
