// Series in Chebyshev polynomials on -1..1, as lists of coefficients, lowest degree first.

/** Replaces reals by the real part of their Fourier transform; the length is a power of two. */
function fourier(re: Float64Array): void {
  const n = re.length
  const im = new Float64Array(n)
  for (let i = 1, j = 0; i < n; i++) {
    let bit = n >> 1
    for (; j & bit; bit >>= 1) j ^= bit
    j ^= bit
    if (i >= j) continue
    const real = re[i]
    re[i] = re[j]
    re[j] = real
  }
  for (let half = 1; half < n; half *= 2) {
    for (let k = 0; k < half; k++) {
      const cos = Math.cos((Math.PI * k) / half)
      const sin = -Math.sin((Math.PI * k) / half)
      for (let a = k, b = k + half; a < n; a += 2 * half, b += 2 * half) {
        const x = re[b] * cos - im[b] * sin
        const y = re[b] * sin + im[b] * cos
        re[b] = re[a] - x
        im[b] = im[a] - y
        re[a] += x
        im[a] += y
      }
    }
  }
}

/** The series of degree `n`, a power of two, that meets `f` at the points cos(πk/n). */
export function interpolate(f: (t: number) => number, n: number): number[] {
  const re = new Float64Array(2 * n)
  for (let k = 0; k <= n; k++) re[k] = re[(2 * n - k) % (2 * n)] = f(Math.cos((Math.PI * k) / n))
  fourier(re)
  return Array.from({ length: n + 1 }, (_, k) => re[k] / (k % n === 0 ? 2 * n : n))
}

/** The series at the points cos(πk/n), for k from 0 to `n`, a power of two above its degree. */
export function sample(series: readonly number[], n: number): Float64Array {
  const re = new Float64Array(2 * n)
  re.set(series)
  fourier(re)
  return re.subarray(0, n + 1)
}

/** Clenshaw's recurrence. */
export function evaluate(series: readonly number[], t: number): number {
  let [next, afterNext] = [0, 0]
  for (let k = series.length - 1; k > 0; k--) {
    ;[next, afterNext] = [series[k] + 2 * t * next - afterNext, next]
  }
  return series[0] + t * next - afterNext
}

export function differentiate(series: readonly number[]): number[] {
  const result = series.map(() => 0)
  for (let k = series.length - 1; k > 0; k--)
    result[k - 1] = (result[k + 1] ?? 0) + 2 * k * series[k]
  result[0] /= 2
  return result
}

/** An antiderivative, with no constant term. */
export function integrate(series: readonly number[]): number[] {
  const at = (k: number): number => (series[k] ?? 0) * (k === 0 ? 2 : 1)
  return [0, ...series.map((_, k) => (at(k) - at(k + 2)) / (2 * (k + 1)))]
}

export function timesArgument(series: readonly number[]): number[] {
  const result = [0, ...series.map(() => 0)]
  series.forEach((coefficient, k) => {
    result[k + 1] += coefficient / 2
    result[Math.abs(k - 1)] += coefficient / 2
  })
  return result
}
