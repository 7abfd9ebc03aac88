import { halfRuntime } from '../halves/glue.ts'
import { namesIn } from '../module/link.ts'
import { Namer } from '../module/names.ts'
import type { Printer } from '../printers/printer.ts'
import { isOwnTurn, shownIn, workOf, type Graph } from './flow.ts'
import type { Order, Workshop } from './library.ts'
import { Quotes } from './quotes.ts'
import { Tables } from './tables.ts'

/** What the functions of every module call their own things, in camel case. */
const OWN_NAMES = `setUp generateKeys encryptInputs evaluate decryptOutputs takeTurn run runBatch converse serve
  loadSecretInputs loadPublicInputs sharedPublics printOutputs tools keys scope encrypted results outputs
  received kept held secretInputs publicInputs connect createService createApp loadKeys answer answerStage
  runService`
const OWN_TYPES = `Tools Keys Encrypted Results Outputs SecretInputs PublicInputs Turn Served Exchange Client
  Session Remote TABLES_JSON PUBLIC_INPUTS_JSON example_secret_inputs example_public_inputs`
const OWN_CONSTANTS =
  'secret_inputs public_inputs secret_rules public_rules tables client_turns server_turns wire'

const wordsOf = (text: string): string[] => text.split(/\s+/)

/** The lines that a half may quote: its own. Any other may hold the other half's data. */
function linesOfSide({ side }: Order, { vertices, outputs }: Graph): Set<number> | null {
  if (side === 'whole') return null
  const [own, others] = [new Set(outputs.map(({ span }) => span.line)), new Set<number>()]
  workOf(vertices, shownIn({ outputs })).forEach((work, turn) => {
    for (const { span, hasData } of work.map((index) => vertices[index])) {
      if (isOwnTurn(side, turn)) own.add(span.line)
      else if (hasData) others.add(span.line)
    }
  })
  return new Set([...own].filter((line) => !others.has(line)))
}

/** The runtime files of a module: those of every program, then its library's, then a half's. */
export function runtimeOf({ wire, inProject }: Order, printer: Printer, stems: string[]): string[] {
  const common = printer.language === 'cpp' ? ['tensors', 'json'] : ['tensors']
  // A single file needs no package for its hash, and the client of a project may run in a browser.
  const hash = printer.language === 'js' ? [inProject ? 'hash' : 'node-hash'] : []
  const own = [
    ...common,
    'inputs',
    ...hash,
    'text',
    'outputs',
    inProject ? 'self-test' : 'printing',
    'arrays',
    ...stems,
  ].map(printer.runtimePath)
  const transport = wire ? halfRuntime(printer.language, wire.family) : []
  return [...own, ...transport.map((path) => (printer.typed ? path : path.replace(/\.ts$/, '.js')))]
}

/** `reserved` are the names that the library's code uses, beside those of `runtime`. */
export function workshopFor(
  order: Order,
  printer: Printer,
  graph: Graph,
  runtime: string[],
  reserved: string[],
): Workshop {
  const { vertices, outputs } = graph
  const constants = wordsOf(OWN_CONSTANTS).map((name) =>
    printer.language === 'cpp' ? name : name.toUpperCase(),
  )
  const names = [
    ...printer.keywords,
    ...wordsOf(OWN_NAMES).map(printer.cased),
    ...wordsOf(OWN_TYPES),
    ...constants,
    ...namesIn([printer.runtimePath('parameters'), ...runtime]),
    ...reserved,
  ]
  const userNames = [...vertices, ...outputs].flatMap(({ name }) => name ?? [])
  const namer = new Namer({ reserved: new Set(names), identifier: printer.identifier }, userNames)
  const anchors = [...vertices.filter(({ input }) => input === undefined), ...outputs].map(
    ({ span }) => span.line,
  )
  const quotes = new Quotes(order.program, new Set(anchors), linesOfSide(order, graph))
  return { ...order, printer, namer, quotes, tables: new Tables(printer, namer, order.inProject) }
}
