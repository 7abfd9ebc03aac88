import type { CircuitBuilder } from '../circuit/builder.ts'
import type { Value } from '../circuit/values.ts'
import type { AnyScheme } from '../model/schemes.ts'

/** The named operands of a call, as in `axis: 0`. */
export type Options = Partial<Record<string, Value>>

/** A built-in function. The reference, the forms, completion and hover are made from these. */
export interface FunctionDefinition {
  group: 'Data' | 'Arrays' | 'Statistics' | 'Approximated' | 'Neural networks' | 'Queries'
  /** Operand names; a trailing `?` marks an optional one and `...` any number of them. */
  operands: readonly string[]
  /** The named operands, each with what it is if it is left out. */
  options?: Readonly<Record<string, string>>
  /** The schemes that can apply it to a secret. On clear values it works under all. */
  schemes: readonly AnyScheme[]
  help: string
  /** Everyday words that should find it in the step menu. */
  words?: string
  build(builder: CircuitBuilder, operands: Value[], options: Options): Value
}
