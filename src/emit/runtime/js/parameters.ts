// A stand-in, so that the other files can be checked. Each program has its own in this place.
import type { BatchEncoder, CKKSEncoder, Evaluator, SEALContext } from 'node-seal'
import type { Plaintexts } from './plaintexts.ts'

export const DEGREE: number = 8192

export const SLOTS: number = 8192

export const PRIMES: bigint[] = []

export const TOP_LEVEL: number = 0

export const PLAIN_MODULUS: bigint = 2n

export const UNITS: bigint[] = []

export interface Tools {
  context: SEALContext
  encoder: BatchEncoder & CKKSEncoder
  evaluator: Evaluator
  plaintexts: Plaintexts
}
