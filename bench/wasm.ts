// Times a context and a key switch with stock node-seal's wasm and with Sealpad's.
// Usage: npm run bench:wasm. The exit status is 1 if a ratio is below its target.
import { BUILDS, readStockWasm } from '../scripts/wasm/stock.ts'
import prepareWasm from '../scripts/wasm/prepare.ts'
import { createInstance, type SealInstance, type WasmSource } from '../src/engines/seal/instance.ts'
import { nodeWasm } from '../src/engines/seal/node-wasm.ts'

interface Setting {
  scheme: 'bfv' | 'bgv' | 'ckks'
  degree: number
  bits: number[]
}

const TARGETS = { context: 8, keySwitch: 1.3 }
const SWITCHES = 5
const ROUNDS = 5

const SETTINGS: Setting[] = [
  { scheme: 'bfv', degree: 4096, bits: [36, 36, 37] },
  { scheme: 'bfv', degree: 8192, bits: [43, 43, 44, 44, 44] },
  { scheme: 'bgv', degree: 8192, bits: [43, 43, 44, 44, 44] },
  { scheme: 'ckks', degree: 16384, bits: [60, 40, 40, 40, 40, 40, 40, 40, 60] },
]

const stockWasm: WasmSource = (build) => WebAssembly.compile(readStockWasm(build))

function time({ seal }: SealInstance, { scheme, degree, bits }: Setting): typeof TARGETS {
  const parameters = new seal.EncryptionParameters(seal.SchemeType[scheme])
  parameters.setPolyModulusDegree(degree)
  parameters.setCoeffModulus(seal.CoeffModulus.Create(degree, Int32Array.from(bits)))
  if (scheme !== 'ckks') parameters.setPlainModulus(seal.PlainModulus.Batching(degree, 20))
  const start = performance.now()
  const context = new seal.SEALContext(parameters, true, seal.SecLevelType.tc128)
  const ms = performance.now() - start
  if (!context.parametersSet()) throw new Error(`SEAL refuses ${scheme} at degree ${degree}`)

  const generator = new seal.KeyGenerator(context)
  const [publicKey, keys] = [generator.createPublicKey(), generator.createRelinKeys()]
  const [encryptor, evaluator] = [
    new seal.Encryptor(context, publicKey),
    new seal.Evaluator(context),
  ]
  const [square, result] = [new seal.Ciphertext(), new seal.Ciphertext()]
  encryptor.encryptZero(square)
  evaluator.squareInplace(square)
  const switches = Array.from({ length: SWITCHES }, () => {
    const before = performance.now()
    evaluator.relinearize(square, keys, result)
    return performance.now() - before
  })
  for (const object of [square, result, encryptor, evaluator, publicKey, keys, generator, context])
    object.delete()
  return { context: ms, keySwitch: Math.min(...switches) }
}

await prepareWasm()
const rows = []
for (const build of BUILDS) {
  const stock = await createInstance(stockWasm, build)
  const replaced = await createInstance(nodeWasm, build)
  for (const setting of SETTINGS) {
    // Taking turns spreads any other load on the machine over both.
    const rounds = Array.from({ length: ROUNDS }, () => [
      time(stock, setting),
      time(replaced, setting),
    ])
    const cells = (['context', 'keySwitch'] as const).map((work) => {
      const [before, after] = [0, 1].map((side) =>
        Math.min(...rounds.map((round) => round[side][work])),
      )
      if (before / after < TARGETS[work]) process.exitCode = 1
      return [
        work,
        `${before.toFixed(1)} / ${after.toFixed(1)} ms = ${(before / after).toFixed(1)}`,
      ]
    })
    const parameters = `${setting.scheme} ${setting.degree}, ${setting.bits.length} primes`
    rows.push({ build, parameters, ...(Object.fromEntries(cells) as object) })
  }
}
console.table(rows)
