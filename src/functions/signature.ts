import type { FunctionDefinition } from './definition.ts'

/** Such as `sum(x, axis: all)`. */
export function signatureOf(name: string, { operands, options = {} }: FunctionDefinition): string {
  const named = Object.entries(options).map(([option, fallback]) => `${option}: ${fallback}`)
  return `${name}(${[...operands, ...named].join(', ')})`
}
