import { useSyncExternalStore } from 'react'

// The address of a page beside the sandbox is `#/path`. What follows a further slash is its own.

export const PAGE_TITLES = { benchmarks: 'Benchmarks', ring: 'Ring lab', docs: 'Manual' } as const

export type PagePath = keyof typeof PAGE_TITLES

export const LABS = (['benchmarks', 'ring'] as const).map((path) => ({
  path,
  title: PAGE_TITLES[path],
}))

function watchAddress(onChange: () => void): () => void {
  addEventListener('hashchange', onChange)
  return () => removeEventListener('hashchange', onChange)
}

/** Other fragments, such as a share link's, never start with a slash. */
const partsOf = (hash: string): string[] => (hash.startsWith('#/') ? hash.slice(2).split('/') : [])

const isPagePath = (path = ''): path is PagePath => Object.hasOwn(PAGE_TITLES, path)

export const isOnPage = (): boolean => isPagePath(partsOf(location.hash)[0])

/** The page that the address names, if any, and the parts of the address after its name. */
export function useRoute(): { page: PagePath | null; rest: string[] } {
  const [path, ...rest] = partsOf(useSyncExternalStore(watchAddress, () => location.hash))
  return { page: isPagePath(path) ? path : null, rest }
}

/** With no parts, goes back to the sandbox. */
export function goTo(...parts: string[]): void {
  location.hash = `/${parts.join('/')}`
}
