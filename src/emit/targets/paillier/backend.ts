import { refuse } from '../../../model/diagnostic.ts'
import {
  keySetOf,
  type PaillierKeySet,
  type PaillierPlan,
  type PaillierStep,
} from '../../../model/paillier.ts'
import type { Shape } from '../../../model/values.ts'
import { define, giveBack, type Statement } from '../../module/module.ts'
import { code, ref, type Part, type Snippet } from '../../module/snippet.ts'
import { javascript } from '../../printers/javascript.ts'
import { PYTHON } from '../../printers/python.ts'
import { clearNodes } from '../../program/clear.ts'
import type { Call, Constant, Flow, Graph, Node, Shown } from '../../program/flow.ts'
import { argumentsOf, inputNode, type Argument } from '../../program/inputs.ts'
import type { Key, Library, Order, Workshop } from '../../program/library.ts'
import { clearOutput, knownOutput, lastOfEachName } from '../../program/outputs.ts'
import { buildProgram } from '../../program/program.ts'
import { runtimeOf, workshopFor } from '../../program/workshop.ts'
import {
  headingOf,
  npmPackages,
  pythonPackages,
  type Backend,
  type Distribution,
} from '../backend.ts'
import { paillierGraph } from './graph.ts'

export interface PaillierJob extends Order {
  plan: PaillierPlan
}

const PAILLIER_BIGINT: Distribution = {
  title: 'paillier-bigint',
  node: '20.16 or later',
  packages: npmPackages('paillier-bigint@3.4.3'),
  notes: [],
}

const PHE: Distribution = {
  title: 'python-paillier',
  packages: pythonPackages('phe==1.5.0'),
  notes: ['python-paillier is under the GPL, version 3. It is faster with `gmpy2` installed.'],
}

/** The runtime's function for each step. */
const FUNCTIONS: Record<PaillierStep['op'], string> = {
  encrypt: 'encrypt',
  load: 'readCiphertexts',
  add: 'add',
  sub: 'subtract',
  negate: 'negate',
  sum: 'addUp',
  concat: 'concat',
  addPlain: 'addPlain',
  multiplyPlain: 'multiplyPlain',
  select: 'select',
  weightedSums: 'weightedSums',
}

/** Generated code has one key set. */
export function onlyKeySet(plan: PaillierPlan): PaillierKeySet {
  const keySet = keySetOf(plan, plan.steps.at(0)?.keySet ?? plan.keySets[0].name)
  const foreign = plan.steps.find((step) => step.keySet !== keySet.name)
  if (foreign)
    refuse(
      'unsupported',
      foreign.span,
      'Generated Paillier code has one key set. Make a program for each.',
    )
  return keySet
}

function constantsOf(step: PaillierStep, isWritten: boolean): Record<string, Constant> {
  if (step.op === 'select') return { positions: { kind: 'numbers', value: step.positions } }
  if (!('plain' in step)) return {}
  const rows =
    step.op === 'weightedSums' &&
    step.rows.map((row) => [row.map(({ position }) => position), row.map(({ weight }) => weight)])
  return {
    ...(isWritten && { values: { kind: 'numbers', value: Array.from(step.plain.values) } }),
    digits: { kind: 'integer', value: step.plain.digits },
    ...(rows && { rows: { kind: 'table', value: rows } }),
  }
}

