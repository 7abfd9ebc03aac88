import { giveBack, inParagraphs, namesUsedBy } from '../module/module.ts'
import type { Declaration, FunctionDeclaration, Parameter, Statement } from '../module/module.ts'
import { code, ref, type Snippet } from '../module/snippet.ts'
import { Body, homesInList, type Home } from './body.ts'
import { handoversOf, shownIn, workOf, type Flow, type Handover } from './flow.ts'
import { inputParameter } from './inputs.ts'
import type { Library, Workshop } from './library.ts'
import { returnOutputs } from './outputs.ts'

/** A function of the module, with what its callers pass. */
export interface Routine {
  declaration: FunctionDeclaration
  call: Snippet
}

const ABOUT = {
  encryptInputs: 'Runs on the client, and gives what the server gets.',
  evaluate: 'The computation. It needs no secret key, so a server can run it.',
  evaluateAlone:
    'The computation. It decrypts along the way, so only the owner of the secret key can run it.',
  takeTurn: 'Runs on the client, between two messages.',
  decryptOutputs: 'Runs on the client, and gives the outputs.',
}

export const keysParameter = ({ keys, hasOneKey }: Library): Parameter => ({
  name: 'keys',
  type: hasOneKey ? keys[0].type : ref('Keys'),
})

const keyIn = ({ hasOneKey }: Library, name: string): Snippet =>
  hasOneKey ? ref('keys') : code`${ref('keys')}.${name}`

/** Up to so many items of a list get a name each. */
const MOST_NAMED = 6

/** The function for each turn of the client and the server. */
export class Turns {
  readonly handovers: Handover[]
  readonly work: number[][]
  private readonly workshop: Workshop
  private readonly library: Library
  private readonly flow: Flow
  /** In a program of one stage: the member of `Encrypted` or `Results` for each node. */
  private readonly members = new Map<number, string>()

  constructor(workshop: Workshop, library: Library, flow: Flow) {
    this.workshop = workshop
    this.library = library
    this.flow = flow
    const shown = shownIn(flow)
    this.handovers = handoversOf(flow.nodes, shown)
    this.work = workOf(flow.nodes, shown)
    const namer = workshop.namer.inner()
    const [{ request, response }] = this.handovers
    for (const index of new Set([...request, ...response])) {
      const { name, noun } = flow.nodes[index]
      this.members.set(
        index,
        name === undefined ? namer.invent(workshop.printer.cased(noun)) : namer.user(name),
      )
    }
  }

  membersOf(which: 'request' | 'response'): string[] {
    return this.handovers[0][which].map((index) => this.members.get(index) ?? '')
  }

  /** `Encrypted` or `Results`. */
  record(which: 'request' | 'response'): Declaration {
    const { nodes } = this.flow
    const names = this.membersOf(which)
    const fields = this.handovers[0][which].map((index, i) => {
      const isReceived =
        nodes[index].holds === 'ciphertext' && nodes[index].turn === 0 && which === 'response'
      return { name: names[i], type: isReceived ? this.library.ciphertext : nodes[index].type }
    })
    return {
      kind: 'record',
      name: which === 'request' ? 'Encrypted' : 'Results',
      fields,
      role: 'dictionary',
    }
  }

  /** In a program of one stage. It takes only what it uses, and is null if it has nothing to do. */
  onlyStage(turn: 0 | 1 | 2): Routine | null {
    const { printer, namer: outer } = this.workshop
    const { tools, keys, keysInRecord } = this.library
    const [{ request, response }] = this.handovers
    const [taken, handed] = [[[], request, response][turn], [request, response, []][turn]]
    if (turn < 2 && this.work[turn].length + handed.length === 0) return null

    const namer = outer.inner()
    const names = taken.map((index) => namer.take(this.members.get(index) ?? ''))
    const given = new Map(
      taken.map((index, i): [number, Home] => [index, { value: ref(names[i]), isOwn: false }]),
    )
    const body = this.bodyOf(
      turn,
      new Body(this.workshop, this.library, this.flow, namer, given),
      handed,
      (valueOf) =>
        printer.record(handed.map((index) => [this.members.get(index) ?? '', valueOf(index)])),
    )

    const used = namesUsedBy(body)
    const passed: [Parameter, Snippet][] = []
    const pass = (parameter: Parameter, argument = ref(parameter.name)): void =>
      void passed.push([parameter, argument])
    if (used.has(tools.name)) pass(tools)
    const ownKeys = keys.filter(({ name }) => used.has(name))
    if (!keysInRecord) for (const key of ownKeys) pass(key, keyIn(this.library, key.name))
    else if (ownKeys.length > 0) {
      const fields = ownKeys.map(({ name }) => name)
      pass({
        name: 'keys',
        fields,
        type: code`Pick<${ref('Keys')}, ${fields.map(printer.string).join(' | ')}>`,
      })
    }
    const fields = names.filter((name) => used.has(name))
    const [holder, type] = turn === 1 ? ['encrypted', 'Encrypted'] : ['results', 'Results']
    if (fields.length > 0) pass({ name: holder, type: printer.recordType(type), fields })
    for (const group of ['secret', 'public'] as const) {
      const parameter = inputParameter(this.workshop, group)
      if (used.has(parameter.name)) pass(parameter)
    }

    const decrypts = turn === 1 && ownKeys.some(({ kind }) => kind === 'secretKey')
    const role = (['encryptInputs', 'evaluate', 'decryptOutputs'] as const)[turn]
    const name = printer.cased(role)
    const declaration: FunctionDeclaration = {
      kind: 'function',
      name,
      about: this.about(decrypts ? 'evaluateAlone' : role),
      parameters: passed.map(([parameter]) => parameter),
      returns: printer.recordType(['Encrypted', 'Results', 'Outputs'][turn]),
      body,
    }
    return { declaration, call: printer.call(ref(name), ...passed.map(([, argument]) => argument)) }
  }

