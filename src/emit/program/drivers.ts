import { define, giveBack, namesUsedBy, perform } from '../module/module.ts'
import type { Declaration, FunctionDeclaration, Parameter, Statement } from '../module/module.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import type { Flow } from './flow.ts'
import { inputParameter, rulesOf } from './inputs.ts'
import type { Library, Workshop } from './library.ts'
import {
  keysParameter,
  pairOf,
  pairType,
  roundParameters,
  type Routine,
  type Turns,
} from './turns.ts'

/** The functions of each turn: three that take what they use, or tables of those for rounds. */
export type Routines =
  | { encrypt: Routine | null; evaluate: Routine | null; decrypt: Routine | null }
  | { clientTurns: Snippet; serverTurns: Snippet }

/** `run`, `converse` and `serve`, which call the functions of the turns in order. */
export class Drivers {
  private readonly workshop: Workshop
  private readonly library: Library
  private readonly turns: Turns
  private readonly routines: Routines
  private readonly secrets: Parameter
  private readonly publics: Parameter

  constructor(workshop: Workshop, library: Library, turns: Turns, routines: Routines) {
    this.workshop = workshop
    this.library = library
    this.turns = turns
    this.routines = routines
    this.secrets = inputParameter(workshop, 'secret')
    this.publics = inputParameter(workshop, 'public')
  }

  private adopted(call: Snippet): Snippet {
    return this.library.memory === 'scope' ? code`${ref('scope')}.adopt(${call})` : call
  }

  /** Makes these in turn, and keeps each that something later reads. */
  private inTurn(
    made: [name: string, call: Snippet | undefined][],
    rest: Statement[],
  ): Statement[] {
    return made.reduceRight((later, [name, call]) => {
      if (!call) return later
      const value = this.adopted(call)
      return [namesUsedBy(later).has(name) ? define(name, value) : perform(value), ...later]
    }, rest)
  }

  private exchange(stage: Snippet | number, sent: Snippet): Snippet {
    const { printer } = this.workshop
    const scope = this.library.memory === 'scope' ? [ref('scope')] : []
    const call = printer.call(ref('exchange'), stage, sent, ...scope)
    return printer.language === 'js' ? code`await ${call}` : call
  }

  private part(pair: string, position: 0 | 1, name: string): Snippet {
    return code`${ref(pair)}${this.workshop.printer.language === 'python' ? `[${position}]` : `.${name}`}`
  }

  /** One batch of inputs, through all rounds. */
  private rounds(clientTurns: Snippet, serverTurns: Snippet): Statement[] {
    const { printer, side } = this.workshop
    const { memory, ciphertext } = this.library
    const passing = (isServer: boolean): Snippet[] =>
      roundParameters(this.workshop, this.library, isServer).map(({ name }) => ref(name))
    const list = (name: string, item: Snippet): Statement => {
      return {
        kind: 'define',
        name,
        type: printer.listType(item),
        value: printer.list([]),
        changes: true,
      }
    }
    const set = (name: string, value: Snippet): Statement => ({
      kind: 'assign',
      target: ref(name),
      value,
    })
    const free = (...lists: Snippet[]): Statement[] =>
      memory === 'scope' ? [{ kind: 'release', values: [], lists }] : []
    const sent = this.part('turn', 0, 'sent')
    const serving = passing(true).with(2, sent)
    const trip =
      side === 'client'
        ? [
            ...free(ref('received')),
            set('received', this.exchange(ref('stage'), sent)),
            ...free(sent),
          ]
        : [
            define(
              'served',
              this.adopted(printer.call(code`${serverTurns}[${ref('stage')}]`, ...serving)),
            ),
            ...free(ref('received'), ref('kept'), sent),
            set('received', this.part('served', 0, 'results')),
            set('kept', this.part('served', 1, 'kept')),
          ]
    const body = [
      define(
        'turn',
        this.adopted(printer.call(code`${clientTurns}[${ref('stage')}]`, ...passing(false))),
      ),
      set('held', this.part('turn', 1, 'held')),
      ...trip,
    ]
    return [
      list('received', ciphertext),
      list('held', ref('Tensor')),
      ...(side === 'client' ? [] : [list('kept', ciphertext)]),
      { kind: 'count', name: 'stage', count: this.turns.handovers.length, body },
      giveBack(printer.call(ref(printer.cased('decryptOutputs')), ...passing(false))),
    ]
  }

  private unpacked(which: 'request' | 'response', name: string, type: string): Statement {
    const { printer } = this.workshop
    const members = this.turns.membersOf(which)
    const value = printer.record(
      members.map((member, i) => [member, code`${ref('received')}[${i}]`]),
    )
    return { kind: 'define', name, value, ...(printer.language === 'cpp' && { type: ref(type) }) }
  }

