// Cuts a runtime file into its top-level declarations. One starts at column 0 after a blank line.
import type { Import, Piece, RuntimeFile } from '../../src/emit/runtime/catalogue.ts'

interface Grammar {
  /** Comments and strings that can hold no name. */
  inert: RegExp
  /** The comment at the start of a paragraph. */
  comment: RegExp
  /** Its first group that matches is the name that a declaration gives. */
  declares: RegExp
  /** Null for a paragraph that is no list of imports. */
  imports(code: string): Import[] | null
}

const membersOf = (list: string): string[] => list.split(/\s*,\s*/).filter(Boolean)

const JAVASCRIPT: Grammar = {
  inert: /\/\/.*|\/\*[^]*?\*\/|'(?:\\.|[^'\\\n])*'|(?<=[`}])[^`${}\n]*(?=`|\$\{)|\b\w+(?=\??: )/g,
  comment: /^(?:\/\/.*\n?|\/\*[^]*?\*\/\n?)*/,
  declares: /^(?:async )?(?:function\*?|class|const|let|interface|type) (\w+)/,
  imports(code) {
    const statement = /^(?:import|export) (type )?(?:\* as (\w+)|(\w+)|\{([^}]*)\}) from '(.*)'/gm
    const found = [...code.matchAll(statement)]
    if (found.length === 0) return null
    return found.flatMap(([, types, module, fallback, members, from]): Import[] => {
      if (module) return [{ name: module, from, form: 'module' }]
      if (fallback) return [{ name: fallback, from, form: 'default' }]
      return membersOf(members.trim()).map((member) => ({
        name: member.replace(/^type /, ''),
        from,
        form: 'member',
        ...((types || member.startsWith('type ')) && { isType: true }),
      }))
    })
  },
}

const PYTHON: Grammar = {
  inert: /#.*|"""[^]*?"""|(?<!f)"(?:\\.|[^"\\\n{])*"|(?<=["}])[^"{}\n]*(?=\{)|\b\w+=(?!=)/g,
  comment: /^(?:#.*\n?|"""[^]*?"""\n?)*/,
  declares: /^(?:@.*\n)*(?:(?:async )?(?:def|class) (\w+)|(\w+)(?:: .*)? = )/,
  imports(code) {
    const statement = /^(?:import (\S+)(?: as (\w+))?|from (\S+) import (?:\(([^)]*)\)|(.*)))/gm
    if (!/^(import|from) /.test(code)) return null
    return [...code.matchAll(statement)].flatMap(([, module, alias, from, wrapped, members]) =>
      module
        ? [{ name: alias ?? module.split('.')[0], from: module, form: 'module' }]
        : membersOf((wrapped ?? members).trim()).map((name): Import => ({
            name,
            from,
            form: 'member',
          })),
    )
  },
}

const CPP: Grammar = {
  inert: /\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\])'|(?:->|\b(?:std|seal)::)\w+/g,
  comment: /^(?:\/\/.*\n?)*/,
  declares:
    /^(?:template .*\n)?(?:(?:struct|class|enum class|enum|using) (\w+)|.*?(\w+)(?:\(| =|\{|\[|;))/,
  imports(code) {
    if (!/^#(include|pragma)/.test(code)) return null
    const headers = [...code.matchAll(/^#include <(.*)>/gm)]
    return headers.map(([, from]) => ({ name: '', from, form: 'module' }))
  },
}

const GRAMMARS: Record<string, Grammar> = { ts: JAVASCRIPT, js: JAVASCRIPT, py: PYTHON, hpp: CPP }

const isOwn = ({ from }: Import): boolean => from.startsWith('.')

export function cut(path: string, source: string): RuntimeFile {
  const grammar = GRAMMARS[path.slice(path.lastIndexOf('.') + 1)]
  const imports: Import[] = []
  const pieces: Piece[] = []
  let about = ''
  for (const paragraph of source.trim().split(/\n{2,}(?=\S)(?!private:|public:)/)) {
    const comment = grammar.comment.exec(paragraph)?.[0] ?? ''
    const statement = paragraph.slice(comment.length)
    const listed = grammar.imports(statement)
    if (listed) imports.push(...listed)
    if ((listed || statement === '') && pieces.length === 0) about ||= comment.trimEnd()
    if (listed || statement === '') continue

    const code = statement.replace(/^export /, '')
    const name = grammar.declares.exec(code)?.slice(1).find(Boolean)
    if (!name) throw new Error(`${path} has a paragraph that declares nothing:\n${paragraph}`)
    const words = code.replace(grammar.inert, ' ').match(/(?<![^.]\.|\w)[A-Za-z_]\w*/g)
    const isType = grammar === JAVASCRIPT && /^(interface|type) /.test(code)
    pieces.push({ name, comment, code, mentions: [...new Set(words)], ...(isType && { isType }) })
  }

  // An #include brings in names that the file does not list.
  const visible = new Set([...imports, ...pieces].map(({ name }) => name))
  for (const piece of grammar === CPP ? [] : pieces) {
    piece.mentions = piece.mentions.filter((name) => visible.has(name))
  }
  return { about, imports: imports.filter((one) => !isOwn(one)), pieces }
}
