/** What an example's comments say about it. */
export interface Description {
  title: string
  scheme: string
  summary: string
}

const COMMENT_BLOCK = /(?:^[ \t]*#.*\n)+/gm

const linesOf = (block: string): string[] =>
  block
    .trimEnd()
    .split('\n')
    .map((line) => line.replace(/^\s*# ?/, ''))

/** The first comment is "Title (Scheme)", then the summary; without one, the last comment serves. */
export function describe(program: string): Description {
  const blocks = (program.replaceAll('\r\n', '\n').match(COMMENT_BLOCK) ?? []).map(linesOf)
  const [heading, ...summary] = blocks[0]
  const [, title = heading, scheme = ''] = /^(.*) \((\w+)\)$/.exec(heading) ?? []
  return {
    title,
    scheme,
    summary: (summary.length > 0 ? summary : blocks[blocks.length - 1]).join(' '),
  }
}
