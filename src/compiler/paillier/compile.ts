import {
  aimedError,
  precisionOf,
  sizeOfRange,
  toleranceOf,
  type Precision,
} from '../../analysis/accuracy.ts'
import { parse } from '../../language/parser.ts'
import {
  namesPaillier,
  readWrittenSettings,
  filesLoadedBy,
  type WrittenSettings,
} from '../../language/settings.ts'
import { findSetting } from '../../language/edits.ts'
import type { Program } from '../../language/syntax.ts'
import { formatScalar } from '../../math/scalar.ts'
import type { Circuit, NodeOf } from '../../model/circuit.ts'
import {
  attempt,
  error,
  inOrder,
  Refusal,
  refuse,
  warning,
  type Diagnostic,
} from '../../model/diagnostic.ts'
import { formatBytes, plural } from '../../model/figures.ts'
import { LIMITS } from '../../model/limits.ts'
import {
  ciphertextBytes,
  keySetOf,
  type PaillierFile,
  type PaillierKeySet,
  type PaillierOutput,
  type PaillierPlan,
  type PaillierReader,
  type Real,
} from '../../model/paillier.ts'
import { lengthOf } from '../../model/values.ts'
import { lower } from '../lowering/lower.ts'
import { clearWorkOf } from '../stages/clear-work.ts'
import { freeRowsOf } from '../stages/free-rows.ts'
import { driftOfDoubles } from './doubles.ts'
import { clearMantissas } from './evaluate.ts'
import { ClearOperands, EXACT_DIGITS } from './factors.ts'
import { keySetsFor, keyWarnings, loadFile, type Readers } from './keys.ts'
import { overflows } from './overflow.ts'
import { magnitudeOf, rangeOf, StepBuilder } from './steps.ts'

/** What the client decrypts for a line of its own is as precise as a double. */
const FINEST_SHARE = 2 ** -53

const IDLE_SETTINGS = [
  'degree',
  'coeff',
  'plain',
  'scale',
  'galois',
  'transparent',
  'wrap',
  'relinKeys',
  'galoisKeys',
]

/** A plan leaves out the lines that are in error, so it can exist beside errors. */
export interface PaillierPlanned {
  program: Program
  diagnostics: Diagnostic[]
  plan: PaillierPlan
  circuit: Circuit
}

export type PaillierCompiled =
  PaillierPlanned | { program: Program; diagnostics: Diagnostic[]; plan: null }

/** Whether a program says `scheme paillier`, or names no scheme and loads a Paillier file. */
export function isPaillierProgram(text: string, read: PaillierReader): boolean {
  if (!/paillier|load/i.test(text)) return false
  const program = parse(text)
  if (findSetting(program, 'scheme')) return namesPaillier(program)
  return filesLoadedBy(program).some((file) => read(file) !== null)
}

export function compilePaillier(program: Program, readers: Readers): PaillierCompiled {
  const { settings, diagnostics: settingProblems } = readWrittenSettings(program)
  const early = [...program.diagnostics, ...settingProblems]
  const keySets = settingProblems.length === 0 ? attempt(() => keySetsFor(settings, readers)) : null
  if (!keySets || keySets instanceof Refusal) {
    return {
      program,
      plan: null,
      diagnostics: inOrder([...early, ...(keySets ? [keySets.diagnostic] : [])]),
    }
  }

  const lowered = lower(
    program,
    {
      scheme: 'paillier',
      keySets: settings.keySets,
      slots: null,
      loadedShape: (file, span) => loadFile(readers, { file, span }, 'ciphertext').shape,
    },
    readers.others,
  )
  const { circuit, diagnostics: lineProblems } = lowered
  const precision = precisionOf(settings, false)
  const operands = new ClearOperands(circuit)
  const { builder, outputs, digits } = buildToPrecision(operands, precision, (node) =>
    loadedFor(node, keySets, readers),
  )
  const { steps } = builder
  const hasReals = steps.some((step) => step.digits > 0)
  const plan = {
    keySets,
    inputs: circuit.inputs,
    steps,
    outputs,
    clear: clearWorkFor(operands, builder, outputs, precision),
    rows: freeRowsOf(lowered),
    precisionBits: precision.bits,
    digits: hasReals ? digits : 0,
  }

  const tooMuch = memoryProblem(plan)
  for (const [index, { onClient }] of plan.clear)
    if (onClient && !tooMuch) operands.exact.clearAt(index)
  const diagnostics = inOrder([
    ...early,
    ...idleSettings(settings),
    ...keyWarnings(keySets, settings),
    ...lineProblems,
    ...builder.diagnostics,
    ...operands.exact.refusals,
    ...unreadableLines(plan),
    ...outputProblems(plan, circuit, builder),
    ...(tooMuch ? [tooMuch] : overflows(plan, clearMantissas(plan))),
  ])
  return tooMuch ? { program, diagnostics, plan: null } : { program, diagnostics, plan, circuit }
}

