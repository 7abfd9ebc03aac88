import { searchIn } from '../ui/search.ts'
import { wordsOf } from '../ui/words.ts'
import { plainText, type Page } from './page.ts'

export interface Section {
  page: string
  pageTitle: string
  /** Empty for what stands under the page's title. */
  anchor: string
  heading: string
  text: string
}

export interface Hit {
  section: Section
  /** The stretch of the text around what was found. */
  excerpt: string
}

const [BEFORE, EXCERPT] = [50, 200]

export function sectionsOf(page: string, { title, blocks, anchors }: Page): Section[] {
  const sections: Section[] = []
  for (const block of blocks) {
    if (block.type === 'heading') {
      const anchor = (block.depth > 1 && anchors.get(block)) || ''
      sections.push({ page, pageTitle: title, anchor, heading: plainText(block), text: '' })
    } else sections[sections.length - 1].text += `${plainText(block)} `
  }
  return sections
}

function excerptOf({ text }: Section, words: string[]): string {
  const found = [words.join(' '), ...words].map((part) => text.toLowerCase().indexOf(part))
  const at = found.find((index) => index >= 0) ?? 0
  const start = at > BEFORE ? text.lastIndexOf(' ', at - BEFORE) + 1 : 0
  const end = text.indexOf(' ', start + EXCERPT)
  return (start > 0 ? '…' : '') + (end < 0 ? text.slice(start) : `${text.slice(start, end)}…`)
}

/** A search of these sections, with the best hit first. */
export function searchOf(sections: Section[]): (query: string) => Hit[] {
  const find = searchIn(sections, { heading: 5, pageTitle: 2, text: 1 })
  return (query) =>
    find(query).map((section) => ({ section, excerpt: excerptOf(section, wordsOf(query)) }))
}
