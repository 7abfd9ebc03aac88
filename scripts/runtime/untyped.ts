import { parseSync, Visitor } from 'vite'

interface Stretch {
  start: number
  end: number
}

/** TypeScript of erasable syntax as the JavaScript that its author would have written. */
export function untyped(path: string, source: string): string {
  const cuts: Stretch[] = []
  const drop = (node: Stretch): void => void cuts.push(node)
  const dropAfter = ({ expression, end }: Stretch & { expression: Stretch }): void =>
    drop({ start: expression.end, end })
  const dropLines = ({ start, end }: Stretch): void => {
    const above = /(?:^ *(?:\/\/|\/\*| \*).*\n)*^ *(?:export )?$(?![^])/m.exec(
      source.slice(0, start),
    )
    drop({ start: above?.index ?? start, end: end + 1 })
  }
  new Visitor({
    TSTypeAnnotation: ({ start, end }) =>
      drop({ start: source[start - 1] === '?' ? start - 1 : start, end }),
    TSTypeParameterDeclaration: drop,
    TSTypeParameterInstantiation: drop,
    TSAsExpression: dropAfter,
    TSSatisfiesExpression: dropAfter,
    TSNonNullExpression: dropAfter,
    TSInterfaceDeclaration: dropLines,
    TSTypeAliasDeclaration: dropLines,
    ClassDeclaration({ implements: contracts = [] }) {
      const last = contracts.at(-1)
      if (last) drop({ start: source.lastIndexOf(' implements ', last.start), end: last.end })
    },
    ClassBody({ body }) {
      for (const { start } of body) {
        const modifiers = /^(?:(?:private|protected|public|readonly|override) )+/.exec(
          source.slice(start),
        )
        if (modifiers) drop({ start, end: start + modifiers[0].length })
      }
    },
  }).visit(parseSync(path, source, { preserveParens: true }).program)

  let [kept, at] = ['', 0]
  for (const { start, end } of cuts.toSorted((a, b) => a.start - b.start)) {
    kept += source.slice(at, Math.max(at, start))
    at = Math.max(at, end)
  }
  return kept + source.slice(at)
}
