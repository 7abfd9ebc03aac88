import { refuse } from '../../../model/diagnostic.ts'
import { traitsOf } from '../../../model/operations.ts'
import { hasBatching, slotCount, topLevel } from '../../../model/parameters.ts'
import { define, giveBack, perform, verbatim, type Statement } from '../../module/module.ts'
import { capitalized, snakeCase } from '../../module/names.ts'
import { code, ref, type Part, type Snippet } from '../../module/snippet.ts'
import { PYTHON } from '../../printers/python.ts'
import { pythonPackages } from '../backend.ts'
import { constant, evaluatorOperands, methodOf, type Binding, type ObjectKind } from './binding.ts'
import type { SealJob } from './job.ts'

const { call, string } = PYTHON

export const fileBytes = (file: string, kind: ObjectKind | 'parameters'): Snippet =>
  call(ref('read_seal_file'), string(file), string(kind))

/** What the three libraries on SEAL have in common. `minor` is the x of the SEAL 4.x inside. */
export function pythonBinding(
  { plan, compiled }: SealJob,
  title: string,
  tools: string,
  minor: number,
): Pick<Binding, 'printer' | 'title' | 'check' | 'parameters' | 'loaded' | 'copy'> {
  const { parameters, steps } = plan
  return {
    printer: PYTHON,
    title,
    check() {
      if (parameters.allowTransparent) {
        const message = `${title} is built to refuse transparent ciphertexts, and has no switch for that.`
        refuse('unsupported', compiled.settings.spanOf('transparent'), message)
      }
      const reduction = steps.find(({ op }) => traitsOf(op).descent === 'reduce')
      if (!reduction || parameters.scheme === 'ckks') return
      refuse(
        'unsupported',
        reduction.span,
        `${title} has no ${reduction.op}. Only under CKKS is that the same as a modulus switch.`,
      )
    },
    parameters: [
      constant('DEGREE', code`${parameters.degree}`),
      constant('SLOTS', code`${slotCount(parameters)}`),
      constant('PRIMES', PYTHON.list(parameters.primes.map(String))),
      constant('TOP_LEVEL', code`${topLevel(parameters)}`),
      constant('PLAIN_MODULUS', code`${String(parameters.plainModulus ?? 'None')}`),
      constant('SEAL_MINOR_VERSION', code`${minor}`),
    ],
    loaded(kind, file) {
      const bytes = fileBytes(file, kind)
      if (kind === 'ciphertext') return call(ref('load_ciphertext'), ref(tools), 'None', bytes)
      return kind === 'plaintext'
        ? call(ref('load_plaintext'), ref(tools), bytes)
        : call(ref('load_key'), ref(tools), string(kind), bytes)
    },
    copy: (name, from) => [define(name, call(ref('copy_of'), ref(tools), from))],
  }
}

