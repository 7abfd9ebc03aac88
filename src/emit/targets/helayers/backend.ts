import { clearWorkOf } from '../../../compiler/stages/clear-work.ts'
import { groupBy } from '../../../math/group-by.ts'
import type { Shape } from '../../../model/values.ts'
import { define, giveBack, verbatim, type Statement } from '../../module/module.ts'
import { code, ref, type Snippet } from '../../module/snippet.ts'
import { PYTHON } from '../../printers/python.ts'
import { clearIndices, clearNodes, clearVertices } from '../../program/clear.ts'
import type { Node, Shown, Vertex } from '../../program/flow.ts'
import { argumentsOf } from '../../program/inputs.ts'
import type { Library } from '../../program/library.ts'
import { CKKS_WARNING, clearOutput, lastOfEachName } from '../../program/outputs.ts'
import { buildProgram, type Built } from '../../program/program.ts'
import { runtimeOf, workshopFor } from '../../program/workshop.ts'
import { headingOf, pythonPackages, type Backend, type Distribution } from '../backend.ts'
import { constant } from '../seal/binding.ts'
import type { SealJob } from '../seal/job.ts'
import { Evaluation, readBy } from './evaluation.ts'
import { flatPrepared, layoutOf, type Formula, type Layout } from './layout.ts'
import { checkHelayers } from './limits.ts'
import { requirementFor, type Requirement } from './requirement.ts'

const HELAYERS: Distribution = {
  title: 'HElayers 1.5',
  packages: pythonPackages('pyhelayers==1.5.5.4'),
  notes: ["pyhelayers is IBM's community edition, licensed for non-commercial use only."],
}

const NOUNS: Partial<Record<Formula['kind'], string>> = {
  add: 'total',
  sum: 'total',
  subtract: 'difference',
  multiply: 'product',
  linear: 'product',
  negate: 'negated',
  concat: 'joined',
}

const IN_PLACE: Formula['kind'][] = ['add', 'subtract', 'multiply', 'negate', 'conjugate', 'sum']
const LIBRARY = ref('pyhelayers')

function setUp(
  { rotationSteps, conjugates }: Layout,
  requirement: Requirement,
  bits: number,
): Statement[] {
  const { depth, fractionBits, integerBits, security } = requirement
  const rotations =
    rotationSteps.length === 0
      ? 'allowed.rotate = pyhelayers.RotationSetType.NO_ROTATIONS'
      : `allowed.rotate = pyhelayers.RotationSetType.CUSTOM_ROTATIONS
allowed.set_rotation_steps([${rotationSteps.join(', ')}])  # others are made of these`
  const text = code`requirement = ${LIBRARY}.HeConfigRequirement(
    num_slots=${ref('SLOTS')},
    multiplication_depth=${depth},  # products in a row, and any levels that large values need
    fractional_part_precision=${fractionBits},  # the scale: enough for ${bits} bits in the outputs
    integer_part_precision=${integerBits},  # room before the point on the last level
    security_level=${security},
)
allowed = requirement.public_functions
${rotations}
allowed.conjugate = pyhelayers.ConjugationSupport.${conjugates ? 'TRUE' : 'FALSE'}`
  return [verbatim(text), giveBack(ref('requirement'))]
}

function libraryOf(job: SealJob, layout: Layout, requirement: Requirement): Library {
  const tool = (name: string, type: string): Library['locals'][number] => ({
    name,
    declare: () => define(name, code`${LIBRARY}.${type}(${ref('he')})`),
  })
  return {
    heading: headingOf(job, PYTHON, HELAYERS),
    parameters: {
      about: [
        'CKKS computes on approximate numbers. HElayers picks the primes, and rescales and relinearizes by itself, so they differ from those that Sealpad shows.',
        'A scalar fills all SLOTS. A vector is padded with zeros to WIDTH and repeated, so that a rotation wraps around there.',
      ],
      declarations: [
        constant('SLOTS', code`${requirement.slots}`),
        constant('WIDTH', code`${layout.width}`),
      ],
    },
    tools: { name: 'requirement', type: code`${LIBRARY}.HeConfigRequirement` },
    setUp: setUp(layout, requirement, job.compiled.prepared.precision.bits),
    keys: [{ name: 'he', type: code`${LIBRARY}.HeContext`, kind: 'secretKey', keySet: '' }],
    hasOneKey: true,
    makeKeys: [
      define('he', code`${LIBRARY}.SealCkksContext()`),
      verbatim(code`he.init(${ref('requirement')})`),
    ],
    locals: [tool('encoder', 'Encoder'), tool('functions', 'FunctionEvaluator')],
    ciphertext: ref('CTile'),
    copy: (name, from) => [define(name, PYTHON.call(ref('CTile'), from))],
    memory: 'none',
    warning: CKKS_WARNING,
  }
}

