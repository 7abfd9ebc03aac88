import { toJson } from './outputs.ts'

export function printOutputs(outputs: object): void {
  console.log(toJson(outputs))
}
