import { imaginaryUnit } from '../../../math/imaginary-unit.ts'
import { refuse } from '../../../model/diagnostic.ts'
import { traitsOf } from '../../../model/operations.ts'
import { hasBatching, slotCount, topLevel } from '../../../model/parameters.ts'
import type { Step } from '../../../model/plan.ts'
import { define, giveBack, perform, verbatim, type Statement } from '../../module/module.ts'
import { capitalized } from '../../module/names.ts'
import { code, joined, ref, type Part, type Snippet } from '../../module/snippet.ts'
import { javascript } from '../../printers/javascript.ts'
import { constant, evaluatorOperands, methodOf, type Binding, type ObjectKind } from './binding.ts'
import { npmPackages } from '../backend.ts'
import type { SealJob } from './job.ts'

const [SCOPE, SEAL] = [ref('scope'), ref('seal')]
const CONTEXT = code`${ref('tools')}.context`

/** node-seal has two names where SEAL has an overload. */
const OVERLOADED: Step['op'][] = ['modSwitchToNext', 'modSwitchTo', 'toNtt', 'fromNtt']

/** Stock node-seal 7 or 5, in TypeScript or in JavaScript as the job's target says. */
export function nodeSeal({ target, plan, compiled, side }: SealJob): Binding {
  const { parameters, parametersFile } = plan
  const { scheme, degree, primes, plainModulus, security, allowTransparent } = parameters
  const isFive = target === 'node-seal-5'
  const printer = javascript(target === 'node-seal')
  const { call, string } = printer

  const own = (value: Part): Snippet => code`${SCOPE}.own(${value})`
  const made = (type: string, ...operands: Part[]): Snippet =>
    own(
      code`${isFive ? '' : 'new '}${SEAL}.${isFive ? type.replace('SEAL', '') : type}(${joined(operands)})`,
    )
  const read = (object: Part, member: string): Snippet =>
    own(code`${object}.${member}${isFive ? '' : '()'}`)
  const fileBytes = (file: string): Snippet => call(ref('readSealFile'), string(file))
  const loaded = (kind: ObjectKind, file: string): Snippet =>
    call(ref('load'), own(call(ref('create'), string(capitalized(kind)))), CONTEXT, fileBytes(file))
  const type = (kind: ObjectKind, isSeeded = false): Snippet =>
    ref((isSeeded ? 'Serializable' : '') + capitalized(kind))
  const bigints = (values: bigint[]): Snippet => printer.list(values.map((value) => `${value}n`))

  const encoder = scheme === 'ckks' ? 'CKKSEncoder' : 'BatchEncoder'
  const tools = Object.entries({
    context: 'SEALContext',
    ...(hasBatching(parameters) && { encoder }),
    evaluator: 'Evaluator',
    plaintexts: 'Plaintexts',
  })

  function setUp(): Statement[] {
    const listing = isFive
      ? code`const primes = ${made('Vector')}\nprimes.from(BigUint64Array.from(${ref('PRIMES')}), 'Modulus')`
      : code`const primes = ${made('VectorModulus')}\nfor (const prime of ${ref('PRIMES')}) primes.push_back(${made('Modulus', 'prime')})`
    const settings =
      parametersFile !== null
        ? [code`parameters.${isFive ? 'loadArray' : 'loadFromArray'}(${fileBytes(parametersFile)})`]
        : [
            listing,
            code`parameters.setPolyModulusDegree(${ref('DEGREE')})\nparameters.setCoeffModulus(primes)`,
            ...(plainModulus === null
              ? []
              : [code`parameters.setPlainModulus(${made('Modulus', ref('PLAIN_MODULUS'))})`]),
          ]
    const level = `seal.${isFive ? 'SecurityLevel' : 'SecLevelType'}.${security === 'none' ? 'none' : `tc${security}`}`
    return [
      define('parameters', made('EncryptionParameters', `seal.SchemeType.${scheme}`)),
      ...settings.map(verbatim),
      { kind: 'blank' },
      define('context', made('SEALContext', 'parameters', 'true', level)),
      verbatim(
        code`if (!context.parametersSet()) throw new Error('SEAL refuses these parameters')`,
      ),
      ...tools.slice(1, -1).map(([name, kind]) => define(name, made(kind, 'context'))),
      define('plaintexts', code`new ${ref('Plaintexts')}()`),
      giveBack(code`scope.handBack({ ${tools.map(([name]) => name).join(', ')} })`),
    ]
  }

  const copy = (name: string, from: Snippet): Statement[] => [
    define(name, code`${SCOPE}.copy(${from})`),
  ]
  const allowing = isFive ? 'node-seal/allows_wasm_node_umd.js' : 'node-seal/allows'
  return {
    printer,
    title: `node-seal ${isFive ? 5 : 7} (Microsoft SEAL 4.1)`,
    node: isFive ? '20.16 or later' : '22.19 or a later 22, or 24.15 or later',
    packages: npmPackages(`node-seal@${isFive ? '5.1.7' : '7.0.0'}`),
    notes: allowTransparent
      ? ['This build lets a result be transparent, which means readable without any key.']
      : [],
    stems: [
      `node-seal-${isFive ? 5 : 7}`,
      'scope',
      'slots',
      'objects',
      'plaintexts',
      scheme === 'ckks' ? 'reals' : 'integers',
      'kernels',
    ],
    reserved: [],
    reexports: ['Scope', 'scoped'],
    builds: allowTransparent ? { 'node-seal': allowing } : {},
    tools: { name: 'tools', type: ref('Tools') },
    keysInRecord: true,
    canSeed: true,
    hasBudget: scheme !== 'ckks',
    check() {
      // SEAL finds out by catching an exception, which that build cannot do.
      if (!isFive || hasBatching(parameters)) return
      const message = `node-seal 5.1.7 fails on a plain modulus that allows no batching, as ${plainModulus} does at degree ${degree}.`
      refuse('unsupported', compiled.settings.spanOf('plain'), message)
    },
    type,
    // node-seal's Encryptor takes a public key even where it uses only the secret one.
    keysFor: ({ op }) => (op === 'encryptSymmetric' ? ['secretKey', 'publicKey'] : undefined),

    parameters: [
      constant('DEGREE', code`${degree}`),
      constant('SLOTS', code`${slotCount(parameters)}`),
      constant('PRIMES', bigints(primes)),
      constant('TOP_LEVEL', code`${topLevel(parameters)}`),
      constant('PLAIN_MODULUS', code`${String(plainModulus)}n`),
      constant(
        'UNITS',
        bigints(scheme === 'ckks' ? primes.map((prime) => imaginaryUnit(degree, prime)) : []),
      ),
      {
        kind: 'record',
        name: 'Tools',
        role: 'class',
        fields: tools.map(([name, kind]) => ({ name, type: ref(kind) })),
      },
    ],
    setUp: setUp(),
    makeKeys: (keys) =>
      keys.asInSeal({
        type: (kind, isLoaded) => type(kind, keys.isSent(kind) && !isLoaded),
        construct: (name, kind, given) => define(name, made(kind, CONTEXT, ...given)),
        load: (name, kind, file) => define(name, loaded(kind, file)),
        generate(name, kind, generator, steps) {
          const form = side === 'client' ? 'Serializable' : ''
          const creating = {
            secretKey: code`secretKey()`,
            publicKey: code`createPublicKey()`,
            relinKeys: code`createRelinKeys${form}()`,
            galoisKeys: code`createGaloisKeys${form}${isFive ? '' : 'WithSteps'}(Int32Array.from(${printer.list(steps)}))`,
          }
          return [define(name, own(code`${generator}.${creating[kind]}`))]
        },
      }),
    key: (keys, keySet, kind) => ref(keys.name(keySet, kind)),
    decryptor: (keys, keySet) => ref(keys.name(keySet, 'decryptor')),
    loaded,
    copy,
    spell(step, spelled, keys, isSeeded) {
      const { op, keySet, result: holds } = step
      const { operands, result, inPlace, constants } = spelled
      const declared = define(result, code`${SCOPE}.${holds}()`)
      const { encrypts, key = 'publicKey' } = traitsOf(op)
      if (encrypts) {
        const { text, uses } = keys.encryptor(keySet, key)
        const encryptor = { text, uses: [...uses, keys.name(keySet, 'publicKey')] }
        if (isSeeded)
          return [define(result, own(call(code`${encryptor}.${op}Serializable`, ...operands)))]
        return [declared, perform(call(code`${encryptor}.${op}`, ...operands, ref(result)))]
      }
      if (op === 'setScale') {
        return [
          ...(inPlace ? [] : copy(result, operands[0])),
          perform(code`${ref(result)}.setScale(${constants.scale})`),
        ]
      }
      const name = OVERLOADED.includes(op)
        ? holds.replace('text', '') + capitalized(methodOf(step))
        : op
      const exponent =
        op === 'exponentiate' && !isFive ? { step: code`${step.integer ?? 1}n` } : constants
      const levelOf = (value?: Snippet): Snippet =>
        value ? read(value, 'parmsId') : read(CONTEXT, 'firstParmsId')
      const given = evaluatorOperands(step, { ...spelled, constants: exponent }, keys, levelOf)
      const method = code`${ref('evaluator')}.${name}`
      if (inPlace && !isFive) return [perform(call(code`${method}Inplace`, ...given))]
      return [...(inPlace ? [] : [declared]), perform(call(method, ...given, ref(result)))]
    },
  }
}
