// The bounds of what a program writes down: its constants, and the ranges of its inputs.
import {
  compress,
  mapBounds,
  tabulate,
  uniform,
  zipBounds,
  type Bounds,
} from '../../math/bounds.ts'
import { around, point, radius, symmetric } from '../../math/interval.ts'
import { isComplex, magnitude } from '../../math/scalar.ts'
import type { Input } from '../../model/plan.ts'
import type { Tensor } from '../../model/values.ts'

/** A complex number gets ± its magnitude. Large reals are read where they lie. */
export function boundsOfValues({ shape, values }: Tensor): Bounds {
  if (!(values instanceof Float64Array) && values.some(isComplex)) {
    return tabulate(shape, (i) =>
      isComplex(values[i]) ? symmetric(magnitude(values[i])) : point(Number(values[i])),
    )
  }
  if (values instanceof Float64Array) return { shape, low: values, high: values }
  const points = new Float64Array(values.length).map((_, i) => Number(values[i]))
  return { shape, low: points, high: points }
}

export function boundsOfEnds(low: Tensor, high: Tensor): Bounds {
  const [from, to] = [low, high].map((end) => compress(boundsOfValues(end)))
  return zipBounds(from, to, (a, b) => ({ low: a.low, high: b.high }))
}

/** The range of complex data bounds each part, so its magnitude can be √2 times as large. */
export function boundsOfInput({ range, ends }: Input, complex: boolean): Bounds {
  const parts = ends
    ? boundsOfEnds(ends.low, ends.high)
    : uniform(around([Number(range.low), Number(range.high)]))
  return complex ? mapBounds(parts, (part) => symmetric(radius(part) * Math.SQRT2)) : parts
}