  private oneBatch(): Statement[] {
    const { routines, workshop } = this
    const { printer } = workshop
    if ('clientTurns' in routines) return this.rounds(routines.clientTurns, routines.serverTurns)
    const ending = routines.decrypt ? [giveBack(routines.decrypt.call)] : []
    const encrypted: [string, Snippet | undefined] = ['encrypted', routines.encrypt?.call]
    if (workshop.side === 'whole')
      return this.inTurn([encrypted, ['results', routines.evaluate?.call]], ending)
    const sent = this.turns.membersOf('request').map((member) => {
      const value = printer.field(ref('encrypted'), member)
      return printer.language === 'cpp' ? printer.call(ref('saved_object'), value) : value
    })
    const trip = this.exchange(0, printer.list(sent))
    const receiving = namesUsedBy(ending).has('results')
      ? [define('received', trip), this.unpacked('response', 'results', 'Results')]
      : [perform(trip)]
    return this.inTurn([encrypted], [...receiving, ...ending])
  }

  /** The statements for all rows, and the function for one batch of them if there can be several. */
  private allRows(flow: Flow, hasRows: boolean, given: Parameter[]): [Statement[], Declaration[]] {
    if (!hasRows) return [this.oneBatch(), []]
    const { printer, side } = this.workshop
    const waits = side === 'client' && printer.language === 'js'
    const returns = printer.recordType('Outputs')
    const body = this.oneBatch()
    const { fallback: _, ...publics } = this.publics
    const parameters = [...given, this.secrets, publics].filter(({ name }) =>
      namesUsedBy(body).has(name),
    )
    const name = printer.cased('runBatch')
    const call = printer.call(
      ref(name),
      ...parameters.map((one) => ref(one === this.secrets ? 'batch' : one.name)),
    )
    const all = [rulesOf(this.workshop, 'secret'), ref(this.secrets.name)]
    const byRow = printer.list(
      flow.outputs.filter((output) => output.hasRows).map((output) => printer.string(output.name)),
    )
    const statements: Statement[] = [
      { kind: 'define', name: 'answers', type: printer.listType(returns), value: printer.list([]) },
      {
        kind: 'each',
        name: 'batch',
        list: printer.call(ref(printer.cased('batchesOf')), ...all),
        body: [{ kind: 'append', list: ref('answers'), value: waits ? code`await ${call}` : call }],
      },
      giveBack(printer.call(ref(printer.cased('joinRows')), ...all, ref('answers'), byRow)),
    ]
    const about = 'As many rows as the program was compiled for.'
    return [
      statements,
      [{ kind: 'function', name, about, parameters, returns, body, ...(waits && { waits }) }],
    ]
  }

  run(flow: Flow, hasRows: boolean, parameters: Parameter[]): Declaration[] {
    const { printer } = this.workshop
    const { tools, makeKeys } = this.library
    const [work, others] = this.allRows(flow, hasRows, [tools, keysParameter(this.library)])
    const generating = printer.call(ref(printer.cased('generateKeys')), ref(tools.name))
    const wantsKeys = makeKeys.length > 0 || namesUsedBy(work).has('keys')
    const body = this.inTurn(
      [
        [tools.name, code`${ref(printer.cased('setUp'))}()`],
        ['keys', wantsKeys ? generating : undefined],
      ],
      work,
    )
    const about =
      'Both sides in one process. "sealpad emit --split" makes a client and a server of them.'
    return [
      ...others,
      {
        kind: 'function',
        name: 'run',
        about,
        parameters,
        returns: printer.recordType('Outputs'),
        body,
      },
    ]
  }

  converse(flow: Flow, hasRows: boolean): Declaration[] {
    const { printer } = this.workshop
    const given = [
      this.library.tools,
      keysParameter(this.library),
      { name: 'exchange', type: ref('Exchange') },
    ]
    const [body, others] = this.allRows(flow, hasRows, given)
    const converse: FunctionDeclaration = {
      kind: 'function',
      name: 'converse',
      about:
        'From the inputs to the outputs. `exchange` takes each message to the server, and brings its answer.',
      parameters: [...given, this.secrets, this.publics],
      returns: printer.recordType('Outputs'),
      body,
      ...(printer.language === 'js' && { waits: true }),
    }
    return [...others, converse]
  }

  serve(): Declaration {
    const { routines, workshop } = this
    const { printer } = workshop
    const parameters = roundParameters(workshop, this.library, true)
    const counter = { js: 'number', python: 'int', cpp: 'std::size_t' }[printer.language]
    const oneStage = (evaluate: Routine | null): Statement[] => {
      const results = this.turns
        .membersOf('response')
        .map((member) => printer.moved(printer.field(ref('results'), member)))
      const call = evaluate?.call ?? printer.record([])
      return [
        ...(call.uses.includes('encrypted')
          ? [this.unpacked('request', 'encrypted', 'Encrypted')]
          : []),
        results.length > 0 ? define('results', call) : perform(call),
        giveBack(pairOf(workshop, 'results', printer.list(results), 'kept', printer.list([]))),
      ]
    }
    return {
      kind: 'function',
      name: 'serve',
      about: 'Answers one message. It gives the results, and what to keep until the next stage.',
      parameters: parameters.toSpliced(2, 0, { name: 'stage', type: code`${counter}` }),
      returns: pairType(workshop, true),
      body:
        'serverTurns' in routines
          ? [
              giveBack(
                printer.call(
                  code`${routines.serverTurns}[${ref('stage')}]`,
                  ...parameters.map(({ name }) => ref(name)),
                ),
              ),
            ]
          : oneStage(routines.evaluate),
    }
  }
}
