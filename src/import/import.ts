// From a model and its data to a program that compiles and gives the model's values.
import { compile, type Planned } from '../compiler/compile.ts'
import { createFileReader } from '../formats/reader.ts'
import { columnRanges, type Extent } from '../math/round-range.ts'
import { largestMagnitude } from '../math/scalar.ts'
import { isError } from '../model/diagnostic.ts'
import type { Files } from '../model/files.ts'
import { agreementOf, type Agreement, type Expected } from './agreement.ts'
import { maxOf, minOf, type NdArray } from './arrays.ts'
import { batchingOf } from './batch.ts'
import { ModelFault } from './fault.ts'
import { fold } from './fold.ts'
import type { Graph } from './onnx/graph.ts'
import { answersOf, type Answers } from './oracle.ts'
import {
  packWeights,
  REPLACEMENTS_FILE,
  replacementsOf,
  WEIGHTS_FILE,
  writeProgram,
  type Draft,
  type Written,
} from './program.ts'
import type { Samples } from './samples.ts'
import { translate, type Output } from './translate.ts'

export interface Request {
  /** The model's file name. */
  title: string
  graph: Graph
  samples: Samples
  /** One for all the data, or one for each column. Null gives round ranges around the data. */
  ranges: Extent[] | null
  /** Whether the client may compute more than the last step, and so see more than the answer. */
  allowsClient: boolean
  /** Whether a deployed server is to take the weights of a retrained model. */
  replaceable?: boolean
}

interface Candidate {
  written: Written
  files: Files
  compiled: Planned
}

export interface Imported extends Candidate {
  expected: Expected[]
  /** Of the program in the clear. */
  agreement: Agreement
}

/** The program that would be written if the client were allowed its part. */
export interface NeedsClient {
  proposed: Written
}

/** The degrees up to which no other division of the work is looked for. */
const [CHEAP_DEGREE, SENSIBLE_DEGREE] = [8192, 16384]
/** Both sides compute in doubles, but folding changes the order of the sums. */
const TOLERANCE = 1e-6

/** The pixels of a few pictures say nothing about those of the next, so they share one range. */
export function rangesAround({ shape, data }: NdArray): Extent[] {
  return columnRanges(data, shape.length === 2 ? shape[1] : 1)
}

function checkRanges({ file, data: { shape, data } }: Samples, ranges: Extent[]): void {
  const at = data.findIndex(
    (x, place) => x < ranges[place % ranges.length][0] || x > ranges[place % ranges.length][1],
  )
  if (at < 0) return
  const sample = Math.floor(at / (data.length / shape[0])) + 1
  throw new ModelFault(
    `Sample ${sample} of "${file}" has ${data[at]}, outside the range ${ranges[at % ranges.length].join('..')}. The data runs from ${minOf(data)} to ${maxOf(data)}.`,
  )
}

const usesClient = ({ lines }: Written): boolean => lines.some(({ side }) => side === 'client')

/** The compiled program, or why there is none. */
function tryProgram(written: Written, { file, bytes }: Samples): Candidate | string {
  const files = new Map([[file, bytes]])
  if (written.weights.size > 0) files.set(WEIGHTS_FILE, packWeights(written.weights))
  const compiled = compile(written.program, createFileReader(files))
  const problem = compiled.diagnostics.find(isError)
  if (compiled.plan && !problem) return { written, files, compiled }
  const line = written.program.split('\n').at((problem?.span.line ?? 0) - 1)
  return `The model's program does not compile. ${problem?.message} That is at: ${line?.slice(0, 120)}`
}

const degreeOf = ({ compiled }: Candidate): number => compiled.plan.parameters.degree

/** Three digits of the smallest output, and a bit to spare for a last step on the client. */
function bitsFor({ outputs }: Answers): number {
  const sizes = [...outputs.values()].map((values) => largestMagnitude(values) || 1)
  return 11 + Math.ceil(-Math.log2(Math.min(1, ...sizes)))
}

