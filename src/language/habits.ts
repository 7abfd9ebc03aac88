import type { Token } from './tokens.ts'

// What people write out of habit from Python and JavaScript, and how it is said here.

const AFTER_A_TOKEN = new Map([
  ['* *', 'A power is written x ^ 2.'],
  ['/ /', 'A comment starts with #, and division is /.'],
])

const TOKENS = new Map([
  ['.', 'There are no methods: write sum(x), not x.sum().'],
  ['%', 'There is no remainder. For arithmetic modulo the plain modulus, write "wrap allow".'],
  [';', 'Write one statement to a line.'],
  ['if', 'Encrypted code cannot branch. With c of 0 or 1, write c * a + (1 - c) * b.'],
  ['in', 'Only data takes a range. For a computed value, write within(x, low, high).'],
  ['and', 'For values of 0 or 1, "and" is a * b.'],
  ['or', 'For values of 0 or 1, "or" is a + b - a * b.'],
])

/** A sentence for a token that the parser did not expect, with its leading space; or nothing. */
export function hintOnToken(previous: Token, token: Token, next: Token): string {
  const updates = '+-*/'.includes(token.text) && next.text === '=' && previous.kind === 'word'
  const hint = updates
    ? `Write ${previous.text} = ${previous.text} ${token.text} ….`
    : (AFTER_A_TOKEN.get(`${previous.text} ${token.text}`) ?? TOKENS.get(token.text))
  return hint ? ` ${hint}` : ''
}

const FUNCTIONS = new Map([
  ['std', 'Write sqrt(variance(x)), or take the root after decrypting, which costs nothing.'],
  ['pow', 'A power is written x ^ 2.'],
  ['matmul', 'A matrix product is written m @ x.'],
  ['range', 'The whole numbers from 0 to 9 are 0..9.'],
  ['zeros', 'Write fill(0, count).'],
  ['ones', 'Write fill(1, count).'],
  ['norm', 'Write sqrt(dot(x, x)), or compare the squares.'],
])

/** The same for a function that does not exist. */
export function hintOnFunction(name: string): string {
  return FUNCTIONS.has(name) ? ` ${FUNCTIONS.get(name)}` : ''
}
