import {
  compilePaillier,
  paillierProgram,
  type PaillierCompiled,
} from '../../compiler/paillier/compile.ts'
import type { Readers } from '../../compiler/paillier/keys.ts'
import { paillierReader } from '../../formats/paillier.ts'
import { createFileReader } from '../../formats/reader.ts'
import type { Source } from '../../model/results.ts'

export interface PaillierSource {
  compiled: PaillierCompiled
  readers: Readers
  compileMs: number
}

/** Null for a program that is SEAL's. */
export function asPaillier({ program: text, files }: Source): PaillierSource | null {
  const start = performance.now()
  const readers = { paillier: paillierReader(files), others: createFileReader(files) }
  const program = paillierProgram(text, readers)
  return (
    program && {
      compiled: compilePaillier(program, readers),
      readers,
      compileMs: performance.now() - start,
    }
  )
}
