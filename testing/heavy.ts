/** These run many encrypted programs, so they go with the peers' tests and not with `npm test`. */
export const HEAVY_TESTS = [
  'examples/examples.test.ts',
  'src/compiler/edge-cases.test.ts',
  'src/compiler/queries.test.ts',
  'src/emit/loops.test.ts',
]
