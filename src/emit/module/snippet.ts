/** A piece of generated code, with the names that it refers to. Nothing ever reads them off the text. */
export interface Snippet {
  text: string
  uses: readonly string[]
}

/** Text that refers to no name stands for itself. */
export type Part = Snippet | string | number

export const textOf = (part: Part): string => (typeof part === 'object' ? part.text : String(part))

export const usesOf = (parts: readonly Part[]): string[] =>
  parts.flatMap((part) => (typeof part === 'object' ? part.uses : []))

/** A variable, a parameter, or something that the module or the runtime declares. */
export const ref = (name: string): Snippet => ({ text: name, uses: [name] })

export function code(strings: TemplateStringsArray, ...parts: Part[]): Snippet {
  const text = parts.reduce<string>(
    (all, part, i) => all + textOf(part) + strings[i + 1],
    strings[0],
  )
  return { text, uses: usesOf(parts) }
}

export const joined = (parts: readonly Part[], separator = ', '): Snippet => ({
  text: parts.map(textOf).join(separator),
  uses: usesOf(parts),
})