/** The default precision is far finer than a model's own, so it is kept only while it is cheap. */
function onServerAlone(draft: Draft, answers: Answers, samples: Samples): Candidate | string {
  const fine = tryProgram(writeProgram(draft), samples)
  const precisionBits = bitsFor(answers)
  const isCheap =
    typeof fine === 'object' &&
    (degreeOf(fine) <= CHEAP_DEGREE || fine.compiled.prepared.precision.bits <= precisionBits)
  if (isCheap) return fine
  const coarse = tryProgram(writeProgram({ ...draft, precisionBits }), samples)
  return typeof coarse === 'object' ? coarse : fine
}

/** Gives the client more and more, until the server's part has a sensible cost. */
function divide(
  draft: Omit<Draft, 'division' | 'extents'>,
  answers: Answers,
  request: Request,
): Candidate | NeedsClient {
  const { extents } = answers
  const undivided = { division: { smooth: false, products: false }, extents: null }
  const [alone, ...shared] = [
    undivided,
    { division: { smooth: true, products: false }, extents: null },
    { division: { smooth: true, products: false }, extents },
    { division: { smooth: true, products: true }, extents },
  ].map((way) => writeProgram({ ...draft, ...way }))
  const isNew = (written: Written, at: number): boolean =>
    written.program !== shared[at - 1]?.program
  const withClient = shared.filter(isNew).filter(usesClient)

  const tried = usesClient(alone)
    ? []
    : [onServerAlone({ ...draft, ...undivided }, answers, request.samples)]
  const [first] = tried
  if (typeof first === 'object') {
    // Polynomials are exact on the server; an approximation is only worth it while it is cheap.
    const enough = shared[0].program === alone.program ? SENSIBLE_DEGREE : CHEAP_DEGREE
    if (!request.allowsClient || degreeOf(first) <= enough) return first
  }
  if (!request.allowsClient && withClient.length > 0) return { proposed: withClient[0] }
  for (const written of withClient) {
    const candidate = tryProgram(written, request.samples)
    if (typeof candidate === 'object' && degreeOf(candidate) <= SENSIBLE_DEGREE) return candidate
    tried.push(candidate)
  }
  const best = tried
    .filter((one) => typeof one === 'object')
    .sort((a, b) => degreeOf(a) - degreeOf(b))
    .at(0)
  if (best) return best
  throw new ModelFault(tried.findLast((one) => typeof one === 'string'))
}

function expectedOf(outputs: Output[], names: string[], answers: Answers): Expected[] {
  return outputs.map(({ name, isLabel, layer: { shape } }, at) => {
    const values = answers.outputs.get(name) ?? new Float64Array()
    if (!values.every(Number.isFinite))
      throw new ModelFault(`On this data, the model's output "${name}" is not a finite number.`)
    const kind = isLabel ? 'labels' : shape.length === 1 && shape[0] > 1 ? 'scores' : 'numbers'
    return { name: names[at], kind, values }
  })
}

/** Throws a ModelFault. */
export function importModel(request: Request): Imported | NeedsClient {
  const { title, graph, samples, replaceable = false } = request
  const { data, expression } = samples
  const batching = batchingOf(graph.inputs, data.shape.slice(1))
  const ranges = request.ranges ?? rangesAround(data)
  checkRanges(samples, ranges)

  const translated = translate(graph, batching, data)
  const folded = fold(translated.map(({ layer }) => layer))
  const outputs = translated.map((output, at) => ({ ...output, layer: folded[at] }))
  const answers = answersOf(graph, batching, data)
  const name = graph.inputs.length === 1 ? graph.inputs[0].name : 'x'
  const result = divide(
    { title, input: { name, expression, ranges }, outputs, replaceable },
    answers,
    request,
  )
  if ('proposed' in result) return result

  const { prepared, truth } = result.compiled
  const expected = expectedOf(outputs, result.written.outputNames, answers)
  const agreement = agreementOf(expected, data.shape[0], (output) => {
    const found = prepared.circuit.outputs.find((one) => one.name === output)
    return (found && truth.outputs.get(found.node)) ?? null
  })
  if (!(agreement.largestDifference <= TOLERANCE)) {
    throw new ModelFault(
      "Row by row, the program would not give the model's values. A model that mixes the samples of a batch cannot be imported; export it for a batch of 1.",
    )
  }
  const files = new Map(result.files)
  if (result.written.replaceable.length > 0)
    files.set(REPLACEMENTS_FILE, replacementsOf(result.written))
  return { ...result, files, expected, agreement }
}
