import type { Shape } from '../../src/model/values.ts'

const SHORTEST_SIDE = 8
/** The maps inside a network are smaller than its images. */
const SHORTEST_SIDE_IN_A_STACK = 4
const LONGEST_SIDE = 4096
/** A matrix that is longer than this is more likely a table. */
const LONGEST_ASPECT = 3

/** Whether the last two axes look like those of an image. Any before them count images or channels. */
export function isPicture(shape: Shape): boolean {
  if (shape.length < 2) return false
  const [short, long] = shape.slice(-2).sort((a, b) => a - b)
  const shortest = shape.length > 2 ? SHORTEST_SIDE_IN_A_STACK : SHORTEST_SIDE
  return short >= shortest && long <= Math.min(LONGEST_SIDE, LONGEST_ASPECT * short)
}

/** A workspace with a file of this name, 28 × 28 pixels from 0 to 1, gets a pad to draw it on. */
export const DRAWING_FILE = 'drawing.npy'
