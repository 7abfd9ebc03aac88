import { galoisAction, shortestStep } from '../../../math/galois.ts'
import { MAIN_KEY_SET, type KeyKind, type KeySet } from '../../../model/keys.ts'
import { traitsOf } from '../../../model/operations.ts'
import type { Step } from '../../../model/plan.ts'
import {
  define,
  giveBack,
  inParagraphs,
  perform,
  verbatim,
  type Statement,
} from '../../module/module.ts'
import { snakeCase } from '../../module/names.ts'
import { code, ref, type Part, type Snippet } from '../../module/snippet.ts'
import { PYTHON } from '../../printers/python.ts'
import type { Call } from '../../program/flow.ts'
import type { Key } from '../../program/library.ts'
import { pythonPackages } from '../backend.ts'
import type { Binding } from './binding.ts'
import type { SealJob } from './job.ts'
import type { SealKeys } from './keys.ts'
import { checkPyfhel, neededKey } from './pyfhel-limits.ts'
import { fileBytes, pythonBinding } from './python.ts'

// A Pyfhel object holds the context and one set of keys. Its operators align scales and levels by
// their own rules, so only its methods are used.

const { call } = PYTHON
const [HE, PYFHEL] = [ref('he'), ref('Pyfhel')]

const KEY_SUFFIXES: Record<KeyKind, string> = {
  secretKey: 'secret_key',
  publicKey: 'public_key',
  relinKeys: 'relin_key',
  galoisKeys: 'rotate_key',
}

function setUp({ plan: { parameters, parametersFile } }: SealJob): Statement[] {
  const { scheme, security, scaleBits } = parameters
  const sec = security === 'none' ? 0 : security
  const last = scaleBits === null ? code`t=${ref('PLAIN_MODULUS')}` : `scale=2.0**${scaleBits}`
  const making =
    parametersFile === null
      ? code`status = ${call('he.contextGen', `scheme="${scheme}"`, code`n=${ref('DEGREE')}`, code`qi=${ref('PRIMES')}`, `sec=${sec}`, last)}
if not status.startswith("success"):
    raise ValueError(status)`
      : code`# Pyfhel's own fields come first: the security level, no prime sizes, and the scale.
fields = ${ref('struct')}.pack("<iQd", ${sec}, 0, 2.0**${scaleBits ?? 0})
he.from_bytes_context(fields + ${fileBytes(parametersFile, 'parameters')})`
  return [define('he', code`${PYFHEL}()`), verbatim(making), giveBack(HE)]
}

function fillWithKeys(holder: Snippet, set: KeySet, kinds: KeyKind[], keys: SealKeys): Statement[] {
  const { sources, galoisSteps } = set
  const decrypts = kinds.includes('secretKey')
  const opening: Statement[] = []
  if (sources.secretKey.from === 'generated') opening.push(perform(code`${holder}.keyGen()`))
  else if (decrypts && sources.publicKey.from !== 'file') {
    opening.push(
      perform(code`${holder}.keyGen()  # Pyfhel decrypts only once it has some public key`),
    )
  }
  const others = [...new Set<KeyKind>(decrypts ? [...kinds, 'publicKey'] : kinds)].flatMap(
    (kind) => {
      const source = sources[kind]
      if (source.from === 'file')
        return [
          perform(
            call(code`${holder}.from_bytes_${KEY_SUFFIXES[kind]}`, fileBytes(source.file, kind)),
          ),
        ]
      if (kind === 'galoisKeys')
        return [
          keys.rotationNote(set),
          perform(call(code`${holder}.rotateKeyGen`, PYTHON.list(galoisSteps))),
        ]
      return kind === 'relinKeys' ? [perform(code`${holder}.relinKeyGen()`)] : []
    },
  )
  return [...opening, ...others]
}

