import { aroundAxis } from '../../math/indexing.ts'
import { formatScalar, isComplex } from '../../math/scalar.ts'
import type { ClearValue, ClearWork } from '../../model/clear.ts'
import type { Shape, Values } from '../../model/values.ts'
import { define, perform, type Datum } from '../module/module.ts'
import { ref, type Part, type Snippet } from '../module/snippet.ts'
import type { NumberKind } from '../printers/printer.ts'
import type { Call, Node, Vertex } from './flow.ts'
import { endList, inputNode, type Argument } from './inputs.ts'
import type { Workshop } from './library.ts'

// A plan's work in the clear, as calls of the runtime's functions on arrays.

/** Where each clear value stands among the vertices, which begin with so many steps. */
export const clearIndices = (
  clear: ClearWork<unknown>,
  steps: number,
): ((key: number) => number) => {
  const indices = new Map([...clear.keys()].map((key, position) => [key, steps + position]))
  return (key) => indices.get(key) ?? -1
}

/** `partsOf` gives the steps that a decryption reads, and no turn is later than `latest`. */
export function clearVertices<Opening>(
  clear: ClearWork<Opening>,
  steps: number,
  partsOf: (opening: Opening) => number[],
  isRead: (index: number) => boolean,
  latest: number,
): Vertex[] {
  const indexOf = clearIndices(clear, steps)
  const readHere = new Set([...clear.values()].flatMap(({ operands }) => operands.map(indexOf)))
  const vertices: Vertex[] = []
  for (const [key, value] of clear) {
    const { kind, span, name, stage, onClient } = value
    const operands = kind === 'decrypt' ? partsOf(value.opening) : value.operands.map(indexOf)
    // A check that nothing reads is a guard, and runs for its own sake.
    const isGuard = kind === 'check' && !readHere.has(indexOf(key)) && !isRead(indexOf(key))
    const followsServer =
      kind === 'decrypt' || operands.some((i) => vertices[i - steps].turn !== null)
    const turn = followsServer || isGuard ? Math.min(latest, 2 * stage + Number(!onClient)) : null
    const input = kind === 'input' ? value.input : undefined
    vertices.push({
      operands,
      holds: isGuard ? 'nothing' : 'tensor',
      turn,
      span,
      name,
      input,
      hasData: kind === 'constant',
    })
  }
  return vertices
}

export const kindOf = ({
  integers,
  complex,
}: Pick<ClearValue<unknown>, 'integers' | 'complex'>): NumberKind =>
  complex ? 'complex' : integers ? 'integer' : 'real'

const OPERATORS = {
  add: '+',
  subtract: '-',
  multiply: '*',
  divide: '/',
  floor: '//',
  raise: '^',
  negate: 'negate',
  conjugate: 'conjugate',
}

const kindOfValues = (values: Values): NumberKind =>
  kindOf({ complex: values.some(isComplex), integers: values.every((x) => typeof x === 'bigint') })

function checkMessage({
  name = 'a value',
  span,
  ends,
  guard,
}: ClearValue<unknown> & { kind: 'check'; guard?: { problem: string } }): string {
  if (guard) return `On line ${span.line}: ${guard.problem}`
  const isUniform = ends.low.values.length === 1 && ends.high.values.length === 1
  const range = isUniform
    ? ` ${formatScalar(ends.low.values[0])}..${formatScalar(ends.high.values[0])}`
    : ''
  return `On line ${span.line}, ${name} is outside its range${range}`
}

/** A call of the runtime, and the table that it is given. */
interface Spelling {
  table?: Datum
  value(operands: Snippet[], table: Snippet): Snippet
}

