import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'
import { BROWSERS } from './scripts/build/browsers.ts'
import { manifestLink } from './scripts/build/installable.ts'
import { lateReader } from './scripts/build/late-reader.ts'
import { nodeSealInWorker } from './scripts/build/node-seal.ts'
import { sameOriginPolicy } from './scripts/build/policy.ts'
import { workerChunk } from './scripts/build/worker-chunk.ts'
import { inlineRuntime } from './scripts/runtime/inline.ts'
import prepareWasm from './scripts/wasm/prepare.ts'

export default defineConfig({
  base: './',
  assetsInclude: '**/*.np[yz]',
  plugins: [
    { name: 'sealpad:wasm', buildStart: prepareWasm },
    react(),
    nodeSealInWorker(),
    inlineRuntime(),
    sameOriginPolicy(),
    manifestLink(),
    workerChunk(),
    lateReader(),
  ],
  worker: { format: 'iife', plugins: () => [nodeSealInWorker(), inlineRuntime()] },
  // Browsers have the decoders, so only Node needs this library's own.
  resolve: { alias: { '@exodus/bytes/encoding-lite.js': '@exodus/bytes/encoding-browser.js' } },
  optimizeDeps: { exclude: ['node-seal'] },
  experimental: {
    // The worker resolves the wasm against the page's address: see app/worker/spawn.ts.
    renderBuiltUrl: (file) => (file.endsWith('.wasm') ? file : { relative: true }),
  },
  build: {
    target: BROWSERS,
    modulePreload: {
      polyfill: false,
      // Preloading needs a document, and the worker has none.
      resolveDependencies: (_file, dependencies, { hostId }) =>
        /\bworker-/.test(hostId) ? [] : dependencies,
    },
    reportCompressedSize: false,
    // Monaco is one large chunk, loaded after the first result.
    chunkSizeWarningLimit: 5000,
  },
})
