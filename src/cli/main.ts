import { parseArgs, type ParseArgsOptionsConfig } from 'node:util'
import manifest from '../../package.json' with { type: 'json' }
import { SUITES } from '../labs/benchmarks/suites.ts'
import { TARGETS } from '../emit/targets.ts'
import { RECIPIENTS } from '../formats/recipients.ts'
import { nearest } from '../language/spelling.ts'
import { benchCommand } from './bench.ts'
import { emitCommand } from './emit.ts'
import { CommandError, UsageError } from './errors.ts'
import { inspectCommand } from './inspect.ts'
import { runCommand } from './run.ts'
import { DEFAULT_PORT, serve, ServeError } from './serve.ts'

const HELP = `Sealpad: a sandbox for homomorphic encryption with Microsoft SEAL

sealpad [--port N]               serve the app on 127.0.0.1, port ${DEFAULT_PORT}
sealpad run PROGRAM.he           run a program; show its steps, outputs and diagnostics
    --json                       print the report as JSON instead
    --fix                        follow the fixes, and rewrite the file if they end in a right result
    --calls                      list every SEAL call, also of a line that has many
    --no-trace                   skip measuring each step; outputs are still checked
    --save DIR                   write the parameters, keys and encrypted outputs
    --no-secret-key              leave the secret key out of those
    --for LIBRARY                write them for ${Object.keys(RECIPIENTS).join(', ')}
    --seeded                     halve public keys and fresh ciphertexts
    --compression zstd|zlib      compress them
    --export FILE                write the outputs to a .csv or .json file
sealpad emit PROGRAM.he --target T
                                 print one runnable file for a library. The targets:
                                 ${Object.keys(TARGETS).join(', ')}
    --out DIR                    write a project: source, manifest, data files and README
    --split                      make that project a client and a server
    --server-target T            give the server another target than the client
    --force                      replace files in DIR that differ
sealpad bench SUITE              time a suite beside its published table. The suites:
                                 ${SUITES.map(({ id }) => id).join(', ')}
    --quick                      only the small parameters, and fewer batches
    --only WORDS                 only the rows with these words, such as "ckks 8192"; may be repeated
    --list                       list the rows instead
    --csv, --json                print that instead of a table
sealpad inspect FILE... [--json] say what each key, ciphertext or parameter file is
sealpad --help, --version

Exit status: 0 fine, 1 the program or a file has an error, 2 wrong usage.
`

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const

type Flags<Options extends ParseArgsOptionsConfig> = ReturnType<
  typeof parseArgs<{ options: Options; allowPositionals: true }>
>['values']

/** The operands and the flags of a command. With `operand`, there must be at least one. */
function readAll<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  operand?: string,
): [string[], Flags<Options>] {
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
    if (operand && positionals.length === 0) throw new UsageError(`Name ${operand}.`)
    return [positionals, values]
  } catch (problem) {
    const { code, message } = problem as NodeJS.ErrnoException
    throw code?.startsWith('ERR_PARSE_ARGS')
      ? new UsageError(`${message.split('. ')[0]}.`)
      : problem
  }
}

/** The flags of a command, and its one operand if it takes one. */
function read<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  operand?: string,
): [string, Flags<Options>] {
  const [operands, flags] = readAll(args, options, operand)
  if (operands.length > (operand ? 1 : 0))
    throw new UsageError(`"${operands.at(-1)}" is one operand too many.`)
  return [operands[0], flags]
}

const COMMANDS: Record<string, (args: string[]) => number | Promise<number>> = {
  run: (args) =>
    runCommand(
      ...read(
        args,
        {
          json: flag,
          fix: flag,
          calls: flag,
          save: text,
          for: text,
          seeded: flag,
          compression: text,
          export: text,
          'no-trace': flag,
          'no-secret-key': flag,
        },
        'a program file',
      ),
    ),
  bench: (args) =>
    benchCommand(
      ...read(
        args,
        { quick: flag, only: { ...text, multiple: true }, list: flag, csv: flag, json: flag },
        'a suite',
      ),
    ),
  inspect: (args) => inspectCommand(...readAll(args, { json: flag }, 'a file')),
  emit: (args) =>
    emitCommand(
      ...read(
        args,
        { target: text, out: text, split: flag, 'server-target': text, force: flag },
        'a program file',
      ),
    ),
}

async function serveCommand(args: string[]): Promise<number> {
  const [, { port = String(DEFAULT_PORT) }] = read(args, { port: text })
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new UsageError(`The port must be a number up to 65535, not "${port}".`)
  await serve(Number(port))
  return 0
}

function dispatch(args: string[]): number | Promise<number> {
  const [name = '-', ...rest] = args
  const answer =
    args.includes('--help') || args.includes('-h')
      ? HELP
      : name === '--version'
        ? `${manifest.version}\n`
        : null
  if (answer) {
    process.stdout.write(answer)
    return 0
  }
  if (name.startsWith('-')) return serveCommand(args)
  if (Object.hasOwn(COMMANDS, name)) return COMMANDS[name](rest)
  const meant = name.endsWith('.he') ? `run ${name}` : nearest(name, Object.keys(COMMANDS))
  throw new UsageError(`There is no command "${name}".${meant ? ` Did you mean "${meant}"?` : ''}`)
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (problem: NodeJS.ErrnoException) => {
  if (problem.code !== 'EPIPE') throw problem
})

export async function main(args: string[]): Promise<number> {
  try {
    return await dispatch(args)
  } catch (problem) {
    const isUsage = problem instanceof UsageError
    if (!(isUsage || problem instanceof CommandError || problem instanceof ServeError))
      throw problem
    process.stderr.write(`sealpad: ${problem.message}${isUsage ? ' See sealpad --help.' : ''}\n`)
    return isUsage ? 2 : 1
  }
}
