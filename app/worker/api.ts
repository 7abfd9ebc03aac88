import type { WasmSource } from '../../src/engines/seal/instance.ts'
import type { Deployment } from '../../src/emit/project.ts'
import type { describeProtocol, generateCode } from '../../src/session/code.ts'
import type { rangesAround } from '../../src/pipelines/column-ranges.ts'
import type { Fix } from '../../src/model/diagnostic.ts'
import type {
  Failure,
  Progress,
  SessionApi,
  Source,
  StoredKey,
} from '../../src/session/protocol.ts'
import type { identify } from '../files/identify.ts'
import type { pickFromTable } from '../files/data-files.ts'
import type { Zipped } from '../code/zip.ts'
import type { Proposal, Survey, Wishes } from '../models/reading.ts'
import type { updateFiles } from './files.ts'

type WithProgram<Method> = Method extends (source: Source, ...rest: infer Rest) => infer Result
  ? (program: string, ...rest: Rest) => Result
  : never

type Later<Method extends (...question: never[]) => unknown> = (
  ...question: Parameters<Method>
) => Promise<Awaited<ReturnType<Method>>>

type SourceMethod = 'analyze' | 'fit' | 'run' | 'save' | 'generateKeys'

/** Every worker keeps the files, so its methods take the program's text alone. */
export interface FileKeeper {
  updateFiles: (...changes: Parameters<typeof updateFiles>) => void | Promise<void>
}

export interface CoderApi extends FileKeeper {
  generateCode: WithProgram<typeof generateCode>
  describeProtocol: WithProgram<typeof describeProtocol>
  zipProject: (program: string, deployment: Deployment) => Zipped
  surveyModel: (model: string) => Survey
  proposeImport: (wishes: Wishes) => Proposal
}

interface Screener {
  mayHoldSecretKey: (fileName: string) => Promise<boolean>
}

export type WorkerApi = Screener &
  Omit<SessionApi, SourceMethod> & {
    [Name in SourceMethod]: Later<WithProgram<SessionApi[Name]>>
  } & FileKeeper & {
    identify: Later<typeof identify>
    pickFromTable: Later<typeof pickFromTable>
    /** The program as raw calls, with its parameters pinned. */
    expand: (program: string) => Promise<Fix | Failure>
    rangesAround: WithProgram<typeof rangesAround>
    compileSeal: WasmSource
    /** The names of the kept files that hold a secret key. */
    secretFiles: () => Promise<string[]>
  }

/** Posted on the same port as the replies, so an event arrives before the reply of its call. */
export type WorkerEvent =
  { event: 'progress'; progress: Progress } | { event: 'key'; key: StoredKey }
