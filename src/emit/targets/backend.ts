import type { Printer } from '../printers/printer.ts'
import type { Order } from '../program/library.ts'
import type { Built } from '../program/program.ts'

/** A library as its users install it. */
export interface Distribution {
  /** As in "generated for seal-python 4.4". */
  title: string
  /** With exact versions, for code that imports these libraries. */
  packages(libraries: Set<string>): string[]
  /** What whoever installs it should know. */
  notes: string[]
  /** In JavaScript, the versions of Node that it runs on. */
  node?: string
}

/** One target, for one job. */
export interface Backend extends Distribution {
  printer: Printer
  /** Throws a Refusal for a job that this target cannot do. Quick: all targets may be asked. */
  check(): void
  build(): Built
}

const ROLES = {
  whole: 'Generated',
  client: 'The client, generated',
  server: 'The server, generated',
}

/** The comment at the top of a file: what it is, and how to run it. */
export function headingOf(
  { side, fileName, inProject }: Order,
  { language, typed }: Printer,
  library: Distribution,
): (libraries: Set<string>) => string[] {
  const howToRun = (libraries: Set<string>): string[] => {
    const packages = library.packages(libraries).join(' ')
    const commands = {
      js: [
        `With Node ${library.node}:`,
        `npm install ${packages}${typed ? ' @types/node' : ''}`,
        `node ${fileName}`,
      ],
      python: ['With Python 3.11 or later:', `pip install ${packages}`, `python ${fileName}`],
      cpp: [
        'With SEAL installed:',
        `c++ -std=c++17 -O2 ${fileName} -o main $(pkg-config --cflags --libs --static seal)`,
      ],
    }[language]
    return [commands[0], '', ...commands.slice(1).map((command) => `    ${command}`), '']
  }
  return (libraries) => [
    `${ROLES[side]} by Sealpad for ${library.title}.`,
    ...(inProject ? ['README.md says how to run it.'] : howToRun(libraries)),
    ...library.notes,
    'Comments of the form "7 | …" quote the program that this was made from.',
  ]
}

/** A JavaScript library, with what the runtime turns out to import beside it. */
export const npmPackages =
  (library: string): Distribution['packages'] =>
  (libraries) => [
    library,
    ...(libraries.has('@noble/hashes/blake2.js') ? ['@noble/hashes@2.5.1'] : []),
  ]

/** A Python library, with what the runtime turns out to import beside it. */
export const pythonPackages =
  (library: string): Distribution['packages'] =>
  (libraries) => [
    library,
    'numpy==2.4.6',
    ...(libraries.has('zstandard') ? ['zstandard==0.26.0'] : []),
  ]
