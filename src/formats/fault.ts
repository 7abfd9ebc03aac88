import type { FileProblem } from '../model/files.ts'
import { isUndecoded } from './text.ts'

const SAVE_AS_UNICODE =
  ' The file is not in Unicode: save it as UTF-8, which Excel calls "CSV UTF-8".'

/** What is wrong with a file. The message is a sentence that lacks its subject: "is empty." */
export class FileFault extends Error {
  readonly problem: FileProblem['problem']

  constructor(predicate: string, problem: FileProblem['problem'] = 'bad-file') {
    super(predicate)
    this.problem = problem
  }

  about(subject: string): FileProblem {
    const advice = isUndecoded(this.message) ? SAVE_AS_UNICODE : ''
    return { problem: this.problem, message: `${subject} ${this.message}${advice}` }
  }
}

export function damaged(cause: string): FileFault {
  return new FileFault(`is damaged: ${cause}. Save or copy it again.`)
}

/** The result of `read`, or the fault that it threw. */
export function attempt<T>(read: () => T): T | FileFault {
  try {
    return read()
  } catch (thrown) {
    if (thrown instanceof FileFault) return thrown
    throw thrown
  }
}
