// The address is #/ring/m/q/topic, so a link opens the same ring at the same topic.
import { readIndex, readModulus, suggestModulus } from '../../src/labs/ring/parameters.ts'
import { goTo } from '../shell/address.ts'

export const TOPICS = {
  bases: 'Bases',
  product: 'Product',
  rotation: 'Rotation',
  g: 'The element g',
  lifting: 'Lifting',
  subrings: 'Subrings',
  seal: 'In SEAL',
}

export type Topic = keyof typeof TOPICS

export interface Place {
  m: number
  q: number
  topic: Topic
}

const FIRST_INDEX = 15

/** A part that is left out has its default. So has a wrong one, and `problem` says so. */
export function placeAt([index, modulus, name]: string[]): Place & { problem?: string } {
  const topic = Object.hasOwn(TOPICS, name) ? (name as Topic) : 'bases'
  const m = index ? readIndex(index) : { value: FIRST_INDEX }
  if ('problem' in m) return { m: FIRST_INDEX, q: suggestModulus(FIRST_INDEX), topic, ...m }
  const suggested = { m: m.value, q: suggestModulus(m.value), topic }
  if (!modulus) return suggested
  const q = readModulus(modulus, m.value)
  return 'problem' in q ? { ...suggested, ...q } : { ...suggested, q: q.value }
}

export const visit = ({ m, q, topic }: Place): void => goTo('ring', String(m), String(q), topic)