/** seal-python and TenSEAL's sealapi, which both mirror SEAL's own classes. */
export function sealMirror(job: SealJob): Binding {
  const { parameters, parametersFile } = job.plan
  const { scheme, security, plainModulus } = parameters
  const isTenseal = job.target === 'tenseal'
  const library = ref(isTenseal ? 'sealapi' : 'seal')
  const shared = isTenseal
    ? pythonBinding(job, 'TenSEAL 0.3', 'tools', 3)
    : pythonBinding(job, 'seal-python 4.4', 'tools', 4)
  const context = code`${ref('tools')}.context`
  const type = (kind: string): Snippet => code`${library}.${capitalized(kind)}`
  /** sealapi gives a new object through a last argument. */
  const make = (
    name: string,
    kind: string,
    method: Part,
    operands: Part[],
    throughArgument = isTenseal,
  ): Statement[] =>
    throughArgument
      ? [define(name, code`${type(kind)}()`), perform(call(method, ...operands, ref(name)))]
      : [define(name, call(method, ...operands))]

  const encoder = scheme === 'ckks' ? 'CKKSEncoder' : 'BatchEncoder'
  const tools = Object.entries({
    ...(hasBatching(parameters) && { encoder }),
    evaluator: 'Evaluator',
  })

  function setUp(): Statement[] {
    const member = (group: string, name: string): Snippet =>
      code`${library}.${isTenseal ? `${group}.${name}`.toUpperCase() : `${group}.${name}`}`
    const isUnnamed = isTenseal && scheme === 'bgv'
    const loading = (file: string): Snippet =>
      isTenseal
        ? call(ref('load_into'), 'parameters', fileBytes(file, 'parameters'))
        : call('parameters.load_bytes', fileBytes(file, 'parameters'))
    const settings =
      parametersFile !== null
        ? [loading(parametersFile)]
        : [
            code`parameters.set_poly_modulus_degree(${ref('DEGREE')})`,
            code`parameters.set_coeff_modulus([${type('Modulus')}(prime) for prime in ${ref('PRIMES')}])`,
            ...(plainModulus === null
              ? []
              : [code`parameters.set_plain_modulus(${ref('PLAIN_MODULUS')})`]),
          ]
    return [
      define(
        'parameters',
        code`${type('EncryptionParameters')}(${isUnnamed ? '3)  # BGV, for which SCHEME_TYPE has no name' : code`${member('scheme_type', scheme)})`}`,
      ),
      ...settings.map(perform),
      { kind: 'blank' },
      define(
        'context',
        call(
          type('SEALContext'),
          'parameters',
          'True',
          member('sec_level_type', security === 'none' ? 'none' : `tc${security}`),
        ),
      ),
      verbatim(
        code`if not context.parameters_set():\n    raise ValueError(context.parameter${isTenseal ? 's' : ''}_error_message())`,
      ),
      giveBack(
        call(ref('Tools'), 'context', ...tools.map(([, own]) => code`${type(own)}(context)`)),
      ),
    ]
  }

  return {
    ...shared,
    packages: pythonPackages(isTenseal ? 'tenseal==0.3.18' : 'seal-python==4.4.0'),
    notes: isTenseal
      ? [
          "This uses tenseal.sealapi, which is SEAL's own interface. TenSEAL's vector classes",
          'overwrite scales and cannot rotate, so they could not make the same calls.',
        ]
      : [],
    stems: ['slots', 'seal-files', isTenseal ? 'tenseal-api' : 'seal-python', 'kernels'],
    reserved: [],
    tools: { name: 'tools', type: ref('Tools') },
    canSeed: isTenseal,
    hasBudget: scheme !== 'ckks',
    type,
    parameters: [
      ...shared.parameters,
      {
        kind: 'record',
        name: 'Tools',
        role: 'class',
        fields: [['context', 'SEALContext'], ...tools].map(([name, own]) => ({
          name,
          type: type(own),
        })),
      },
    ],
    setUp: setUp(),
    makeKeys: (keys) =>
      keys.asInSeal({
        type,
        construct: (name, own, given) => define(name, call(type(own), context, ...given)),
        load: (name, kind, file) => define(name, shared.loaded(kind, file)),
        generate(name, kind, generator, steps) {
          if (kind === 'secretKey') return [define(name, code`${generator}.secret_key()`)]
          const method = code`${generator}.create_${snakeCase(kind)}`
          const list = isTenseal
            ? call(ref('galois_elements'), PYTHON.list(steps))
            : PYTHON.list(steps)
          const throughArgument = isTenseal ? !keys.isSent(kind) : kind === 'galoisKeys'
          return make(name, kind, method, kind === 'galoisKeys' ? [list] : [], throughArgument)
        },
      }),
    key: (keys, keySet, kind) => ref(keys.name(keySet, kind)),
    decryptor: (keys, keySet) => ref(keys.name(keySet, 'decryptor')),
    spell(step, spelled, keys, isSeeded) {
      const { op, keySet, result: holds } = step
      const { operands, result, inPlace, constants } = spelled
      const { encrypts, key = 'publicKey' } = traitsOf(op)
      if (encrypts)
        return make(
          result,
          holds,
          code`${keys.encryptor(keySet, key)}.${snakeCase(op)}`,
          operands,
          isTenseal && !isSeeded,
        )
      if (op === 'setScale') {
        const setting = isTenseal ? code` = ${constants.scale}` : code`(${constants.scale})`
        return [
          ...(inPlace ? [] : shared.copy(result, operands[0])),
          perform(code`${ref(result)}.scale${setting}`),
        ]
      }
      const levelOf = (value?: Snippet): Snippet =>
        value ? code`${value}.parms_id()` : code`${context}.first_parms_id()`
      const given = evaluatorOperands(step, spelled, keys, levelOf)
      // Under CKKS, dropping a prime is what a modulus switch does.
      const method = code`${ref('evaluator')}.${snakeCase(methodOf(step).replace('Reduce', 'Switch'))}`
      return inPlace
        ? [perform(call(code`${method}_inplace`, ...given))]
        : make(result, holds, method, given)
    },
  }
}
