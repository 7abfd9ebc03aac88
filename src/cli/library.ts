import { isTarget, TARGETS, type Target } from '../emit/targets.ts'
import { nodeWasm } from '../engines/seal/node-wasm.ts'
import type { Code } from '../model/diagnostic.ts'
import { generateCode } from '../session/code.ts'
import { foreseenFault } from '../session/known-faults.ts'
import type { Source } from '../session/protocol.ts'
import { toReport, type Report } from '../session/report.ts'
import { Session } from '../session/session.ts'

// What `import … from 'sealpad'` gives. It must load on Node 20.

export type { Report, Target }

export interface Options {
  /** The files that the program names. Text is taken as UTF-8. */
  files?: Record<string, Uint8Array | string>
}

export interface RunOptions extends Options {
  /** Measure every step. Default true; outputs are checked either way. */
  trace?: boolean
}

/** A program that has an error, or that the target cannot do. */
export class ProgramError extends Error {
  override name = 'ProgramError'
  readonly code: Code
  readonly line: number

  constructor(code: Code, line: number, message: string) {
    super(`Line ${line}: ${message}`)
    this.code = code
    this.line = line
  }
}

function sourceOf(program: string, { files = {} }: Options): Source {
  if (typeof program !== 'string') throw new TypeError('The program must be its text, as a string.')
  const bytes = (content: Uint8Array | string): Uint8Array =>
    typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content)
  return {
    program,
    files: new Map(Object.entries(files).map(([name, content]) => [name, bytes(content)])),
  }
}

/** Runs a program with new keys. A mistake in it is in the report, and is not thrown. */
export async function run(program: string, options: RunOptions = {}): Promise<Report> {
  const source = sourceOf(program, options)
  return toReport(await new Session(nodeWasm).run(source, { trace: options.trace }))
}

/** One runnable file for a library. */
export function emit(program: string, target: Target, options: Options = {}): string {
  if (!isTarget(target)) throw new TypeError(`The targets are ${Object.keys(TARGETS).join(', ')}.`)
  const source = sourceOf(program, options)
  const diagnostic = foreseenFault(source)
  const code = diagnostic ? { ok: false as const, diagnostic } : generateCode(source, target)
  if (code.ok) return code.code
  throw new ProgramError(code.diagnostic.code, code.diagnostic.span.line, code.diagnostic.message)
}