function spellingOf<Opening>(
  { printer }: Workshop,
  clear: ClearWork<Opening>,
  value: Exclude<ClearValue<Opening>, { kind: 'input' }>,
  open: (opening: Opening, shape: Shape, line: number, parts: Snippet[]) => Snippet,
): Spelling {
  const { shape, span } = value
  const call = (name: string, ...operands: Part[]): Snippet =>
    printer.call(ref(printer.cased(name)), ...operands)
  const elementwise = (name: string): Spelling => ({
    value: (operands) =>
      call('elementwise', printer.string(name), printer.list(operands), span.line),
  })
  const written = (
    values: Values,
    form: Shape,
    reading: (tensor: Snippet, operands: Snippet[]) => Snippet,
  ): Spelling => ({
    table: { shape: form, values: Array.from(values) },
    value: (operands, table) =>
      reading(call('tensor', table, printer.string(kindOfValues(values))), operands),
  })
  const withTable = (name: string, table: Datum, ...leading: string[]): Spelling => ({
    table,
    value: (operands, own) => call(name, ...leading.map(printer.string), ...operands, own),
  })
  const around = (axis: number | null): Datum => {
    const { outer, count, inner } = aroundAxis(clear.get(value.operands[0])?.shape ?? [], axis)
    return { around: [outer, count, inner], shape }
  }

  switch (value.kind) {
    case 'constant':
      return written(value.values, shape, (tensor) => tensor)
    case 'decrypt': {
      const { opening, low, high, integers, complex } = value
      const opened = (parts: Snippet[]): Snippet => open(opening, shape, span.line, parts)
      if (integers || complex || !Number.isFinite(high - low)) return { value: opened }
      return {
        table: { low: [low], high: [high], slack: 0 },
        value: (parts, table) => call('bounded', opened(parts), table),
      }
    }
    case 'check': {
      const [low, high] = [value.ends.low, value.ends.high].map((end) => endList(end, shape))
      return withTable('bounded', { low, high, slack: value.slack, message: checkMessage(value) })
    }
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'divide':
    case 'floor':
    case 'raise':
    case 'negate':
    case 'conjugate':
      return elementwise(OPERATORS[value.kind])
    case 'compare':
      return elementwise(value.comparison)
    case 'approximate':
      return elementwise(value.fn === 'greater' ? '>' : value.fn)
    case 'power':
      return written([BigInt(value.exponent)], [], (exponent, [x]) =>
        elementwise('^').value([x, exponent], x),
      )
    case 'polynomial':
      return written(value.coefficients, [value.coefficients.length], (coefficients, [x]) =>
        call('polynomialAt', x, coefficients),
      )
    case 'view':
      return withTable('viewOf', { shape, strides: value.strides, offset: value.offset })
    case 'take':
      return withTable('takeAlong', around(value.axis))
    case 'concat':
      return {
        table: { shape },
        value: (operands, table) => call('concatenated', printer.list(operands), table),
      }
    case 'sum':
      return withTable('alongAxis', around(value.axis), 'sum')
    case 'order':
      return withTable('alongAxis', around(value.axis), value.fn)
    case 'contract':
      return withTable('matmul', { shape })
    case 'convolve': {
      const { stride, padding, dilation, groups } = value
      return withTable('convolved', { shape, stride, padding, dilation, groups })
    }
  }
}

/** `open` reads a tensor from ciphertexts. */
export function clearNodes<Opening>(
  workshop: Workshop,
  clear: ClearWork<Opening>,
  vertices: Vertex[],
  all: Argument[],
  open: (opening: Opening, shape: Shape, line: number, parts: Snippet[]) => Snippet,
): Node[] {
  return [...clear.values()].map((value, position): Node => {
    if (value.kind === 'input') return inputNode(workshop, all[value.input], value.input)
    const vertex = vertices[position]
    const spelling = spellingOf(workshop, clear, value, open)
    const { kind, name, span } = value
    const stem = kind === 'constant' ? 'values' : kind
    const blanks = vertex.operands.map(() => ref(''))
    const spell = ({ operands, constants, result }: Call): ReturnType<Node['spell']> => {
      const made = spelling.value(operands, constants[stem])
      return [vertex.holds === 'nothing' ? perform(made) : define(result, made)]
    }
    return {
      ...vertex,
      type: ref('Tensor'),
      // The ciphertext of a client line has the line's own name.
      name: undefined,
      noun: name === undefined ? 'values' : `${name}Values`,
      span,
      steps: [],
      form:
        kind === 'decrypt'
          ? `clear ${position}`
          : `${span.line} ${vertex.holds} ${spelling.value(blanks, ref('')).text}`,
      constants: spelling.table ? { [stem]: { kind: 'table', value: spelling.table } } : {},
      spell,
    }
  })
}
