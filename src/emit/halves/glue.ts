import { cppGlue } from './cpp.ts'
import type { Glue, Half } from './half.ts'
import { javascriptGlue } from './javascript.ts'
import { pythonGlue } from './python.ts'
import type { Wire } from './wire.ts'

export type HalfLanguage = 'js' | 'python' | 'cpp'

const GLUES: Record<HalfLanguage, (half: Half) => Glue> = {
  js: javascriptGlue,
  python: pythonGlue,
  cpp: cppGlue,
}

/** What turns a program's functions into a client or a server. */
export const glueOf = (language: HalfLanguage, half: Half): Glue => GLUES[language](half)

const TRANSPORT = ['wire', 'shelves', 'remote', 'sessions', 'service']

const STEMS: Record<HalfLanguage, Record<Wire['family'], string[]>> = {
  js: { seal: ['seal-messages', 'seal-client', 'seal-server'], paillier: ['paillier-halves'] },
  python: { seal: ['seal_messages', 'seal_halves'], paillier: ['paillier_halves'] },
  cpp: { seal: ['seal_messages'], paillier: [] },
}

const EXTENSIONS: Record<HalfLanguage, string> = { js: 'ts', python: 'py', cpp: 'hpp' }

/** The runtime files that the glue's `uses` lead to. */
export const halfRuntime = (language: HalfLanguage, family: Wire['family']): string[] =>
  [...TRANSPORT, ...STEMS[language][family]].map(
    (stem) => `${language}/${stem}.${EXTENSIONS[language]}`,
  )
