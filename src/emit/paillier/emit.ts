import { paillierCiphertextBytes, paillierKeyBytes } from '../../formats/paillier.ts'
import { error, type Span } from '../../model/diagnostic.ts'
import type { Files } from '../../model/files.ts'
import type { PaillierPlan } from '../../model/paillier.ts'
import type { ProjectFile } from '../backend.ts'
import { orRefused, textOf, type Code, type Refused } from '../emit.ts'
import { paillierProtocol } from '../halves/describe.ts'
import type { Protocol } from '../halves/protocol.ts'
import { paillierWire } from '../halves/wire.ts'
import type { Deployment, Described, Project } from '../project.ts'
import { document, party, shell, traffic } from '../readme.ts'
import { fileNameOf, PAILLIER_TARGETS, TARGETS, type Side, type Target } from '../targets.ts'
import { DEFAULT_SERVER_PORT } from '../wire.ts'
import { javascript } from './javascript.ts'
import type { Language } from './language.ts'
import { outlineOf, type Outline } from './outline.ts'
import { python } from './python.ts'
import { sourceOf } from './source.ts'

/** A Paillier program without errors. */
export interface PaillierSubject {
  plan: PaillierPlan
  program: string
  files: Files
  /** Where its scheme is written. */
  span: Span
}

const LANGUAGES: Partial<Record<Target, Language>> = { 'paillier-bigint': javascript, phe: python }

function protocolOf({ plan, inputs, results }: Outline): Protocol {
  const [request, response] = [inputs, results].map((parcels) => parcels.map(({ step }) => step))
  return paillierProtocol(plan, paillierWire(plan, [{ request, response, kept: [] }], []))
}

function refusalOf({ span }: PaillierSubject, target: Target): Refused | null {
  if (LANGUAGES[target]) return null
  const message = `${TARGETS[target].label} has no Paillier. These targets can: ${PAILLIER_TARGETS.join(', ')}.`
  return { ok: false, diagnostic: error('unsupported', span, message), able: [...PAILLIER_TARGETS] }
}

/** Generated code reads pheutil's own form, and Sealpad reads more than that. */
function isPheutilForm(bytes: Uint8Array): boolean {
  try {
    const content: unknown = JSON.parse(new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes))
    const items = [content].flat(2) as ({ v?: unknown; kty?: unknown } | null)[]
    return items.every((item) => typeof (item?.v ?? item?.kty) === 'string')
  } catch {
    return false
  }
}

function filesOf(plan: PaillierPlan): string[] {
  const { secretKey, publicKey } = outlineOf(plan).keySet.sources
  const key = [secretKey, publicKey].find((source) => source.from === 'file')
  return [
    ...(key ? [key.file] : []),
    ...plan.steps.flatMap((step) => (step.op === 'load' ? step.file : [])),
  ]
}

export function emitPaillier(subject: PaillierSubject, target: Target, side: Side): Code {
  const { plan, program, files, span } = subject
  return orRefused((): Code => {
    const refusal = refusalOf(subject, target)
    if (refusal) return refusal
    const odd = side !== 'server' && filesOf(plan).find((name) => !isPheutilForm(files.get(name)!))
    if (odd) {
      const message = `"${odd}" is not as pheutil writes it, so generated code could not read it. Export a project instead ("sealpad emit --out"), which comes with its files converted.`
      return { ok: false, diagnostic: error('unsupported', span, message), needsProject: true }
    }
    const lines = sourceOf(outlineOf(plan), program, LANGUAGES[target]!, side)
    const stepLines = plan.steps.map((): number[] => [])
    lines.forEach(({ step }, index) => step !== undefined && stepLines[step].push(index + 1))
    return {
      ok: true,
      fileName: fileNameOf(target, side),
      code: textOf(lines),
      stepLines,
      sourceLines: plan.steps.map((step) => step.span.line),
    }
  })
}

