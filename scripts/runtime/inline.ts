import { globSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import type { Plugin } from 'vite'
import { FOLDER, RUNTIME } from './index.ts'

const ID = '\0sealpad-runtime'

function listed(pattern: string): string[] {
  return globSync(pattern, { cwd: fileURLToPath(FOLDER) })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => !path.endsWith('.test.ts'))
    .sort()
}

const tableOf = (paths: string[], read: (path: string) => unknown): string =>
  JSON.stringify(Object.fromEntries(paths.map((path) => [path, read(path)])))

/** Puts the runtime of generated code into a bundle, as `#runtime`. */
export function inlineRuntime(): Plugin {
  return {
    name: 'sealpad:runtime',
    enforce: 'pre',
    resolveId: { filter: { id: /^#runtime$/ }, handler: () => ID },
    load(id) {
      if (id !== ID) return null
      const sources = listed('{js,python,cpp}/**/*.{ts,py,hpp}')
      const untyped = listed('js/**/*.ts').map((path) => path.replace(/ts$/, 'js'))
      return `const FILES = ${tableOf([...sources, ...untyped], (path) => RUNTIME.file(path))}
const TEXTS = ${tableOf(listed('assets/**/{*.*,*file}'), (path) => RUNTIME.text(path))}
export const RUNTIME = { file: (path) => FILES[path], text: (path) => TEXTS[path] }`
    },
  }
}
