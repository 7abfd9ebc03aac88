import { evaluateCircuit, type Truth } from '../analysis/circuit-oracle.ts'
import { memoryProblem } from '../analysis/cost.ts'
import { hazards } from '../analysis/hazards.ts'
import { overflows } from '../analysis/overflow.ts'
import { verify } from '../analysis/verifier.ts'
import { parse } from '../language/parser.ts'
import { readSettings } from '../language/settings.ts'
import type { Program } from '../language/syntax.ts'
import { inOrder, isError, warning, type Diagnostic } from '../model/diagnostic.ts'
import type { FileReader } from '../model/files.ts'
import type { Plan, State } from '../model/plan.ts'
import type { Settings } from '../model/settings.ts'
import { assemble } from './assemble.ts'
import { withMostAssurance } from './assurance.ts'
import { choose } from './choose.ts'
import { chooseLayouts } from './layout/choose-layouts.ts'
import { lower } from './lowering/lower.ts'
import { narrowToData, shrinkRanges } from './narrowing.ts'
import { pack } from './pack/pack.ts'
import { prepare, type Prepared } from './prepare.ts'
import type { Schedule } from './schedule.ts'
import { checkSize } from './size.ts'

interface Attempted {
  program: Program
  /** All that is known without running, errors first. */
  diagnostics: Diagnostic[]
}

interface Unplanned extends Attempted {
  plan: null
  settings: Settings | null
  prepared: Prepared | null
}

/** A plan leaves out the lines that are in error, so it can exist beside errors. */
export interface Planned extends Attempted {
  plan: Plan
  settings: Settings
  prepared: Prepared
  schedule: Schedule
  truth: Truth
  states: (State | null)[]
  /** Calls that SEAL accepts although they ruin the value, by step. */
  hazards: Map<number, Diagnostic>
  /** False where a key file is bad or the run would not fit in memory. */
  runnable: boolean
}

export type Compiled = Planned | Unplanned

export interface CompileOptions {
  /** Sizes the parameters for the data at hand, not for all data in its ranges. */
  forThisData?: boolean
  /** Narrows the ranges by so many steps of `shrinkRanges`. */
  shrinkBy?: number
  /** For a library that cannot encrypt with the secret key. */
  publicKeyOnly?: boolean
}

export function compile(
  text: string,
  reader: FileReader,
  { forThisData, shrinkBy, publicKeyOnly }: CompileOptions = {},
): Compiled {
  const program = parse(text)
  const { settings, diagnostics: settingProblems } = readSettings(program, reader)
  const early = [...program.diagnostics, ...settingProblems]
  if (!settings)
    return { program, settings, prepared: null, plan: null, diagnostics: inOrder(early) }
  if (publicKeyOnly) settings.publicKeyOnly = true
  if (settings.security === 'none') {
    const message =
      'With security none, SEAL does not check the parameters. Never use them for real data.'
    early.push(warning('insecure-parameters', settings.spanOf('security'), message))
  }

  const choice = withMostAssurance((assurance, concession) => {
    const aim = { ...settings, assurance, concession }
    // The circuit and its layout can depend on the degree, so the search runs them for each that it tries.
    return choose(aim, reader, {
      analyse(slots) {
        const lowered = lower(program, { ...aim, slots }, reader)
        checkSize(lowered, slots.count)
        if (forThisData) narrowToData(lowered.circuit)
        if (shrinkBy) shrinkRanges(lowered.circuit, shrinkBy)
        return prepare(lowered, aim)
      },
      arrange: (prepared, target) => pack(prepared, chooseLayouts(prepared, target), target),
    })
  })
  if (!choice.schedule) {
    const diagnostics = inOrder([...early, ...(choice.prepared?.diagnostics ?? []), choice.refusal])
    return { program, settings, prepared: choice.prepared, plan: null, diagnostics }
  }

  const { schedule } = choice
  const { prepared, parameters } = schedule
  const { circuit } = prepared
  const truth = evaluateCircuit(circuit, parameters)
  const { plan, keyProblems } = assemble(schedule, truth, reader)

  const { states, diagnostics: refusals } = verify(plan)
  const blockers = [...keyProblems, ...memoryProblem(plan, states, settings)]
  const silent = hazards(plan, states)
  const diagnostics = inOrder([
    ...early,
    ...prepared.diagnostics,
    ...truth.falseClaims.values(),
    ...blockers,
    ...(keyProblems.some(isError) ? [] : refusals),
    ...silent.values(),
    ...(settings.wrap ? [] : overflows(prepared, truth, parameters)),
  ])
  const runnable = !blockers.some(isError)
  return {
    program,
    settings,
    prepared,
    schedule,
    plan,
    truth,
    states,
    hazards: silent,
    runnable,
    diagnostics,
  }
}
