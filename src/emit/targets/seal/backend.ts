import { refuse } from '../../../model/diagnostic.ts'
import { argumentsOf } from '../../program/inputs.ts'
import type { Library } from '../../program/library.ts'
import { CKKS_WARNING } from '../../program/outputs.ts'
import { buildProgram } from '../../program/program.ts'
import { runtimeOf, workshopFor } from '../../program/workshop.ts'
import { headingOf, type Backend } from '../backend.ts'
import type { Binding } from './binding.ts'
import type { SealJob } from './job.ts'
import { explain } from './explanation.ts'
import { sealFlow } from './flow.ts'
import { sealGraph } from './graph.ts'
import { KEY_ROLES, SealKeys } from './keys.ts'

/** Python frees a function's values as it returns, and is told sooner only if they take more. */
const MEMORY_LEFT_TO_PYTHON = 2 ** 28

/** V8 overflows its stack on a longer function, and a C++ compiler's time grows faster than it. */
const MOST_STATEMENTS = { js: 50_000, python: 100_000, cpp: 20_000 }

function memoryOf({ plan }: SealJob, { printer }: Binding): Library['memory'] {
  const { degree, primes } = plan.parameters
  const isSmall = plan.steps.length * 16 * degree * primes.length < MEMORY_LEFT_TO_PYTHON
  return ({ js: 'scope', cpp: 'early', python: isSmall ? 'collected' : 'early' } as const)[
    printer.language
  ]
}

/** Nothing can look into a ciphertext, so that is the one place where the code takes data on trust. */
function uncheckedLoads({ compiled }: SealJob): string[] {
  return compiled.prepared.circuit.nodes.flatMap((node) => {
    if (node.kind !== 'load' || node.holds !== 'ciphertext') return []
    const range = node.range
      ? `lie in ${node.range.join('..')}`
      : 'are small enough for the parameters'
    return `The code cannot check that the values loaded on line ${node.span.line} ${range}.`
  })
}

/** A target that makes the plan's SEAL calls one by one. */
export function sealBackend(job: SealJob, binding: Binding): Backend {
  const { plan, side, choice } = job
  const { printer } = binding
  const isCkks = plan.parameters.scheme === 'ckks'
  const notes = [...binding.notes, ...uncheckedLoads(job)]

  function build(): ReturnType<Backend['build']> {
    const graph = sealGraph(plan, side)
    const runtime = runtimeOf(job, printer, binding.stems)
    const reserved = [...binding.reserved, ...KEY_ROLES.map(printer.cased), 'evaluator']
    const workshop = workshopFor(job, printer, graph, runtime, reserved)
    const keys = new SealKeys(workshop, job, binding)
    const all = argumentsOf(plan.inputs, plan.rows, (_, input) => {
      const given = [...plan.clear.values()].find(
        (one) => one.kind === 'input' && one.input === input,
      )
      return (given?.integers ?? !isCkks) ? 'integer' : 'real'
    }).map((argument, index) => ({ ...argument, note: job.notes.get(index) }))
    const why = explain(plan.parameters)
    const about = [why.degree, why.primes, isCkks ? '' : why.plainModulus].join('\n').trim()
    const library: Library = {
      ...binding,
      ...binding.makeKeys(keys),
      heading: headingOf(job, printer, { ...binding, notes }),
      parameters: {
        about: [choice && `Why these parameters: ${choice}`, about],
        declarations: binding.parameters,
      },
      ciphertext: binding.type('ciphertext'),
      memory: memoryOf(job, binding),
      warning: isCkks ? CKKS_WARNING : undefined,
    }
    const built = buildProgram(
      workshop,
      library,
      sealFlow(workshop, job, graph, binding, keys, all),
      all,
      runtime,
    )

    const most = MOST_STATEMENTS[printer.language]
    for (const declaration of built.module.sections.flatMap(({ declarations }) => declarations)) {
      const calls =
        declaration.kind === 'function' ? declaration.body.filter(({ steps }) => steps?.length) : []
      const step = calls.at(most)?.steps?.[0]
      if (step === undefined) continue
      const message = `This program makes more SEAL calls that no loop can stand for than the ${most} lines that generated code can hold. Export one round of its loop, and repeat that in your own code.`
      refuse('limit', plan.steps[step].span, message)
    }
    return built
  }
  return { ...binding, notes, build }
}
