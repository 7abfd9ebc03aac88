/** Something that the manual shows and that scripts/manual.test.ts does not run as it stands. */
export interface Exception {
  /** The start of a command, or some text of a block of code. */
  shown: string
  why: string
  /** The file that does the same, and some text of it, such as the name of its test. */
  coveredBy: [file: string, text: string]
}

const AT_LENGTH = 'It is a unit test made to take minutes; the short form runs with the others.'

export const COMMAND_EXCEPTIONS: Exception[] = [
  {
    shown: 'npm start',
    why: 'It serves until it is stopped. `npm test` installs and builds by the same scripts.',
    coveredBy: ['peers/installed.test.ts', 'npx sealpad serves the app'],
  },
  { shown: 'npm test', why: 'It is what runs this test.', coveredBy: ['.ci/run', 'npm test'] },
  {
    shown: 'npm install node-seal@7.0.0',
    why: 'It needs the network. The folder gets our own copy of that version.',
    coveredBy: ['peers/node-seal.test.ts', "project's README run it"],
  },
  {
    shown: 'cd cpp-project && cmake',
    why: 'It needs a C++ compiler and SEAL, which only the peers install.',
    coveredBy: ['peers/cpp/whole.test.ts', "a project builds and runs with its README's command"],
  },
  {
    shown: 'pheutil decrypt',
    why: 'It needs python-paillier, which only the peers install.',
    coveredBy: ['peers/manual.test.ts', 'pheutil decrypts'],
  },
  {
    shown: 'SEALPAD_PROGRAMS=2000',
    why: AT_LENGTH,
    coveredBy: ['src/session/raw-programs.test.ts', 'SEALPAD_PROGRAMS'],
  },
  {
    shown: 'SEALPAD_PROGRAMS=1000 npm run test:unit',
    why: AT_LENGTH,
    coveredBy: ['src/compiler/managed-programs.test.ts', 'SEALPAD_PROGRAMS'],
  },
  {
    shown: 'SEALPAD_PROGRAMS=1000 npm run test:peers',
    why: AT_LENGTH,
    coveredBy: ['peers/numpy.test.ts', 'SEALPAD_PROGRAMS'],
  },
  { shown: 'FUZZ_RUNS=', why: AT_LENGTH, coveredBy: ['src/formats/fuzz.test.ts', 'FUZZ_RUNS'] },
]

const NEEDS_SERVER = 'It needs a running server.'

export const BLOCK_EXCEPTIONS: Exception[] = [
  {
    shown: 'text → syntax tree',
    why: 'It is a diagram of the passes.',
    coveredBy: ['src/compiler/compile.ts', 'export function compile'],
  },
  {
    shown: "import { connect } from './client.mts'",
    why: NEEDS_SERVER,
    coveredBy: ['peers/manual.test.ts', 'client of the manual'],
  },
  {
    shown: 'from client import Client',
    why: NEEDS_SERVER,
    coveredBy: ['peers/manual.test.ts', 'client of the manual'],
  },
  {
    shown: '$ cd service/',
    why: NEEDS_SERVER,
    coveredBy: ['peers/manual.test.ts', 'the sessions of the manual'],
  },
  {
    shown: '$ docker build',
    why: 'It needs Docker, which no test has. Only the Dockerfile is looked at.',
    coveredBy: ['src/emit/project/assemble.test.ts', 'a server a Dockerfile'],
  },
  {
    shown: 'from skl2onnx import to_onnx',
    why: 'It needs scikit-learn, which only the peers install.',
    coveredBy: ['peers/onnx/scikit_models.py', 'to_onnx'],
  },
  {
    shown: 'torch.onnx.export',
    why: "It needs PyTorch. The importer's samples were exported in that way.",
    coveredBy: ['src/import/samples/make_torch.py', 'torch.onnx.export'],
  },
  {
    shown: 'from main import run',
    why: 'It needs a Python library, which only the peers install.',
    coveredBy: ['peers/manual.test.ts', 'the Python block of generated code'],
  },
  {
    shown: 'SecretInputs inputs;',
    why: 'It needs a C++ compiler and SEAL, which only the peers install.',
    coveredBy: ['peers/cpp/whole.test.ts', 'inputs are refused by name'],
  },
]
