import { expect, test } from 'vitest'
import { dice } from '../../testing/dice.ts'
import { lower } from '../compiler/lowering/lower.ts'
import { createFileReader } from '../formats/reader.ts'
import { parse } from '../language/parser.ts'
import { expand } from '../math/bounds.ts'
import { lengthOf, nest } from '../model/values.ts'
import { evaluate } from '../primitives/table.ts'
import { Ranges } from './ranges.ts'

// SEALPAD_PROGRAMS=5000 makes it a long run.
const COUNT = Number(process.env.SEALPAD_PROGRAMS ?? 120)

function lowered(text, scheme = 'ckks') {
  const target = { scheme, keySets: [], slots: { count: 4096, batching: true } }
  const { circuit, diagnostics } = lower(parse(text), target, createFileReader(new Map()))
  expect(diagnostics, text).toEqual([])
  return { circuit, ranges: new Ranges(circuit, { integers: scheme !== 'ckks' }) }
}

function lastOf(text, scheme) {
  const { circuit, ranges } = lowered(text, scheme)
  const { shape, low, high } = ranges.boundsOf(circuit.nodes.length - 1)
  return { shape, low: [...low], high: [...high] }
}

const literal = (shape, make) =>
  JSON.stringify(nest(Array.from({ length: lengthOf(shape) }, make), shape))

/** A chain of array operations on one input, each of which may also read the step before. */
function randomProgram(seed, { linear, shapes }) {
  const { between, chance, pick } = dice(seed)
  let shape = pick(shapes)
  const small = () => between(-3, 3)
  const broadcasting = () => shape.map((size) => (size < 9 && chance(50) ? size : 1))
  const [low, high] = [() => between(-3, 0), () => between(1, 4)].map((end) =>
    literal(broadcasting(), end),
  )
  const lines = [`secret v0 = fill(0, [${shape.join()}]) in ${low}..${high}`]
  const earlier = [{ name: 'v0', shape }]
  for (let step = 1, steps = between(2, 7); step <= steps; step++) {
    const x = `v${step - 1}`
    const like = pick(earlier.filter((value) => value.shape.join() === shape.join())).name
    const axis = between(0, shape.length - 1)
    const size = shape[axis]
    const on = (subscript) => `${x}[${':, '.repeat(axis)}${subscript}]`
    const weights = (sizes) => literal(sizes, small)
    const width = between(1, 4)
    const order = [...shape.keys()].map((i) => (i + axis + 1) % shape.length)
    const kept = shape.with(axis, 1)
    const choices = [
      () => [`${x} * ${weights(broadcasting())} + ${weights(broadcasting())}`, shape],
      () => [`${small()} * ${like} - ${x}`, shape],
      () => [`${x} @ ${weights([shape.at(-1), width])}`, shape.with(-1, width)],
      () => [`reshape(sum(${x}, axis: ${axis}), [${kept.join()}])`, kept],
      () => [`${x} - reshape(sum(${x}, axis: ${axis}), [${kept.join()}])`, shape],
      () => [`${x} - ${on('0:1')}`, shape],
      () => [`${x} - ${on('::-1')}`, shape],
      () => [on('::2'), shape.with(axis, Math.ceil(size / 2))],
      () => [on(`${size >> 1}:`), shape.with(axis, size - (size >> 1))],
      () => [on(`[${size - 1}, 0, 0]`), shape.with(axis, 3)],
      () => [`transpose(${x}, [${order.join()}])`, order.map((i) => shape[i])],
      () => [`reshape(${x}, [${size}, -1])`, [size, lengthOf(shape) / size]],
      () => [`concat(${x}, -${like}, axis: ${axis})`, shape.with(axis, 2 * size)],
      () => {
        const [rows, rest] = [shape[0], lengthOf(shape) / shape[0]]
        const image = `reshape(${x}, [${rows}, 1, 1, ${rest}])`
        return [`conv(${image}, ${weights([2, 1, 3, 3])}, padding: 1)`, [rows, 2, 1, rest]]
      },
      ...(linear
        ? []
        : [
            () => [`${x} * (${small()} - ${x})`, shape],
            () => [`${x} * ${like}`, shape],
            () => [`${x} ^ 2 - ${like}`, shape],
            () => [`poly(${x}, [1, -2, 0, 1])`, shape],
          ]),
    ]
    const [text, next] = pick(choices)()
    lines.push(`v${step} = ${text}`)
    earlier.push({ name: `v${step}`, shape: (shape = next) })
  }
  return lines.join('\n')
}

