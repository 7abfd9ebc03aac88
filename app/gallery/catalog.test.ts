import { expect, test } from 'vitest'
import { EXAMPLES } from './catalog.ts'
import { searchExamples } from './search.ts'

const found = (query) => searchExamples(query).map(({ path }) => path)

test('the gallery holds every example once', () => {
  const files = Object.keys(import.meta.glob(['../../examples/**/*.he', '!**/sources/**']))
  expect(EXAMPLES.map(({ path }) => `../../examples/${path}.he`).toSorted()).toEqual(
    files.toSorted(),
  )
})

test.each(EXAMPLES)('$path has a title, a summary and its files', (example) => {
  const { title, scheme, summary, program, files } = example
  expect(title).toMatch(/^[A-Z].{10,45}$/)
  // Loaded parameters bring their own scheme.
  expect(program).toMatch(new RegExp(`^(scheme ${scheme.toLowerCase()}|parameters load)`, 'm'))
  expect(summary).toMatch(/^(?!Try)[^#]{40,170}\.$/)
  expect([...files].filter(([, bytes]) => bytes.length === 0)).toEqual([])
})

test('a search takes the starts of words, in any order and case', () => {
  expect(found('TALL vote')).toEqual(['vote-tally'])
  expect(found('ally')).toEqual([])
  expect(found('  ')).toHaveLength(EXAMPLES.length)
})

test('a search finds groups, schemes and calls', () => {
  expect(found('mistakes ckks')).toEqual(['mistakes/scales'])
  expect(found('paillier').sort()).toEqual(['payroll', 'vote-tally'])
  expect(found('rotateRows')).toEqual(['rotations'])
})

test('a title counts for more than a mention', () => {
  expect(found('noise')[0]).toBe('mistakes/noise')
  expect(found('noise')).toContain('order-total')
})
