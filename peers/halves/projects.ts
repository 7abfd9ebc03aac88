// Writes generated projects to disk and starts their halves with the real libraries.
import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { Deployment } from '../../src/emit/project.ts'
import { fileNameOf, TARGETS, type Side, type Target } from '../../src/emit/targets.ts'
import { generateProject } from '../../src/session/code.ts'
import {
  command,
  cppHttplib,
  cppSeal,
  npmPackage,
  python,
  type PythonLibrary,
} from '../libraries.ts'

type Variables = Record<string, string>

const cleanUps: (() => unknown)[] = []

export const onCleanUp = (work: () => unknown): number => cleanUps.push(work)

/** Ends the servers and removes the folders. */
export async function cleanUp(): Promise<void> {
  for (const work of cleanUps.splice(0).toReversed()) await work()
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'sealpad-project-'))
  onCleanUp(() => rmSync(folder, { recursive: true }))
  return folder
}

export function writeProject(
  program: string,
  deployment: Deployment,
  files: Record<string, Uint8Array> = {},
): string {
  const project = generateProject({ program, files: new Map(Object.entries(files)) }, deployment)
  if (!project.ok) throw new Error(project.diagnostic.message)
  const folder = scratchFolder()
  for (const { path, content } of project.files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}

/** A folder that is ready to run. */
export interface Half {
  cwd: string
  start: string[]
}

export async function compileCpp(cwd: string, file: string, flags: string[] = []): Promise<string> {
  const executable = join(cwd, file.replace('.cpp', ''))
  const { compileFlags, linkFlags } = await cppSeal()
  const strict = ['-Wall', '-Wextra', '-Werror', ...flags]
  await command(
    'g++',
    [...compileFlags, ...strict, file, '-o', executable, ...linkFlags, ...(await cppHttplib())],
    { cwd },
  )
  return executable
}

/** Gives a project's folder its library, in place of the README's installation. */
export async function prepare(project: string, target: Target, side: Side): Promise<Half> {
  const cwd = side === 'whole' ? project : join(project, side)
  const file = fileNameOf(target, side)
  const language: string = TARGETS[target].language
  if (language === 'python') return { cwd, start: [await python(target as PythonLibrary), file] }
  if (language === 'cpp') return { cwd, start: [await compileCpp(cwd, file)] }
  const home = target === 'node-seal-5' ? await npmPackage('node-seal@5.1.7') : resolve('.')
  const modules = join(cwd, 'node_modules')
  if (!existsSync(modules)) symlinkSync(join(home, 'node_modules'), modules)
  return { cwd, start: [process.execPath, file] }
}

export interface Server {
  url: string
  pid: number
  /** All that it has written to standard error. */
  log: () => string
  stop: () => Promise<unknown>
}

/** Starts a server on a free port of the loopback. */
export function serve(
  { cwd, start: [program, ...args] }: Half,
  variables: Variables = {},
): Promise<Server> {
  const env = { ...process.env, HOST: undefined, PORT: '0', NO_COLOR: '1', ...variables }
  const child = spawn(program, args, { cwd, env })
  const ended = new Promise((done) => child.on('close', done))
  const stop = (): Promise<unknown> => {
    child.kill('SIGKILL')
    return ended
  }
  onCleanUp(stop)
  return new Promise((done, fail) => {
    let [printed, log] = ['', '']
    child.stderr.on('data', (text) => (log += text))
    child.stdout.on('data', (text) => {
      const address = /(http:\/\/127\.0\.0\.1:\d+)[\s/]/.exec((printed += text))
      if (address) done({ url: address[1], pid: child.pid ?? 0, log: () => log, stop })
    })
    child.on('error', fail).on('close', () => fail(new Error(`The server ended: ${log}`)))
  })
}

export const lastJson = (printed: string): unknown =>
  JSON.parse(printed.trim().split('\n').at(-1) ?? '')

/** The outputs that a client prints. */
export async function ask(
  { cwd, start: [program, ...args] }: Half,
  url: string,
  variables: Variables = {},
): Promise<unknown> {
  return lastJson(await command(program, args, { cwd, env: { SERVER_URL: url, ...variables } }))
}

/** For INPUTS and PUBLIC_INPUTS. */
export function jsonFile(value: object): string {
  const file = join(scratchFolder(), 'values.json')
  writeFileSync(file, JSON.stringify(value))
  return file
}
