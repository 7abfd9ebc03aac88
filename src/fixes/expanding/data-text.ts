import { equals, isComplex, isZero, type Scalar } from '../../math/scalar.ts'
import type { Data } from '../../model/plan.ts'
import { nest, type Tensor } from '../../model/values.ts'

// Numbers as a program writes them.

/** So many equal numbers in a row are written with `fill`. */
const SHORTEST_RUN = 12

function numberText(x: Scalar): string {
  return isComplex(x) ? `${x.re} ${x.im < 0 ? '-' : '+'} ${Math.abs(x.im)}i` : String(x)
}

export const listText = (items: unknown): string =>
  Array.isArray(items) ? `[${items.map(listText).join(', ')}]` : numberText(items as Scalar)

function vectorText(values: readonly Scalar[]): string {
  const parts: string[] = []
  let written = 0
  for (let start = 0, end = 0; start < values.length; start = end) {
    do end++
    while (end < values.length && equals(values[end], values[start]))
    if (end - start < SHORTEST_RUN) continue
    if (start > written) parts.push(listText(values.slice(written, start)))
    parts.push(`fill(${numberText(values[start])}, ${end - start})`)
    written = end
  }
  if (written < values.length) parts.push(listText(values.slice(written)))
  return parts.length === 1 ? parts[0] : `concat(${parts.join(', ')})`
}

export const tensorText = ({ shape, values }: Tensor): string =>
  shape.length === 1 ? vectorText([...values]) : listText(nest([...values], shape))

/** What a plaintext holds. `written` stands for its numbers, where the user's words are at hand. */
export function dataText({ values, period, reading, blind }: Data, written?: string): string {
  if (blind !== undefined) return `blind(${vectorText(values)}, ${blind})`
  if (period === 1 && !written) return numberText(values[0])
  const all = [...values]
  const used =
    period === null ? all : all.slice(0, Math.max(1, all.findLastIndex((x) => !isZero(x)) + 1))
  const list = written ?? vectorText(used)
  if (reading === 'coefficients') return written ?? `coefficients(${list})`
  return period === null ? list : `tile(${list}, ${period})`
}
