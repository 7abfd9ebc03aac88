import MiniSearch from 'minisearch'

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? []

/** A name such as `relinKeys` is found whole, and by each of its words. */
const withParts = (word: string): string[] =>
  [...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)])].map((part) => part.toLowerCase())

/**
 * A search that gives the items in which every word of the query starts a word, the best first.
 * `weights` names the fields to look in, and says how much a word counts in each.
 */
export function searchIn<Item extends object>(
  items: readonly Item[],
  weights: Partial<Record<keyof Item & string, number>>,
): (query: string) => Item[] {
  const index = new MiniSearch({
    fields: Object.keys(weights),
    tokenize: wordsIn,
    processTerm: withParts,
    searchOptions: {
      prefix: true,
      combineWith: 'AND',
      boost: weights as Record<string, number>,
      processTerm: (word) => word.toLowerCase(),
    },
  })
  index.addAll(items.map((item, id) => ({ ...item, id })))
  return (query) => index.search(query).map(({ id }) => items[id as number])
}
