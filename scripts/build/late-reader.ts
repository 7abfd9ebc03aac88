import { resolve } from 'node:path'
import { normalizePath, type Plugin } from 'vite'

/** Gives the session a file reader that is downloaded with the first file. */
export function lateReader(): Plugin {
  return {
    name: 'sealpad:late-reader',
    enforce: 'pre',
    // The development server would give it to the worker that writes code too.
    apply: 'build',
    resolveId: {
      filter: { id: /\/formats\/reader\.ts$/ },
      handler: (_id, importer = '') =>
        /\/src\/(pipelines|bridge)\//.test(importer)
          ? normalizePath(resolve('app/worker/late-reader.ts'))
          : null,
    },
  }
}
