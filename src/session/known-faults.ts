import { compile } from '../compiler/compile.ts'
import { holds } from '../compiler/trial.ts'
import { createFileReader } from '../formats/reader.ts'
import { isRaw } from '../model/circuit.ts'
import { error, isError, type Diagnostic } from '../model/diagnostic.ts'
import { asPaillier } from '../pipelines/paillier/program.ts'
import type { RunResult, Source } from './protocol.ts'

// There is no code for a program that goes wrong on its own data. Some faults show only in a run.

/** The compiler vouches for formulas under parameters that hold, unless a comparison has a gap. */
function needsRun(source: Source): boolean {
  if (asPaillier(source)) return false
  const compiled = compile(source.program, createFileReader(source.files))
  if (!compiled.plan || compiled.diagnostics.some(isError)) return false
  const { circuit, approximations } = compiled.prepared
  const hasGap = [...approximations.values()].some(({ gap }) => gap)
  const hasConceded = compiled.plan.outputs.some(({ trustedFrom }) => trustedFrom > 0)
  return hasGap || hasConceded || circuit.nodes.some(isRaw) || !holds(compiled.schedule)
}

/** The first error of a run. The program is run only where the compiler cannot vouch for it. */
export async function faultInRun(
  source: Source,
  run: () => Promise<RunResult>,
): Promise<Diagnostic | undefined> {
  return needsRun(source) ? (await run()).diagnostics.find(isError) : undefined
}

/** For a caller that cannot wait for a run: where the forecast for the program's own data fails. */
export function foreseenFault(source: Source): Diagnostic | undefined {
  if (asPaillier(source)) return undefined
  const compiled = compile(source.program, createFileReader(source.files), { forThisData: true })
  if (!compiled.plan || compiled.diagnostics.some(isError) || holds(compiled.schedule)) {
    return undefined
  }
  const { capacity, precision, parameters } = compiled.schedule
  const advice = 'Run the program to see why, or leave the parameters to be chosen.'
  if (capacity.bits >= 0) {
    return error('precision-lost', precision.span, `This can miss its precision. ${advice}`)
  }
  return parameters.scheme === 'ckks'
    ? error('overflow', capacity.span, `This can outgrow the modulus. ${advice}`)
    : error('noise-exhausted', capacity.span, `The noise budget can run out here. ${advice}`)
}
