import type { SlotBuilder, Term } from './builder.ts'

/** The rotations that add up `count` slots, a power of two, that lie `stride` apart. */
export function foldSteps(stride: number, count: number): number[] {
  return Array.from({ length: Math.log2(count) }, (_, i) => stride * 2 ** i)
}

/**
 * Leaves in each slot the total of `count` slots that lie `stride` apart.
 * Depth 0; log2(count) rotations. `limit` bounds the partial sums.
 */
export function fold(
  builder: SlotBuilder,
  term: Term,
  stride: number,
  count: number,
  limit: number,
): Term {
  return foldSteps(stride, count).reduce((total, step, i) => {
    const moved =
      step === builder.rowSize
        ? builder.flip(total)
        : builder.rotate(total, step, count / 2 ** (i + 1))
    return builder.bound(builder.add(total, moved), limit)
  }, term)
}

/** The rotations of `windowSum`. */
export function windowSteps(stride: number, count: number): number[] {
  const doublings = foldSteps(1, 2 ** Math.floor(Math.log2(count)))
  return [...doublings, ...doublings.filter((width) => count & width)].map(
    (width) => width * stride,
  )
}

/**
 * Leaves in each slot the total of itself and the next `count - 1` slots that lie `stride` apart.
 * Depth 0, whatever the other slots hold; at most 2 log2(count) rotations, with log2(count) keys.
 */
export function windowSum(builder: SlotBuilder, term: Term, stride: number, count: number): Term {
  let window = term
  const windows: [width: number, sums: Term][] = []
  for (let width = 1; width <= count; width *= 2) {
    if (count & width) windows.push([width, window])
    if (2 * width <= count) window = builder.add(window, builder.rotate(window, width * stride))
  }
  return windows.reduceRight<Term>(
    (rest, [width, sums]) => builder.add(sums, builder.rotate(rest, width * stride)),
    builder.zero,
  )
}
