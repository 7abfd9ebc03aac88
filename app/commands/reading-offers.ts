import { BookOpen, FileCode } from 'lucide-react'
import { EXAMPLES } from '../gallery/catalog.ts'
import { openExample } from '../gallery/opening.ts'
import { addressOf } from '../manual/links.ts'
import { CONTENTS, searchManual } from '../manual/pages.ts'
import type { Offer } from './offers.ts'

// What the palette has besides commands. It is large, so it loads once the palette is open.

const MOST_HITS = 8

export const EXAMPLE_OFFERS = EXAMPLES.map((example): Offer => ({
  title: example.title,
  detail: example.scheme,
  icon: FileCode,
  run: () => openExample(example),
}))

const offer = (title: string, detail: string, address: string): Offer => ({
  title,
  detail,
  icon: BookOpen,
  anywhere: true,
  run: () => (location.hash = address),
})

/** The pages of the manual, or for a query the best section of each that has its words. */
export function manualOffers(query: string): Offer[] {
  if (query.trim() === '') {
    return CONTENTS.flatMap(({ entries }) =>
      entries.map(({ title, page }) => offer(title, '', addressOf(page))),
    )
  }
  const sections = searchManual(query).map(({ section }) => section)
  return sections
    .filter((section) => sections.find(({ page }) => page === section.page) === section)
    .slice(0, MOST_HITS)
    .map(({ page, anchor, heading, pageTitle }) =>
      offer(pageTitle, anchor && heading, addressOf(page, anchor)),
    )
}
