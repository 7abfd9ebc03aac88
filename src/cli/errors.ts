/** The command line itself is wrong: exit status 2. */
export class UsageError extends Error {}

/** A file cannot be read or written, or the like: exit status 1. */
export class CommandError extends Error {}

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  EEXIST: 'a file is in the way',
  EACCES: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
}

/** Runs a file operation, and says in plain words why it failed. */
export function onFile<T>(action: string, path: string, operate: () => T): T {
  try {
    return operate()
  } catch (problem) {
    const { code, message } = problem as NodeJS.ErrnoException
    if (!code) throw problem
    throw new CommandError(`Cannot ${action} ${path}: ${REASONS[code] ?? message}.`)
  }
}
