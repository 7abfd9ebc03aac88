export type Integer = number | bigint

export interface Complex {
  re: number
  im: number
}

export type ComplexInput = number | Complex

/** Integers are bigints, and so stay exact. */
export type Scalar = bigint | number | Complex

/** A number of a table. JSON holds a large integer as a string. */
export type Written = Scalar | string

/** An array in the clear. Its last axis varies fastest. */
export interface Tensor {
  shape: number[]
  values: Scalar[]
}

export function sizeOf(shape: number[]): number {
  return shape.reduce((size, count) => size * count, 1)
}

export function asComplex(x: Written): Complex {
  return typeof x === 'object' ? x : { re: Number(x), im: 0 }
}

export function asKind(x: Written, kind: string): Scalar {
  if (kind === 'complex') return asComplex(x)
  const real = typeof x === 'object' ? x.re : x
  return kind === 'integer' ? BigInt(real) : Number(real)
}

/** `kind` is `integer`, `real` or `complex`. */
export function tensor(
  { shape, values }: { shape: number[]; values: Written[] },
  kind: string,
): Tensor {
  return { shape, values: values.map((x) => asKind(x, kind)) }
}

/** `offset + Σ coordinate × stride`, for each element of `shape` in turn. */
export function stridedIndices(shape: number[], strides: number[], offset = 0): number[] {
  let indices = [offset]
  shape.forEach((count, axis) => {
    const longer: number[] = []
    for (const start of indices)
      for (let i = 0; i < count; i++) longer.push(start + i * strides[axis])
    indices = longer
  })
  return indices
}
