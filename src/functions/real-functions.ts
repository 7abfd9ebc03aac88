import { anyFunction } from '../circuit/queries/corners.ts'
import type { RealFunctionName } from '../math/real-functions.ts'
import { SCHEMES } from '../model/parameters.ts'
import type { FunctionDefinition } from './definition.ts'

const real = (fn: RealFunctionName, help: string, words?: string): FunctionDefinition => ({
  group: 'Approximated',
  operands: ['x'],
  schemes: ['ckks'],
  help,
  words,
  build: (builder, [x]) => anyFunction(builder, fn, x),
})

export const sigmoid = real('sigmoid', 'The logistic function, 1 / (1 + exp(-x)).')
export const tanh = real('tanh', 'The hyperbolic tangent.')
export const erf = real('erf', 'The error function.')
export const exp = real('exp', 'The exponential.')
export const log = real('log', 'The natural logarithm.')
export const sqrt = real('sqrt', 'The square root.', 'standard deviation std')
export const sin = real('sin', 'The sine.')
export const cos = real('cos', 'The cosine.')

const onIntegersToo = (fn: RealFunctionName, help: string, words?: string): FunctionDefinition => ({
  ...real(fn, help, words),
  schemes: SCHEMES,
})

export const abs = onIntegersToo('abs', 'The magnitude.', 'absolute')
export const relu = onIntegersToo('relu', 'The larger of x and 0.')
export const sign = onIntegersToo(
  'sign',
  '-1, 0 or 1. Under CKKS, x must lie outside a small gap around 0.',
)
