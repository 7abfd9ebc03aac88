import type { ReactNode } from 'react'
import { addressOf } from './links.ts'
import { plainText } from './page.ts'
import { CONTENTS, PAGES } from './pages.ts'

/** Every page, and the sections of the one that is shown. */
export function Contents({ shown }: { shown: string }): ReactNode {
  return CONTENTS.map(({ heading, entries }) => (
    <div key={heading}>
      <p className="eyebrow">{heading}</p>
      <ul className="plain-list">
        {entries.map(({ title, page }) => (
          <li key={page}>
            <a
              href={addressOf(page)}
              aria-current={page === shown ? 'page' : shown.startsWith(`${page}/`)}
            >
              {title}
            </a>
            {page === shown && <Sections page={page} />}
          </li>
        ))}
      </ul>
    </div>
  ))
}

function Sections({ page }: { page: string }): ReactNode {
  const sections = [...(PAGES.get(page)?.anchors ?? [])].filter(([{ depth }]) => depth === 2)
  if (sections.length === 0) return null
  return (
    <ul className="plain-list manual-sections">
      {sections.map(([heading, anchor]) => (
        <li key={anchor}>
          <a href={addressOf(page, anchor)}>{plainText(heading)}</a>
        </li>
      ))}
    </ul>
  )
}
