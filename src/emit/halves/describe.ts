// Who holds, sends and sees what, read off a plan and its wire.
import { valueBytes } from '../../analysis/cost.ts'
import { groupBy } from '../../math/group-by.ts'
import { formatScalar } from '../../math/scalar.ts'
import type { ClearWork } from '../../model/clear.ts'
import { plural } from '../../model/figures.ts'
import { KEY_LABELS, MAIN_KEY_SET } from '../../model/keys.ts'
import { keySetOf, type PaillierPlan } from '../../model/paillier.ts'
import type { Input, Plan, State } from '../../model/plan.ts'
import {
  messageOf,
  trafficOf,
  type Exchange,
  type Item,
  type Message,
  type Party,
  type Protocol,
} from './protocol.ts'
import { isServerStep, stepsMadeBy, type SplitPlan } from './split.ts'
import { shaped, stagesOf, type Stages } from './stages.ts'
import { paillierWarnings, sealWarnings, type Warning } from './warnings.ts'
import { decimalDigits, totalBytes, type CiphertextParcel, type Wire } from './wire.ts'

const MOST_NAMED = 8

function listed(lead: string, items: string[]): string[] {
  const rest = items.length - MOST_NAMED
  const more = rest > 0 ? ` and ${rest} more` : ''
  return items.length > 0 ? [`${lead} ${items.slice(0, MOST_NAMED).join(', ')}${more}`] : []
}

const ranged = ({ name, range }: Input): string =>
  `${name} lies in ${formatScalar(range.low)}..${formatScalar(range.high)}`

/** What the two schemes have in common. */
interface Story extends Stages {
  wire: Wire
  inputs: Input[]
  decrypts: boolean
  clear: ClearWork<unknown>
  /** For the parcels of one name. */
  itemOf(parcels: CiphertextParcel[], from: Message['from']): Omit<Item, 'name'>
  /** What goes out with every request, beside ciphertexts. */
  alwaysSent: Item[]
}

function exchangesOf(story: Story): Exchange[] {
  const { stages } = story.wire
  const items = (parcels: CiphertextParcel[], from: Message['from']): Item[] => {
    const nameOf = ({ step, part }: CiphertextParcel): string =>
      (from === 'server' && story.names.get(step)) || part.name
    return [...groupBy(parcels, nameOf)].map(([name, own]) => ({
      name,
      ...story.itemOf(own, from),
    }))
  }
  const fingerprint: Item[] = listed('of the public', story.wire.shared).map((detail) => ({
    name: 'A fingerprint',
    detail,
    bytes: 16,
    unreducedBytes: 16,
  }))
  return stages.map(({ request, response, kept }, stage) => ({
    ...story.stages[stage],
    request: messageOf(stage === 0 ? 'Inputs' : 'Fresh values', 'client', [
      ...items(request, 'client'),
      ...story.alwaysSent,
      ...fingerprint,
    ]),
    keptBytes: totalBytes(kept, 'fullBytes'),
    response: messageOf(
      stage === stages.length - 1 ? 'Results' : 'Values to decrypt',
      'server',
      items(response, 'server'),
    ),
  }))
}

function partiesOf(story: Story): Record<'client' | 'server', Party> {
  const { wire, inputs, clear, decrypts, stages } = story
  const secrets = inputs.filter(({ secret }) => secret)
  const publics = inputs.filter(({ secret }) => !secret)
  const onClient = new Set(
    [...clear.values()].filter(({ onClient: is }) => is).map(({ name }) => name),
  )
  return {
    client: {
      holds: [
        decrypts ? 'The secret key, which it never sends' : 'Loaded keys, but no secret key',
        ...listed('The secret', secrets.map(shaped)),
        ...listed('The public', publics.filter(({ name }) => onClient.has(name)).map(shaped)),
      ],
      learns: [
        ...listed('What it decrypts:', [...new Set(stages.flatMap(({ seen }) => seen))]),
        "What it can infer from that about the server's values, above all from many requests",
      ],
    },
    server: {
      holds: [
        'The computation and its constants',
        ...listed('The public', publics.map(shaped)),
        ...(wire.keys?.length ? ["The client's evaluation keys, which cannot decrypt"] : []),
      ],
      learns: [
        'When the client asks, and how often',
        ...(stages.length > 1
          ? ['After which round a client stops, as it does when a check fails']
          : []),
        'The parameters, and the shape of each input and result',
        ...listed('That', secrets.map(ranged)),
      ],
    },
  }
}

