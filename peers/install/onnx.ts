import { join } from 'node:path'
import { installed } from './cache.ts'
import { command } from './command.ts'
import { systemPackages } from './system.ts'
import { pip } from './wheels.ts'

const WHEELS = [
  'onnx==1.24.0',
  'onnxruntime==1.32.0',
  'skl2onnx==1.20.0',
  'scikit-learn==1.9.1',
  'numpy==2.4.6',
]

/** An environment of its own, so that the other peers need not wait for it. */
export async function pythonWithOnnx(): Promise<string> {
  const environment = await installed(WHEELS.join('-').replaceAll('==', '-'), async (folder) => {
    await systemPackages('python3-venv')
    await command('python3', ['-m', 'venv', folder])
    await pip(join(folder, 'bin', 'python'), ['install', '--no-compile', ...WHEELS])
  })
  return join(environment, 'bin', 'python')
}
