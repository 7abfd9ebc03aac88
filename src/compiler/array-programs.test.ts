import { expect, test } from 'vitest'
import { arrayProgram } from '../../testing/array-programs.ts'
import { runInTheClear } from '../../testing/plans.ts'
import { compiled, errorOf, run, session } from '../../testing/programs.ts'
import { firstSlots } from '../model/values.ts'
import { forEachPlace, isInOrder } from '../model/placement.ts'
import { slotCount } from '../model/parameters.ts'
import { openingsOf } from '../model/plan.ts'

// Random chains of array operations, compiled and run without encryption. `peers/numpy.test.ts`
// holds the same chains against NumPy, and encrypts them.
const COUNT = Number(process.env.SEALPAD_PROGRAMS ?? 90)
const SEED = Number(process.env.SEALPAD_SEED ?? 1)

/** Blinds get numbers of their own, and under CKKS each factor a rounding error in every slot. */
function realistic({ steps, parameters }, round) {
  const factors = new Set(
    steps.filter(({ op }) => op === 'multiplyPlain').map(({ operands }) => operands[1]),
  )
  const isReal = parameters.scheme === 'ckks'
  return (data, step) => {
    if (data.blind !== undefined)
      return {
        ...data,
        values: data.values.map((mark) => (isReal ? mark * round : mark * BigInt(round))),
      }
    if (!isReal || data.period === 1 || !factors.has(step)) return data
    const slots = firstSlots(data, data.period ?? slotCount(parameters), 0)
    return { ...data, values: slots.map((x, slot) => x + 1e-9 * Math.sin(slot * slot + step)) }
  }
}

test(
  `${COUNT} plans give the values of plain arithmetic, and tell nothing else`,
  () => {
    for (let seed = SEED * 1e6; seed < SEED * 1e6 + COUNT; seed++) {
      const { program } = arrayProgram(seed)
      const told = `seed ${seed}\n${program.replace(/\[[^[\]]{60,}\]/g, '[…]')}\n`
      const { plan, diagnostics, truth, prepared } = compiled(program)
      expect.soft(diagnostics, told).toEqual([])
      if (diagnostics.length > 0) continue

      const { outputs } = runInTheClear(plan)
      for (const { name, node } of prepared.circuit.outputs)
        expect
          .soft(errorOf(outputs.get(name), truth.outputs.get(node)), `${name}, ${told}`)
          .toBeLessThan(1e-8)
      for (const { shape, placements } of plan.outputs)
        if (shape.length <= 2)
          expect.soft(isInOrder(placements, slotCount(plan.parameters)), told).toBe(true)

      // A slot that no blind changes must be zero, or a copy of a slot that the client is meant to read.
      const [first, second] = [1, 2].map((round) =>
        runInTheClear(plan, plan.inputs, realistic(plan, round)),
      )
      for (const { parts, placements } of openingsOf(plan)) {
        const meant = new Set([0, 0n])
        placements.forEach((placement, part) => {
          const slots = first.slotsAt(parts[part])
          forEachPlace(placement, (slot) => meant.add(slots[slot]))
        })
        const isMeant = (x) =>
          meant.has(x) ||
          [...meant].some(
            (y) => Math.abs(Number(x) - Number(y)) <= 1e-13 * (1 + Math.abs(Number(y))) && y !== 0,
          )
        for (const part of parts) {
          const again = second.slotsAt(part)
          const telling = first
            .slotsAt(part)
            .findIndex((x, slot) => x === again[slot] && !isMeant(x))
          expect.soft(telling, `a telling slot, ${told}`).toBe(-1)
        }
      }
    }
  },
  60_000 + COUNT * 2000,
)

test.each(['bfv', 'bgv\ndegree 4096', 'ckks'])(
  'under %s a sum of a team hides each salary',
  async (scheme) => {
    const program = `scheme ${scheme}\nsecret pay = [52, 41, 69, 73, 31, 88] in 0..100\ny = (pay * pay)[:3] + (pay * pay)[3:]\noutput y`
    const slotsOfRun = async () => {
      const { outputs } = await run(program, { fresh: true })
      return (await session.inspect(outputs[0].steps[0])).decrypted.map((x) =>
        Math.round(Number(x)),
      )
    }
    const [first, second] = [await slotsOfRun(), await slotsOfRun()]
    const totals = [52 ** 2 + 73 ** 2, 41 ** 2 + 31 ** 2, 69 ** 2 + 88 ** 2]
    expect(first.slice(0, 3)).toEqual(totals)
    // Two random slots agree by chance now and then, and leftovers would in a quarter of the slots.
    const fixed = first.filter((x, slot) => x === second[slot] && x !== 0 && !totals.includes(x))
    expect(fixed.length).toBeLessThan(12)
  },
)
