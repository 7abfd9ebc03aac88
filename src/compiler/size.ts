import { isManaged, type Circuit } from '../model/circuit.ts'
import { Refusal, refuse, type Diagnostic } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { lengthOf } from '../model/values.ts'

/** Refuses a program that is past a limit, before any time goes into analysing what there is of it. */
export function checkSize(
  { circuit: { nodes }, diagnostics }: { circuit: Circuit; diagnostics: Diagnostic[] },
  slotCount: number,
): void {
  const passed = diagnostics.find(({ code }) => code === 'limit')
  if (passed) throw new Refusal(passed)
  let calls = 0
  for (const node of nodes.filter((node) => isManaged(node) && node.holds !== 'data')) {
    const secrets = node.operands
      .map((operand) => nodes[operand])
      .filter(({ holds }) => holds !== 'data')
    const length = secrets.reduce((most, { shape }) => Math.max(most, lengthOf(shape)), 0)
    calls += Math.ceil(length / slotCount)
    // A sum rotates and adds once for each doubling.
    if (node.kind === 'sum') calls += 2 * Math.ceil(Math.log2(Math.min(length, slotCount)))
    if (calls > LIMITS.sealCalls) {
      refuse('limit', node.span, `The program needs more than ${LIMITS.sealCalls} SEAL calls.`)
    }
  }
}
