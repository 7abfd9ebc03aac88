import { textFile, type Contents, type Packaging } from './packaging.ts'

const FOR_A_SERVER = ['fastapi==0.169.1', 'uvicorn==0.58.0']

/** Where pip finds no wheel, which is a package that comes ready built. */
const WITHOUT_WHEELS: Record<string, string> = {
  'seal-python':
    'seal-python has wheels for Windows and Linux on x86-64 and for macOS on Arm, but none for Linux on Arm. On a Mac with an Arm processor, give Docker `--platform linux/amd64`.',
  pyfhel:
    'Pyfhel has no wheels. pip builds it from source, which takes some minutes, git and a C++17 compiler.',
  pyhelayers:
    'pyhelayers has wheels only for Linux on x86-64, and for Python up to 3.13. On Windows, use WSL.',
}

export function pythonPackaging({ target, side, fileName, packages }: Contents): Packaging {
  const start = `.venv/bin/python ${fileName}`
  const base = target === 'pyfhel' ? 'python:3.11' : 'python:3.11-slim'
  return {
    files: [
      textFile('requirements.txt', [...packages, ...(side === 'server' ? FOR_A_SERVER : [])]),
    ],
    needs: 'Python 3.11 or later',
    prepare: ['python3 -m venv .venv', '.venv/bin/pip install -r requirements.txt'],
    start,
    test: `${start} --test`,
    onWindows: (command) =>
      command.replace('python3', 'py').replace('.venv/bin/', '.venv\\Scripts\\'),
    products: ['.venv', '__pycache__'],
    image: {
      lines: [
        `FROM ${base}`,
        'WORKDIR /app',
        'COPY requirements.txt .',
        'RUN pip install --no-cache-dir -r requirements.txt',
        'COPY . .',
      ],
      command: ['python', fileName],
    },
    notes: packages.flatMap((one) => WITHOUT_WHEELS[one.split('==')[0]] ?? []),
  }
}
