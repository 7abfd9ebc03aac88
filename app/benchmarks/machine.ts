import type { Machine } from '../../src/labs/benchmarks/report.ts'

// Each of these also claims to be those after it.
const BROWSERS: [name: string, version: RegExp][] = [
  ['Edge', /Edg\w*\/(\d+)/],
  ['Opera', /OPR\/(\d+)/],
  ['Firefox', /(?:Firefox|FxiOS)\/(\d+)/],
  ['Chrome', /(?:Chrome|CriOS)\/(\d+)/],
  ['Safari', /Version\/([\d.]+).*Safari/],
]

export function browserName(userAgent: string): string {
  const found = BROWSERS.find(([, version]) => version.test(userAgent))
  return found ? `${found[0]} ${found[1].exec(userAgent)?.[1]}` : userAgent
}

/** A browser names neither the processor nor the true size of the memory. */
export function thisMachine(): Machine {
  const { userAgent, hardwareConcurrency } = navigator
  return {
    runtime: browserName(userAgent),
    system: /\(([^)]*)\)/.exec(userAgent)?.[1] ?? 'unknown system',
    cores: hardwareConcurrency,
  }
}