/** The plan with its files in `data/`, in pheutil's form and under names of our own. */
function withDataFiles(plan: PaillierPlan): { plan: PaillierPlan; data: ProjectFile[] } {
  const data: ProjectFile[] = []
  const steps = plan.steps.map((step) => {
    if (step.op !== 'load') return step
    const file = `data/input-${data.length + 1}.json`
    data.push({ path: file, content: paillierCiphertextBytes(step.numbers, step.shape) })
    return { ...step, file }
  })
  const { keySet } = outlineOf(plan)
  if (!keySet.loaded) return { plan: { ...plan, steps }, data }
  const { kind } = keySet.loaded
  const file = `data/${kind === 'secretKey' ? 'secret' : 'public'}-key.json`
  data.push({
    path: file,
    content: paillierKeyBytes(keySet.loaded),
    ...(kind === 'secretKey' && { private: true }),
  })
  const sources = { ...keySet.sources, [kind]: { from: 'file', file } }
  return { plan: { ...plan, steps, keySets: [{ ...keySet, sources }] }, data }
}

export function emitPaillierProject(
  subject: PaillierSubject,
  { target, serverTarget }: Deployment,
): Project {
  return orRefused((): Project => {
    const refusal = refusalOf(subject, target) ?? refusalOf(subject, serverTarget ?? target)
    if (refusal) return refusal
    const { plan, data } = withDataFiles(subject.plan)
    const outline = outlineOf(plan)
    const halves: [Side, Target][] = serverTarget
      ? [
          ['server', serverTarget],
          ['client', target],
        ]
      : [['whole', target]]
    const folders = halves.map(([side, own]) => {
      const [language, fileName, prefix] = [
        LANGUAGES[own]!,
        fileNameOf(own, side),
        side === 'whole' ? '' : `${side}/`,
      ]
      const { files, needs, command, notes = [] } = language.packaging(fileName)
      const source = {
        path: fileName,
        content: textOf(sourceOf(outline, subject.program, language, side)),
      }
      const lead = {
        whole: 'It',
        server: 'Start the server first. It',
        client: 'Then run the client in another terminal. It',
      }[side]
      return {
        notes,
        howTo: [
          `${lead} uses ${TARGETS[own].label} and needs ${needs}.`,
          shell(prefix ? `cd ${side} && ${command}` : command),
        ],
        files: [source, ...files, ...(side === 'server' ? [] : data)].map((file) => ({
          ...file,
          path: prefix + file.path,
        })),
      }
    })
    const files: ProjectFile[] = folders.flatMap((folder) => folder.files)
    const secretKey = files.find((file) => file.private)
    const protocol = protocolOf(outline)
    const split = [
      `\`client\` holds the secret data: deploy only \`server\`. It listens on 127.0.0.1:${DEFAULT_SERVER_PORT}; \`HOST\` and \`PORT\` change that, and \`SERVER_URL\` tells the client.`,
      '## What crosses the wire',
      traffic(protocol),
      `The client posts one JSON object to \`${outline.path}\`, and the server keeps nothing.`,
      '## Who knows what',
      ...party('client', protocol.client),
      ...party('server', protocol.server),
      '## Before you deploy',
      protocol.warnings.map(({ title, text }) => `- **${title}.** ${text}`).join('\n'),
    ]
    const readme = document(
      `# A computation under Paillier${serverTarget ? ', as client and server' : ''}`,
      `Generated by Sealpad, for a modulus of ${outline.keySet.modulusBits} bits.`,
      ...folders.flatMap(({ howTo }) => howTo),
      'The last line printed is the outputs, as JSON.',
      secretKey
        ? `**A secret key lies in \`${secretKey.path}\`.** Whoever has it can decrypt. Keep it out of version control.`
        : '',
      ...new Set(folders.flatMap(({ notes }) => notes)),
      ...(serverTarget ? split : []),
    )
    return { ok: true, files: [{ path: 'README.md', content: readme }, ...files] }
  })
}

export function emitPaillierProtocol(
  subject: PaillierSubject,
  { target, serverTarget }: Required<Deployment>,
): Described {
  const [client, server] = [refusalOf(subject, target), refusalOf(subject, serverTarget)]
  if (client ?? server) return client ?? { ...server!, side: 'server' }
  return orRefused(() => ({ ok: true as const, protocol: protocolOf(outlineOf(subject.plan)) }))
}
