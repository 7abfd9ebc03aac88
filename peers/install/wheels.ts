import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { installed } from './cache.ts'
import { command } from './command.ts'
import { systemPackages } from './system.ts'

const WHEELS = [
  'numpy==2.4.6',
  'seal-python==4.4.0',
  'tenseal==0.3.18',
  'pyhelayers==1.5.5.4',
  'phe==1.5.0',
  'ruff==0.17.8',
  // What Pyfhel's setup script imports.
  'setuptools==80.9.0',
  'packaging==25.0',
  'toml==0.10.2',
]

// Apart from the others, so that a new version of one does not have Pyfhel built again.
const LATER_WHEELS = ['zstandard==0.26.0', 'fastapi==0.169.1', 'uvicorn==0.58.0', 'mypy==2.5.0']

export const ENVIRONMENT_NAME = `python-${createHash('sha256').update(WHEELS.join()).digest('hex').slice(0, 8)}`

/** The interpreter of a virtual environment with every library that comes ready built. */
export async function pythonWithWheels(): Promise<string> {
  const environment = await installed(ENVIRONMENT_NAME, async (folder) => {
    await systemPackages('python3-venv')
    await command('python3', ['-m', 'venv', folder])
    await pip(join(folder, 'bin', 'python'), ['install', '--no-compile', ...WHEELS])
  })
  const python = join(environment, 'bin', 'python')
  for (const wheel of LATER_WHEELS) {
    await installed(`${wheel.replace('==', '-')}-for-${ENVIRONMENT_NAME}`, () =>
      pip(python, ['install', wheel]),
    )
  }
  return python
}

export function pip(python: string, args: string[], env?: Record<string, string>): Promise<string> {
  return command(python, ['-m', 'pip', '--quiet', ...args], { env })
}