function idleSettings({ written }: WrittenSettings): Diagnostic[] {
  return [...written].flatMap(([key, span]) => {
    const [name] = key.split(' ')
    const message = `Paillier has no ${name} setting, so this line does nothing.`
    return IDLE_SETTINGS.includes(name) ? [warning('unsupported', span, message)] : []
  })
}

function loadedFor(
  node: NodeOf<'load'>,
  keySets: PaillierKeySet[],
  readers: Readers,
): PaillierFile & { kind: 'ciphertext' } {
  const file = loadFile(readers, node, 'ciphertext')
  const { loaded } = keySetOf({ keySets }, node.keySet)
  if (!loaded) {
    const message = `"${node.file}" was encrypted under a key of its own, and this program makes a new one. Load that key with secretKey load("…"), or with publicKey load("…") to compute without decrypting.`
    refuse('wrong-key', node.span, message)
  }
  const { n } = loaded
  const square = n * n
  const factors = loaded.kind === 'secretKey' ? [loaded.p, loaded.q] : [n]
  const fits = (c: bigint): boolean => c < square && factors.every((factor) => c % factor !== 0n)
  if ((file.n ?? n) === n && file.numbers.every(({ mantissa }) => fits(mantissa))) return file
  return refuse('wrong-key', node.span, `"${node.file}" was not encrypted under the loaded key.`)
}

/** Gives reals the fewest digits that keep every output within half of what `precision` allows. */
function buildToPrecision(
  operands: ClearOperands,
  precision: Precision,
  loaded: (node: NodeOf<'load'>) => PaillierFile & { kind: 'ciphertext' },
): { builder: StepBuilder; outputs: PaillierOutput[]; digits: number } {
  const { circuit } = operands
  for (let digits = Math.max(1, Math.ceil(precision.bits / 4)); ;) {
    const builder = new StepBuilder(operands, digits, loaded)
    const drifts = driftOfDoubles(builder.steps)
    let excess = 0
    const outputs = circuit.outputs.flatMap(({ name, node: index, span }): PaillierOutput[] => {
      const [node, step] = [circuit.nodes[index], builder.stepOf.get(index)]
      const common = { name, shape: node.shape, span }
      if (node.kind === 'constant')
        return [
          {
            ...common,
            step: null,
            clear: Array.from(node.data.values) as Real[],
            tolerance: { ceiling: 0, floor: 0 },
            drift: 0,
          },
        ]
      if (node.holds === 'data' && !builder.dropped.has(index)) {
        const size = sizeOfRange(operands.ranges.rangeOf(index))
        return [
          {
            ...common,
            step: null,
            value: index,
            clear: [],
            tolerance: toleranceOf(precision, size),
            drift: 0,
          },
        ]
      }
      if (step === undefined) return []
      const range = rangeOf(builder.steps[step])
      const tolerance = toleranceOf(precision, sizeOfRange(range))
      excess = Math.max(excess, (2 * builder.steps[step].error) / aimedError(precision, range) || 0)
      return [{ ...common, step, clear: [], tolerance, drift: drifts[step] }]
    })
    for (const { kind, operands: read } of circuit.nodes) {
      const step =
        builder.steps[(kind === 'decrypt' ? builder.stepOf.get(read[0]) : undefined) ?? -1]
      // A client line can magnify an error without bound, and digits cost little.
      if (step)
        excess = Math.max(excess, step.error / (Math.min(1, magnitudeOf(step)) * FINEST_SHARE) || 0)
    }
    if (excess <= 1 || digits >= EXACT_DIGITS) return { builder, outputs, digits }
    digits = Math.min(EXACT_DIGITS, digits + Math.ceil(Math.log2(excess) / 4))
  }
}

