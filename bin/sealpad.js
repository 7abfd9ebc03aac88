#!/usr/bin/env node
import { existsSync } from 'node:fs'
import module from 'node:module'
import { setFlagsFromString } from 'node:v8'

const built = new URL('../build/cli/main.js', import.meta.url)

function fail(message) {
  console.error(message)
  process.exit(1)
}

if (!existsSync(built)) fail('Sealpad is not built yet. Run "npm run build".')

// Later versions have the vector arithmetic's instructions without being asked.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--experimental-wasm-relaxed-simd')

// From Node 22 on, a later start need not parse the command again. The cache holds no data.
module.enableCompileCache?.()

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error) =>
  error.code === 'EPIPE' ? process.exit() : fail(error.message),
)
const { main } = await import(built)
process.exitCode = await main(process.argv.slice(2))
