import type { ReactNode } from 'react'
import { EXAMPLES } from '../gallery/catalog.ts'
import { openExample } from '../gallery/opening.ts'
import { goTo } from '../shell/address.ts'
import type { Link } from './links.ts'

/** For a link to the file of an example, a button that opens it. Null for any other link. */
export function exampleLink(link: Link, children: ReactNode): ReactNode {
  const example = EXAMPLES.find(
    ({ path }) => link.to === 'file' && link.path === `examples/${path}.he`,
  )
  if (!example) return null
  const open = (): void => {
    void openExample(example)
    goTo()
  }
  return (
    <button type="button" className="link" title="Open in the sandbox" onClick={open}>
      {children}
    </button>
  )
}
