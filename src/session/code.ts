import { compile } from '../compiler/compile.ts'
import { emit, type Code, type GeneratedCode, type Refused, type Subject } from '../emit/emit.ts'
import {
  emitPaillier,
  emitPaillierProject,
  emitPaillierProtocol,
  type PaillierSubject,
} from '../emit/paillier/emit.ts'
import {
  emitProject,
  emitProtocol,
  type Deployment,
  type Described,
  type Project,
} from '../emit/project.ts'
import { TARGETS, type Side, type Target, type TargetInfo } from '../emit/targets.ts'
import { describeFile } from '../formats/describe.ts'
import { createFileReader } from '../formats/reader.ts'
import { findSetting } from '../language/edits.ts'
import { error, isError, START, type Diagnostic } from '../model/diagnostic.ts'
import type { Plan } from '../model/plan.ts'
import { explainChoice } from '../pipelines/seal/advice.ts'
import { asPaillier } from '../pipelines/paillier/program.ts'
import type { Source } from './protocol.ts'

function filesOf({ parametersFile, keySets, steps }: Plan): string[] {
  const keys = keySets.flatMap(({ sources }) => Object.values(sources))
  return [
    ...(parametersFile === null ? [] : [parametersFile]),
    ...keys.flatMap((source) => (source.from === 'file' ? [source.file] : [])),
    ...steps.flatMap(({ load }) => load?.file ?? []),
  ]
}

/** Generated code hands a file to its library as it is, and Sealpad reads more than that does. */
function unreadableFile(plan: Plan, { program, files }: Source, target: Target): Diagnostic | null {
  for (const name of filesOf(plan)) {
    const file = describeFile(files.get(name)!)
    if ('problem' in file) continue
    const { readsAnyVersion }: TargetInfo = TARGETS[target]
    const foreign =
      !readsAnyVersion && file.sealVersion.startsWith('4.') && file.sealVersion !== '4.1'
    const isPlain = file.encoding === 'binary' || file.encoding === 'base64'
    const what =
      (file.wrapper && `is a ${file.wrapper.library} ${file.wrapper.holds}`) ||
      (!isPlain && `is ${file.encoding} text`) ||
      (foreign && `is from SEAL ${file.sealVersion}`) ||
      (file.objectCount > 1 && 'holds several objects')
    if (!what) continue
    const start = Math.max(0, program.indexOf(name))
    const line = program.slice(0, start).split(/\r\n|\r|\n/).length
    return error(
      'unsupported',
      { start, end: start + name.length, line },
      `"${name}" ${what}, so code for ${TARGETS[target].label} could not read it. Export a project instead ("sealpad emit --out"), which comes with its files converted.`,
    )
  }
  return null
}

/** Null for a program that is SEAL's. */
function paillierSubjectOf(source: Source): PaillierSubject | Refused | null {
  const compiled = asPaillier(source)?.compiled
  if (!compiled) return null
  const diagnostic = compiled.diagnostics.find(isError)
  if (diagnostic) return { ok: false, diagnostic }
  const span = findSetting(compiled.program, 'scheme')?.span ?? START
  return { ...source, plan: compiled.plan!, span }
}

/** `encrypting` is the target that encrypts the inputs. */
function subjectOf(source: Source, encrypting: Target): Subject | Refused {
  const { publicKeyOnly }: TargetInfo = TARGETS[encrypting]
  const compiled = compile(source.program, createFileReader(source.files), false, publicKeyOnly)
  const diagnostic = compiled.diagnostics.find(isError)
  if (compiled.plan && !diagnostic) {
    return { ...source, compiled, choice: explainChoice(compiled).explanation }
  }
  return { ok: false, diagnostic: diagnostic ?? error('syntax', START, 'There is no program yet.') }
}

/** Other parameters can mean other steps than those of a run. Each then gets its whole line's code. */
function forStepsOfRun(code: GeneratedCode, { program, files }: Source): GeneratedCode {
  const steps = compile(program, createFileReader(files)).plan?.steps ?? []
  const sourceLines = steps.map(({ span }) => span.line)
  if (sourceLines.join() === code.sourceLines.join()) return code
  const byLine = new Map(sourceLines.map((line): [number, number[]] => [line, []]))
  code.sourceLines.forEach((line, step) => byLine.get(line)?.push(...code.stepLines[step]))
  return { ...code, sourceLines, stepLines: sourceLines.map((line) => byLine.get(line)!) }
}

/**
 * One file for a program, or the first reason why there is none. Nothing is run.
 * A server's parameters must suit the target of its `client`.
 */
export function generateCode(
  source: Source,
  target: Target,
  side: Side = 'whole',
  client = target,
): Code {
  const paillier = paillierSubjectOf(source)
  if (paillier) return 'ok' in paillier ? paillier : emitPaillier(paillier, target, side)
  const subject = subjectOf(source, client)
  if ('ok' in subject) return subject
  const diagnostic = unreadableFile(subject.compiled.plan, source, target)
  if (diagnostic) return { ok: false, diagnostic, needsProject: true }
  const code = emit(subject, target, side)
  return code.ok && subject.compiled.settings.publicKeyOnly ? forStepsOfRun(code, source) : code
}

export function generateProject(source: Source, deployment: Deployment): Project {
  const paillier = paillierSubjectOf(source)
  if (paillier) return 'ok' in paillier ? paillier : emitPaillierProject(paillier, deployment)
  const subject = subjectOf(source, deployment.target)
  return 'ok' in subject ? subject : emitProject(subject, deployment)
}

/** Who would hold and send what, if the program were split. */
export function describeProtocol(source: Source, deployment: Required<Deployment>): Described {
  const paillier = paillierSubjectOf(source)
  if (paillier) return 'ok' in paillier ? paillier : emitPaillierProtocol(paillier, deployment)
  const subject = subjectOf(source, deployment.target)
  return 'ok' in subject ? subject : emitProtocol(subject, deployment)
}
