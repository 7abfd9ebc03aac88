import { formatBytes } from '../model/figures.ts'
import { ModelFault } from './fault.ts'
import { readGraph, type Graph } from './onnx/graph.ts'
import type { SideFiles } from './onnx/tensors.ts'
import { checkOperators } from './operators/table.ts'

/** Room for the most weights that a program may have, in double precision. */
const MAX_MODEL_BYTES = 512 * 2 ** 20

/** Needs only the size, so that a huge file is refused before it is read. */
export function checkModelSize(bytes: number): void {
  if (bytes <= MAX_MODEL_BYTES) return
  throw new ModelFault(
    `The model is too large for memory: it has ${formatBytes(bytes)}, and the limit is ${formatBytes(MAX_MODEL_BYTES)}.`,
  )
}

/** Throws a ModelFault. */
export function readModel(bytes: Uint8Array, sideFiles: SideFiles): Graph {
  checkModelSize(bytes.length)
  return readGraph(bytes, sideFiles, checkOperators)
}
