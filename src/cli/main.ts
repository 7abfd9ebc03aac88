import { CommanderError } from 'commander'
import { commandLine, withCommand } from './commands.ts'
import { CommandError, UsageError } from './errors.ts'

const [FAILED, WRONG_USAGE] = [1, 2]

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (problem: NodeJS.ErrnoException) => {
  if (problem.code !== 'EPIPE') throw problem
})

/** Runs a command line, and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  let status = 0
  try {
    await commandLine((result) => (status = result)).parseAsync(withCommand(args), { from: 'user' })
    return status
  } catch (problem) {
    // Commander has printed its message, or the help that was asked for.
    if (problem instanceof CommanderError) return problem.exitCode === 0 ? 0 : WRONG_USAGE
    if (problem instanceof UsageError) {
      process.stderr.write(`sealpad: ${problem.message} See sealpad --help.\n`)
      return WRONG_USAGE
    }
    if (!(problem instanceof CommandError)) throw problem
    process.stderr.write(`sealpad: ${problem.message}\n`)
    return FAILED
  }
}
