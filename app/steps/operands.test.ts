import { expect, test } from 'vitest'
import { parse } from '../../src/language/parser.ts'
import { OPERATIONS } from '../../src/model/operations.ts'
import { CATALOG, search } from './catalog.ts'
import { candidatesFor, firstOperands, obstacleTo, schemeNeededBy, scopeAt } from './operands.ts'

const text = `scheme bfv
secret a = [1, 2]
public w = [3, 4]
p = encode(w)
b = a * w
broken = )
#off hidden = negate(a)
q = modSwitchToNext(p)
twice = w * 2
later = negate(b)
`
const scope = scopeAt(parse(text), text.indexOf('later'))
const entry = (name) => CATALOG.find((found) => found.name === name)
const offered = (name) => entry(name).slots.map((slot) => candidatesFor(slot, scope))

test('only earlier values of a fitting kind are offered', () => {
  expect(offered('addPlain')).toEqual([
    ['a', 'b'],
    ['w', 'p', 'q', 'twice'],
  ])
  expect(offered('decode')).toEqual([['p', 'q']])
  expect(offered('encode')[0]).toEqual(['w', 'twice'])
})

test('a form starts with the latest fitting values', () => {
  expect(firstOperands(entry('sub'), scope)).toEqual(['a', 'b'])
  expect(firstOperands(entry('sum'), scope)).toEqual(['b', ''])
  expect(firstOperands(entry('within'), scope)).toEqual(['b', '0', '1'])
  expect(firstOperands(entry('rotateRows'), scope)).toEqual(['b', '1'])
})

test('a call that cannot be used says why', () => {
  expect(schemeNeededBy(entry('rescaleToNext'), 'bfv')).toBe('ckks')
  expect(obstacleTo(entry('add'), new Map())).toBe('needs a ciphertext')
  expect(obstacleTo(entry('encrypt'), new Map())).toBeNull()
})

test('every raw call is found first by its name, also as C++ spells it', () => {
  for (const name of Object.keys(OPERATIONS)) expect(search(name)[0].name).toBe(name)
  expect(search('rescale_to_next')[0].name).toBe('rescaleToNext')
})

test('an operator keeps its operands whole', () => {
  expect(entry('power').write(['-2', '2'])).toBe('(-2) ^ 2')
  expect(entry('times').write(['a', '[1, 2]'])).toBe('a * [1, 2]')
})

test.each([
  ['total', 'sum'],
  ['weighted sum', 'matrix product'],
  ['average', 'mean'],
  ['maximum', 'max'],
  ['greater than', 'greater'],
  ['>=', 'at least'],
  ['standard deviation', 'variance'],
])('a search for %j finds %s first', (words, name) => {
  expect(search(words)[0].name).toBe(name)
})

test('a search does not match across words', () => {
  expect(search('mean').map(({ name }) => name)).toEqual(['mean'])
})

test('every comparison is offered, and starts with the latest secret and a number', () => {
  const lines = CATALOG.filter(({ group }) => group === 'Comparisons').map((found) =>
    found.write(firstOperands(found, scope)),
  )
  expect(lines).toEqual(['b < 1', 'b > 1', 'b <= 1', 'b >= 1', 'b == 1', 'b != 1'])
  expect(schemeNeededBy(entry('at least'), 'ckks')).toBe('bfv')
})

test('named operands are written only where they are given', () => {
  expect(entry('conv').write(['x', 'k', '2', '', '', '3'])).toBe('conv(x, k, stride: 2, groups: 3)')
  expect(entry('sum').write(firstOperands(entry('sum'), scope))).toMatch(/^sum\(\w\)$/)
})

test.each([
  ['axis', 'sum'],
  ['convolution', 'conv'],
  ['pool', 'avgpool'],
  ['column', 'rows and columns'],
  ['top', 'argmax'],
  ['join', 'look up'],
])('a search for %s finds %s', (query, name) => {
  expect(
    search(query)
      .slice(0, 4)
      .map((found) => found.name),
  ).toContain(name)
})
