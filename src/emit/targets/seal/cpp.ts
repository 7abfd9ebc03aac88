import { refuse } from '../../../model/diagnostic.ts'
import { traitsOf } from '../../../model/operations.ts'
import { hasBatching, slotCount, topLevel } from '../../../model/parameters.ts'
import { define, giveBack, perform, verbatim, type Statement } from '../../module/module.ts'
import { capitalized, snakeCase } from '../../module/names.ts'
import { code, joined, ref, type Part, type Snippet } from '../../module/snippet.ts'
import { CPP } from '../../printers/cpp.ts'
import { constant, evaluatorOperands, methodOf, type Binding, type ObjectKind } from './binding.ts'
import type { SealJob } from './job.ts'

const { call, string } = CPP
const CONTEXT = code`${ref('tools')}.context`

const type = (kind: ObjectKind, isSeeded = false): Snippet =>
  isSeeded ? code`seal::Serializable<${type(kind)}>` : code`seal::${capitalized(kind)}`

const loaded = (kind: ObjectKind, file: string): Snippet =>
  call(code`${ref('load_file')}<${type(kind)}>`, string(file), CONTEXT)

/** A method that gives its result through a last argument. */
const into = (name: string, kind: ObjectKind, method: Part, operands: Part[]): Statement[] => [
  { kind: 'define', name, type: type(kind) },
  perform(call(method, ...operands, ref(name))),
]

const copy = (name: string, from: Snippet): Statement[] => [define(name, from)]

function check({ plan: { parameters, inputs }, compiled }: SealJob): void {
  if (parameters.allowTransparent) {
    const message =
      'A usual build of SEAL for C++ throws on a transparent ciphertext, so it cannot follow "transparent allow". Remove that line, and Sealpad shows where one arises.'
    refuse('unsupported', compiled.settings.spanOf('transparent'), message)
  }
  const isLong = (x: unknown): boolean =>
    typeof x === 'bigint' && (x >= 2n ** 63n || x <= -(2n ** 63n))
  const long =
    parameters.scheme !== 'ckks' &&
    inputs.find(({ values, replaceable }) => replaceable && values.some(isLong))
  if (!long) return
  const message = `${long.name} holds an integer of more than 63 bits, and the C++ code takes its inputs as std::int64_t. Write it modulo the plain modulus, ${parameters.plainModulus}.`
  refuse('unsupported', long.span, message)
}

/** Microsoft SEAL itself, in C++17. */
export function cpp(job: SealJob): Binding {
  const { parameters, parametersFile } = job.plan
  const { scheme, degree, primes, plainModulus, security } = parameters
  const encoder = scheme === 'ckks' ? 'seal::CKKSEncoder' : 'seal::BatchEncoder'
  const tools = Object.entries({
    ...(hasBatching(parameters) && { encoder }),
    evaluator: 'seal::Evaluator',
  })
  const settings =
    parametersFile !== null
      ? code`const auto parms = ${ref('load_file')}<seal::EncryptionParameters>(${string(parametersFile)});`
      : code`seal::EncryptionParameters parms(seal::scheme_type::${scheme});
parms.set_poly_modulus_degree(${ref('poly_modulus_degree')});
parms.set_coeff_modulus(${ref('coeff_modulus')});${plainModulus === null ? '' : code`\nparms.set_plain_modulus(${ref('plain_modulus')});`}`
  const context = code`seal::SEALContext context(parms, true, seal::sec_level_type::${security === 'none' ? 'none' : `tc${security}`});
if (!context.parameters_set())
{
    throw std::invalid_argument(context.parameter_error_message());
}`
  const size = code`std::size_t`
  return {
    printer: CPP,
    title: 'Microsoft SEAL 4.1 or a later 4.x, in C++17',
    packages: () => [],
    notes: [],
    stems: ['slots', 'objects', scheme === 'ckks' ? 'reals' : 'integers', 'kernels'],
    reserved: [],
    tools: { name: 'tools', type: ref('Tools') },
    canSeed: true,
    hasBudget: scheme !== 'ckks',
    check: () => check(job),
    type,

    parameters: [
      constant('poly_modulus_degree', code`${degree}`, size),
      constant('slot_count', code`${slotCount(parameters)}`, size),
      constant('coeff_modulus', CPP.list(primes.map(String)), code`std::vector<seal::Modulus>`),
      constant('top_level', code`${topLevel(parameters)}`, size),
      constant('plain_modulus', code`${String(plainModulus)}`, code`std::int64_t`),
      {
        kind: 'record',
        name: 'Tools',
        role: 'class',
        fields: [['context', 'seal::SEALContext'], ...tools].map(([name, own]) => ({
          name,
          type: code`${own}`,
        })),
      },
    ],
    setUp: [
      verbatim(settings),
      { kind: 'blank' },
      verbatim(context),
      giveBack(CPP.list(['context', ...tools.map(([, own]) => `${own}(context)`)])),
    ],
    // A key that is saved as it is made takes half the room, since a seed stands for the rest.
    makeKeys: (keys) =>
      keys.asInSeal({
        type: (kind) => (keys.isSent(kind) ? code`std::string` : type(kind)),
        construct: (name, own, given) =>
          perform(code`seal::${own} ${name}(${joined([CONTEXT, ...given])})`),
        load: (name, kind, file) =>
          define(
            name,
            keys.isSent(kind) ? call(ref('saved_object'), loaded(kind, file)) : loaded(kind, file),
          ),
        generate(name, kind, generator, steps) {
          if (kind === 'secretKey') return [define(name, code`${generator}.secret_key()`)]
          const method = code`${generator}.create_${snakeCase(kind)}`
          const operands = kind === 'galoisKeys' ? [code`std::vector<int>${CPP.list(steps)}`] : []
          if (keys.isSent(kind))
            return [define(name, call(ref('saved_object'), call(method, ...operands)))]
          return into(name, kind, method, operands)
        },
      }),
    key: (keys, keySet, kind) => ref(keys.name(keySet, kind)),
    decryptor: (keys, keySet) => ref(keys.name(keySet, 'decryptor')),
    loaded,
    copy,
    spell(step, spelled, keys, isSeeded) {
      const { op, keySet } = step
      const { operands, result, inPlace, constants } = spelled
      const holds = step.result === 'plaintext' ? 'plaintext' : 'ciphertext'
      const { encrypts, key = 'publicKey' } = traitsOf(op)
      if (encrypts) {
        const method = code`${keys.encryptor(keySet, key)}.${snakeCase(op)}`
        return isSeeded
          ? [define(result, call(method, ...operands))]
          : into(result, holds, method, operands)
      }
      if (op === 'setScale') {
        return [
          ...(inPlace ? [] : copy(result, operands[0])),
          perform(code`${ref(result)}.scale() = ${constants.scale}`),
        ]
      }
      const levelOf = (value?: Snippet): Snippet =>
        value ? code`${value}.parms_id()` : code`${CONTEXT}.first_parms_id()`
      const given = evaluatorOperands(step, spelled, keys, levelOf)
      const method = code`${ref('evaluator')}.${snakeCase(methodOf(step))}`
      return inPlace
        ? [perform(call(code`${method}_inplace`, ...given))]
        : into(result, holds, method, given)
    },
  }
}
