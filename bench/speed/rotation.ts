import { fileURLToPath } from 'node:url'
import { command, python } from '../../peers/libraries.ts'
import { compileAlone, runFromNothing } from './sealpad.ts'
import { figure, type Section } from './section.ts'

const DEGREE = 16384
const BITS = JSON.stringify([49, 40, 40, 40, 40, 40, 40, 40, 49])
const TRIES = 20

const PROGRAM = `scheme ckks
degree ${DEGREE}
coeff ${BITS}
scale 40 bits
secret x = 0.5
for i in 1..${TRIES} {
  x = rotateVector(x, 1)
}
output x`

/** One call against native SEAL, each at its fastest. */
export async function rotation(): Promise<Section> {
  const { steps, trace } = (await runFromNothing(compileAlone(PROGRAM))).result
  const ours = Math.min(
    ...trace.flatMap(({ ms }, at) => (steps[at].op === 'rotateVector' ? ms : [])),
  )
  const script = fileURLToPath(new URL('rotation.py', import.meta.url))
  const given = [script, String(DEGREE), BITS, String(TRIES)]
  const native = Number(await command(await python('seal-python'), given))
  return {
    header: ['call', 'Sealpad ms', 'seal-python ms'],
    rows: [[`a CKKS rotation at degree ${DEGREE}, nine primes`, figure(ours), figure(native)]],
    targets: [{ label: 'Sealpad / native SEAL', value: ours / native, goal: { atMost: 1 } }],
  }
}
