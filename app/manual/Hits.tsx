import type { ReactNode } from 'react'
import { plural } from '../../src/model/figures.ts'
import { wordsOf } from '../ui/words.ts'
import { addressOf } from './links.ts'
import { searchManual } from './pages.ts'

const MOST_HITS = 30

function marked(text: string, query: string): ReactNode {
  const phrase = wordsOf(query).join(' ')
  const wanted = text.toLowerCase().includes(phrase) ? [phrase] : wordsOf(query)
  const words = wanted.map((word) => word.replace(/[^\p{L}\p{N}]/gu, '\\$&'))
  return text
    .split(new RegExp(`(${words.join('|')})`, 'i'))
    .map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part))
}

export function Hits({ query }: { query: string }): ReactNode {
  const hits = searchManual(query)
  const more = hits.length > MOST_HITS ? `; the best ${MOST_HITS} are listed` : ''
  return (
    <section className="manual-hits" aria-label="Search results">
      <output className="muted">
        {hits.length === 0
          ? 'No section has all those words. Try fewer, or others.'
          : `Found in ${plural(hits.length, 'section')}${more}.`}
      </output>
      <ol className="plain-list">
        {hits.slice(0, MOST_HITS).map(({ section, excerpt }) => {
          const address = addressOf(section.page, section.anchor)
          return (
            <li key={address}>
              <a href={address}>
                {section.anchor && `${section.pageTitle} › `}
                {section.heading}
              </a>
              <p>{marked(excerpt, query)}</p>
            </li>
          )
        })}
      </ol>
    </section>
  )
}