function protocolOf(story: Story, keys: Message | null, warnings: Warning[]): Protocol {
  const { finalLines, guards } = story
  return {
    ...partiesOf(story),
    ...trafficOf(keys, exchangesOf(story)),
    finalLines,
    guards,
    warnings,
  }
}

function keysMessage({ keySets }: Plan, wire: Wire, clientSeeds: boolean): Message {
  const items = (wire.keys ?? []).map(({ keySet, part, bytes, fullBytes }): Item => {
    const isRelin = part.kind === 'relinKeys'
    const owner = keySet === MAIN_KEY_SET || keySets.length < 2 ? '' : ` of ${keySet}`
    const use = isRelin ? 'for products' : `for ${plural(part.places.length, 'rotation step')}`
    const sent = clientSeeds ? bytes : fullBytes
    return {
      name: KEY_LABELS[isRelin ? 'relinKeys' : 'galoisKeys'] + owner,
      detail: sent < fullBytes ? `${use}, seeded` : use,
      bytes: sent,
      unreducedBytes: fullBytes,
    }
  })
  return messageOf('Evaluation keys', 'client', items)
}

/** `states` are those of the unsplit plan, and so from before results were switched down. */
export function sealProtocol(
  plan: SplitPlan,
  wire: Wire,
  states: (State | null)[],
  clientSeeds: boolean,
): Protocol {
  const { parameters, steps, inputs, outputs, clear, keySets, originals } = plan
  const decrypts = keySets.some(({ sources }) => sources.secretKey.from !== 'nowhere')
  const onClient = stepsMadeBy(plan, 'client')
  const stages = stagesOf({
    wire,
    clear,
    steps: steps.map((step, index) => {
      if (isServerStep(step)) return { ...step, side: originals[index] === index ? 'server' : null }
      return {
        ...step,
        side: onClient[index] && step.raw && step.op !== 'encode' ? 'client' : null,
      }
    }),
    partsOf: ({ parts }) => parts,
    outputs,
    // The compiler hides the spare slots of its own results. Raw calls leave them as they are.
    spare: steps.some(({ raw }) => raw) ? ' and its spare slots' : '',
    decrypts,
  })

  function itemOf(parcels: CiphertextParcel[], from: Message['from']): Omit<Item, 'name'> {
    const [{ part }] = parcels
    const full = totalBytes(parcels, 'fullBytes')
    const bytes = clientSeeds ? totalBytes(parcels, 'bytes') : full
    const asComputed = parcels.reduce((total, { step, fullBytes }) => {
      const state = states[originals[step]]
      return total + (state ? valueBytes(parameters, state) : fullBytes)
    }, 0)
    const level = 'primes' in part ? ` at level ${part.primes - 1}` : ''
    return {
      detail: `${plural(parcels.length, 'ciphertext')}${level}${bytes < full ? ', seeded' : ''}`,
      bytes,
      unreducedBytes: from === 'server' ? asComputed : full,
    }
  }

  const story = { ...stages, wire, inputs, clear, decrypts, itemOf, alwaysSent: [] }
  const keys = keysMessage(plan, wire, clientSeeds)
  return protocolOf(story, keys, sealWarnings(parameters, wire.stages.length > 1))
}

export function paillierProtocol(plan: PaillierPlan, wire: Wire): Protocol {
  const { steps, inputs, outputs, clear } = plan
  const { modulusBits, sources } = keySetOf(plan, steps.at(0)?.keySet ?? plan.keySets[0].name)
  const decrypts = sources.secretKey.from !== 'nowhere'
  const sent = new Set(wire.stages.flatMap(({ request }) => request.map(({ step }) => step)))
  const stages = stagesOf({
    wire,
    clear,
    steps: steps.map((step, index) => ({ ...step, side: sent.has(index) ? null : 'server' })),
    partsOf: ({ step }) => [step],
    outputs: outputs.map((output) => ({
      ...output,
      parts: output.step === null ? [] : [output.step],
    })),
    spare: '',
    decrypts,
  })
  const digits = decimalDigits(modulusBits)
  const story: Story = {
    ...stages,
    wire,
    inputs,
    decrypts,
    clear,
    itemOf([{ part, bytes }]) {
      return {
        detail: `${plural(part.count, 'ciphertext')} as decimal text`,
        bytes,
        unreducedBytes: bytes,
      }
    },
    alwaysSent: [
      { name: 'The public key', detail: 'its modulus', bytes: digits, unreducedBytes: digits },
    ],
  }
  return protocolOf(story, null, paillierWarnings(modulusBits, wire.stages.length > 1))
}
