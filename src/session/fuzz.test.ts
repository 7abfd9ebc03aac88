// FUZZ_RUNS=100000 makes this the long run.
import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { compile } from '../compiler/compile.ts'
import { createFileReader } from '../formats/reader.ts'
import { FUNCTIONS } from '../functions/table.ts'
import { OPERATIONS } from '../model/operations.ts'

const RUNS = Number(process.env.FUZZ_RUNS ?? 400)
const SEED = Number(process.env.FUZZ_SEED ?? 1)
const BATCH = 100

const sample = (name) =>
  readFileSync(new URL(`../formats/samples/own/${name}.bin`, import.meta.url))
const reader = createFileReader(
  new Map([
    ...['parameters', 'secret-key', 'x'].map((name) => [name, sample(name)]),
    ['t', Buffer.from('a,b\n1,2\n3,4\n')],
  ]),
)

const PROGRAMS = [
  'scheme bfv\ndegree 2048\ncoeff [27, 27]\nplain 14 bits\nsecret x = [1, 2]\ny = square(x)\nz = rotateRows(relinearize(y), 1)\noutput y, z',
  'scheme ckks\ndegree 4096\ncoeff [40, 29, 40]\nscale 29 bits\nsecret x = 0.5\np = encode([1, 2i], 29)\ny = rescaleToNext(multiplyPlain(x, p))\noutput y',
  'scheme bgv\ndegree 4096\ncoeff default\nplain 65537\nsecret x = 1..3 in 0..4\nfn f(a, b) = a - b * 2\nfor i in 1..2 {\n  x = f(x, i)\n}\noutput x',
  'scheme ckks\nsecret x = linspace(0, 1, 3) in -1..1\npublic w = [[1, 2, 3]]\ny = w @ x + x[0:1] / 2\noutput y',
  'scheme bfv\nkeys bob\nsecret x = csv("t", "a") using bob\ny = sum(x) + fill(0x1, 2) # note\noutput y',
  'parameters load("parameters")\nsecretKey load("secret-key")\ngalois [1]\nsecret x = load("x")\ny = -x\noutput y',
]
const NUMBERS = [
  '0',
  '1',
  '2',
  '3',
  '-1',
  '0.5',
  '64',
  '1e308',
  '1e-320',
  '1e999',
  '0x',
  '1_0',
  '2i',
  'pi',
  '9'.repeat(30),
]
const OPERANDS = [...NUMBERS, 'x', 'y', 'x', 'y', '[]', '[1]', '[[1]]', '"t"', '"x"', '""']
const OPERATORS = '+ - * / @ ^ .. == != < >= , : ='.split(' ')
const CALLS = [...Object.keys(OPERATIONS), ...Object.keys(FUNCTIONS), 'f', 'load']
const OTHERS = [
  ...'( ) [ ] { } " # \n \r \t \0 \ufeff é 😀 \ud800 __proto__ constructor toString'.split(' '),
  ...'secret public output for in fn using bits none all default allow bfv bgv ckks paillier'.split(
    ' ',
  ),
  ...[
    'security none',
    'wrap allow',
    'transparent allow',
    'precision 5 bits',
    'primes [12289]',
    '#off ',
  ].map((line) => `\n${line}\n`),
]
const POOLS = [OPERANDS, OPERATORS, CALLS]

/** Mostly a token for one of its own kind, so that many programs get past the parser. */
function mutate(program, edits) {
  const tokens = program.match(/"[^"]*"|\d+(?:\.\d+)?i?|\w+|\.\.|[^]/g)
  for (const [place, choice, how] of edits) {
    const kindOf = (token) =>
      /^\d/.test(token) ? OPERANDS : POOLS.find((pool) => pool.includes(token))
    const fits = (token, at) => {
      if (how === 'insert' || how === 'remove') return true
      const isTarget = tokens[at + 2] === '=' || tokens[at - 2] === 'output' || token === '='
      return !isTarget && (how === 'swap' ? kindOf(token) : kindOf(token) === OPERANDS)
    }
    const places = [...tokens.keys()].filter((at) => fits(tokens[at], at))
    const at = places[place % places.length]
    const pick = (pool) => pool[choice % pool.length]
    const anything = pick([...POOLS.flat(), ...OTHERS])
    tokens[at] = {
      swap: pick(kindOf(tokens[at]) ?? OTHERS),
      call: `${pick(CALLS)}(${tokens[at]}${place % 2 ? '' : `, ${OPERANDS[place % OPERANDS.length]}`})`,
      operate: `${tokens[at]} ${pick(OPERATORS)} ${OPERANDS[place % OPERANDS.length]}`,
      insert: `${anything} ${tokens[at]}`,
      remove: '',
    }[how]
  }
  return tokens.join('')
}

const number = fc.noBias(fc.nat(99_999))
const edit = fc.tuple(
  number,
  number,
  fc.constantFrom('swap', 'swap', 'call', 'operate', 'insert', 'remove'),
)
const programs = fc
  .tuple(
    fc.constantFrom(...PROGRAMS),
    fc.oneof(fc.tuple(edit), fc.array(edit, { minLength: 2, maxLength: 4 })),
  )
  .map(([program, edits]) => mutate(program, edits))

/** What is wrong with the compiler's answer, if anything. */
function faultIn(program, seen) {
  try {
    const { plan, diagnostics } = compile(program, reader)
    const errors = diagnostics.filter(({ severity }) => severity === 'error')
    seen[errors.length > 0 ? 'refused' : 'accepted']++
    if (!plan && errors.length === 0) return 'neither a plan nor an error'
    const unexplained = diagnostics.find(
      ({ code, span, message }) =>
        code === 'internal' ||
        !(span.line >= 1 && span.start <= span.end && span.end <= program.length) ||
        /undefined|NaN|\[object/.test(message),
    )
    return unexplained?.message
  } catch (thrown) {
    return thrown.stack.split('\n').slice(0, 3).join()
  }
}

test('any text compiles to a plan or to explained errors', async () => {
  const seen = { accepted: 0, refused: 0 }
  const faults = new Map()
  for (let done = 0; done < RUNS; done += BATCH) {
    for (const program of await fc.sample(programs, { seed: SEED + done, numRuns: BATCH })) {
      const fault = faultIn(program, seen)
      if (fault) faults.set(fault, program)
    }
  }
  expect(Object.fromEntries(faults)).toEqual({})
  expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(10)
}, 3_600_000)
