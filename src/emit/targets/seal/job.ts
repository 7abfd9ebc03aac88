import type { Planned } from '../../../compiler/compile.ts'
import type { Plan } from '../../../model/plan.ts'
import type { Order } from '../../program/library.ts'

export interface SealJob extends Order {
  /** The calls to make. A split rewrites them, and in a project their files lie in `data/`. */
  plan: Plan
  compiled: Planned
  /** Why the parameters were chosen; empty where the user wrote them all. */
  choice: string
  /** By input: why it takes less than its declared range. */
  notes: Map<number, string>
}
