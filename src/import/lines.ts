import type { Shape } from '../model/values.ts'

/** A `final` line turns the answer into probabilities or a label, and needs no consent. */
type Side = 'server' | 'client' | 'final'

/** One line of an imported program, for a list of its layers. */
export interface Line {
  name: string
  operator: string
  /** Of one row. */
  shape: Shape
  side: Side | 'input'
  weightCount: number
}

export const SIDE_LABELS: Record<Line['side'], string> = {
  input: 'client encrypts',
  server: 'server',
  client: 'client',
  final: 'client, at the end',
}

export const describeRow = ({ shape }: Line): string => shape.join(' × ') || '1'
