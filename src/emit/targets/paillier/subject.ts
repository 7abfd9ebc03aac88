import { allowedError } from '../../../analysis/accuracy.ts'
import { evaluateCircuit } from '../../../analysis/circuit-oracle.ts'
import type { PaillierPlanned } from '../../../compiler/paillier/compile.ts'
import { paillierCiphertextBytes, paillierKeyBytes } from '../../../formats/paillier.ts'
import { findSetting } from '../../../language/edits.ts'
import { magnitude } from '../../../math/scalar.ts'
import { START } from '../../../model/diagnostic.ts'
import type { PaillierPlan } from '../../../model/paillier.ts'
import { paillierProtocol } from '../../halves/describe.ts'
import { paillierWire, type Wire } from '../../halves/wire.ts'
import type { ProjectFile } from '../../module/module.ts'
import { crossingsOf, type Expected, type Subject } from '../../subject.ts'
import { fileNameOf, PAILLIER_TARGETS, TARGETS } from '../../targets.ts'
import { onlyKeySet, paillierBackend } from './backend.ts'
import { paillierGraph } from './graph.ts'

/** The plan with its files in `data/`, in pheutil's form and under names of our own. */
function withDataFiles(plan: PaillierPlan): { plan: PaillierPlan; data: ProjectFile[] } {
  const data: ProjectFile[] = []
  const steps = plan.steps.map((step) => {
    if (step.op !== 'load') return step
    const file = `data/input-${data.length + 1}.json`
    data.push({ path: file, content: paillierCiphertextBytes(step.numbers, step.shape) })
    return { ...step, file }
  })
  const keySet = onlyKeySet(plan)
  if (!keySet.loaded) return { plan: { ...plan, steps }, data }
  const { kind } = keySet.loaded
  const file = `data/${kind === 'secretKey' ? 'secret' : 'public'}-key.json`
  data.push({
    path: file,
    content: paillierKeyBytes(keySet.loaded),
    ...(kind === 'secretKey' && { private: true }),
  })
  const sources = { ...keySet.sources, [kind]: { from: 'file', file } }
  return { plan: { ...plan, steps, keySets: [{ ...keySet, sources }] }, data }
}

function expectedOf({ plan, circuit }: PaillierPlanned): Expected {
  const truth = evaluateCircuit(circuit, { scheme: 'ckks', degree: 1024, plainModulus: null })
  const entries = circuit.outputs.flatMap(({ name, node }): [string, Expected[string]][] => {
    const output = plan.outputs.findLast((one) => one.name === name)
    const values = Array.from(truth.outputs.get(node) ?? [])
    if (!output || values.length === 0) return []
    if (values.every((x) => typeof x === 'bigint')) return [[name, { values }]]
    return [
      [
        name,
        {
          values,
          errors: values.map((x) => allowedError(output.tolerance, magnitude(x)) + output.drift),
        },
      ],
    ]
  })
  return Object.fromEntries(entries)
}

export function paillierSubject(compiled: PaillierPlanned): Subject {
  const { plan: whole, program } = compiled
  const wireOf = (): Wire => paillierWire(whole, ...crossingsOf(paillierGraph(whole), whole.inputs))
  const span = findSetting(program, 'scheme')?.span ?? START
  return {
    targets: PAILLIER_TARGETS,
    mismatch: (target) => ({ span, message: `${TARGETS[target].label} has no Paillier.` }),
    sourceLines: whole.steps.map((step) => step.span.line),
    assign(target, side, inProject) {
      const { plan, data } =
        inProject && side !== 'server' ? withDataFiles(whole) : { plan: whole, data: [] }
      const wire = side === 'whole' ? null : wireOf()
      const backend = paillierBackend({
        program,
        target,
        side,
        wire,
        fileName: fileNameOf(target, side),
        inProject,
        plan,
      })
      return { backend, wire, data, originalOf: (step) => step }
    },
    protocol: () => paillierProtocol(whole, wireOf()),
    parameters: [`The modulus has ${whole.keySets[0].modulusBits} bits.`],
    expected: () => expectedOf(compiled),
  }
}
