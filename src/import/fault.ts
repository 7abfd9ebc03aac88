/** Why a model cannot be imported, in whole sentences. */
export class ModelFault extends Error {}

/** What is wrong with one node, as the end of a sentence that the node's name will start. */
export class NodeFault extends Error {}

export function reject(predicate: string): never {
  throw new NodeFault(predicate)
}
