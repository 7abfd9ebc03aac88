import type { Line } from '../dialect.ts'
import { linesOf, paragraphs } from '../lines.ts'
import type { Outline } from '../outline.ts'
import type { Stage } from '../stages.ts'
import { client } from './client.ts'
import { accountForInlining } from './inlining.ts'
import { inputExamples, inputGroups } from './inputs.ts'
import { supportFor } from './library.ts'
import type { Program } from './program.ts'
import { SEAL_VERSION } from './project.ts'
import { server } from './server.ts'
import { constants, setUp, toolsType } from './set-up.ts'
import { block, mentions, section } from './syntax.ts'
import { tablesFor } from './tables.ts'
import { whole } from './whole.ts'

/** Each header, and the names that call for it. */
const HEADERS = {
  algorithm: 'transform remove min find_if',
  cctype: 'tolower',
  cerrno: 'generic_category',
  charconv: 'from_chars',
  chrono: 'chrono',
  cmath: 'pow isfinite abs',
  complex: 'complex',
  csignal: 'signal',
  cstddef: 'size_t ptrdiff_t',
  cstdint: 'int64_t uint64_t',
  cstdlib: 'getenv',
  fstream: 'ifstream',
  iomanip: 'setprecision setw',
  iostream: 'cout cerr',
  iterator: 'istreambuf_iterator',
  limits: 'numeric_limits',
  list: 'list',
  map: 'map',
  memory: 'shared_ptr unique_ptr',
  mutex: 'mutex',
  random: 'uniform_int_distribution uniform_real_distribution',
  sstream: 'ostringstream istringstream',
  stdexcept: 'exception',
  string: 'string',
  string_view: 'string_view',
  system_error: 'system_error',
  thread: 'thread',
  utility: 'move',
  vector: 'vector',
}

const POSIX_HEADERS = ['netdb.h', 'netinet/in.h', 'poll.h', 'sys/socket.h', 'unistd.h']

function heading({ fileName, inProject, side }: Outline, mentioned: Set<string>): Line[] {
  const name = fileName.replace('.cpp', '')
  const what = side === 'whole' ? 'Generated' : `The ${side} of a program, generated`
  const standard = Object.entries(HEADERS)
    .filter(([, names]) => names.split(' ').some((one) => mentioned.has(`std::${one}`)))
    .map(([header]) => header)
  const includes = (headers: string[]): Line[] =>
    headers.map((header) => ({ text: `#include <${header}>` }))
  const building = inProject
    ? ['// README.md says how to build it.']
    : [
        '// With SEAL installed:',
        '//',
        `//   c++ -std=c++17 -O2 ${fileName} -o ${name} $(pkg-config --cflags --libs --static seal)`,
        '//',
      ]
  const opening = [
    `// ${what} by Sealpad for Microsoft SEAL ${SEAL_VERSION}, in C++17.`,
    ...building,
    '// Comments of the form "7 | …" quote the program that this was made from.',
    ...(mentioned.has('load_file') ? ['// Files are looked for in the current folder.'] : []),
  ]
  return paragraphs(
    linesOf(opening.join('\n')),
    includes(standard),
    includes(side === 'whole' ? [] : POSIX_HEADERS),
    includes(['seal/seal.h']),
  )
}

function main({ statements }: Program): Line[] {
  const report = linesOf(`std::cerr << "Error: " << error.what() << '\\n';\nreturn 1;`)
  return block('int main()', [
    ...block('try', statements),
    ...block('catch (const std::exception &error)', report),
    { text: 'return 0;' },
  ])
}

export function assemble(outline: Outline, walked: Record<Stage, Line[]>): Line[] {
  const bodies = {
    encrypt: accountForInlining(walked.encrypt, outline),
    evaluate: accountForInlining(walked.evaluate, outline),
    decrypt: accountForInlining(walked.decrypt, outline),
  }
  const program = { whole, client, server }[outline.side](outline, bodies)
  const examples = inputExamples(outline, inputGroups(outline))
  const code = [setUp(outline), program.sections, examples, main(program)]
  const support = supportFor(outline, code.flat())
  const mentioned = mentions([...code.flat(), ...support])
  const tables = tablesFor(outline, mentioned)
  const definitions = constants(outline, mentioned)
  for (const name of mentions([...definitions, ...tables.declarations])) mentioned.add(name)
  return paragraphs(
    heading(outline, mentioned),
    section('Parameters', definitions, toolsType(outline)),
    section('Support', support, tables.declarations),
    section('Set-up', code[0]),
    program.sections,
    section('Running it', examples, code[3]),
    section('Tables', tables.definitions),
  )
}
