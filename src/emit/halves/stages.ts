// What each side does and sees in each stage, whatever the scheme.
import type { ClearWork } from '../../model/clear.ts'
import type { Span } from '../../model/diagnostic.ts'
import { describeShape, type Shape } from '../../model/values.ts'
import type { Exchange, Guard } from './protocol.ts'
import type { Wire } from './wire.ts'

/** A value that the client reads from these ciphertexts. */
interface Read {
  name: string
  shape: Shape
  parts: number[]
}

interface Work<Opening> {
  wire: Wire
  steps: { span: Span; stage: number; name?: string; side: 'client' | 'server' | null }[]
  clear: ClearWork<Opening>
  partsOf(opening: Opening): number[]
  outputs: Read[]
  /** What a decryption shows beside its value. */
  spare: string
  /** Whether the client has a secret key. */
  decrypts: boolean
}

export interface Stages {
  stages: Pick<Exchange, 'clientLines' | 'serverLines' | 'seen'>[]
  finalLines: number[]
  guards: Guard[]
  /** What to call the ciphertexts that the client reads, by step. */
  names: Map<number, string>
}

export const shaped = ({ name, shape }: Pick<Read, 'name' | 'shape'>): string =>
  `${name} (${describeShape(shape)})`

const linesOf = (items: { span: Span }[]): number[] =>
  [...new Set(items.map(({ span }) => span.line))].sort((a, b) => a - b)

export function stagesOf<Opening>(work: Work<Opening>): Stages {
  const { wire, steps, clear, outputs } = work
  const guards: Guard[] = []
  const ofGuards = new Map<number, number>()

  const readings = new Map<number, { name: string; seen: string[] }>()
  const reads = (parts: number[], name: string, seen: string): void => {
    for (const part of parts)
      readings.set(part, { name, seen: [...(readings.get(part)?.seen ?? []), seen] })
  }
  for (const [key, value] of clear) {
    if (value.kind !== 'decrypt') continue
    const parts = work.partsOf(value.opening)
    const line = ofGuards.get(key)
    const name = steps[parts[0]].name ?? value.name ?? `a value for line ${value.span.line}`
    if (line === undefined) reads(parts, name, shaped({ name, shape: value.shape }) + work.spare)
    else reads(parts, `the guard of line ${line}`, `whether the guard of line ${line} holds`)
  }
  for (const output of outputs) reads(output.parts, output.name, shaped(output) + work.spare)

  // Before the first message, what has no name only lays an input out.
  const computed = [...clear].flatMap(([key, value]) => {
    const isData = value.kind === 'input' || value.kind === 'constant'
    const isLine = value.stage > 0 || value.name !== undefined
    return value.onClient && !isData && isLine && !ofGuards.has(key) ? [value] : []
  })
  const clientLinesOf = (stage: number): number[] =>
    linesOf([
      ...computed.filter((value) => value.stage === stage),
      ...steps.filter((step) => stage > 0 && step.stage === stage && step.side === 'client'),
    ])
  const seenOf = (step: number): string[] =>
    readings.get(step)?.seen ?? [`every slot of ${steps[step].name ?? 'a result'}`]
  return {
    stages: wire.stages.map(({ response }, stage) => ({
      clientLines: clientLinesOf(stage),
      serverLines: linesOf(steps.filter((step) => step.stage === stage && step.side === 'server')),
      seen: work.decrypts ? [...new Set(response.flatMap(({ step }) => seenOf(step)))] : [],
    })),
    finalLines: clientLinesOf(wire.stages.length),
    guards,
    names: new Map([...readings].map(([step, { name }]) => [step, name])),
  }
}
