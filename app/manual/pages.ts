import { pageAt } from './links.ts'
import { chaptersOf, readPage } from './page.ts'
import { searchOf, sectionsOf, type Hit } from './search.ts'

const FILES = import.meta.glob<string>('../../docs/**/*.md', {
  query: '?raw',
  import: 'default',
  eager: true,
})

export const PAGES = new Map(
  Object.entries(FILES).map(([file, markdown]) => {
    const path = file.replace('../../', '')
    return [pageAt(path) ?? path, readPage(path, markdown)]
  }),
)

export const CONTENTS = chaptersOf(PAGES.get('')!)

let search: ((query: string) => Hit[]) | undefined

/** The index is made for the first search, so that reading a page does not wait for it. */
export function searchManual(query: string): Hit[] {
  search ??= searchOf([...PAGES].flatMap(([name, page]) => (name ? sectionsOf(name, page) : [])))
  return search(query)
}
