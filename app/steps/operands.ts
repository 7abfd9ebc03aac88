import {
  allStatements,
  children,
  type Expression,
  type Program,
} from '../../src/language/syntax.ts'
import { isOp, OPERATIONS } from '../../src/model/operations.ts'
import { SCHEMES, type Scheme } from '../../src/model/parameters.ts'
import type { Variable } from '../../src/session/protocol.ts'
import type { Entry, Slot } from './catalog.ts'

type Kind = Variable['kind'] | 'secret text' | 'public text'

/** The names that a line can use, the most recently assigned last. */
export type Scope = Map<string, Kind>

function kindOf(expression: Expression, scope: Scope): Kind {
  if (expression.kind === 'name') return scope.get(expression.name) ?? 'clear'
  if (expression.kind === 'call') {
    const { callee, operands } = expression
    if (callee.text === 'load') return 'plaintext'
    const result = isOp(callee.text) ? OPERATIONS[callee.text].result : null
    if (result === 'same') return operands[0] ? kindOf(operands[0], scope) : 'ciphertext'
    if (result) return result
  }
  const isSecret = children(expression).some((part) => kindOf(part, scope) === 'ciphertext')
  return isSecret ? 'ciphertext' : 'clear'
}

function isText(expression: Expression): boolean {
  if (expression.kind === 'list') return expression.items.some(isText)
  return expression.kind === 'call'
    ? expression.callee.text === 'text'
    : expression.kind === 'string'
}

/** From the text alone, so that the menu also works below a line with an error. */
export function scopeAt({ statements }: Program, offset: number): Scope {
  const scope: Scope = new Map()
  for (const statement of allStatements(statements)) {
    if (statement.span.start >= offset) break
    if (statement.kind === 'for' && offset < statement.span.end) {
      scope.set(statement.name.text, 'clear')
    }
    if (statement.kind !== 'data' && statement.kind !== 'assign') continue
    const isSecret = statement.kind === 'data' && statement.secret
    let kind = isSecret ? 'ciphertext' : kindOf(statement.value, scope)
    if (isText(statement.value)) kind = isSecret ? 'secret text' : 'public text'
    scope.delete(statement.name.text)
    scope.set(statement.name.text, kind)
  }
  return scope
}

const ACCEPTS: Record<Slot['kind'], { kinds: Kind[]; typed: string | null }> = {
  ciphertext: { kinds: ['ciphertext'], typed: null },
  plaintext: { kinds: ['plaintext'], typed: null },
  either: { kinds: ['ciphertext', 'plaintext'], typed: null },
  plain: { kinds: ['plaintext', 'clear'], typed: '2' },
  data: { kinds: ['clear'], typed: '1, 2, 3' },
  value: { kinds: ['ciphertext', 'clear'], typed: '2' },
  key: { kinds: ['ciphertext', 'clear', 'secret text', 'public text'], typed: '2' },
  list: { kinds: ['clear', 'public text'], typed: '' },
  integer: { kinds: [], typed: '1' },
  subscripts: { kinds: [], typed: ':, 0' },
  scaleBits: { kinds: [], typed: '40' },
}

export const candidatesFor = (slot: Slot, scope: Scope): string[] =>
  [...scope].filter(([, kind]) => ACCEPTS[slot.kind].kinds.includes(kind)).map(([name]) => name)

/** Whether numbers can be typed in place of a name. */
export const takesNumbers = (slot: Slot): boolean => ACCEPTS[slot.kind].typed !== null

/** The scheme that the program must change to for this entry; null if its own will do. */
export function schemeNeededBy({ schemes }: Entry, scheme: string | null): Scheme | null {
  if (scheme === null || schemes.some((name) => name === scheme)) return null
  return SCHEMES.find((name) => schemes.includes(name)) ?? null
}

/** Why the entry cannot be used here, if so. */
export function obstacleTo(entry: Entry, scope: Scope): string | null {
  const unmet = entry.slots.find(
    (slot) => !takesNumbers(slot) && !candidatesFor(slot, scope).length,
  )
  return unmet ? `needs a ${unmet.kind === 'plaintext' ? 'plaintext' : 'ciphertext'}` : null
}

const FIRST_INTEGERS: Record<string, string> = {
  exponentiate: '2',
  power: '2',
  applyGalois: '3',
  avgpool: '2',
  maxpool: '2',
}

/** The latest fitting values, in the order that they were made; a comparison starts with a limit. */
export function firstOperands(entry: Entry, scope: Scope): string[] {
  const latest = [...scope].findLast(([, kind]) => kind === 'ciphertext')
  const latestText = [...scope].findLast(([, kind]) => kind === 'secret text')?.[0]
  if (entry.group === 'Comparisons' && latest) return [latest[0], '1']
  return entry.slots.map((slot, index) => {
    if (slot.optional) return ''
    if (slot.kind === 'key' && latestText)
      return index === 0 || slot.name === 'keys' ? latestText : ''
    if (slot.kind === 'integer')
      return FIRST_INTEGERS[entry.name] ?? (['from', 'low'].includes(slot.name) ? '0' : '1')
    const later = entry.slots.slice(index + 1).filter(({ kind }) => kind === slot.kind).length
    const candidates = candidatesFor(slot, scope)
    const isAlone =
      ['value', 'key'].includes(slot.kind) &&
      entry.slots.filter(({ kind }) => kind === slot.kind).length === 1
    const secret = isAlone ? candidates.findLast((name) => scope.get(name) === 'ciphertext') : null
    return secret ?? candidates.at(-1 - later) ?? candidates.at(0) ?? ACCEPTS[slot.kind].typed ?? ''
  })
}
