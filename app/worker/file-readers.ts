// All that a worker needs only once there are files: a third of its code, with the libraries.
export { createFileReader } from '../../src/formats/reader.ts'
export { mayHoldSecretKey } from '../../src/formats/secrecy.ts'
export { pickFromTable } from '../files/data-files.ts'
export { holdsSecretKey, identify } from '../files/identify.ts'
