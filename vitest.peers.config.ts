import { defineConfig } from 'vitest/config'
import { HEAVY_TESTS } from './testing/heavy.ts'

// Whichever test first needs a library waits for its build.
const TIMEOUT = 20 * 60_000

export default defineConfig({
  test: {
    include: ['peers/**/*.test.ts', ...HEAVY_TESTS],
    globalSetup: 'scripts/wasm/prepare.ts',
    maxWorkers: '100%',
    testTimeout: TIMEOUT,
    hookTimeout: TIMEOUT,
  },
})
