import { nodeWasm } from '../engines/seal/node-wasm.ts'
import { followFixes } from '../fixes/follow.ts'
import { toReport } from '../session/report.ts'
import { Session } from '../session/session.ts'
import { UsageError } from './errors.ts'
import { exportFormat, fileToExport } from './export.ts'
import { applyFixes } from './fix.ts'
import { formatResult } from './print.ts'
import { progressLine } from './progress.ts'
import { filesToSave, saveOptions, type SaveFlags } from './save.ts'
import { readSource } from './source.ts'
import { writeFiles, type OutputFile } from './write.ts'

export interface RunFlags extends SaveFlags {
  json?: boolean
  fix?: boolean
  client?: boolean
  calls?: boolean
  trace: boolean
  export?: string
  force?: boolean
}

export async function runCommand(path: string, flags: RunFlags): Promise<number> {
  if (flags.client && !flags.fix) throw new UsageError('--client goes with --fix.')
  saveOptions(flags)
  if (flags.export !== undefined) exportFormat(flags.export)
  const source = readSource(path)
  const progress = progressLine()
  const session = new Session(nodeWasm, { onProgress: progress.show })
  const options = { trace: flags.trace, once: !flags.fix }
  const followed = flags.fix
    ? await followFixes(session, source, { ...options, client: flags.client })
    : { program: source.program, titles: [], result: await session.run(source, options) }
  progress.end()
  const { program, titles, result } = followed
  if (titles.length > 0) applyFixes(path, source.program, followed)

  const report = (): object => ({
    ...toReport(result),
    ...(flags.fix && { fixed: { titles, program } }),
  })
  process.stdout.write(
    flags.json ? `${JSON.stringify(report())}\n` : formatResult(result, program, path, flags.calls),
  )
  const files: OutputFile[] = []
  if (flags.export !== undefined && result.outputs.length > 0)
    files.push(fileToExport(result, source, flags.export))
  if (flags.save !== undefined) {
    if (!result.ok) process.stderr.write('Nothing was saved, since the run has an error.\n')
    else
      files.push(...(await filesToSave(session, { ...source, program }, result, flags.save, flags)))
  }
  writeFiles(files, flags)
  for (const key of files.filter((file) => file.private)) {
    process.stderr.write(
      `Wrote the secret key to ${key.path}. Whoever has it can decrypt; --no-secret-key leaves it out.\n`,
    )
  }
  return result.ok ? 0 : 1
}
