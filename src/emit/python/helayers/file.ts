import { flatten } from '../../../primitives/flat.ts'
import type { NodeOf } from '../../../model/circuit.ts'
import type { Span } from '../../../model/diagnostic.ts'
import type { Job } from '../../backend.ts'
import { caveatComment } from '../../caveats.ts'
import type { Line } from '../../dialect.ts'
import { linesOf, paragraphs } from '../../lines.ts'
import { Namer } from '../../names.ts'
import { Quotes } from '../../quotes.ts'
import { checked, holdersOf, inputExamples, inputSupport, type Field } from '../inputs.ts'
import { vectorLiteral } from '../literals.ts'
import { IMPORTED_NAMES, moduleOf, type Distribution, NUMPY } from '../module.ts'
import {
  CKKS_WARNING,
  clearLiteral,
  OUTPUT_SUPPORT,
  printOutputs,
  returnOutputs,
  shapedFrom,
} from '../outputs.ts'
import {
  blocks,
  comment,
  def,
  identifier,
  indented,
  KEYWORDS,
  list,
  mentions,
  prose,
  quoted,
  rule,
  section,
} from '../syntax.ts'
import { Tables } from '../tables.ts'
import { Evaluation, valuesOf } from './evaluation.ts'
import type { Layout } from './layout.ts'
import type { Requirement } from './requirement.ts'
import { supportFor } from './support.ts'

export const DISTRIBUTION: Distribution = {
  title: 'HElayers 1.5',
  requirements: ['pyhelayers==1.5.5.4', NUMPY],
  notes: ["pyhelayers is IBM's community edition, licensed for non-commercial use only."],
}

const OWN_NAMES = `SLOTS WIDTH SECRET_INPUTS he encoder functions encrypted results secret_inputs
  values checked`.split(/\s+/)

const RESERVED = new Set([
  ...KEYWORDS,
  ...OWN_NAMES,
  ...IMPORTED_NAMES,
  ...Object.keys({ ...supportFor(false), ...OUTPUT_SUPPORT }),
])

const CONTEXT = 'he: pyhelayers.HeContext'

function setUp(job: Job, layout: Layout, requirement: Requirement, quotes: Quotes): Line[] {
  const { slots, depth, fractionBits, integerBits, security } = requirement
  const { width, rotationSteps, conjugates } = layout
  const { bits } = job.compiled.prepared.precision
  const constants = [
    prose(`CKKS computes on approximate numbers. A ciphertext has this many slots.`),
    `SLOTS = ${slots}`,
    prose(
      'A scalar fills all slots. A vector is padded with zeros to this width and repeated, so that a rotation wraps around there.',
    ),
    `WIDTH = ${width}`,
  ]
  const rotations =
    rotationSteps.length === 0
      ? ['allowed.rotate = pyhelayers.RotationSetType.NO_ROTATIONS']
      : [
          'allowed.rotate = pyhelayers.RotationSetType.CUSTOM_ROTATIONS',
          `allowed.set_rotation_steps([${rotationSteps.join(', ')}])  # others are made of these`,
        ]
  const body = `requirement = pyhelayers.HeConfigRequirement(
    num_slots=SLOTS,
    multiplication_depth=${depth},  # products in a row, and any levels that large values need
    fractional_part_precision=${fractionBits},  # the scale: enough for ${bits} bits in the outputs
    integer_part_precision=${integerBits},  # room before the point on the last level
    security_level=${security},
)
allowed = requirement.public_functions
${rotations.join('\n')}
allowed.conjugate = pyhelayers.ConjugationSupport.${conjugates ? 'TRUE' : 'FALSE'}
return requirement`
  return blocks(
    paragraphs(
      caveatComment(job, prose),
      rule('Set-up'),
      quotes.opening.map((quote) => ({ text: comment(quote) })),
      linesOf(constants.join('\n')),
    ),
    def({
      name: 'set_up',
      parameters: [],
      returns: 'pyhelayers.HeConfigRequirement',
      about:
        'What the program needs, for any data in range. HElayers picks the primes, and rescales and relinearizes by itself, so they differ from those that Sealpad shows.',
      body: linesOf(body),
    }),
    section(
      'Keys',
      def({
        name: 'generate_keys',
        parameters: ['requirement: pyhelayers.HeConfigRequirement'],
        returns: 'pyhelayers.HeContext',
        about:
          'Runs on the client. The context holds the secret key, which save_to_buffer leaves out.',
        body: linesOf('he = pyhelayers.SealCkksContext()\nhe.init(requirement)\nreturn he'),
      }),
    ),
  )
}

const MOST_LINKED_LINES = 64

/** Lines under the source that they came from, and linked to that line's steps in the plan. */
function quoter({ plan }: Job, quotes: Quotes): (parts: [Span, string[]][]) => Line[] {
  const stepsByLine = new Map(plan.steps.map(({ span }): [number, number[]] => [span.line, []]))
  plan.steps.forEach(({ span }, step) => stepsByLine.get(span.line)!.push(step))
  const linked = new Map<number, number>()
  return (parts) =>
    parts.flatMap(([span, rows], i) => {
      const count = linked.get(span.line) ?? 0
      linked.set(span.line, count + rows.length)
      const covers = count < MOST_LINKED_LINES ? stepsByLine.get(span.line) : undefined
      const heading =
        span.line === parts[i - 1]?.[0].line
          ? []
          : [...(i > 0 ? [''] : []), ...quotes.at(span).map(comment)]
      return [...heading.map((text) => ({ text })), ...rows.map((text) => ({ text, covers }))]
    })
}

