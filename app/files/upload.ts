import { formatBytes } from '../../src/model/figures.ts'
import { LIMITS } from '../../src/model/limits.ts'

export interface Upload {
  name: string
  bytes: Uint8Array
}

/** The file's content, or why it cannot be had. */
export async function readUpload(file: File): Promise<Upload | string> {
  if (file.size > LIMITS.fileBytes) {
    return `"${file.name}" has ${formatBytes(file.size)}; the limit is ${formatBytes(LIMITS.fileBytes)}.`
  }
  const buffer = await file.arrayBuffer().catch(() => null)
  return buffer
    ? { name: file.name, bytes: new Uint8Array(buffer) }
    : `"${file.name}" could not be read. For a folder, choose the files in it.`
}
