import type { LoadedParameters, ParameterHints } from '../model/files.ts'
import { FileFault } from './fault.ts'
import { recover } from './seal/recovery.ts'
import type { Unpacked } from './unpack.ts'
import { refuseSeveralCiphertexts } from './wrappers/wrapper.ts'

/** The parameters that are stored in a file, with the scale that its wrapper states. */
export function storedParameters({ objects, wrapper }: Unpacked): LoadedParameters | null {
  const stored = objects.map(({ content }) => content).find((it) => it.layout === 'parameters')
  if (!stored) return null
  const scale = stored.parameters.scheme === 'ckks' ? wrapper?.scale : null
  return scale ? { ...stored.parameters, scaleBits: Math.log2(scale) } : stored.parameters
}

/** A key has all the primes. A ciphertext lacks the last ones, unless a default list supplies them. */
export function impliedParameters(
  file: Unpacked,
  isKey: boolean,
  hints: ParameterHints,
): LoadedParameters | FileFault {
  refuseSeveralCiphertexts(file.wrapper, file.objects.length)
  const stored = storedParameters(file)
  if (stored) return stored
  const found = recover(file.objects[0].content, hints)
  if (found && isKey) return found.parameters
  if (found?.defaults) return { ...found.parameters, primes: found.defaults }
  const shown = found
    ? 'shows only its first primes; a key would show all'
    : 'does not hold its parameters, and they are no usual set'
  return new FileFault(
    `${shown}. Add the line parameters load("…") with the file of its parameters, or write the settings that it was made with.`,
    'wrong-parameters',
  )
}
