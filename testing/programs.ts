import { compile, type Compiled } from '../src/compiler/compile.ts'
import { nodeWasm } from '../src/engines/seal/node-wasm.ts'
import { expand } from '../src/fixes/expand.ts'
import { createFileReader } from '../src/formats/reader.ts'
import { distance, type Scalar } from '../src/math/scalar.ts'
import type { Diagnostic, Fix } from '../src/model/diagnostic.ts'
import type { Failure, RunOptions, RunResult, Source } from '../src/session/protocol.ts'
import { Session } from '../src/session/session.ts'

export const BFV = 'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits\n'
export const BGV = BFV.replace('bfv', 'bgv')
export const CKKS = 'scheme ckks\ndegree 8192\ncoeff [60, 40, 40, 60]\nscale 40 bits\n'

export const source = (program: string, files: Record<string, Uint8Array> = {}): Source => ({
  program,
  files: new Map(Object.entries(files)),
})

export const compiled = (program: string): Compiled => compile(program, createFileReader(new Map()))

export const expanded = (program: string): Fix | Failure =>
  expand(program, createFileReader(new Map()))

export const session = new Session(nodeWasm)

export const run = (program: string, options?: RunOptions): Promise<RunResult> =>
  session.run(source(program), options)

export function valuesOf({ outputs }: RunResult, name: string): Scalar[] {
  return outputs.find((output) => output.name === name)?.values ?? []
}

/** The largest distance from the expected values, which may be only the first ones. */
export function errorOf(values: readonly Scalar[], expected: readonly Scalar[]): number {
  if (values.length < expected.length) return Infinity
  return expected.reduce<number>((most, x, i) => Math.max(most, distance(x, values[i])), 0)
}

/** The code of the first error and the text of its line. */
export function firstError(program: string, diagnostics: Diagnostic[]): [string, string] | null {
  const found = diagnostics.find(({ severity }) => severity === 'error')
  return found ? [found.code, program.split('\n')[found.span.line - 1]] : null
}
