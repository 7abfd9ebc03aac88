// An .npz file is a zip of .npy files.
import { nearest } from '../../language/spelling.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Tensor } from '../../model/values.ts'
import { attempt, FileFault } from '../fault.ts'
import { quoted } from '../table/row.ts'
import { Archive } from '../workspace/archive.ts'
import { isNpy, readNpy } from './npy.ts'

const SUFFIX = '.npy'
/** The widest numbers, and a header. */
const MAX_MEMBER_BYTES = 16 * LIMITS.fileDataLength + 2 ** 17
const PICKLE = 0x80

const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b

/** The names of the arrays in an .npz file; none in any other file. Throws a FileFault. */
export function membersOf(bytes: Uint8Array): string[] {
  const paths = isZip(bytes) ? new Archive(bytes).paths : []
  return paths.filter((path) => path.endsWith(SUFFIX)).map((path) => path.slice(0, -SUFFIX.length))
}

function notNumPy(bytes: Uint8Array): FileFault {
  if (bytes.length === 0) return new FileFault('is empty.')
  const isPickle =
    bytes[0] === PICKLE ||
    (isZip(bytes) && new Archive(bytes).paths.some((path) => path.endsWith('.pkl')))
  return new FileFault(
    isPickle
      ? 'is a pickle, which Sealpad never opens. Save the array with numpy.save.'
      : 'is not a NumPy file. Save the array with numpy.save, or read a table with csv.',
  )
}

/** The array of an .npy file, or a member of an .npz file. Throws a FileFault. */
export function readArray(bytes: Uint8Array, member: string | null): Tensor {
  if (isNpy(bytes)) {
    if (member === null) return readNpy(bytes)
    throw new FileFault(`holds one array, which has no name. Leave out ${quoted(member)}.`)
  }
  const members = membersOf(bytes)
  if (members.length === 0) throw notNumPy(bytes)
  const listed = members.slice(0, 12).map(quoted).join(', ') + (members.length > 12 ? ', …' : '')
  if (member === null && members.length > 1) {
    throw new FileFault(`holds the arrays ${listed}. Name one of them after the file.`)
  }
  const name = (member ?? members[0]).normalize()
  if (!members.includes(name)) {
    const near = nearest(name, members)
    const hint = near ? `Did you mean ${quoted(near)}?` : `It holds ${listed}.`
    throw new FileFault(`has no array ${quoted(name)}. ${hint}`)
  }
  const content = new Archive(bytes).read(name + SUFFIX, MAX_MEMBER_BYTES)
  const array = isNpy(content) ? attempt(() => readNpy(content)) : notNumPy(content.subarray(0, 1))
  if (!(array instanceof FileFault)) return array
  throw new FileFault(`has a member ${quoted(name)} that ${array.message}`, array.problem)
}
