import { glueOf } from '../halves/glue.ts'
import {
  giveBack,
  inParagraphs,
  type Declaration,
  type Module,
  type ProjectFile,
  type Section,
} from '../module/module.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import { Drivers, type Routines } from './drivers.ts'
import { inputsReadBy, isOwnTurn, shownIn, type Flow } from './flow.ts'
import { inputParameter, inputParts, rulesOf, type Argument } from './inputs.ts'
import type { Library, Workshop } from './library.ts'
import { outputType } from './outputs.ts'
import { roundFunctions } from './rounds.ts'
import { keysParameter, Turns } from './turns.ts'

/** A module, with the data files that lie beside it in a project. */
export interface Built {
  module: Module
  files: ProjectFile[]
}

function keyDeclarations({ printer, side }: Workshop, library: Library): Declaration[] {
  const { keys, tools, makeKeys, memory } = library
  const record: Declaration = { kind: 'record', name: 'Keys', fields: keys, role: 'class' }
  if (side === 'server') return [record]
  const only = library.hasOneKey && keys[0]
  const names = keys.map(({ name }) => ref(name))
  const all = only
    ? names[0]
    : {
        js: printer.record(keys.map(({ name }) => [name, ref(name)])),
        python: printer.call(ref('Keys'), ...names),
        cpp: printer.list(names.map(printer.moved)),
      }[printer.language]
  return [
    ...(only ? [] : [record]),
    {
      kind: 'function',
      name: printer.cased('generateKeys'),
      about: 'Runs on the client. A secret key stays there; the other keys may be sent to anyone.',
      parameters: [tools],
      returns: keysParameter(library).type,
      body: inParagraphs(makeKeys, [
        giveBack(
          memory === 'scope' && keys.length > 0 ? code`${ref('scope')}.handBack(${all})` : all,
        ),
      ]),
    },
  ]
}

/** The types of the lists that turns give, and of the function that carries them. */
function listTypes(workshop: Workshop, library: Library, hasRounds: boolean): Declaration[] {
  const { printer, side } = workshop
  const { language, listType } = printer
  const ciphertexts = listType(library.ciphertext)
  const saveable = library.memory === 'scope' ? ref('Saveable') : library.ciphertext
  const sent =
    side === 'client' ? listType(language === 'cpp' ? code`std::string` : saveable) : ciphertexts
  const pair = (name: string, fields: Record<string, Snippet>): Declaration => ({
    kind: 'record',
    name,
    role: 'dictionary',
    fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
  })
  const scope = library.memory === 'scope' ? code`, scope: ${ref('Scope')}` : ''
  const exchange = {
    js: code`export type Exchange = (stage: number, sent: ${sent}${scope}) => Promise<${ciphertexts}>`,
    python: code`Exchange = ${ref('Callable')}[[int, list], list]`,
    cpp: code`using Exchange = ${ref('Conversation')};`,
  }[language]
  const hasExchange = side === 'client' && (printer.typed || language === 'python')
  const sends = hasRounds && side !== 'server'
  const turnSent =
    side === 'client' && library.memory === 'scope'
      ? listType(code`(${saveable} & ${ref('Deletable')})`)
      : sent
  return [
    ...(sends ? [pair('Turn', { sent: turnSent, held: listType(ref('Tensor')) })] : []),
    ...(side === 'server' || (hasRounds && side === 'whole')
      ? [pair('Served', { results: ciphertexts, kept: ciphertexts })]
      : []),
    ...(hasExchange ? [{ kind: 'verbatim' as const, value: exchange }] : []),
  ]
}

function turnSections(
  workshop: Workshop,
  turns: Turns,
  outputs: Declaration[],
): [Section[], Routines] {
  if (turns.handovers.length > 1) {
    const { declarations, ...lists } = roundFunctions(workshop, turns)
    return [[{ title: 'Turns', declarations: [...outputs, ...declarations] }], lists]
  }
  const [encrypt, evaluate, decrypt] = ([0, 1, 2] as const).map((turn) =>
    isOwnTurn(workshop.side, turn) ? turns.onlyStage(turn) : null,
  )
  const section = (title: string, types: Declaration[], routine: typeof encrypt): Section => ({
    title,
    declarations: routine ? [...types, routine.declaration] : [],
  })
  const [encrypted, results] = [turns.record('request'), turns.record('response')]
  const sections = [
    section('Encryption', [encrypted], encrypt),
    section(
      'Evaluation',
      encrypt || workshop.side === 'whole' ? [results] : [encrypted, results],
      evaluate,
    ),
    section('Decryption', workshop.side === 'client' ? [results, ...outputs] : outputs, decrypt),
  ]
  return [sections, { encrypt, evaluate, decrypt }]
}

