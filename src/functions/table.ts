import { blind } from './blind.ts'
import { clip } from './clip.ts'
import { coefficients } from './coefficients.ts'
import { concat } from './concat.ts'
import { conj } from './conj.ts'
import { conv } from './conv.ts'
import { csv } from './csv.ts'
import type { FunctionDefinition } from './definition.ts'
import { dot } from './dot.ts'
import { max, min } from './extremes.ts'
import { fill } from './fill.ts'
import { gelu } from './gelu.ts'
import { groupsum } from './groupsum.ts'
import { histogram } from './histogram.ts'
import { isin } from './isin.ts'
import { len } from './len.ts'
import { linspace } from './linspace.ts'
import { load } from './load.ts'
import { mean } from './mean.ts'
import { npy } from './npy.ts'
import { poly } from './poly.ts'
import { avgpool, maxpool } from './pooling.ts'
import { random } from './random.ts'
import { argmax, argmin, sort } from './ranking.ts'
import { abs, cos, erf, exp, log, relu, sigmoid, sign, sin, sqrt, tanh } from './real-functions.ts'
import { reshape } from './reshape.ts'
import { rotate } from './rotate.ts'
import { floor, round } from './rounding.ts'
import { shape } from './shape.ts'
import { shaped } from './shaped.ts'
import { softmax } from './softmax.ts'
import { sum } from './sum.ts'
import { symmetric } from './symmetric.ts'
import { text } from './text.ts'
import { tile } from './tile.ts'
import { transpose } from './transpose.ts'
import { variance } from './variance.ts'
import { where } from './where.ts'
import { within } from './within.ts'

/** Every built-in function that is not a raw call, in the order of the reference. */
export const FUNCTIONS = {
  linspace,
  fill,
  random,
  csv,
  text,
  npy,
  coefficients,
  tile,
  symmetric,
  blind,
  load,
  sum,
  dot,
  rotate,
  concat,
  reshape,
  transpose,
  len,
  shape,
  poly,
  within,
  conj,
  shaped,
  floor,
  round,
  mean,
  variance,
  sigmoid,
  tanh,
  erf,
  exp,
  log,
  sqrt,
  sin,
  cos,
  abs,
  relu,
  clip,
  sign,
  conv,
  avgpool,
  maxpool,
  gelu,
  softmax,
  where,
  isin,
  groupsum,
  histogram,
  max,
  min,
  argmax,
  argmin,
  sort,
} satisfies Record<string, FunctionDefinition>

export type FunctionName = keyof typeof FUNCTIONS

export const isFunctionName = (name: string): name is FunctionName => Object.hasOwn(FUNCTIONS, name)
