import { join } from 'node:path'
import type { ProjectFile } from '../emit/module/module.ts'
import type { Refused } from '../emit/emit.ts'
import type { Target } from '../emit/targets.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { generateCode, generateProject } from '../session/code.ts'
import { faultInRun } from '../session/known-faults.ts'
import { Session } from '../session/session.ts'
import { UsageError } from './errors.ts'
import { diagnosticLines } from './print.ts'
import { readSource } from './source.ts'
import { writeFiles } from './write.ts'

export interface EmitFlags {
  target: Target
  out?: string
  split?: boolean
  serverTarget?: Target
  force?: boolean
}

function writeProject(folder: string, project: ProjectFile[], flags: EmitFlags): void {
  const files = project.map((file) => ({ ...file, path: join(folder, file.path) }))
  writeFiles(files, flags)
  for (const { path } of files) process.stdout.write(`${path}\n`)
  const secrets = files.filter((file) => file.private).map(({ path }) => path)
  if (secrets.length === 0) return
  const list = new Intl.ListFormat('en').format(secrets)
  process.stderr.write(`Keep ${list} secret. The project's .gitignore names them.\n`)
}

export async function emitCommand(path: string, flags: EmitFlags): Promise<number> {
  const { target, serverTarget = flags.split ? target : undefined } = flags
  if (serverTarget && flags.out === undefined) {
    throw new UsageError('A client and a server are several files: name a folder with --out.')
  }
  if (flags.out === '') throw new UsageError('--out needs the name of a folder.')
  const source = readSource(path)
  const fail = ({ diagnostic }: Pick<Refused, 'diagnostic'>): number => {
    const lines = diagnosticLines(diagnostic, source.program, path, process.stderr)
    process.stderr.write(`${lines.join('\n')}\n`)
    return 1
  }
  const diagnostic = await faultInRun(source, () => new Session(nodeWasm).run(source))
  if (diagnostic) return fail({ diagnostic })
  if (flags.out === undefined) {
    const code = generateCode(source, target)
    if (!code.ok) return fail(code)
    process.stdout.write(code.code)
    return 0
  }
  const project = generateProject(source, { target, serverTarget })
  if (!project.ok) return fail(project)
  writeProject(flags.out, project.files, flags)
  return 0
}
