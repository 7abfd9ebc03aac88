import { erf } from './erf.ts'

export const SMOOTH = {
  sigmoid: (x: number): number => 1 / (1 + Math.exp(-x)),
  tanh: Math.tanh,
  erf,
  exp: Math.exp,
  log: Math.log,
  sqrt: Math.sqrt,
  sin: Math.sin,
  cos: Math.cos,
  reciprocal: (x: number): number => 1 / x,
}

/** Functions with a corner or a jump where x meets y; the unary ones take y as 0. */
const SHARP = {
  abs: (x: number): number => Math.abs(x),
  relu: (x: number): number => Math.max(x, 0),
  sign: (x: number): number => Math.sign(x),
  max: (x: number, y: number): number => Math.max(x, y),
  min: (x: number, y: number): number => Math.min(x, y),
  greater: (x: number, y: number): number => Number(x > y),
}

export type SmoothName = keyof typeof SMOOTH
type SharpName = keyof typeof SHARP
export type RealFunctionName = SmoothName | SharpName

export const REAL_FUNCTIONS: Record<RealFunctionName, (x: number, y: number) => number> = {
  ...SMOOTH,
  ...SHARP,
}

export const isSmooth = (name: RealFunctionName): name is SmoothName => name in SMOOTH
