import { searchIn } from '../ui/search.ts'
import { EXAMPLES, type Example } from './catalog.ts'

const find = searchIn(EXAMPLES, { title: 8, path: 8, scheme: 4, group: 4, summary: 3, program: 1 })

/** With no query, all of them in their order. */
export const searchExamples = (query: string): Example[] => (query.trim() ? find(query) : EXAMPLES)
