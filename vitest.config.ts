import { defineConfig } from 'vitest/config'
import { HEAVY_TESTS } from './testing/heavy.ts'

export default defineConfig({
  assetsInclude: '**/*.np[yz]',
  test: {
    include: ['{src,app,scripts,bench}/**/*.test.{ts,tsx}'],
    exclude: HEAVY_TESTS,
    globalSetup: 'scripts/wasm/prepare.ts',
    // The default leaves one core idle, which on a small machine is half of them.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
