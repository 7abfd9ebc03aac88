import { compile } from '../compiler/compile.ts'
import { deployable } from '../compiler/deployable.ts'
import { emit, type Code, type GeneratedCode, type Refused } from '../emit/emit.ts'
import {
  emitProject,
  emitProtocol,
  type Deployment,
  type Described,
  type Project,
} from '../emit/project.ts'
import type { Subject } from '../emit/subject.ts'
import { TARGETS, type Side, type Target, type TargetInfo } from '../emit/targets.ts'
import { paillierSubject } from '../emit/targets/paillier/subject.ts'
import { sealSubject } from '../emit/targets/seal/subject.ts'
import { unreadableByPaillier, unreadableBySeal } from '../emit/targets/unreadable.ts'
import { createFileReader } from '../formats/reader.ts'
import { error, isError, START, type Diagnostic } from '../model/diagnostic.ts'
import { asPaillier } from '../pipelines/paillier/program.ts'
import { explainChoice } from '../pipelines/seal/advice.ts'
import type { Source } from './protocol.ts'

interface Ready {
  subject: Subject
  /** Whether it was compiled for other parameters or ranges than a run is. */
  mayDifferFromRun: boolean
  /** Why a single file could not read a file that the program loads. */
  unreadable(target: Target): Diagnostic | null
}

const refused = (diagnostic = error('syntax', START, 'There is no program yet.')): Refused => ({
  ok: false,
  diagnostic,
})

/** `encrypting` is the target that encrypts the inputs. */
function readied(source: Source, encrypting: Target): Ready | Refused {
  const { program, files } = source
  const paillier = asPaillier(source)?.compiled
  if (paillier) {
    const fault = paillier.diagnostics.find(isError)
    if (fault || !paillier.plan) return refused(fault)
    return {
      subject: paillierSubject(paillier),
      mayDifferFromRun: false,
      unreadable: () => unreadableByPaillier(paillier.plan, program, files),
    }
  }
  const { publicKeyOnly }: TargetInfo = TARGETS[encrypting]
  const found = deployable(program, createFileReader(files), publicKeyOnly)
  if (!found || 'code' in found) return refused(found)
  const { compiled, notes } = found
  return {
    subject: sealSubject(compiled, files, explainChoice(compiled).explanation, notes),
    mayDifferFromRun: !!publicKeyOnly || notes.size > 0,
    unreadable: (target) => unreadableBySeal(compiled.plan, program, files, target),
  }
}

/** Other parameters can mean other steps than those of a run. Each then gets its whole line's code. */
function forStepsOfRun(code: GeneratedCode, { program, files }: Source): GeneratedCode {
  const steps = compile(program, createFileReader(files)).plan?.steps ?? []
  const sourceLines = steps.map(({ span }) => span.line)
  if (sourceLines.join() === code.sourceLines.join()) return code
  const byLine = new Map(sourceLines.map((line): [number, number[]] => [line, []]))
  code.sourceLines.forEach((line, step) => byLine.get(line)?.push(...code.stepLines[step]))
  return { ...code, sourceLines, stepLines: sourceLines.map((line) => byLine.get(line) ?? []) }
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
  const ready = readied(source, client)
  if ('ok' in ready) return ready
  const code = emit(ready.subject, target, side)
  if (!code.ok) return code
  const diagnostic = side === 'whole' && ready.unreadable(target)
  if (diagnostic) return { ok: false, diagnostic, needsProject: true }
  return ready.mayDifferFromRun ? forStepsOfRun(code, source) : code
}

export function generateProject(source: Source, deployment: Deployment): Project {
  const ready = readied(source, deployment.target)
  return 'ok' in ready ? ready : emitProject(ready.subject, deployment)
}

/** Who would hold and send what, if the program were split. */
export function describeProtocol(source: Source, deployment: Required<Deployment>): Described {
  const ready = readied(source, deployment.target)
  return 'ok' in ready ? ready : emitProtocol(ready.subject, deployment)
}
