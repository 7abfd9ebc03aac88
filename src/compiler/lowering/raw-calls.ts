import type { CircuitBuilder } from '../../circuit/builder.ts'
import type { Value } from '../../circuit/values.ts'
import { isZero } from '../../math/scalar.ts'
import type { Node, RawCall } from '../../model/circuit.ts'
import { refuse, type Span } from '../../model/diagnostic.ts'
import { OPERATIONS, type Op, type Operand, type Operation } from '../../model/operations.ts'
import { lengthOf, type Reading, type Shape } from '../../model/values.ts'

const COUNTERPARTS: Partial<Record<Op, Op>> = {
  rotateRows: 'rotateVector',
  rotateVector: 'rotateRows',
  rescaleToNext: 'modSwitchToNext',
  rescaleTo: 'modSwitchTo',
}

const INSTEAD: Partial<Record<Op, string>> = {
  exponentiate: 'Write c ^ k, which rescales between the products.',
  rotateColumns: 'CKKS has one row of slots.',
  complexConjugate: 'Its slots hold integers; rotateColumns swaps the two rows.',
  setScale: 'Integers have no scale.',
}

const WITH_PLAIN: Partial<Record<Op, Op>> = {
  add: 'addPlain',
  sub: 'subPlain',
  multiply: 'multiplyPlain',
}

export interface WrittenCall {
  op: Op
  callee: Span
  origin: Span
  operands: Value[]
  options: Map<string, Value>
}

export function rawCall(builder: CircuitBuilder, written: WrittenCall): Value {
  const { op, origin } = written
  const operation: Operation = OPERATIONS[op]
  builder.refuseIfAdditive(`SEAL's call ${op}. Write a formula with + - * instead`)
  if (!operation.schemes.some((scheme) => scheme === builder.target.scheme)) {
    const other = COUNTERPARTS[op]
    const message = `${op} belongs to ${operation.schemes.join(' and ').toUpperCase().replace('AND', 'and')}, not ${builder.scheme.label}. ${other ? `Use ${other}.` : INSTEAD[op]}`
    refuse('unsupported', written.callee, message, other)
  }

  const call: RawCall = { kind: 'raw', op, origin }
  const operands: number[] = []
  written.operands.forEach((value, position) => {
    const operand = operation.operands[position]
    if (operand.kind === 'integer') {
      const least = op === 'exponentiate' ? 1 : -(2 ** 31)
      const most = op === 'exponentiate' ? 65536 : 2 ** 31 - 1
      call.integer = builder.countOf(value, `The ${operand.name} of ${op}`, least, most)
    } else if (operand.kind === 'scaleBits') {
      call.scale =
        value.kind === 'node'
          ? { like: checked(builder, written, { name: 'like', kind: 'either' }, value) }
          : { exact: 2 ** Number(builder.realOf(value, 'The scale')) }
    } else operands.push(checked(builder, written, operand, value))
  })
  readOptions(builder, call, written.options)

  const { nodes } = builder.circuit
  const follows = operation.followsLevel
  const sources = operands.slice(0, follows ? 1 : 2).map((index) => nodes[index])
  const reading =
    op === 'applyGalois' && !builder.target.slots?.batching
      ? 'coefficients'
      : commonReading(builder, op, sources)
  const shape =
    operation.effect === 'move'
      ? [builder.slotCount()]
      : resultShape(builder, call, sources, reading)
  if (call.scale && 'like' in call.scale) operands.push(call.scale.like)
  return builder.add(call, operands, shape, {
    holds: operation.result === 'same' ? sources[0].holds : operation.result,
    reading,
    complex: sources.some(({ complex }) => complex),
    ...(builder.using && operation.key && { keySet: builder.using }),
  })
}