/** The vertices are the circuit's own nodes, and then its clear work. */
function build(job: SealJob): Built {
  const { plan, compiled } = job
  const prepared = flatPrepared(compiled.prepared)
  const { circuit, ranges, precision, dropped } = prepared
  const { nodes } = circuit
  const layout = layoutOf(circuit)
  const live = new Set(layout.live)
  const isFresh = ({ kind }: Formula): boolean => kind === 'input' || kind === 'encrypt'
  const reads = nodes.map((node, index) => {
    if (!live.has(index)) return []
    return node.kind === 'input'
      ? node.data.input === undefined
        ? []
        : [index]
      : readBy(nodes, node)
  })
  const inClear = (isOfClient: boolean): number[] =>
    layout.live
      .filter((index) => isFresh(nodes[index]) === isOfClient)
      .flatMap((index) => reads[index].filter((one) => isOfClient || nodes[one].holds === 'data'))
  const shown = lastOfEachName(circuit.outputs)
  const clear = clearWorkOf(compiled.prepared.circuit, {
    client: [
      ...inClear(true),
      ...shown.map(({ node }) => node).filter((node) => nodes[node].holds === 'data'),
    ],
    server: inClear(false),
    ranges,
    precisionBits: precision.bits,
    dropped,
    openingOf: (node) => nodes[node].operands[0],
  })
  const indexOf = clearIndices(clear, nodes.length)
  const vertexOf = (node: number): number => (nodes[node].holds === 'data' ? indexOf(node) : node)
  const names = new Map(shown.map(({ node, name }) => [node, name]))
  const formulas = nodes.map((node, index): Vertex => ({
    operands: reads[index].map(isFresh(node) ? indexOf : vertexOf),
    holds: 'ciphertext',
    turn: live.has(index) ? 2 * node.stage + Number(!isFresh(node)) : null,
    span: node.span,
    name: node.name ?? names.get(index),
  }))
  const ends = shown.map(({ name, span, node }) => ({
    name,
    span,
    operands: nodes[node].kind === 'constant' ? [] : [vertexOf(node)],
  }))
  const read = new Set([...formulas, ...ends].flatMap(({ operands }) => operands))
  const ofClear = clearVertices(
    clear,
    nodes.length,
    (node) => [node],
    (index) => read.has(index),
    Infinity,
  )

  const runtime = runtimeOf(job, PYTHON, ['helayers-api'])
  const reserved = ['requirement', 'he', 'encoder', 'functions']
  const workshop = workshopFor(
    job,
    PYTHON,
    { vertices: [...formulas, ...ofClear], outputs: ends },
    runtime,
    reserved,
  )
  const all = argumentsOf(plan.inputs, plan.rows, () => 'real')
  const stepsByLine = groupBy([...plan.steps.keys()], (step) => plan.steps[step].span.line)
  const spelled = nodes.map((node, index): Node => ({
    ...formulas[index],
    type: ref('CTile'),
    noun: NOUNS[node.kind] ?? 'value',
    steps: stepsByLine.get(node.span.line) ?? [],
    canOverwrite: IN_PLACE.includes(node.kind),
    form: String(index),
    constants: {},
    spell: (call) =>
      new Evaluation(prepared, layout.width, workshop.tables, index, call).statements(),
  }))
  const opened = (node: number, shape: Shape, [value]: Snippet[]): Snippet =>
    PYTHON.call(
      ref('decrypt'),
      ref('encoder'),
      value,
      PYTHON.list(shape),
      PYTHON.data(nodes[node].complex),
    )
  const outputs = shown.map(({ name, node }, position): Shown => {
    const { shape, complex, holds } = nodes[node]
    const value = holds === 'data' && clear.get(node)
    const facts = { ...ends[position], shape, hasRows: plan.rows?.outputs.includes(name) ?? false }
    if (value) return { ...facts, ...clearOutput(workshop, value, false) }
    return {
      ...facts,
      kind: complex ? 'complex' : 'real',
      value: (values) => opened(node, shape, values),
    }
  })
  const inTheClear = clearNodes(workshop, clear, ofClear, all, (node, shape, _, values) =>
    opened(node, shape, values),
  )
  const library = libraryOf(job, layout, requirementFor(prepared, layout))
  return buildProgram(
    workshop,
    library,
    { nodes: [...spelled, ...inTheClear], outputs, repeats: [] },
    all,
    runtime,
  )
}

/** It reads the circuit and not the plan, since HElayers does its own bookkeeping. */
export const helayersBackend = (job: SealJob): Backend => ({
  ...HELAYERS,
  printer: PYTHON,
  check() {
    checkHelayers(job)
    const prepared = flatPrepared(job.compiled.prepared)
    requirementFor(prepared, layoutOf(prepared.circuit))
  },
  build: () => build(job),
})
