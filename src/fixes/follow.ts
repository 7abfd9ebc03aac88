import { isError } from '../model/diagnostic.ts'
import type { RunOptions, RunResult, Source } from '../model/results.ts'

const MOST_ROUNDS = 40

export interface Followed {
  program: string
  titles: string[]
  result: RunResult
}

/**
 * Applies the fix of the first error and runs again, until all is right or no fix is left. It moves
 * work to the client only with `client`, and then by preference.
 */
export async function followFixes(
  session: { run(source: Source, options?: RunOptions): Promise<RunResult> },
  source: Source,
  { client, ...options }: RunOptions & { client?: boolean } = {},
): Promise<Followed> {
  const seen = new Set([source.program])
  const followed = {
    program: source.program,
    titles: [] as string[],
    result: await session.run(source, options),
  }
  while (followed.titles.length < MOST_ROUNDS) {
    const first = followed.result.diagnostics.find(isError)
    const fix = (client && first?.otherFix) || first?.fix
    if (!fix || (fix.client && !client) || seen.has(fix.program)) break
    seen.add(fix.program)
    followed.program = fix.program
    followed.titles.push(fix.title)
    followed.result = await session.run({ ...source, program: fix.program }, options)
  }
  return followed
}
