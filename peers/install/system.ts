import { exclusively } from './cache.ts'
import { command, succeeds } from './command.ts'

const hasHeader = (name: string): Promise<boolean> =>
  succeeds('c++', ['-E', '-x', 'c++', '-include', name, '-o', '/dev/null', '/dev/null'])
const inPython = (code: string): Promise<boolean> => succeeds('python3', ['-c', code])

/** Debian's packages, each with a test that holds on other systems too. */
const IS_PRESENT = {
  'python3-venv': () => inPython('import venv, ensurepip'),
  'python3-dev': () =>
    inPython('import sysconfig; open(sysconfig.get_path("include") + "/Python.h")'),
  'g++': () => succeeds('c++', ['--version']),
  'firefox-esr': () => succeeds('sh', ['-c', 'command -v firefox-esr || command -v firefox']),
  make: () => succeeds('make', ['--version']),
  cmake: () => succeeds('cmake', ['--version']),
  'pkg-config': () => succeeds('pkg-config', ['--version']),
  'zlib1g-dev': () => hasHeader('zlib.h'),
  'libcpp-httplib-dev': () => hasHeader('httplib.h'),
  'libzstd-dev': () => hasHeader('zstd.h'),
} satisfies Record<string, () => Promise<boolean>>

/** Installs what is missing when run as root on Debian, as in a container; otherwise names it. */
export function systemPackages(...names: (keyof typeof IS_PRESENT)[]): Promise<void> {
  return exclusively('system', async () => {
    const present = await Promise.all(names.map((name) => IS_PRESENT[name]()))
    const missing = names.filter((_, index) => !present[index])
    if (missing.length === 0) return
    if (process.getuid?.() !== 0 || !(await succeeds('apt-get', ['--version']))) {
      throw new Error(
        `The peer tests need more system packages. On Debian: sudo apt-get install ${missing.join(' ')}`,
      )
    }
    const env = { DEBIAN_FRONTEND: 'noninteractive' }
    const flags = ['--yes', '--no-install-recommends', '--option', 'DPkg::Lock::Timeout=300']
    await command('apt-get', ['update'], { env })
    await command('apt-get', ['install', ...flags, ...missing], { env })
  })
}
