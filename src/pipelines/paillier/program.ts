import {
  compilePaillier,
  isPaillierProgram,
  type PaillierCompiled,
} from '../../compiler/paillier/compile.ts'
import type { Readers } from '../../compiler/paillier/keys.ts'
import { paillierReader } from '../../formats/paillier.ts'
import { createFileReader } from '../../formats/reader.ts'
import { parse } from '../../language/parser.ts'
import type { Source } from '../../model/results.ts'

export interface PaillierSource {
  compiled: PaillierCompiled
  readers: Readers
}

export const isPaillier = ({ program, files }: Source): boolean =>
  isPaillierProgram(program, paillierReader(files))

export function compileSource({ program, files }: Source): PaillierSource {
  const readers = { paillier: paillierReader(files), others: createFileReader(files) }
  return { compiled: compilePaillier(parse(program), readers), readers }
}

/** Null for a program that is SEAL's. */
export const asPaillier = (source: Source): PaillierSource | null =>
  isPaillier(source) ? compileSource(source) : null
