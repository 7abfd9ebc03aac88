import type { Plugin } from 'vite'

const ID = 'virtual:worker-url'
const ENTRY = 'app/worker/entry.ts'

/**
 * Builds the worker with the page, where Vite would build it apart. The two then share the parser
 * and the tables.
 */
export function workerChunk(): Plugin {
  return {
    name: 'sealpad:worker-chunk',
    resolveId: (id) => (id === ID ? `\0${ID}` : null),
    load(id) {
      if (id !== `\0${ID}`) return null
      if (this.environment.mode === 'dev')
        return `export default new URL('/${ENTRY}', location.href).href`
      const chunk = this.emitFile({
        type: 'chunk',
        id: ENTRY,
        name: 'worker',
        preserveSignature: false,
      })
      return `export default import.meta.ROLLUP_FILE_URL_${chunk}`
    },
  }
}
