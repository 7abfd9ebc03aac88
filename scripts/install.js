// Installs the dependencies where they are missing or out of date. Plain JavaScript, for Node 20.
// They include a newer Node, which npm then puts first on the path of every script.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { basename, delimiter, dirname } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = new URL('..', import.meta.url)
const INSTALL_FLAGS = '--include=dev --include=optional --ignore-scripts --no-audit --no-fund'

const exists = (path) => existsSync(new URL(path, root))
const readJson = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8'))

function run(command, env = process.env) {
  const { status } = spawnSync(command, { cwd: root, env, shell: true, stdio: 'inherit' })
  if (status !== 0) process.exit(status ?? 1)
}

/** The Node of scripts/node for this platform, if it is installed. */
function developmentNode() {
  for (const name of Object.keys(readJson('scripts/node/package.json').optionalDependencies)) {
    const manifest = `node_modules/${name}/package.json`
    if (!exists(manifest)) continue
    const { bin, os, cpu } = readJson(manifest)
    if (os === process.platform && cpu === process.arch)
      return fileURLToPath(new URL(`node_modules/${name}/${bin.node}`, root))
  }
  return undefined
}

function isNeededHere({ optional, os, cpu, libc }) {
  if (!optional) return true
  if (!os?.includes(process.platform) || !(cpu?.includes(process.arch) ?? true)) return false
  return !libc || libc.includes(exists('/etc/alpine-release') ? 'musl' : 'glibc')
}

function matchesLockfile() {
  return Object.entries(readJson('package-lock.json').packages)
    .filter(([path, locked]) => path !== '' && isNeededHere(locked))
    .every(([path, { version }]) => {
      const manifest = `${path}/package.json`
      return exists(manifest) && readJson(manifest).version === version
    })
}

if (!developmentNode() && !matchesLockfile()) {
  console.log('Installing dependencies')
  run(`npm ci ${INSTALL_FLAGS} --loglevel=error`)
}

const node = developmentNode()
if (node) {
  // Before Node 20.19, npm leaves out the native parts of the build tools, so it runs again under
  // the newer Node. `npm ci` would delete that Node.
  if (!matchesLockfile()) {
    console.log('Completing dependencies')
    const npm = process.env.npm_execpath ? `"${node}" "${process.env.npm_execpath}"` : 'npm'
    const PATH = dirname(node) + delimiter + process.env.PATH
    run(`${npm} install --no-save ${INSTALL_FLAGS} --loglevel=error`, { ...process.env, PATH })
  }
  // npm 10 removes this link along with the Nodes for other platforms.
  if (!exists('node_modules/.bin/node')) {
    run(`npm rebuild ${basename(dirname(dirname(node)))} --ignore-scripts --loglevel=error`)
  }
} else if (!process.features.typescript) {
  console.error(
    `Building Sealpad needs Node 24, and npm has none for ${process.platform} on ${process.arch}. Install it.`,
  )
  process.exit(1)
}
