// Usage: node scripts/build.ts [wasm] [cli] [site] [offline] [bridge]. With no name it builds them all.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build, mergeConfig, type InlineConfig, type Rolldown } from 'vite'
import { writeServiceWorker } from './build/installable.ts'
import { collectPackages, notices } from './build/notices.ts'
import { APP_ENTRY, BRIDGE_ENTRY, offlineConfig, offlinePage } from './build/offline.ts'
import { inlineRuntime } from './runtime/inline.ts'
import prepareWasm from './wasm/prepare.ts'

const NOTICES = 'third-party-notices.txt'
const OFFLINE_LIMIT_BYTES = 12_000_000

async function bundle(
  config: InlineConfig,
): Promise<Rolldown.RolldownOutput & { notices: string }> {
  const packages = new Set<string>()
  const collecting: InlineConfig = {
    logLevel: 'warn',
    plugins: [collectPackages(packages)],
    worker: { plugins: () => [collectPackages(packages)] },
  }
  const { output } = (await build(mergeConfig(collecting, config))) as Rolldown.RolldownOutput
  return { output, notices: notices(packages) }
}

async function buildCli(): Promise<void> {
  const built = await bundle({
    configFile: false,
    publicDir: false,
    plugins: [inlineRuntime()],
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: 'node20',
      outDir: 'build/cli',
      rolldownOptions: {
        input: {
          main: 'src/cli/main.ts',
          library: 'src/cli/library.ts',
        },
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  })
  writeFileSync(`build/cli/${NOTICES}`, built.notices)
  execFileSync(
    process.execPath,
    ['node_modules/typescript/bin/tsc', '-p', 'src/tsconfig.types.json'],
    { stdio: 'inherit' },
  )
}

async function buildSite(): Promise<void> {
  const built = await bundle({})
  writeFileSync(`dist/${NOTICES}`, built.notices)
  writeServiceWorker('dist')
}

async function buildSingleFile(entry: string, name: string): Promise<void> {
  const built = await bundle(offlineConfig(entry))
  const page = Buffer.from(offlinePage(built.output, built.notices))
  if (page.length > OFFLINE_LIMIT_BYTES) {
    throw new Error(`${name} would be ${page.length} bytes, over ${OFFLINE_LIMIT_BYTES}`)
  }
  mkdirSync('dist', { recursive: true })
  writeFileSync(`dist/${name}`, page)
}

// In this order: building the site empties dist/.
const PARTS = {
  wasm: prepareWasm,
  cli: buildCli,
  site: buildSite,
  offline: () => buildSingleFile(APP_ENTRY, 'sealpad.html'),
  bridge: () => buildSingleFile(BRIDGE_ENTRY, 'sealpad-bridge.html'),
}

const asked = process.argv.slice(2)
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name))
if (unknown)
  throw new Error(`No part is called ${unknown}: choose from ${Object.keys(PARTS).join(', ')}`)

// Under any other value that the shell may have, React's larger development build goes in.
process.env.NODE_ENV = 'production'
process.chdir(fileURLToPath(new URL('..', import.meta.url)))
for (const [name, buildPart] of Object.entries(PARTS)) {
  if (name !== 'wasm' && asked.length > 0 && !asked.includes(name)) continue
  const start = performance.now()
  await buildPart()
  console.log(`Built ${name} in ${((performance.now() - start) / 1000).toFixed(1)} s`)
}
