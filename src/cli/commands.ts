// Every command and flag. A command's code is loaded when it is called, so that each starts quickly.
import { Command, InvalidArgumentError, Option } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { TARGETS } from '../emit/targets.ts'
import { RECIPIENTS } from '../formats/recipients.ts'
import { SUITE_IDS } from '../labs/benchmarks/suite.ts'
import type { BenchFlags } from './bench.ts'
import type { EmitFlags } from './emit.ts'
import { UsageError } from './errors.ts'
import type { ImportFlags } from './import.ts'
import type { RunFlags } from './run.ts'

/** Takes a command's exit status. */
type Finish = (status: number) => void

/** Fixed, since a browser keeps what it stores apart for each port. 5EA1 begins every SEAL file. */
const DEFAULT_PORT = 0x5ea1

const FORCE = 'replace files that are there already and differ'
const EXIT_STATUSES = 'Exit status: 0 fine, 1 the program or a file has an error, 2 wrong usage.'

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text)
  throw new InvalidArgumentError('A port is a number up to 65535.')
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

const targetOption = (flags: string, description: string): Option =>
  new Option(flags, description).choices(Object.keys(TARGETS))

function addServe(sealpad: Command): void {
  sealpad
    .command('serve')
    .description('serve the app on 127.0.0.1; this is what sealpad does without a command')
    .option('--port <number>', 'the port; 0 takes any free one', parsePort, DEFAULT_PORT)
    .action(async ({ port }: { port: number }) => {
      const { serve } = await import('./serve.ts')
      await serve(port)
    })
}

function addRun(sealpad: Command, finish: Finish): void {
  sealpad
    .command('run')
    .description('run a program; show its steps, outputs and diagnostics')
    .argument('<program.he>')
    .option('--json', 'print the report as JSON instead')
    .option('--fix', 'follow the fixes, and rewrite the file if they end in a right result')
    .option('--client', 'let those fixes move work to the client, which then sees more')
    .option('--calls', 'list every SEAL call, also of a line that has many')
    .option('--no-trace', 'skip measuring each step; outputs are still checked')
    .option('--save <folder>', 'write the parameters, keys and encrypted outputs')
    .option('--no-secret-key', 'leave the secret key out of those')
    .addOption(new Option('--for <library>', 'write them for it').choices(Object.keys(RECIPIENTS)))
    .option('--seeded', 'halve public keys and fresh ciphertexts')
    .option('--compression <method>', 'compress them with zstd or zlib')
    .option('--export <file>', 'write the outputs to a .csv or .json file')
    .option('--force', FORCE)
    .action(async (path: string, flags: RunFlags) => {
      const { runCommand } = await import('./run.ts')
      finish(await runCommand(path, flags))
    })
}

function addEmit(sealpad: Command, finish: Finish): void {
  sealpad
    .command('emit')
    .description('print one runnable file for a library')
    .argument('<program.he>')
    .addOption(targetOption('--target <target>', 'the library').makeOptionMandatory())
    .option('--out <folder>', 'write a project: source, manifest, data files and README')
    .option('--split', 'make that project a client and a server')
    .addOption(targetOption('--server-target <target>', "the server's library, if it is another"))
    .option('--force', FORCE)
    .action(async (path: string, flags: EmitFlags) => {
      const { emitCommand } = await import('./emit.ts')
      finish(await emitCommand(path, flags))
    })
}

function addImport(sealpad: Command, finish: Finish): void {
  sealpad
    .command('import')
    .description('write the program for a trained model')
    .argument('<model.onnx>')
    .requiredOption('--data <file>', 'a table or a .npy file, with a row for each sample')
    .requiredOption('--out <folder>', 'where program.he, the weights and the data go')
    .option('--range <low..high>', 'the range of all the data; otherwise each column gets its own')
    .option('--columns <list>', 'the columns of the table, such as "age,pay" or 1..30')
    .option('--client', 'let the client compute, and so see, hidden layers')
    .option('--replaceable', 'let a deployed server take the weights of a retrained model')
    .option('--run', 'also run it encrypted, and compare that with the model')
    .option('--force', FORCE)
    .action(async (path: string, flags: ImportFlags) => {
      const { importCommand } = await import('./import.ts')
      finish(await importCommand(path, flags))
    })
}

function addInspect(sealpad: Command, finish: Finish): void {
  sealpad
    .command('inspect')
    .description('say what each key, ciphertext or parameter file is')
    .argument('<file...>')
    .option('--json', 'print a line of JSON for each')
    .action(async (paths: string[], flags: { json?: boolean }) => {
      const { inspectCommand } = await import('./inspect.ts')
      finish(inspectCommand(paths, flags))
    })
}

function addBench(sealpad: Command, finish: Finish): void {
  sealpad
    .command('bench')
    .description(`time a suite beside its published table: ${SUITE_IDS.join(', ')}`)
    .argument('<suite>')
    .option('--quick', 'only the small parameters, and fewer batches')
    .option(
      '--only <words>',
      'only rows with these words, such as "ckks 8192"; may be repeated',
      collect,
    )
    .option('--list', 'list the rows instead')
    .addOption(new Option('--csv', 'print CSV instead of a table').conflicts('json'))
    .option('--json', 'print JSON instead of a table')
    .action(async (suite: string, flags: BenchFlags) => {
      const { benchCommand } = await import('./bench.ts')
      finish(await benchCommand(suite, flags))
    })
}

/** `sealpad --help` has the help of every command, so that all flags are on one page. */
function wholeHelp(sealpad: Command): string {
  const pages = sealpad.commands.map((command) => command.helpInformation())
  return ['', ...pages, EXIT_STATUSES].join('\n')
}

/** Without a command, Sealpad serves the app. */
export function withCommand(args: string[]): string[] {
  const [first = '--port'] = args
  if (first.endsWith('.he')) throw new UsageError(`Did you mean "sealpad run ${first}"?`)
  return first.startsWith('--port') ? ['serve', ...args] : args
}

export function commandLine(finish: Finish): Command {
  const sealpad = new Command('sealpad')
    .description('A sandbox for homomorphic encryption with Microsoft SEAL')
    .version(manifest.version, '--version')
    .helpCommand(false)
    .exitOverride()
    .showHelpAfterError('See sealpad --help.')
    .configureOutput({
      outputError: (message, write) => write(message.replace(/^error:/, 'sealpad:')),
    })
  for (const add of [addServe, addRun, addEmit, addImport, addInspect, addBench])
    add(sealpad, finish)
  return sealpad.addHelpText('after', () => wholeHelp(sealpad))
}
