// Writes small ONNX models for tests.
import { PbfWriter } from 'pbf'

/** A message from [field, value] pairs. A number is a varint, and a list a nested message. */
function message(fields) {
  const writer = new PbfWriter()
  for (const [field, value] of fields) {
    if (typeof value === 'number') writer.writeVarintField(field, value)
    else if (typeof value === 'string') writer.writeStringField(field, value)
    else writer.writeBytesField(field, Array.isArray(value) ? message(value) : value)
  }
  return writer.finish()
}

const repeated = (field, values) => values.map((value) => [field, value])
const [FLOAT, INT64] = [1, 7]

/** `content` is floats, bigints, or the entries that point into a data file. */
function tensor(name, [shape, content]) {
  const head = [...repeated(1, shape), [8, name]]
  if (!Array.isArray(content)) {
    const entries = Object.entries(content).map(([key, value]) => [
      [1, key],
      [2, value],
    ])
    return [...head, [2, FLOAT], ...repeated(13, entries), [14, 1]]
  }
  const isInteger = typeof content[0] === 'bigint'
  const { buffer } = (isInteger ? BigInt64Array : Float32Array).from(content)
  return [...head, [2, isInteger ? INT64 : FLOAT], [9, new Uint8Array(buffer)]]
}

/** A node is [operator, inputs, output, attributes of integers]. The input is "x"; the last node gives the output. */
export function onnxModel(inputShape, nodes, weights = {}) {
  const written = nodes.map(([operator, inputs, output, attributes = {}]) => [
    ...repeated(1, inputs),
    [2, output],
    [4, operator],
    ...repeated(
      5,
      Object.entries(attributes).map(([name, value]) => [
        [1, name],
        ...repeated(8, [value].flat()),
      ]),
    ),
  ])
  const sizes = inputShape.map((size) => [[1, size]])
  const graph = [
    ...repeated(1, written),
    ...repeated(
      5,
      Object.entries(weights).map(([name, weight]) => tensor(name, weight)),
    ),
    [
      11,
      [
        [1, 'x'],
        [
          2,
          [
            [
              1,
              [
                [1, FLOAT],
                [2, repeated(1, sizes)],
              ],
            ],
          ],
        ],
      ],
    ],
    [12, [[1, nodes.at(-1)[2]]]],
  ]
  return message([
    [1, 8],
    [7, graph],
    [8, [[2, 18]]],
  ])
}
