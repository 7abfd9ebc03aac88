import type { Contents } from '../../src/formats/workspace/contents.ts'

/** What a new workspace starts with. */
export interface Beginning extends Partial<Contents> {
  name: string
  program: string
  /** An example or a blank program, which can be had again and so is kept only once it is touched. */
  isStock?: boolean
}

export const BLANK: Beginning = { name: 'program', program: 'scheme bfv\n', isStock: true }
