/** SEAL refused a call. The message is SEAL's own text, and the instance stays usable. */
export class SealError extends Error {
  override name = 'SealError'
  /** The C++ class, such as `std::invalid_argument`. */
  readonly type: string

  constructor(message: string, type: string) {
    super(message)
    this.type = type
  }
}

/** SEAL needed more memory than it may have or than the system gave. The instance is broken. */
export class OutOfMemoryError extends Error {
  override name = 'OutOfMemoryError'

  constructor(heapBytes: number) {
    super(
      `SEAL ran out of memory: its heap could not grow to ${Math.ceil(heapBytes / 2 ** 20)} MiB`,
    )
  }
}
