import { defineConfig } from 'vitest/config'

export default defineConfig({
  assetsInclude: '**/*.np[yz]',
  test: {
    include: ['{src,app,scripts,bench,examples}/**/*.test.{ts,tsx}'],
    globalSetup: 'scripts/wasm/prepare.ts',
    // The default leaves one core idle, which on a small machine is half of them.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
