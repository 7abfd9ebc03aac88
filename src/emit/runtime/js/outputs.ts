import { asComplex, sizeOf, type Tensor } from './tensors.ts'

/** The numbers as lists in lists. */
export function nested<T>({ shape, values }: Tensor, start = 0): T {
  if (shape.length === 0) return values[start] as T
  const item = { shape: shape.slice(1), values }
  const size = sizeOf(item.shape)
  return Array.from({ length: shape[0] }, (_, i) => nested(item, start + i * size)) as T
}

export function bigints<T>(value: unknown): T {
  return (Array.isArray(value) ? value.map(bigints) : BigInt(value as string)) as T
}

/** Below `least`, the error that the parameters leave could be too large a part of a value. */
export function trusted(x: Tensor, least: number, line: number): Tensor {
  if (x.values.map(asComplex).every(({ re, im }) => Math.hypot(re, im) >= least)) return x
  throw new RangeError(
    `Precision is lost on line ${line}: a result is below ${least}, too small to be trusted`,
  )
}

/** An integer beyond 2^53 becomes a decimal string. */
export function toJson(outputs: object): string {
  return JSON.stringify(outputs, (_key, value) => {
    if (typeof value !== 'bigint') return value
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  })
}

export function isMain({ main, filename }: { main?: boolean; filename?: string }): boolean {
  const script = globalThis.process?.argv[1]
  if (main !== undefined || !script) return main ?? false
  const files = process.getBuiltinModule('node:fs')
  return files.existsSync(script) && files.realpathSync(script) === filename
}