/** The values of every node in plain arithmetic. */
function valuesFor({ nodes }, input) {
  const tensors = []
  for (const node of nodes) {
    const operands = node.operands.map((operand) => tensors[operand])
    const written = node.kind === 'constant' && Array.from(node.data.values, Number)
    const values = node.kind === 'input' ? input : written || evaluate(node, operands)
    tensors.push({ shape: node.shape, values })
  }
  return tensors.map(({ values }) => Array.from(values, Number))
}

const endsOf = ({ circuit, ranges }, index) =>
  expand(ranges.boundsOf(index), circuit.nodes[index].shape)

const inputEnds = (program) =>
  endsOf(
    program,
    program.circuit.nodes.findIndex(({ kind }) => kind === 'input'),
  )

test('every element stays within its bounds, for data at the ends of its ranges and between', () => {
  const shapes = [[5], [3, 4], [2, 3, 2], [90, 3], [45, 2, 3]]
  for (let seed = 0; seed < COUNT; seed++) {
    const text = randomProgram(seed, { linear: false, shapes })
    const program = lowered(text, seed % 2 ? 'ckks' : 'bfv')
    const { low, high } = inputEnds(program)
    const { between } = dice(seed)
    for (let round = 0; round < 6; round++) {
      const stride = between(1, 1e6)
      const choices = (i) => [low[i], high[i], low[i], high[i], low[i] + 1].slice(0, 2 + round)
      const input = Array.from(low, (_, i) =>
        choices(i).at((((i + 1) ** 2 * stride) % 997) % choices(i).length),
      )
      valuesFor(program.circuit, input).forEach((values, index) => {
        const ends = endsOf(program, index)
        const isOutside = (x, i) =>
          Math.max(ends.low[i] - x, x - ends.high[i]) > 1e-12 * Math.abs(x)
        if (values.some(isOutside)) expect.fail(`Node ${index} leaves its bounds in\n${text}`)
      })
    }
  }
})

test('through linear steps the bounds are those of the closed form', () => {
  for (let seed = 0; seed < COUNT; seed++) {
    const text = randomProgram(seed, { linear: true, shapes: [[5], [3, 4], [2, 3, 2]] })
    const program = lowered(text)
    const { low, high } = inputEnds(program)
    const last = (input) => valuesFor(program.circuit, input).at(-1)
    const base = last([...low])
    const moves = Array.from(low, (_, i) => last([...low].with(i, high[i])))
    const extreme = (pick) =>
      base.map((start, j) => moves.reduce((end, moved) => end + pick(0, moved[j] - start), start))
    const found = endsOf(program, program.circuit.nodes.length - 1)
    const unsigned = (ends) => Array.from(ends, (end) => end + 0)
    expect([found.low, found.high].map(unsigned), text).toEqual(
      [Math.min, Math.max].map(extreme).map(unsigned),
    )
  }
})

test('a batch costs one row, and its layers are composed', () => {
  const text = `secret x = fill(0, [10000, 2, 2]) in 0..[[1, 100], [2, 4]]
h = (reshape(x, [10000, 4]) / [1, 100, 2, 4]) @ [[1, 1], [1, -1], [0, 0], [2, 2]]
y = h @ [[1, 1], [-1, 1]]`
  expect(lastOf(text)).toEqual({ shape: [1, 2], low: [0, 0], high: [2, 6] })
})

test('a linear recurrence of thousands of steps does not widen', () => {
  const turn = 'secret v = [0, 0] in -1..1\nfor i in 1..3000 { v = [[0.6, -0.8], [0.8, 0.6]] @ v }'
  expect(Math.max(...lastOf(turn).high)).toBeLessThan(Math.SQRT2 + 1e-9)
})

test('an iteration that reads a value twice stays near its true range', () => {
  const { low, high } = lastOf('secret x = 0 in 0..1\nfor i in 1..500 { x = 3 * x * (1 - x) }')
  expect(low[0]).toBeGreaterThanOrEqual(0)
  expect(high[0]).toBeLessThan(0.8)
})
