import { distance } from 'fastest-levenshtein'

/** Without regard to case or underscores. */
export const plainly = (word: string): string => word.toLowerCase().replaceAll('_', '')

/** The candidates that `word` is most likely a slip for: several where they are equally close. */
function closest(word: string, candidates: Iterable<string>): string[] {
  if (word.length > 100) return []
  let best: string[] = []
  let least = Math.min(3, Math.floor(word.length / 3))
  for (const candidate of new Set(candidates)) {
    const [a, b] = [plainly(word), plainly(candidate)]
    const swapped = a.length === b.length && [...a].sort().join() === [...b].sort().join()
    const edits = Math.max(a === b ? 0 : 1, distance(a, b) - Number(swapped))
    if (edits < least) [best, least] = [[], edits]
    if (edits === least) best.push(candidate)
  }
  return best
}

/** The one closest candidate. A fix may write it unasked, so there is none where two are as close. */
export function nearest(word: string, candidates: Iterable<string>): string | null {
  const found = closest(word, candidates)
  return found.length === 1 ? found[0] : null
}

/** The question that names the closest candidates, with its leading space; or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const found = closest(word, candidates).slice(0, 4)
  return found.length > 0 ? ` Did you mean ${found.join(' or ')}?` : ''
}
