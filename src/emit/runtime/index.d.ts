import type { Catalogue } from './catalogue.ts'

export const RUNTIME: Catalogue