/** The module for one side of a program. `runtime` is what `runtimeOf` gave. */
export function buildProgram(
  workshop: Workshop,
  library: Library,
  flow: Flow,
  all: Argument[],
  runtime: string[],
): Built {
  const { printer, side, wire, tables, quotes, inProject } = workshop
  const { language } = printer
  const turns = new Turns(workshop, library, flow)
  const read = new Set(
    [...inputsReadBy(side, flow.nodes, shownIn(flow))].map((index) => all[index]),
  )
  const hasRows = [...read].some((one) => one.hasRows)
  const wanted = {
    secret: side === 'whole' ? [...read].some(({ secret }) => secret) : side === 'client',
    public: side !== 'whole' || turns.handovers.length > 1 || all.some(({ secret }) => !secret),
  }
  wanted.secret ||= side === 'whole' && turns.handovers.length > 1
  const groups = (['secret', 'public'] as const).filter((group) => wanted[group])
  const inputs = groups.map((group) => inputParts(workshop, group, all, read))

  const outputs = side === 'server' ? [] : [outputType(workshop, flow.outputs)]
  const [sections, routines] = turnSections(workshop, turns, outputs)
  const drivers = new Drivers(workshop, library, turns, routines)
  const loaders = inputs.flatMap((parts) => parts.loaders)
  const printing = printer.cased('printOutputs')

  let ending: Section
  let main: Snippet
  if (side === 'whole' || !wire) {
    const parameters = groups.map((group) => inputParameter(workshop, group))
    ending = {
      title: 'All together',
      declarations: [...drivers.run(flow, hasRows, parameters), ...loaders],
    }
    const loaded = groups.map(
      (group) => `${printer.cased(group === 'secret' ? 'loadSecretInputs' : 'loadPublicInputs')}()`,
    )
    const stream = language === 'cpp' ? 'std::cout, ' : ''
    main = code`${printing}(${stream}run(${loaded.join(', ')}))${language === 'cpp' ? ';' : ''}`
  } else {
    const publics = inputParameter(workshop, 'public')
    const shared: Declaration = {
      kind: 'function',
      name: printer.cased('sharedPublics'),
      about:
        'The public values that both sides read, as text. Halves with different ones refuse each other.',
      parameters: [publics],
      returns: code`${{ js: 'string', python: 'str', cpp: 'std::string' }[language]}`,
      body: [
        giveBack(
          wire.shared.length === 0
            ? code`${printer.string('')}`
            : printer.call(
                ref(printer.cased('canonicalText')),
                rulesOf(workshop, 'public'),
                ref(publics.name),
                printer.list(wire.shared.map(printer.string)),
              ),
        ),
      ],
    }
    const members =
      turns.handovers.length > 1
        ? undefined
        : { request: turns.membersOf('request'), response: turns.membersOf('response') }
    const { keys, modulusBits } = library
    const glue = glueOf(language, { side, wire, keys, typed: printer.typed, modulusBits, members })
    const own = side === 'client' ? drivers.converse(flow, hasRows) : [drivers.serve()]
    ending = {
      title: side === 'client' ? 'Talking to the server' : 'Serving',
      declarations: [...own, ...loaders, shared, { kind: 'verbatim', value: glue }],
    }
    main = code`${glue.main}`
  }
  if (side !== 'server') {
    // In a project, the argument --test compares the outputs with those of plain arithmetic.
    const test =
      inProject && language === 'cpp'
        ? code`${ref('is_test')}() = argc > 1 && ${ref('argv')}[1] == std::string("--test");\n`
        : ''
    main = { text: code`${test}${main}`.text, uses: [...code`${test}`.uses, printing] }
  }

  const setUp: Declaration = {
    kind: 'function',
    name: printer.cased('setUp'),
    about: 'Both sides call this. It is slow, so call it once and keep the result.',
    parameters: [],
    returns: library.tools.type,
    body: library.setUp,
  }
  const { heading, parameters, reexports, builds } = library
  const module: Module = {
    fileName: workshop.fileName,
    heading,
    runtime,
    parameters: { ...parameters, about: [quotes.opening.join('\n'), ...parameters.about] },
    sections: [
      { title: 'Set-up', declarations: [setUp, ...keyDeclarations(workshop, library)] },
      {
        title: 'Inputs',
        declarations: [
          ...inputs.flatMap(({ types }) => types),
          ...listTypes(workshop, library, turns.handovers.length > 1),
        ],
      },
      ...sections,
      ending,
    ],
    data: [...tables.declarations(), ...inputs.flatMap(({ data }) => data)],
    main,
    reexports,
    builds,
  }
  return { module, files: [...tables.files(), ...inputs.flatMap(({ files }) => files)] }
}
