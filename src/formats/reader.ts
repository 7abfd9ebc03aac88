import type {
  FileProblem,
  FileReader,
  Files,
  LoadedObject,
  LoadedParameters,
  ObjectKind,
} from '../model/files.ts'
import { parametersKey, type SealParameters } from '../model/parameters.ts'
import type { Tensor } from '../model/values.ts'
import { absent } from './absent.ts'
import { attempt, FileFault } from './fault.ts'
import { impliedParameters, storedParameters } from './implied-parameters.ts'
import { readArray } from './numpy/npz.ts'
import { readPaillierFile } from './paillier.ts'
import { fit } from './seal/fit.ts'
import { KIND_PHRASES, kindsOf } from './seal/kinds.ts'
import type { SealObject } from './seal/objects.ts'
import { readColumns, readTexts } from './table/columns.ts'
import { openTable } from './table/open.ts'
import { unpack, type Unpacked } from './unpack.ts'
import { refuseSeveralCiphertexts } from './wrappers/wrapper.ts'

/** The one object of this kind in a file. */
function choose(
  { objects, wrapper }: Unpacked,
  kind: ObjectKind,
  parameters?: SealParameters,
): SealObject {
  refuseSeveralCiphertexts(wrapper, objects.length)
  const kinds = objects.map(({ content }) => kindsOf(content, parameters))
  const fitting = objects.filter((_, i) => kinds[i].includes(kind))
  if (fitting.length === 1) return fitting[0]
  if (fitting.length > 1) {
    throw new FileFault(
      `holds ${KIND_PHRASES[kind]} ${fitting.length} times over. Save each to a file of its own.`,
    )
  }
  const held = new Set(kinds.map((some) => some.map((one) => KIND_PHRASES[one]).join(' or ')))
  throw new FileFault(`holds ${[...held].join(' and ')}, not ${KIND_PHRASES[kind]}.`)
}

/** Least recently used first, so that the answer in use outlasts a search through many others. */
function remembered<T>(known: Map<string, T>, key: string, most: number, make: () => T): T {
  const result = known.get(key) ?? make()
  known.delete(key)
  const [oldest] = known.keys()
  if (known.size === most) known.delete(oldest)
  known.set(key, result)
  return result
}

const MAX_REMEMBERED_FITS = 256
const fits = new WeakMap<Unpacked, Map<string, LoadedObject | FileFault>>()

function load(
  file: Unpacked,
  kind: Exclude<ObjectKind, 'parameters'>,
  parameters: SealParameters,
): LoadedObject | FileFault {
  const known = fits.get(file) ?? new Map<string, LoadedObject | FileFault>()
  fits.set(file, known)
  return remembered(known, `${kind}/${parametersKey(parameters)}`, MAX_REMEMBERED_FITS, () =>
    attempt(() => fit(choose(file, kind, parameters), kind, parameters)),
  )
}

const MAX_REMEMBERED_READINGS = 16
const numbers = new WeakMap<Uint8Array, Map<string, Tensor | FileFault>>()
const texts = new WeakMap<Uint8Array, Map<string, string[] | FileFault>>()

/** Cheap to make and to ask again: answers are remembered by the identity of each file's bytes. */
export function createFileReader(files: Files): FileReader {
  function read<T>(name: string, use: (file: Unpacked) => T | FileFault): T | FileProblem {
    const bytes = files.get(name)
    if (!bytes) return absent(name, files)
    if (readPaillierFile(bytes, name))
      return new FileFault('is a Paillier file, and needs scheme paillier.').about(`"${name}"`)
    const file = unpack(bytes)
    const result = file instanceof FileFault ? file : attempt(() => use(file))
    return result instanceof FileFault ? result.about(`"${name}"`) : result
  }

  function readData<T>(
    readings: WeakMap<Uint8Array, Map<string, T | FileFault>>,
    name: string,
    request: unknown[],
    make: (bytes: Uint8Array) => T,
  ): T | FileProblem {
    const bytes = files.get(name)
    if (!bytes) return absent(name, files)
    const known = readings.get(bytes) ?? new Map<string, T | FileFault>()
    readings.set(bytes, known)
    const data = remembered(known, JSON.stringify(request), MAX_REMEMBERED_READINGS, () =>
      attempt(() => make(bytes)),
    )
    return data instanceof FileFault ? data.about(`"${name}"`) : data
  }

  return {
    parameters: (name) =>
      read<LoadedParameters>(name, (file) => {
        choose(file, 'parameters')
        return storedParameters(file) ?? new FileFault('holds no parameters.')
      }),
    impliedParameters: (name, isKey, hints) =>
      read<LoadedParameters>(name, (file) => impliedParameters(file, isKey, hints)),
    object: (name, kind, parameters) =>
      read<LoadedObject>(name, (file) => load(file, kind, parameters)),
    table: (name, columns, options = {}) =>
      readData(numbers, name, ['table', columns, options], (bytes) =>
        readColumns(openTable(bytes), columns, options),
      ),
    texts: (name, column, options = {}) =>
      readData(texts, name, [column, options], (bytes) =>
        readTexts(openTable(bytes), column, options),
      ),
    array: (name, member) =>
      readData(numbers, name, ['array', member], (bytes) => readArray(bytes, member)),
  }
}
