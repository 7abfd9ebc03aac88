// AssemblyScript. Each export that src/engines/seal/links.ts names takes the place of that function
// of SEAL's, has its parameters, and gives the same bytes. docs/wasm.md explains the whole.
export { refill } from './blake2xb'
export { divideByLast, divideByLastBgv, divideByLastNtt } from './last-prime'
export { multiplyBfv, square } from './multiply-bfv'
export { switchKey } from './switch-key'
export {
  createTables,
  product,
  transform,
  transformBack,
  transformBackWith,
  transformWith,
} from './transforms'

export { isFused } from './lanes'
// For its test.
export { auxiliaryPrime } from './bases'
