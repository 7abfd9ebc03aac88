// Making a Galois key takes as long as two or three rotations, but only once for all requests.
const KEY_COST = 2.5

/** The rotation steps that a program has keys for so far. */
export class RotationKeys {
  private readonly steps = new Set<number>()

  has(step: number): boolean {
    return this.steps.has(step)
  }

  add(steps: Iterable<number>): void {
    for (const step of steps) this.steps.add(step)
  }

  /** What these rotations cost, in rotations, with the keys that no earlier one has needed. */
  costOf(steps: readonly number[]): number {
    const newKeys = new Set(steps.filter((step) => !this.steps.has(step)))
    return steps.length + KEY_COST * newKeys.size
  }
}