  /** In a program with rounds. All turns of a side take and give the same, so that a loop can call them. */
  ofRound(turn: number): FunctionDeclaration {
    const { workshop, library, handovers, flow } = this
    const { printer } = workshop
    const isServer = turn % 2 === 1
    const stage = Math.floor(turn / 2)
    const [earlier, now] = [stage > 0 ? handovers.at(stage - 1) : undefined, handovers.at(stage)]
    const [received, stored] = isServer
      ? [now?.request, earlier?.kept]
      : [earlier?.response, earlier?.held]
    const [sent = [], later = []] = isServer
      ? [now?.response, now?.kept]
      : [now?.request, now?.held]
    const store = isServer ? 'kept' : 'held'

    const namer = workshop.namer.inner()
    const given = new Map<number, Home>()
    const aliases: (Statement & { kind: 'alias' })[] = []
    for (const [list, items = []] of [
      ['received', received],
      [store, stored],
    ] as const) {
      homesInList(list, items.length, false).forEach((home, i) => {
        const { name } = flow.nodes[items[i]]
        const alias = name !== undefined && items.length <= MOST_NAMED ? namer.user(name) : null
        if (alias) aliases.push({ kind: 'alias', name: alias, value: home.value })
        given.set(items[i], alias ? { value: ref(alias), isOwn: false } : home)
      })
    }
    const isSaved = printer.language === 'cpp' && workshop.side === 'client'
    const work = this.bodyOf(
      turn,
      new Body(workshop, library, flow, namer, given),
      [...sent, ...later],
      (valueOf) => {
        const leaving = (index: number): Snippet => {
          if (isSaved) return printer.call(ref('saved_object'), valueOf(index, true))
          return valueOf(index, later.includes(index))
        }
        return pairOf(
          workshop,
          isServer ? 'results' : 'sent',
          printer.list(sent.map(leaving)),
          store,
          printer.list(later.map((index) => valueOf(index))),
        )
      },
    )
    const used = namesUsedBy(work)
    const keys = library.keys.map(({ name }) => ({
      kind: 'alias' as const,
      name,
      value: keyIn(library, name),
    }))
    const role = isServer
      ? 'evaluate'
      : turn === 0
        ? 'encryptInputs'
        : now
          ? 'takeTurn'
          : 'decryptOutputs'
    return {
      kind: 'function',
      name: printer.cased(role),
      about: this.about(role),
      parameters: roundParameters(workshop, library, isServer),
      returns: now ? pairType(workshop, isServer) : printer.recordType('Outputs'),
      body: inParagraphs(
        [...keys, ...aliases].filter(({ name }) => used.has(name)),
        work,
      ),
    }
  }

  private about(role: keyof typeof ABOUT): string {
    return [ABOUT[role], role === 'decryptOutputs' && this.library.warning]
      .filter(Boolean)
      .join(' ')
  }

  /** `result` is what it gives, unless it is the last turn. The caller owns what is handed on. */
  private bodyOf(
    turn: number,
    body: Body,
    handed: number[],
    result: (valueOf: (node: number, isNeededAgain?: boolean) => Snippet) => Snippet,
  ): Statement[] {
    const { workshop, library, flow } = this
    const isLast = turn === this.work.length - 1
    const shown = shownIn(flow)
    const calls = body.write(this.work[turn], isLast ? shown : handed)
    const isScoped = library.memory === 'scope'
    const handedOn = (index: number, isNeededAgain = false): Snippet => {
      const { value, isOwn } = body.homeOf(index)
      const isObject = ['ciphertext', 'plaintext'].includes(flow.nodes[index].holds)
      if (isScoped && isObject && (!isOwn || isNeededAgain))
        return code`${ref('scope')}.copy(${value})`
      return isOwn && !isNeededAgain ? workshop.printer.moved(value) : value
    }
    const giving = (value: Snippet): Snippet =>
      isScoped ? code`${ref('scope')}.handBack(${value})` : value
    const ending = isLast
      ? returnOutputs(workshop, flow.outputs, (index) => body.homeOf(index).value)
      : [giveBack(giving(result(handedOn)))]
    const used = namesUsedBy([...calls, ...ending])
    const locals = library.locals
      .filter(({ name }) => used.has(name))
      .map(({ declare }) => declare(used))
    return inParagraphs(locals, calls, ending)
  }
}

/** Two lists: a record, or in Python a tuple. */
export function pairOf(
  { printer }: Workshop,
  a: string,
  first: Snippet,
  b: string,
  second: Snippet,
): Snippet {
  return printer.language === 'python'
    ? code`${first}, ${second}`
    : printer.record([
        [a, first],
        [b, second],
      ])
}

export function pairType({ printer }: Workshop, isServer: boolean): Snippet {
  if (printer.language === 'python') return code`tuple[list, list]`
  return ref(isServer ? 'Served' : 'Turn')
}

/** What every turn of one side takes in a program with rounds. */
export function roundParameters(
  workshop: Workshop,
  library: Library,
  isServer: boolean,
): Parameter[] {
  const { tools, ciphertext } = library
  const { listType } = workshop.printer
  const { fallback: _, ...publics } = inputParameter(workshop, 'public')
  return [
    tools,
    keysParameter(library),
    { name: 'received', type: listType(ciphertext) },
    isServer
      ? { name: 'kept', type: listType(ciphertext) }
      : { name: 'held', type: listType(ref('Tensor')) },
    ...(isServer ? [] : [inputParameter(workshop, 'secret')]),
    publics,
  ]
}
