/** Beyond this, the error function is 1 to the precision of a double. */
const SATURATED = 6

/** By the series in Abramowitz and Stegun, 7.1.6, whose terms have one sign and so do not cancel. */
export function erf(x: number): number {
  if (!(Math.abs(x) < SATURATED)) return Math.sign(x)
  let [term, sum] = [x, x]
  for (let n = 1; Math.abs(term) > 1e-17 * Math.abs(sum); n++) {
    term *= (2 * x * x) / (2 * n + 1)
    sum += term
  }
  return Math.max(-1, Math.min(1, (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum))
}
