import { isInteger } from '../circuit/numbers.ts'
import { clear } from '../circuit/values.ts'
import { bitLength } from '../math/modular.ts'
import { refuse } from '../model/diagnostic.ts'
import { LIMITS } from '../model/limits.ts'
import { ALL_SCHEMES } from '../model/schemes.ts'
import { lengthOf } from '../model/values.ts'
import type { FunctionDefinition } from './definition.ts'
import { countsOf } from './operands.ts'

/** SplitMix64. Stored programs rely on its exact sequence. It makes sample data, never keys. */
function sampleStream(seed: bigint): () => bigint {
  const wrap = (x: bigint): bigint => BigInt.asUintN(64, x)
  let state = seed
  return () => {
    state = wrap(state + 0x9e3779b97f4a7c15n)
    let mixed = wrap((state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n)
    mixed = wrap((mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn)
    return mixed ^ (mixed >> 31n)
  }
}

export const random: FunctionDefinition = {
  group: 'Data',
  operands: ['count', 'low', 'high', 'seed?'],
  schemes: ALL_SCHEMES,
  help: 'Repeatable numbers; integers under BFV and BGV. A list of lengths gives an array.',
  build(builder, [sizes, from, to, seed]) {
    const shape = countsOf(builder, sizes, 'The count', 1)
    if (shape.length > LIMITS.axes)
      refuse('limit', builder.span, `A value may have ${LIMITS.axes} axes.`)
    const count = lengthOf(shape)
    const next = sampleStream(seed ? builder.integerOf(seed, 'The seed') : builder.nextSeed--)
    const [low, high] = [from, to].map((end) => builder.realOf(end, 'Each end'))
    if (low > high) refuse('out-of-range', builder.span, `The low end, ${low}, is above ${high}.`)
    const { numbers } = builder.scheme
    if (numbers === 'reals' || (numbers === 'either' && !(isInteger(low) && isInteger(high)))) {
      const width = Number(high) - Number(low)
      const real = (): number => Number(low) + (width * Number(next() >> 11n)) / 2 ** 53
      return clear(shape, builder.generate(count, real))
    }
    const [least, most] = [from, to].map((end) => builder.integerOf(end, 'Each end'))
    const words = Math.ceil(bitLength(most - least) / 64) + 1
    builder.reserve(count * (words - 2))
    const whole = (): bigint => {
      let drawn = 0n
      for (let word = 0; word < words; word++) drawn = (drawn << 64n) | next()
      return least + (drawn % (most - least + 1n))
    }
    return clear(shape, builder.generate(count, whole))
  },
}
