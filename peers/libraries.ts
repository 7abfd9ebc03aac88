// The real libraries that the peer tests run against, installed on first use outside the checkout.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildPyfhel, buildSeal } from './install/builds.ts'
import { installed } from './install/cache.ts'
import { command } from './install/command.ts'
import { systemPackages } from './install/system.ts'
import { pythonWithWheels } from './install/wheels.ts'

export { command }

export type PythonLibrary = 'seal-python' | 'tenseal' | 'pyfhel' | 'pyhelayers' | 'phe' | 'ruff'

/** The path of an interpreter that can import numpy and the library. */
export async function python(library: PythonLibrary): Promise<string> {
  if (library === 'pyfhel') await buildPyfhel()
  return pythonWithWheels()
}

export interface CppSeal {
  /** For CMAKE_PREFIX_PATH. */
  prefix: string
  /** For a compiler called directly: before the source files, and after them. */
  compileFlags: string[]
  linkFlags: string[]
}

export async function cppSeal(): Promise<CppSeal> {
  const prefix = await buildSeal()
  return {
    prefix,
    compileFlags: ['-std=c++17', `-I${join(prefix, 'include', 'SEAL-4.1')}`],
    linkFlags: [join(prefix, 'lib', 'libseal-4.1.a'), '-lz', '-lzstd', '-pthread'],
  }
}

/** The compiler's flags for cpp-httplib, which go after the source files. */
export async function cppHttplib(): Promise<string[]> {
  await systemPackages('g++', 'pkg-config', 'libcpp-httplib-dev')
  return (await command('pkg-config', ['--cflags', '--libs', 'cpp-httplib'])).trim().split(/\s+/)
}

/** A folder whose node_modules has these packages, each given as `name@version`. */
export function npmPackage(...pinned: string[]): Promise<string> {
  return installed(pinned.join(' ').replace(/[^\w.]+/g, '-'), (cwd) => {
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }\n')
    return command('npm', ['install', '--no-audit', '--no-fund', '--prefix', cwd, ...pinned], {
      cwd,
    })
  })
}