function clearWorkFor(
  { circuit, ranges }: ClearOperands,
  { steps, stepOf, dropped }: StepBuilder,
  outputs: PaillierOutput[],
  precision: Precision,
): PaillierPlan['clear'] {
  const { nodes } = circuit
  const sources = steps.flatMap((step) => ('plain' in step ? (step.plain.source ?? []) : []))
  return clearWorkOf(circuit, {
    client: [
      ...sources.filter((index) => nodes[index].clientOnly),
      ...outputs.flatMap(({ value }) => value ?? []),
    ],
    server: sources.filter((index) => !nodes[index].clientOnly),
    ranges: ranges.all(),
    precisionBits: precision.bits,
    dropped,
    openingOf(index) {
      const { operands, keySet } = nodes[index]
      return { step: stepOf.get(operands[0]) ?? -1, keySet }
    },
  })
}

function unreadableLines(plan: PaillierPlan): Diagnostic[] {
  return [...plan.clear.values()].flatMap((value) => {
    if (value.kind !== 'decrypt') return []
    const { step, keySet } = value.opening
    const own = plan.steps[step].keySet
    if (own !== keySet) {
      const message = `This is encrypted under the key set ${own}, so ${keySet} cannot decrypt it.`
      return [error('wrong-key', value.span, message)]
    }
    const message = 'A client line decrypts what it reads, and no secret key is loaded.'
    const hasKey = keySetOf(plan, keySet).sources.secretKey.from !== 'nowhere'
    return hasKey ? [] : [error('missing-key', value.span, message)]
  })
}

function outputProblems(
  plan: PaillierPlan,
  circuit: Circuit,
  { stepOf }: StepBuilder,
): Diagnostic[] {
  return circuit.outputs.flatMap(({ name, node, keySet, span }) => {
    const index = stepOf.get(node)
    if (index === undefined) return []
    const step = plan.steps[index]
    if (keySet !== step.keySet) {
      return [
        error(
          'wrong-key',
          span,
          `${name} is encrypted under the key set ${step.keySet}, so ${keySet} cannot decrypt it.`,
        ),
      ]
    }
    if (keySetOf(plan, keySet).sources.secretKey.from === 'nowhere') {
      return [
        warning(
          'missing-key',
          span,
          `No secret key is loaded, so ${name} can be saved but not shown.`,
        ),
      ]
    }
    const { drift, tolerance } = plan.outputs.find((output) => output.name === name)!
    const shown = Math.max(drift, magnitudeOf(step) * 2 ** -53)
    if (step.digits === 0 || !step.bounds || shown <= tolerance.ceiling) return []
    const message = `Reals are read and shown with 53 significant bits, so ${name} is only sure to ${formatScalar(shown, 2)}, short of ${plural(plan.precisionBits, 'bit')}. Integers are exact at any size.`
    return [warning('precision-lost', span, message)]
  })
}

function memoryProblem(plan: PaillierPlan): Diagnostic | null {
  let bytes = 0
  for (const { shape, keySet, span } of plan.steps) {
    bytes += lengthOf(shape) * ciphertextBytes(keySetOf(plan, keySet).modulusBits)
    if (bytes <= LIMITS.memoryBytes) continue
    const message = `Paillier takes a ciphertext for each number, and by here that is over ${formatBytes(LIMITS.memoryBytes)}. BFV and CKKS put thousands of numbers in one.`
    return error('limit', span, message)
  }
  return null
}

/** Which steps and nodes have values that come from a file. */
export function fromFiles({ plan, circuit }: PaillierPlanned): {
  steps: boolean[]
  nodes: boolean[]
} {
  const [steps, nodes]: boolean[][] = [[], []]
  for (const { kind, operands } of circuit.nodes)
    nodes.push(kind === 'load' || operands.some((operand) => nodes[operand]))
  for (const { node, operands } of plan.steps)
    steps.push(nodes[node ?? -1] || operands.some((operand) => steps[operand]))
  return { steps, nodes }
}
