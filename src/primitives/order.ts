import { aroundAxis, mapRuns } from '../math/indexing.ts'
import { isComplex, type Scalar } from '../math/scalar.ts'
import type { Values } from '../model/values.ts'
import type { Whole } from './primitive.ts'

function ascending(a: Scalar, b: Scalar): number {
  const [x, y] = [a, b].map((value) => (isComplex(value) ? value.re : value))
  return Number(x > y) - Number(x < y)
}

/** The first place in a run that holds its greatest value, or with `direction` -1 its least. */
const placeOfBest = (values: Values, run: Int32Array, direction: 1 | -1): number =>
  run.reduce(
    (best, index, place) =>
      direction * ascending(values[index], values[run[best]]) > 0 ? place : best,
    0,
  )

/** In the clear: the extremes along an axis, their positions, or the values in rising order. */
export const order: Whole<'order'> = {
  family: 'whole',
  evaluate({ fn, axis }, [{ shape, values }]) {
    if (fn === 'sort') {
      const sorted = Array.from(values)
      mapRuns(shape, axis, (run) => {
        const rising = Array.from(run, (index) => values[index]).sort(ascending)
        run.forEach((index, place) => (sorted[index] = rising[place]))
      })
      return sorted
    }
    return mapRuns(shape, axis, (run) => {
      const place = placeOfBest(values, run, fn === 'max' || fn === 'argmax' ? 1 : -1)
      return fn === 'max' || fn === 'min' ? values[run[place]] : BigInt(place)
    })
  },
  range: ({ fn, axis }, x, shape) =>
    fn === 'argmax' || fn === 'argmin' ? { low: 0, high: aroundAxis(shape, axis).count - 1 } : x,
  gain: () => 1,
}
