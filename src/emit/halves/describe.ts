// Who holds, sends and sees what, read off a plan and its wire.
import { valueBytes } from '../../analysis/cost.ts'
import { formatScalar } from '../../math/scalar.ts'
import { plural } from '../../model/figures.ts'
import { KEY_LABELS, MAIN_KEY_SET } from '../../model/keys.ts'
import { keySetOf, type PaillierPlan } from '../../model/paillier.ts'
import type { Input, Plan, State } from '../../model/plan.ts'
import { describeShape } from '../../model/values.ts'
import type { SplitPlan } from '../split.ts'
import { assignStages } from '../stages.ts'
import {
  messageOf,
  trafficOf,
  type Exchange,
  type Item,
  type Message,
  type Party,
  type Protocol,
} from './protocol.ts'
import { paillierWarnings, sealWarnings } from './warnings.ts'
import { decimalDigits, totalBytes, type CiphertextParcel, type Wire } from './wire.ts'

const MOST_NAMED = 8

function listed(lead: string, items: string[]): string[] {
  const rest = items.length - MOST_NAMED
  const more = rest > 0 ? ` and ${rest} more` : ''
  return items.length > 0 ? [`${lead} ${items.slice(0, MOST_NAMED).join(', ')}${more}`] : []
}

const shaped = ({ name, shape }: Pick<Input, 'name' | 'shape'>): string =>
  `${name} (${describeShape(shape)})`

const ranged = ({ name, range }: Input): string =>
  `${name} lies in ${formatScalar(range.low)}..${formatScalar(range.high)}`

const linesOf = (items: { span: { line: number } }[]): number[] =>
  [...new Set(items.map(({ span }) => span.line))].sort((a, b) => a - b)

/** What the two schemes have in common. */
interface Story {
  wire: Wire
  inputs: Input[]
  decrypts: boolean
  /** By stage. */
  stages: Pick<Exchange, 'clientLines' | 'serverLines' | 'seen'>[]
  /** For the parcels of one name. */
  itemOf(parcels: CiphertextParcel[], from: Message['from']): Omit<Item, 'name'>
  /** What goes out with every request, beside ciphertexts. */
  alwaysSent: Item[]
}

function exchangesOf(story: Story): Exchange[] {
  const { stages } = story.wire
  const items = (parcels: CiphertextParcel[], from: Message['from']): Item[] =>
    [...new Set(parcels.map(({ part }) => part.name))].map((name) => ({
      name,
      ...story.itemOf(
        parcels.filter(({ part }) => part.name === name),
        from,
      ),
    }))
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

function partiesOf({ wire, inputs, decrypts, stages }: Story): Record<'client' | 'server', Party> {
  const secrets = inputs.filter(({ secret }) => secret)
  const publics = inputs.filter(({ secret }) => !secret)
  return {
    client: {
      holds: [
        decrypts ? 'The secret key, which it never sends' : 'Loaded keys, but no secret key',
        ...listed('The secret', secrets.map(shaped)),
        ...listed('The public', wire.shared),
      ],
      learns: [
        ...listed('The value of', [...new Set(stages.flatMap(({ seen }) => seen))]),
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
  const { parameters, steps, inputs, outputs, keySets, originals } = plan
  const decrypts = keySets.some(({ sources }) => sources.secretKey.from !== 'nowhere')
  const sides = assignStages(plan)
  const results = outputs.filter(({ parts }) => decrypts && parts.length > 0)
  // The compiler hides the spare slots of its own results. Raw calls leave them as they are.
  const slots = steps.some(({ raw }) => raw) ? ' and its spare slots' : ''
  const seen = results.map((output) => shaped(output) + slots)
  const serverLines = linesOf(
    steps.filter(
      ({ op }, i) => sides[i] === 'evaluate' && op !== 'modSwitchToNext' && op !== 'encode',
    ),
  )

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

  const story = {
    wire,
    inputs,
    decrypts,
    stages: [{ clientLines: [], serverLines, seen }],
    itemOf,
    alwaysSent: [],
  }
  return {
    ...partiesOf(story),
    ...trafficOf(keysMessage(plan, wire, clientSeeds), exchangesOf(story)),
    finalLines: [],
    guards: [],
    warnings: sealWarnings(parameters, wire.stages.length > 1),
  }
}

export function paillierProtocol(plan: PaillierPlan, wire: Wire): Protocol {
  const { steps, inputs, outputs } = plan
  const { modulusBits, sources } = keySetOf(plan, steps.at(0)?.keySet ?? plan.keySets[0].name)
  const decrypts = sources.secretKey.from !== 'nowhere'
  const sent = new Set(wire.stages.flatMap(({ request }) => request.map(({ step }) => step)))
  const serverLines = linesOf(steps.filter((_, step) => !sent.has(step)))
  const seen = outputs.filter(({ step }) => decrypts && step !== null).map(shaped)
  const digits = decimalDigits(modulusBits)
  const story: Story = {
    wire,
    inputs,
    decrypts,
    stages: [{ clientLines: [], serverLines, seen }],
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
  return {
    ...partiesOf(story),
    ...trafficOf(null, exchangesOf(story)),
    finalLines: [],
    guards: [],
    warnings: paillierWarnings(modulusBits, wire.stages.length > 1),
  }
}
