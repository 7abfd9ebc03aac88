import type { Plan } from '../../../model/plan.ts'
import type { Pattern } from './patterns.ts'
import { define } from '../../module/module.ts'
import type { Snippet } from '../../module/snippet.ts'
import type { Printer } from '../../printers/printer.ts'
import { clearIndices } from '../../program/clear.ts'
import { shownIn, type Constant, type Graph, type Node } from '../../program/flow.ts'
import type { Coding } from './coding.ts'
import { findPatterns } from './find-patterns.ts'

const encodesOf = (pattern: Pattern): number[] => {
  if (pattern.kind === 'matrixProduct')
    return pattern.runs.flat().flatMap(({ diagonals }) => diagonals.map(({ encode }) => encode))
  return pattern.kind === 'weightedSum' ? pattern.weights : []
}

export const resultOf = ({ covers }: Pattern): number => covers[covers.length - 1]

/** The patterns that a kernel of the runtime can stand for: within one turn, and hiding nothing that others read. */
export function patternsOf(plan: Plan, graph: Graph, coding: Coding): Pattern[] {
  const { steps } = plan
  const { vertices } = graph
  const readers = vertices.map((): number[] => [])
  vertices.forEach(({ operands }, index) =>
    operands.forEach((operand) => readers[operand].push(index)),
  )
  const kept = new Set([
    ...shownIn(graph),
    ...vertices.slice(steps.length).flatMap(({ operands }) => operands),
  ])
  const isPlain = (encode: number): boolean =>
    coding.isPlain(steps[encode]) && vertices[encode].turn === null
  const fits = (pattern: Pattern): boolean => {
    const [result, covered] = [resultOf(pattern), new Set(pattern.covers)]
    const isHidden = (index: number): boolean =>
      vertices[index].turn === vertices[result].turn &&
      !kept.has(index) &&
      readers[index].every((reader) => covered.has(reader))
    const ciphertexts = pattern.covers.filter(
      (index) => index !== result && steps[index].result === 'ciphertext',
    )
    return ciphertexts.every(isHidden) && encodesOf(pattern).every(isPlain)
  }
  return findPatterns(plan, kept).filter(fits)
}

/** What a pattern's last step becomes. */
export function kernelNode(
  pattern: Pattern,
  last: Node,
  plan: Plan,
  printer: Printer,
  coding: Coding,
  galoisKeys: () => Snippet,
): Node {
  const { steps, clear } = plan
  const sources = [
    ...new Set(encodesOf(pattern).flatMap((encode) => steps[encode].data?.source?.value ?? [])),
  ]
  const content = (encode: number): ReturnType<Coding['content']> =>
    coding.content(steps[encode], (value) => sources.indexOf(value))
  const count = pattern.operands.length

  function kernel(
    name: string,
    constant: Constant,
    call: (vectors: Snippet[], table: Snippet) => Snippet[],
  ): Node {
    const stem = { rotateAndAdd: 'steps', weightedSum: 'weights', matrixProduct: 'matrix' }[
      pattern.kind
    ]
    return {
      ...last,
      operands: [...pattern.operands, ...sources.map(clearIndices(clear, steps.length))],
      steps: pattern.covers,
      canOverwrite: false,
      form: [name, count, sources.length, last.span.line, steps[resultOf(pattern)].keySet].join(),
      constants: { [stem]: constant },
      spell({ operands, constants, result }) {
        const arrays = sources.length > 0 ? [printer.list(operands.slice(count))] : []
        return [
          define(
            result,
            coding.call(name, ...call(operands.slice(0, count), constants[stem]), ...arrays),
          ),
        ]
      },
    }
  }

  switch (pattern.kind) {
    case 'rotateAndAdd':
      return kernel('rotateAndAdd', { kind: 'numbers', value: pattern.steps }, ([x], table) => [
        ...coding.making,
        galoisKeys(),
        x,
        table,
      ])
    case 'weightedSum':
      return kernel(
        'weightedSum',
        { kind: 'table', value: pattern.weights.map(content) },
        (vectors, table) => [...coding.encodingOnce, printer.list(vectors), table],
      )
    case 'matrixProduct': {
      const runs = pattern.runs.map((run) =>
        run.map(({ giantStep, diagonals }) => ({
          giantStep,
          diagonals: diagonals.map(({ baby, encode }) => ({ baby, ...content(encode) })),
        })),
      )
      const value = {
        babySteps: pattern.babySteps.map(({ from, step }) => [from, step]),
        switches: pattern.switches,
        runs,
      }
      const rotates =
        pattern.babySteps.length > 0 || runs.flat().some(({ giantStep }) => giantStep !== 0)
      if (!rotates) return last
      return kernel('multiplyMatrix', { kind: 'table', value }, (vectors, table) => [
        ...coding.encodingOnce,
        galoisKeys(),
        printer.list(vectors),
        table,
      ])
    }
  }
}
