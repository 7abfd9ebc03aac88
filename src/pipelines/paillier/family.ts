import { PaillierPipeline } from './pipeline.ts'
import { isPaillier } from './program.ts'

/** All that a session needs of Paillier. The site downloads it with the first such program. */
export const PAILLIER = { Pipeline: PaillierPipeline, claims: isPaillier }
