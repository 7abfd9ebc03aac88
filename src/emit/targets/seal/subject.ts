import { allowedError, grossError, sizeOfRange, toleranceOf } from '../../../analysis/accuracy.ts'
import type { Planned } from '../../../compiler/compile.ts'
import { createFileReader } from '../../../formats/reader.ts'
import { centre, reduce } from '../../../math/modular.ts'
import { largestMagnitude, magnitude } from '../../../math/scalar.ts'
import type { Files } from '../../../model/files.ts'
import { sealProtocol } from '../../halves/describe.ts'
import { splitPlan, type SplitPlan } from '../../halves/split.ts'
import { sealWire, type Wire } from '../../halves/wire.ts'
import { crossingsOf, type Expected, type Subject } from '../../subject.ts'
import { fileNameOf, TARGETS, type Target, type TargetInfo } from '../../targets.ts'
import type { Backend } from '../backend.ts'
import { helayersBackend } from '../helayers/backend.ts'
import { sealBackend } from './backend.ts'
import type { Binding } from './binding.ts'
import type { SealJob } from './job.ts'
import { cpp } from './cpp.ts'
import { withDataFiles } from './data-files.ts'
import { explain } from './explanation.ts'
import { sealGraph } from './graph.ts'
import { nodeSeal } from './node-seal.ts'
import { pyfhel } from './pyfhel.ts'
import { sealMirror } from './python.ts'

const callByCall =
  (binding: (job: SealJob) => Binding) =>
  (job: SealJob): Backend =>
    sealBackend(job, binding(job))

const BACKENDS = new Map<Target, (job: SealJob) => Backend>([
  ['node-seal', callByCall(nodeSeal)],
  ['node-seal-js', callByCall(nodeSeal)],
  ['node-seal-5', callByCall(nodeSeal)],
  ['cpp', callByCall(cpp)],
  ['seal-python', callByCall(sealMirror)],
  ['tenseal', callByCall(sealMirror)],
  ['pyfhel', callByCall(pyfhel)],
  ['helayers', helayersBackend],
])

function expectedOf({ plan, prepared, truth, settings }: Planned): Expected {
  const { circuit, precision, ranges } = prepared
  const { plainModulus } = plan.parameters
  const entries = circuit.outputs.flatMap(({ name, node }): [string, Expected[string]][] => {
    const output = plan.outputs.findLast((one) => one.name === name)
    const values = Array.from(truth.outputs.get(node) ?? [])
    if (!output || values.length === 0) return []
    const isClear = output.value !== undefined
    if (plainModulus !== null && values.every((x) => typeof x === 'bigint')) {
      const shown = (x: bigint): bigint =>
        settings.wrap && !isClear ? (output.signed ? centre : reduce)(x, plainModulus) : x
      return [[name, { values: values.map(shown) }]]
    }
    const largest = largestMagnitude(values)
    const tolerance = toleranceOf(precision, sizeOfRange(ranges[node], largest))
    // A round is like a rounding, so only the floor holds for the whole.
    if (isClear || circuit.nodes[node].stage > 0) tolerance.ceiling = Infinity
    const errors = values.map((x) =>
      precision.promised ? allowedError(tolerance, magnitude(x)) : grossError(largest || 1),
    )
    return [[name, { values, errors }]]
  })
  return Object.fromEntries(entries)
}

/** `choice` says why the parameters were chosen, and `notes` why an input takes less than its range. */
export function sealSubject(
  compiled: Planned,
  files: Files = new Map(),
  choice = '',
  notes = new Map<number, string>(),
): Subject {
  const { plan: whole, program, settings, states } = compiled
  let halves: { plan: SplitPlan; wire: Wire } | undefined
  function split(): { plan: SplitPlan; wire: Wire } {
    if (halves) return halves
    const plan = splitPlan(whole)
    halves = {
      plan,
      wire: sealWire(
        plan,
        ...crossingsOf(sealGraph(plan, 'client'), plan.inputs),
        createFileReader(files),
      ),
    }
    return halves
  }
  const { degree, primes, plainModulus } = explain(whole.parameters)
  const modulus = whole.parameters.plainModulus === null ? '' : plainModulus
  return {
    targets: [...BACKENDS.keys()],
    mismatch: () => ({
      span: settings.spanOf('scheme'),
      message: 'This target is for scheme paillier.',
    }),
    sourceLines: whole.steps.map(({ span }) => span.line),
    assign(target, side, inProject) {
      const half = side === 'whole' ? null : split()
      const own = half?.plan ?? whole
      const { plan, data } = inProject ? withDataFiles(own, side, files) : { plan: own, data: [] }
      const wire = half?.wire ?? null
      const job = {
        program,
        target,
        side,
        wire,
        fileName: fileNameOf(target, side),
        inProject,
        plan,
        compiled,
        choice,
        notes,
      }
      const backend = BACKENDS.get(target)?.(job)
      if (!backend) throw new Error(`${target} is not built on SEAL`)
      return { backend, wire, data, originalOf: (step) => half?.plan.originals[step] ?? step }
    },
    protocol(client) {
      const { unseeded }: TargetInfo = TARGETS[client]
      return sealProtocol(split().plan, split().wire, states, !unseeded)
    },
    parameters: [choice, `${degree} The primes have ${primes} ${modulus}`.trim()],
    expected: () => expectedOf(compiled),
  }
}
