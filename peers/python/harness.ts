import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, expect } from 'vitest'
import type { Target } from '../../src/emit/targets.ts'
import { generateCode } from '../../src/session/code.ts'
import { sourceOf } from '../cpp/programs.ts'
import { command, python, type PythonLibrary } from '../libraries.ts'

export const BINDINGS = ['seal-python', 'tenseal', 'pyfhel'] as const

const interpreterFor = (target: Target): Promise<string> =>
  python((target === 'helayers' ? 'pyhelayers' : target) as PythonLibrary)

type Contents = Record<string, string | Uint8Array>

export function write(folder: string, contents: Contents): void {
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
}

/** A folder that is removed after the tests of the file or block. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'sealpad-python-'))
  afterAll(() => rmSync(folder, { recursive: true }))
  return folder
}

export function codeFor(
  program: string,
  target: Target,
  files: Record<string, Uint8Array> = {},
): string {
  const generated = generateCode(sourceOf(program, files), target)
  if (!generated.ok) throw new Error(`${generated.diagnostic.message}\n${program}`)
  return generated.code
}

export function refusalOf(
  program: string,
  target: Target,
  files: Record<string, Uint8Array> = {},
): string {
  const generated = generateCode(sourceOf(program, files), target)
  if (generated.ok) return 'not refused'
  const { code, span, message } = generated.diagnostic
  return `${code} at "${program.split('\n')[span.line - 1]}": ${message}`
}

export interface Run {
  code: string
  /** The arguments of `run`; without them the file runs as a script. */
  inputs?: object[]
}

export interface Outcome {
  outputs?: object
  error?: string
  warnings: string[]
}

/** Runs all in one process, since importing a library takes longer than most programs. */
export async function runAll(
  target: Target,
  folder: string,
  runs: Record<string, Run>,
): Promise<Record<string, Outcome>> {
  const jobs = Object.values(runs).map(({ code, inputs }, i) => {
    write(folder, { [`program${i}.py`]: code })
    return { file: `program${i}.py`, inputs }
  })
  write(folder, { 'jobs.json': JSON.stringify(jobs) })
  const script = join(import.meta.dirname, 'batch.py')
  const printed = await command(await interpreterFor(target), [script, 'jobs.json'], {
    cwd: folder,
  })
  const outcomes = printed.trim().split('\n')
  return Object.fromEntries(Object.keys(runs).map((name, i) => [name, JSON.parse(outcomes[i])]))
}

/** Throws with ruff's findings, if it has any. */
export async function lint(folder: string): Promise<string> {
  const flags = ['--isolated', '--no-cache', '--output-format=concise']
  return (await command(await python('ruff'), ['-m', 'ruff', 'check', ...flags, folder])).trim()
}

/** A matcher for the same structure, with each number within 2^-bits. */
export function within(bits: number | undefined, expected: unknown): unknown {
  if (bits === undefined || expected === null) return expected
  if (typeof expected === 'number') return expect.closeTo(expected, (bits - 1) * Math.log10(2))
  if (Array.isArray(expected)) return expected.map((item) => within(bits, item))
  const entries = Object.entries(expected as object)
  return Object.fromEntries(entries.map(([key, item]) => [key, within(bits, item)]))
}