const LOCALS = { encoder: 'Encoder', functions: 'FunctionEvaluator' }

/** The first lines of a stage: what its body mentions of `received` and of HElayers' tools. */
function opening(body: Line[], holder: string, received: string[]): Line[] {
  const mentioned = mentions(body)
  const values = received.map((name) => [name, `${holder}[${quoted(name)}]`])
  const tools = Object.entries(LOCALS).map(([name, type]) => [name, `pyhelayers.${type}(he)`])
  return [...values, ...tools]
    .filter(([name]) => mentioned.has(name))
    .map(([name, value]) => ({ text: `${name} = ${value}` }))
}

function handBack(variables: string[]): Line[] {
  const entries = [...new Set(variables)].map((name) => `${quoted(name)}: ${name}`)
  return linesOf(`return ${list('{', entries, '}')}`)
}

export function source(job: Job, layout: Layout, requirement: Requirement): Line[] {
  const { prepared } = job.compiled
  const { nodes, inputs, outputs: all } = prepared.circuit
  const outputs = [...new Map(all.map((output) => [output.name, output])).values()]
  const names = [...nodes, ...all].flatMap(({ name }) => name ?? [])
  const namer = new Namer({ reserved: RESERVED, identifier }, names)
  const tables = new Tables(namer)
  const quotes = new Quotes(job.program, job.plan, null)
  const quoting = quoter(job, quotes)
  const evaluation = new Evaluation(
    { ...prepared, circuit: flatten(prepared.circuit) },
    layout,
    namer,
    tables,
  )
  const { variables } = evaluation

  const fieldNames = new Namer({ reserved: new Set(), identifier }, names)
  const fields: Field[] = []
  const encrypt = (node: NodeOf<'input' | 'constant'>, index: number): string[] => {
    const input = node.data.input && inputs[node.data.input.index]
    if (input) fields.push({ input, field: fieldNames.user(input.name) })
    const values = input
      ? checked(fields.at(-1)!, 'ckks')
      : tables.refer(vectorLiteral(valuesOf(node)))
    const filled = node.shape.length === 0 ? 'values * WIDTH' : 'values'
    return [`values = ${values}`, `${variables[index]} = encoder.encode_encrypt(tiled(${filled}))`]
  }
  const [encryptions, computations]: [Span, string[]][][] = [[], []]
  for (const index of layout.live) {
    const node = nodes[index]
    if (node.kind === 'input') encryptions.push([node.span, encrypt(node, index)])
    else computations.push([node.span, evaluation.spell(index)])
  }
  const fresh = layout.live.filter((i) => nodes[i].kind === 'input').map((i) => variables[i])
  const results = [...new Set(outputs.flatMap(({ node }) => variables[node] ?? []))]
  const encryption = paragraphs(quoting(encryptions), handBack(fresh))
  const computation = paragraphs(quoting(computations), handBack(results))

  const shown = outputs.map(({ name, span, node: index }) => {
    const node = nodes[index]
    const decrypted = `encoder.decrypt_decode_${node.complex ? 'complex' : 'double'}(${variables[index]}).tolist()`
    const expression =
      node.kind === 'constant'
        ? clearLiteral(valuesOf(node), node.shape)
        : shapedFrom(decrypted, node.shape)
    return { name, span, expression }
  })
  const decryption = returnOutputs(shown, quotes)

  const holders = holdersOf(fields)
  const stage = (
    name: string,
    taken: string[],
    about: string,
    body: Line[],
    received: string[] = [],
  ): Line[] =>
    def({
      name,
      parameters: [CONTEXT, ...taken.map((holder) => `${holder}: dict`)],
      returns: 'dict',
      about,
      body: paragraphs(opening(body, taken[0], received), body),
    })
  const run = def({
    name: 'run',
    parameters: holders.map((holder) => `${holder}: dict`),
    returns: 'dict',
    about: 'Both sides in one process. Between two, use save_to_buffer and load_from_buffer.',
    body: linesOf(`he = generate_keys(set_up())
encrypted = encrypt_inputs(${['he', ...holders].join(', ')})
results = evaluate(he, encrypted)
return decrypt_outputs(he, results)`),
  })
  const about = {
    encryption: 'Runs on the client, and gives what the server gets.',
    evaluation: 'The computation. It needs no secret key, so a server can run it.',
    decryption: `Runs on the client, and gives the outputs. ${CKKS_WARNING}`,
  }
  const program = blocks(
    setUp(job, layout, requirement, quotes),
    section('Encryption', stage('encrypt_inputs', holders, about.encryption, encryption)),
    section('Evaluation', stage('evaluate', ['encrypted'], about.evaluation, computation, fresh)),
    section(
      'Decryption',
      stage('decrypt_outputs', ['results'], about.decryption, decryption, results),
    ),
    section('All together', run),
  )
  const main = printOutputs(`run(${holders.join(', ').toUpperCase()})`, [])
  return moduleOf(job, DISTRIBUTION, {
    program,
    support: {
      ...supportFor(layout.conjugates),
      ...inputSupport(fields, 'ckks'),
      ...OUTPUT_SUPPORT,
    },
    data: section('Data', paragraphs(tables.lines(), inputExamples(fields, 'ckks', quotes))),
    ending: linesOf(`if __name__ == "__main__":\n${indented(main)}`),
  })
}