function readOptions(builder: CircuitBuilder, call: RawCall, options: Map<string, Value>): void {
  for (const [name, value] of options) {
    if (name === 'scale' && !call.scale && (call.op === 'encode' || call.op === 'setScale')) {
      call.scale = { exact: Number(builder.realOf(value, 'The scale')) }
    } else if (name === 'level' && call.op === 'encode') {
      call.level = builder.countOf(value, 'The level', 0)
    } else refuse('type', builder.span, `${call.op} takes no "${name}:" here.`)
  }
  if (builder.exact && (call.scale || call.level !== undefined)) {
    const message = `A ${builder.scheme.label} plaintext has no scale or level; write encode(data).`
    refuse('unsupported', builder.span, message)
  }
  if (
    call.scale &&
    'exact' in call.scale &&
    !(call.scale.exact > 0 && call.scale.exact < 2 ** 1000)
  ) {
    const message = 'A scale is given in bits, as 40 for 2^40, and must be between 0 and 2^1000.'
    refuse('scale-out-of-bounds', builder.span, message)
  }
}

const ACCEPTED: Partial<Record<Operand['kind'], [Node['holds'][], string]>> = {
  ciphertext: [['ciphertext'], 'a ciphertext'],
  plaintext: [['plaintext'], 'a plaintext'],
  either: [['ciphertext', 'plaintext'], 'a ciphertext or a plaintext'],
  plain: [['plaintext', 'data', 'clear'], 'a plaintext or clear data'],
  data: [['data', 'clear'], 'clear data'],
}

function checked(
  builder: CircuitBuilder,
  written: WrittenCall,
  operand: Operand,
  value: Value,
): number {
  const { op } = written
  const [accepted, wanted] = ACCEPTED[operand.kind]!
  const holds = builder.nodeOf(value)?.holds ?? 'data'
  if (accepted.includes(holds)) return builder.indexOf(value)

  const firstFits = builder.nodeOf(written.operands[0])?.holds === 'ciphertext'
  const withCipher = Object.entries(WITH_PLAIN).find(([, plain]) => plain === op)?.[0]
  const other = firstFits ? (WITH_PLAIN[op] ?? withCipher) : undefined
  let hint = ''
  if (other) hint = ` Use ${other}.`
  else if (WITH_PLAIN[op]) hint = ` Put the ciphertext first, and use ${WITH_PLAIN[op]}.`
  else if (holds === 'ciphertext')
    hint = op === 'decode' ? ' Decrypt it first.' : ' It is encrypted already.'
  else if (holds === 'data')
    hint = operand.kind === 'ciphertext' ? ' Declare it secret.' : ' Encode it first.'
  const message = `${op} needs ${wanted} as its ${operand.name}, but got ${builder.describe(value)}.${hint}`
  return refuse('type', other ? written.callee : builder.span, message, other)
}

function commonReading(builder: CircuitBuilder, op: Op, sources: Node[]): Reading {
  const readings = new Set(
    sources.filter(({ shape }) => shape.length > 0).map(({ reading }) => reading),
  )
  if (readings.size > 1) {
    const message = `${op} has one operand in slots and one in coefficients, so its result would mean nothing in either.`
    refuse('type', builder.span, message)
  }
  return readings.has('coefficients') ? 'coefficients' : 'slots'
}

function resultShape(
  builder: CircuitBuilder,
  call: RawCall,
  sources: Node[],
  reading: Reading,
): Shape {
  const longest = sources.reduce<Shape>(
    (best, { shape }) => (best.length === 0 || lengthOf(shape) > lengthOf(best) ? shape : best),
    [],
  )
  if (reading === 'slots') return longest

  // A product of polynomials must not be cut short, so it is as long as its highest power needs.
  const powers = sources.map((source) => highestPower(builder, source))
  const { effect } = OPERATIONS[call.op]
  const factors = effect === 'power' ? (call.integer ?? 2) : 1
  const power = effect === 'multiply' ? powers[0] + powers[1] : Math.max(...powers) * factors
  const length = power < 1024 ? power + 1 : Math.min(power + 1, builder.slotCount())
  builder.highestPowers.set(builder.circuit.nodes.length, length - 1)
  return length > lengthOf(longest) ? [length] : longest
}

function highestPower(builder: CircuitBuilder, node: Node): number {
  if (node.kind === 'input' || node.kind === 'constant') {
    return Math.max(
      0,
      Array.from(node.data.values).findLastIndex((value) => !isZero(value)),
    )
  }
  const index = builder.circuit.nodes.lastIndexOf(node)
  return builder.highestPowers.get(index) ?? lengthOf(node.shape) - 1
}
