import * as arithmetic from '../circuit/arithmetic.ts'
import type { RealFunctionName } from '../math/real-functions.ts'
import type { FunctionDefinition } from './definition.ts'

const real = (fn: RealFunctionName, help: string): FunctionDefinition => ({
  group: 'Approximated',
  operands: ['x'],
  schemes: ['ckks'],
  help,
  build: (builder, [x]) => arithmetic.realFunction(builder, fn, x),
})

export const sigmoid = real('sigmoid', 'The logistic function, 1 / (1 + exp(-x)).')
export const tanh = real('tanh', 'The hyperbolic tangent.')
export const erf = real('erf', 'The error function.')
export const exp = real('exp', 'The exponential.')
export const log = real('log', 'The natural logarithm.')
export const sqrt = real('sqrt', 'The square root.')
export const sin = real('sin', 'The sine.')
export const cos = real('cos', 'The cosine.')
export const abs = real('abs', 'The magnitude; right outside a small gap around 0.')
export const relu = real('relu', 'The larger of x and 0; right outside a small gap around 0.')
export const sign = real('sign', '-1 or 1; right outside a small gap around 0.')
