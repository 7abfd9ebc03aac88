import { BATCH_SUITE } from './batch-8192.ts'
import { PAILLIER_BFV_SUITE } from './paillier-bfv.ts'
import { PAILLIER_CKKS_SUITE } from './paillier-ckks.ts'
import { RING_SUITE } from './ring.ts'
import { SEAL_SUITE } from './seal.ts'
import type { Suite } from './suite.ts'

export const SUITES: Suite[] = [
  SEAL_SUITE,
  PAILLIER_BFV_SUITE,
  PAILLIER_CKKS_SUITE,
  BATCH_SUITE,
  RING_SUITE,
]
