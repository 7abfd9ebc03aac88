import { expect, test } from 'vitest'
import { readAddress, resolveLink } from './links.ts'
import { readPage } from './page.ts'
import { searchOf, sectionsOf } from './search.ts'

test.each([
  ['../limits.md', { to: 'page', page: 'limits', anchor: '' }],
  ['README.md#codes', { to: 'page', page: 'diagnostics', anchor: 'codes' }],
  ['../README.md', { to: 'page', page: '', anchor: '' }],
  ['#why', { to: 'page', page: 'diagnostics/limit', anchor: 'why' }],
  ['../../src/a b.ts', { to: 'file', path: 'src/a b.ts' }],
  ['https://example.org/a.md', { to: 'web', url: 'https://example.org/a.md' }],
])('from a page of the diagnostics, %s', (href, link) => {
  expect(resolveLink(href, 'docs/diagnostics/limit.md')).toEqual(link)
})

test('an address may come with its second # escaped', () => {
  expect(readAddress(['cli.md%23the-report'])).toEqual({ page: 'cli', anchor: 'the-report' })
})

const page = readPage(
  'docs/a.md',
  "# Keys\n\nOn `relinKeys` (mostly).\n\n## C++\n\nA key, then a size.\n\n## SEAL's `Size`\n\nOf a key.\n\n## C++\n\n| a |\n| - |\n| in a cell |\n",
)

test("headings get GitHub's anchors", () => {
  expect([...page.anchors.values()]).toEqual(['keys', 'c', 'seals-size', 'c-1'])
})

test.each([
  ['size KEY', ['seals-size', 'c']],
  ['relin', ['']],
  ['(mostly', ['']],
  ['cell', ['c-1']],
  ['key absent', []],
  ['  ', []],
])('a search for "%s" finds %j', (query, anchors) => {
  expect(searchOf(sectionsOf('a', page))(query).map(({ section }) => section.anchor)).toEqual(
    anchors,
  )
})
