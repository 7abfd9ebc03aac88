import { refuse } from '../../../model/diagnostic.ts'
import {
  KEY_KINDS,
  KEY_LABELS,
  MAIN_KEY_SET,
  type KeyKind,
  type KeySet,
} from '../../../model/keys.ts'
import { traitsOf } from '../../../model/operations.ts'
import { openingsOf, type Opening, type Step } from '../../../model/plan.ts'
import { comment, inParagraphs, type Statement } from '../../module/module.ts'
import { capitalized } from '../../module/names.ts'
import { ref, type Snippet } from '../../module/snippet.ts'
import type { Library, Workshop } from '../../program/library.ts'
import type { SealJob } from './job.ts'

export const KEY_ROLES = [...KEY_KINDS, 'generator', 'encryptor', 'decryptor', 'he'] as const
type Role = (typeof KEY_ROLES)[number]

const isForEvaluation = (kind: KeyKind): boolean => kind === 'relinKeys' || kind === 'galoisKeys'

export interface KeyNeeds {
  /** The keys that a step needs, where they are not the one that SEAL asks for. */
  keysFor?(step: Step): KeyKind[] | undefined
}

/** The keys that one side's code holds, and their names. */
export class SealKeys {
  /** Each key set that is in use, with its kinds in the order in which they are made. */
  readonly held: { set: KeySet; kinds: KeyKind[] }[]
  private readonly workshop: Workshop
  private readonly job: SealJob
  private readonly names = new Map<string, string>()

  constructor(workshop: Workshop, job: SealJob, binding: KeyNeeds) {
    this.workshop = workshop
    this.job = job
    const { steps, keySets } = job.plan
    const openings = openingsOf(job.plan)
    const keysFor = (step: Step): KeyKind[] =>
      binding.keysFor?.(step) ?? [traitsOf(step.op).key ?? []].flat()
    this.held = keySets.flatMap((set) => {
      const own = steps.filter(({ keySet }) => keySet === set.name)
      for (const { op, span } of own) {
        const { key } = traitsOf(op)
        if (!key || set.sources[key].from !== 'nowhere') continue
        refuse(
          'missing-key',
          span,
          `${op} needs the ${KEY_LABELS[key]} of the key set ${set.name}.`,
        )
      }
      const needed = new Set(own.flatMap(keysFor))
      const decrypts = openings.some(
        (one) => one.keySet === set.name && this.isEncrypted(one) && this.canRead(one),
      )
      if (decrypts || [...needed].some((kind) => set.sources[kind].from === 'generated'))
        needed.add('secretKey')
      const kinds = KEY_KINDS.filter(
        (kind) => needed.has(kind) && (job.side !== 'server' || isForEvaluation(kind)),
      )
      return kinds.length > 0 ? [{ set, kinds }] : []
    })
  }

  private isEncrypted({ parts }: Opening): boolean {
    return parts.some((part) => this.job.plan.steps[part].result === 'ciphertext')
  }

  canRead(opening: Opening): boolean {
    const set = this.job.plan.keySets.find(({ name }) => name === opening.keySet)
    return !this.isEncrypted(opening) || (!!set && set.sources.secretKey.from !== 'nowhere')
  }

  /** `secretKey` in the main set, `bobSecretKey` in the set bob. */
  name(keySet: string, role: Role): string {
    const { printer, namer } = this.workshop
    if (keySet === MAIN_KEY_SET) return printer.cased(role)
    const name =
      this.names.get(`${role} ${keySet}`) ?? namer.invent(printer.cased(keySet + capitalized(role)))
    this.names.set(`${role} ${keySet}`, name)
    return name
  }

  /** Whether a client holds this key only to send it. */
  isSent(kind: KeyKind): boolean {
    return this.job.side === 'client' && isForEvaluation(kind)
  }

  /** The encryptor, which needs this key. */
  encryptor(keySet: string, kind: KeyKind): Snippet {
    const name = this.name(keySet, 'encryptor')
    return { text: name, uses: [name, this.name(keySet, kind)] }
  }

  rotationNote({ galoisSteps }: KeySet): Statement {
    const zero = this.job.plan.parameters.scheme === 'ckks' ? 'conjugates' : 'swaps the rows'
    return comment(`A key for each rotation step${galoisSteps.includes(0) ? `; 0 ${zero}` : ''}.`)
  }

  /** For a library that has SEAL's own KeyGenerator, Encryptor and Decryptor. */
  asInSeal(spelling: KeySpelling): Pick<Library, 'keys' | 'makeKeys' | 'locals'> {
    const sets = this.held.map(({ set, kinds }) => {
      const name = (role: Role): string => this.name(set.name, role)
      const isLoaded = (kind: KeyKind): boolean => set.sources[kind].from === 'file'
      const loading = kinds.flatMap((kind) => {
        const source = set.sources[kind]
        return source.from === 'file' ? [spelling.load(name(kind), kind, source.file)] : []
      })
      const making = kinds
        .filter((kind) => !isLoaded(kind))
        .flatMap((kind) => [
          ...(kind === 'galoisKeys' ? [this.rotationNote(set)] : []),
          ...spelling.generate(name(kind), kind, ref(name('generator')), set.galoisSteps),
        ])
      const generator = spelling.construct(
        name('generator'),
        'KeyGenerator',
        isLoaded('secretKey') ? [ref(name('secretKey'))] : [],
      )
      const encryptsWith = (used: ReadonlySet<string>): Snippet[] =>
        (['publicKey', 'secretKey'] as const)
          .map(name)
          .filter((key) => used.has(key))
          .map(ref)
      return {
        keys: kinds.map((kind) => ({
          name: name(kind),
          kind,
          keySet: set.name,
          type: spelling.type(kind, isLoaded(kind)),
        })),
        statements: [
          ...(this.held.length > 1 ? [comment(`Key set ${set.name}`)] : []),
          ...loading,
          ...(making.length > 0 ? [generator, ...making] : []),
        ],
        locals: [
          {
            name: name('encryptor'),
            declare: (used: ReadonlySet<string>) =>
              spelling.construct(name('encryptor'), 'Encryptor', encryptsWith(used)),
          },
          {
            name: name('decryptor'),
            declare: () =>
              spelling.construct(name('decryptor'), 'Decryptor', [ref(name('secretKey'))]),
          },
        ],
      }
    })
    const evaluator: Statement = {
      kind: 'alias',
      name: 'evaluator',
      value: { text: 'tools.evaluator', uses: ['tools'] },
    }
    return {
      keys: sets.flatMap(({ keys }) => keys),
      makeKeys: inParagraphs(...sets.map(({ statements }) => statements)),
      locals: [
        { name: 'evaluator', declare: () => evaluator },
        ...sets.flatMap(({ locals }) => locals),
      ],
    }
  }
}

interface KeySpelling {
  type(kind: KeyKind, isLoaded: boolean): Snippet
  /** One of SEAL's classes, on the context and these keys. */
  construct(name: string, type: string, keys: Snippet[]): Statement
  load(name: string, kind: KeyKind, file: string): Statement
  generate(name: string, kind: KeyKind, generator: Snippet, steps: number[]): Statement[]
}