function paillierFlow(workshop: Workshop, plan: PaillierPlan, graph: Graph, all: Argument[]): Flow {
  const { printer, tables } = workshop
  const { steps, clear } = plan
  const call = (name: string, ...operands: Part[]): Snippet =>
    printer.call(ref(printer.cased(name)), ...operands)
  const [publicKey, privateKey] = ['publicKey', 'privateKey'].map((name) =>
    ref(printer.cased(name)),
  )

  function operandsOf(step: PaillierStep, { operands, constants }: Call): Part[] {
    if (step.op === 'load') return [publicKey, printer.string(step.file), step.digits]
    if (step.op === 'concat') return [printer.list(operands)]
    return [...(step.op === 'select' ? [] : [publicKey]), ...operands, ...Object.values(constants)]
  }
  const nodes = steps.map((step, index): Node => {
    const vertex = graph.vertices[index]
    const { op, span } = step
    return {
      ...vertex,
      type: code`list[int]`,
      noun: 'step',
      steps: [index],
      form: [op, span.line, vertex.operands.length, op === 'load' && index].join(),
      constants: constantsOf(step, !!vertex.hasData),
      spell: (spelled) => [
        define(spelled.result, call(FUNCTIONS[op], ...operandsOf(step, spelled))),
      ],
    }
  })

  const opened = (step: number, shape: Shape, [value]: Snippet[]): Snippet => {
    const { digits, span } = steps[step]
    return call(
      'decrypt',
      privateKey,
      value,
      tables.constant({ kind: 'table', value: { shape, digits, line: span.line } }, 'reading'),
    )
  }
  const canDecrypt = onlyKeySet(plan).sources.secretKey.from !== 'nowhere'
  const outputs = lastOfEachName(plan.outputs).map(
    ({ name, shape, step, value, clear: known }, position): Shown => {
      const shown = {
        ...graph.outputs[position],
        shape,
        hasRows: plan.rows?.outputs.includes(name) ?? false,
      }
      const computed = clear.get(value ?? -1)
      if (computed) return { ...shown, ...clearOutput(workshop, computed, true) }
      if (step === null) return { ...shown, ...knownOutput(Array.from(known), shape, true) }
      return {
        ...shown,
        kind: steps[step].digits === 0 ? 'integer' : 'real',
        value: canDecrypt
          ? (values) => opened(step, shape, values)
          : { unreadable: `There is no secret key to decrypt ${name}.` },
      }
    },
  )
  const inTheClear = clearNodes(
    workshop,
    clear,
    graph.vertices.slice(steps.length),
    all,
    ({ step }, shape, _, values) => opened(step, shape, values),
  )
  return {
    nodes: [
      ...nodes,
      ...inTheClear,
      ...all.map((argument, index) => inputNode(workshop, argument, index)),
    ],
    outputs,
    repeats: [],
  }
}

/** paillier-bigint or python-paillier, as the job's target says. */
export function paillierBackend(job: PaillierJob): Backend {
  const { plan, target, side } = job
  const isPython = target === 'phe'
  const [printer, distribution] = isPython ? [PYTHON, PHE] : [javascript(false), PAILLIER_BIGINT]
  const { cased, call, string } = printer

  function makeKeys({ sources: { secretKey, publicKey } }: PaillierKeySet): Statement[] {
    const source = secretKey.from === 'file' ? secretKey : publicKey
    const pair =
      source.from === 'file'
        ? call(ref(cased('readKeyPair')), string(source.file), printer.data(source === secretKey))
        : call(ref(cased('newKeyPair')), ref('MODULUS_BITS'))
    return [define(isPython ? 'public_key, private_key' : '{ publicKey, privateKey }', pair)]
  }

  function build(): ReturnType<Backend['build']> {
    const keySet = onlyKeySet(plan)
    const { modulusBits } = keySet
    const graph = paillierGraph(plan)
    const runtime = runtimeOf(job, printer, ['paillier'])
    const keys: Key[] = [
      { name: cased('publicKey'), kind: 'publicKey', type: ref('PublicKey'), keySet: keySet.name },
      {
        name: cased('privateKey'),
        kind: 'secretKey',
        type: code`${ref('phe')}.PaillierPrivateKey`,
        keySet: keySet.name,
      },
    ]
    const workshop = workshopFor(job, printer, graph, runtime, [
      ...keys.map(({ name }) => name),
      'MODULUS_BITS',
    ])
    const all = argumentsOf(plan.inputs, plan.rows, (_, input) => {
      const sent = plan.steps.find((step) => step.op === 'encrypt' && step.input === input)
      const given = [...plan.clear.values()].find(
        (one) => one.kind === 'input' && one.input === input,
      )
      return (sent ? sent.digits === 0 : given?.integers) ? 'integer' : 'real'
    })
    const library: Library = {
      heading: headingOf(job, printer, distribution),
      parameters: {
        about: ['Each number is one ciphertext of an integer: the number times 16^digits.'],
        declarations: [{ kind: 'constant', name: 'MODULUS_BITS', value: code`${modulusBits}` }],
      },
      tools: { name: 'tools', type: code`dict` },
      setUp: [
        { kind: 'comment', text: 'Paillier needs nothing but its keys.' },
        giveBack(code`{}`),
      ],
      keys: side === 'server' ? keys.slice(0, 1) : keys,
      makeKeys: makeKeys(keySet),
      ...(!isPython && { keysInRecord: true }),
      locals: [],
      ciphertext: code`list[int]`,
      copy: (name, from) => [define(name, from)],
      memory: 'none',
      modulusBits,
    }
    return buildProgram(workshop, library, paillierFlow(workshop, plan, graph, all), all, runtime)
  }
  return { ...distribution, printer, check: () => void onlyKeySet(plan), build }
}
