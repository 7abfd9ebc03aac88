import type { KeyKind } from '../../../model/keys.ts'
import { traitsOf } from '../../../model/operations.ts'
import type { Step } from '../../../model/plan.ts'
import type { ConstantDeclaration, Module, Parameter, Statement } from '../../module/module.ts'
import { ref, type Part, type Snippet } from '../../module/snippet.ts'
import type { Printer } from '../../printers/printer.ts'
import type { Call } from '../../program/flow.ts'
import type { Library } from '../../program/library.ts'
import type { Distribution } from '../backend.ts'
import type { KeyNeeds, SealKeys } from './keys.ts'

export type ObjectKind = KeyKind | 'ciphertext' | 'plaintext'

/** What tells one library on SEAL from another. */
export interface Binding
  extends
    Distribution,
    KeyNeeds,
    Pick<Module, 'reexports' | 'builds'>,
    Pick<Library, 'copy' | 'keysInRecord'> {
  printer: Printer
  /** Its runtime files, beside those that all programs have. */
  stems: string[]
  /** The names that its own statements use. */
  reserved: string[]
  tools: Parameter
  /** Whether a client can send a seed in place of half of an object. */
  canSeed: boolean
  /** Whether it can tell the noise budget of a ciphertext. */
  hasBudget: boolean
  /** Throws a Refusal for a job that this library cannot do. Quick: all targets may be asked. */
  check(): void
  type(kind: ObjectKind, isSeeded?: boolean): Snippet

  /** The constants of the runtime's file `parameters`, and the type of the tools. */
  parameters: Module['parameters']['declarations']
  setUp: Statement[]
  makeKeys(keys: SealKeys): Pick<Library, 'keys' | 'makeKeys' | 'locals'>
  /** How a call names a key. */
  key(keys: SealKeys, keySet: string, kind: KeyKind): Snippet
  decryptor(keys: SealKeys, keySet: string): Snippet
  loaded(kind: ObjectKind, file: string): Snippet
  /** Any step that neither codes, loads nor decrypts. */
  spell(step: Step, call: Call, keys: SealKeys, isSeeded: boolean): Statement[]
}

const METHODS: Partial<Record<Step['op'], string>> = {
  toNtt: 'transformToNtt',
  fromNtt: 'transformFromNtt',
}

/** The method of SEAL's Evaluator for a step, in camel case. */
export const methodOf = ({ op }: Step): string => METHODS[op] ?? op

/** What that method takes before its destination. `levelOf` gives a value's parms_id, or the first. */
export function evaluatorOperands(
  step: Step,
  { operands, constants }: Call,
  keys: SealKeys,
  levelOf: (value?: Snippet) => Snippet,
): Part[] {
  const { key, followsLevel } = traitsOf(step.op)
  const integer = constants.step ?? step.integer
  return [
    operands[0],
    ...operands.slice(1).map((second) => (followsLevel ? levelOf(second) : second)),
    ...(step.op === 'toNtt' && step.result === 'plaintext' ? [levelOf()] : []),
    ...(integer === undefined ? [] : [integer]),
    ...(key ? [ref(keys.name(step.keySet, key))] : []),
  ]
}

export const constant = (name: string, value: Snippet, type?: Snippet): ConstantDeclaration => ({
  kind: 'constant',
  name,
  value,
  type,
})