export function pyfhel(job: SealJob): Binding {
  const { side, plan } = job
  const { scheme, degree } = plan.parameters
  const shared = pythonBinding(job, 'Pyfhel 3.5', 'he', 1)
  // A half loads each key into an object of its own.
  const key: Binding['key'] = (keys, keySet, kind) =>
    ref(keys.name(keySet, side === 'whole' ? 'he' : kind))

  function spell(
    step: Step,
    { operands, result, inPlace, constants }: Call,
    keys: SealKeys,
  ): Statement[] {
    const { op, keySet, integer = 0 } = step
    const { encrypts, descent, followsLevel, motion } = traitsOf(op)
    const holder = (kind: KeyKind): Snippet => key(keys, keySet, kind)
    const method = (owner: Snippet, name: string, ...given: Part[]): Statement[] =>
      inPlace
        ? [perform(call(code`${owner}.${name}`, ...given))]
        : [define(result, call(code`${owner}.${name}`, ...given, 'in_new_ctxt=True'))]
    const [x, own] = [operands[0], ref(result)]
    const onACopy = (change: Snippet): Statement[] => [
      ...(inPlace
        ? []
        : [
            define(
              result,
              step.result === 'ciphertext' ? code`${x}.copy()` : call(ref('PyPtxt'), x),
            ),
          ]),
      verbatim(change),
    ]

    if (encrypts) {
      // An input is encrypted with the public key, and the compiler has allowed for its noise.
      const zero =
        scheme === 'ckks'
          ? code`${ref('encode_reals')}(${HE}, [0], 1.0)`
          : code`${ref('encode_integers')}(${HE}, [0])`
      return [
        define(result, call(code`${holder('publicKey')}.encrypt`, op === 'encryptZero' ? zero : x)),
      ]
    }
    if (descent) {
      const once =
        descent === 'rescale'
          ? code`${HE}.rescale_to_next(${own})`
          : call(ref('switch_down'), HE, own)
      const count = ref('prime_count')
      return onACopy(
        followsLevel ? code`while ${count}(${own}) > ${count}(${operands[1]}):\n    ${once}` : once,
      )
    }
    if (motion) {
      const action = motion === 'element' ? galoisAction(integer, degree) : null
      if (motion === 'swap' || action?.flip) return method(holder('galoisKeys'), 'flip', x)
      return method(
        holder('galoisKeys'),
        'rotate',
        x,
        action ? shortestStep(action.step, degree) : constants.step,
      )
    }
    if (op === 'setScale') return onACopy(code`${own}.scale = ${constants.scale}`)
    if (op === 'relinearize') return onACopy(code`${holder('relinKeys')}.relinearize(${own})`)
    if (op === 'exponentiate') return method(holder('relinKeys'), 'power', x, integer)
    return method(HE, snakeCase(op), ...operands)
  }

  return {
    ...shared,
    packages: pythonPackages('pyfhel==3.5.0'),
    notes: ['pip builds Pyfhel from source, which takes some minutes, git and a C++17 compiler.'],
    stems: ['slots', 'seal-files', 'pyfhel-api', 'kernels'],
    reserved: [],
    tools: { name: 'he', type: PYFHEL },
    canSeed: false,
    hasBudget: scheme === 'bfv',
    check() {
      shared.check()
      checkPyfhel(job)
    },
    type: (kind) =>
      kind === 'ciphertext' ? ref('PyCtxt') : kind === 'plaintext' ? ref('PyPtxt') : PYFHEL,
    keysFor: (step) => [neededKey(step) ?? []].flat(),
    setUp: setUp(job),
    makeKeys(keys) {
      const sets = keys.held.map(({ set, kinds }) => {
        const holder = keys.name(set.name, 'he')
        const isMain = set.name === MAIN_KEY_SET
        const member = (name: string, kind: KeyKind): Key => ({
          name,
          kind,
          keySet: set.name,
          type: PYFHEL,
        })
        const members =
          side === 'whole'
            ? isMain
              ? []
              : [member(holder, 'secretKey')]
            : kinds.map((kind) => member(keys.name(set.name, kind), kind))
        const statements = [
          ...(isMain ? [] : [define(holder, call(ref('without_keys'), HE))]),
          ...fillWithKeys(ref(holder), set, kinds, keys),
          ...(side === 'whole' ? [] : members.map(({ name }) => define(name, ref(holder)))),
        ]
        return { members, statements }
      })
      return {
        keys: sets.flatMap(({ members }) => members),
        makeKeys: inParagraphs(...sets.map(({ statements }) => statements)),
        locals: [],
      }
    },
    key,
    decryptor: (keys, keySet) => key(keys, keySet, 'secretKey'),
    spell,
  }
}
