import { OPERATIONS, traitsOf } from '../../../model/operations.ts'
import type { Step } from '../../../model/plan.ts'
import { define } from '../../module/module.ts'
import { ref, type Snippet } from '../../module/snippet.ts'
import { clearNodes } from '../../program/clear.ts'
import {
  readInOwnTurn,
  type Constant,
  type Flow,
  type Graph,
  type Node,
  type Shown,
} from '../../program/flow.ts'
import type { Argument } from '../../program/inputs.ts'
import type { Workshop } from '../../program/library.ts'
import { clearOutput, lastOfEachName } from '../../program/outputs.ts'
import type { Binding } from './binding.ts'
import type { SealJob } from './job.ts'
import { Coding } from './coding.ts'
import { kernelNode, patternsOf, resultOf } from './kernels.ts'
import type { SealKeys } from './keys.ts'

const NOUNS: Record<Step['op'], string> = {
  load: 'loaded',
  encode: 'plain',
  decode: 'decoded',
  encrypt: 'fresh',
  encryptSymmetric: 'fresh',
  encryptZero: 'zero',
  decrypt: 'decrypted',
  negate: 'negated',
  add: 'sum',
  addPlain: 'sum',
  sub: 'difference',
  subPlain: 'difference',
  multiply: 'product',
  multiplyPlain: 'product',
  square: 'squared',
  exponentiate: 'power',
  relinearize: 'relinearized',
  modSwitchToNext: 'lowered',
  modSwitchTo: 'lowered',
  modReduceToNext: 'lowered',
  modReduceTo: 'lowered',
  rescaleToNext: 'rescaled',
  rescaleTo: 'rescaled',
  setScale: 'rescaled',
  rotateRows: 'rotated',
  rotateVector: 'rotated',
  applyGalois: 'rotated',
  rotateColumns: 'swapped',
  complexConjugate: 'conjugate',
  toNtt: 'transformed',
  fromNtt: 'transformed',
}

type Spelled = Pick<Node, 'form' | 'constants' | 'spell'>

/** A plan of SEAL calls, as one library spells them. */
export function sealFlow(
  workshop: Workshop,
  job: SealJob,
  graph: Graph,
  binding: Binding,
  keys: SealKeys,
  all: Argument[],
): Flow {
  const { plan, side } = job
  const { steps, clear } = plan
  const { printer } = workshop
  const { vertices } = graph
  const coding = new Coding(workshop, job, binding, keys)

  const changed = new Set(graph.outputs.flatMap(({ operands }) => operands))
  for (const { op, operands } of steps)
    if (!traitsOf(op).withPlain) operands.forEach((one) => changed.add(one))
  const isSecret = (key: number): boolean => clear.get(key)?.onServer === false
  // A seeded ciphertext can only be saved, so one that the client goes on to read is made in full.
  const readAtOnce = readInOwnTurn(graph)
  const isSeeded = (index: number): boolean =>
    side === 'client' &&
    binding.canSeed &&
    steps[index].op === 'encryptSymmetric' &&
    !readAtOnce.has(index)

  function spelled(step: Step, index: number): Spelled {
    const { op, data, load, decoding, integer, scale, keySet, span, result: holds } = step
    const giving = (value: (operand: Snippet) => Snippet): Spelled => ({
      form: `step ${index}`,
      constants: {},
      spell: ({ operands, result }) => [define(result, value(operands[0]))],
    })
    if (load && holds !== 'clear') return giving(() => binding.loaded(holds, load.file))
    if (decoding)
      return { ...giving((x) => coding.decoded(x, decoding)), form: JSON.stringify(decoding) }
    if (op === 'decrypt')
      return { ...giving((x) => coding.decrypted(x, keySet, span.line)), form: '' }
    if (op === 'encode') {
      const isShared = !changed.has(index) && !(data?.source && isSecret(data.source.value))
      const encoding = coding.encoding(step, isShared)
      return {
        ...encoding,
        spell: (call) => [define(call.result, encoding.value(call.operands, call.constants))],
      }
    }
    const rotates = traitsOf(op).motion === 'left' && integer !== undefined
    const constants: Record<string, Constant> = {
      ...(rotates && { step: { kind: 'integer', value: integer } }),
      ...(scale !== undefined && { scale: { kind: 'scale', value: scale } }),
    }
    return {
      form: rotates ? '' : String(integer),
      constants,
      spell: (call) => binding.spell(step, call, keys, isSeeded(index)),
    }
  }

  const nodes = steps.map((step, index): Node => {
    const { op, result, data, keySet, span } = step
    const source = data?.source && clear.get(data.source.value)
    const sourceName = source?.kind === 'input' ? plan.inputs[source.input].name : source?.name
    const { form, constants, spell } = spelled(step, index)
    const numbers = printer.language === 'cpp' ? ref('Numbers') : printer.listType(ref('Scalar'))
    return {
      ...vertices[index],
      type: result === 'clear' ? numbers : binding.type(result, isSeeded(index)),
      noun: sourceName === undefined ? NOUNS[op] : `${sourceName}Plain`,
      steps: [index],
      canOverwrite: op !== 'load' && OPERATIONS[op].group !== 'Coding',
      form: [op, result, keySet, span.line, isSeeded(index), form].join(),
      constants,
      spell,
    }
  })
  steps.forEach(({ op, raw, operands: [x, factor], span }, index) => {
    const mayVanish = op === 'multiplyPlain' && !raw && steps[factor].data?.source?.replaceable
    if (!mayVanish || !coding.isPlain(steps[factor]) || vertices[factor].turn !== null) return
    const product = coding.product(steps[factor])
    nodes[index] = {
      ...nodes[index],
      operands: [x, ...vertices[factor].operands],
      steps: [factor, index],
      canOverwrite: false,
      form: `${span.line} ${product.form}`,
      constants: product.constants,
      spell: (call) => [define(call.result, product.value(call.operands, call.constants))],
    }
  })
  for (const pattern of patternsOf(plan, graph, coding)) {
    const result = resultOf(pattern)
    const node = kernelNode(pattern, nodes[result], plan, printer, coding, () =>
      binding.key(keys, steps[result].keySet, 'galoisKeys'),
    )
    if (node === nodes[result]) continue
    // Without a turn and a reader, a node is made nowhere.
    for (const index of pattern.covers) nodes[index] = { ...nodes[index], turn: null }
    nodes[result] = node
  }

  const outputs = lastOfEachName(plan.outputs).map((output, position): Shown => {
    const { name, shape, span, parts, keySet } = output
    const shown = {
      ...graph.outputs[position],
      shape,
      hasRows: plan.rows?.outputs.includes(name) ?? false,
    }
    const value = output.value === undefined ? undefined : clear.get(output.value)
    const isOfIntegers = plan.parameters.scheme !== 'ckks'
    if (value) return { ...shown, ...clearOutput(workshop, value, isOfIntegers) }
    const isComplex = (steps[parts[0]].decoding ?? output).complex
    return {
      ...shown,
      kind: isOfIntegers ? 'integer' : isComplex ? 'complex' : 'real',
      value: keys.canRead(output)
        ? (values) => coding.opened(output, shape, span.line, values)
        : { unreadable: `The key set ${keySet} has no secret key to decrypt ${name}.` },
    }
  })
  const inTheClear = clearNodes(workshop, clear, vertices.slice(steps.length), all, (...opened) =>
    coding.opened(...opened),
  )
  return { nodes: [...nodes, ...inTheClear], outputs, repeats: plan.repeats }
}
