import { attempt, FileFault } from './fault.ts'
import { readPaillierFile } from './paillier.ts'
import { kindsOf } from './seal/kinds.ts'
import { asUtf8, textOf } from './text.ts'
import { unpack } from './unpack.ts'
import { Archive } from './workspace/archive.ts'

const HEAD_BYTES = 4096
/** No longer text is searched, and so it counts as a secret. */
const MOST_TEXT_BYTES = 2 ** 28

/** Binary data, JSON, armour, or SEAL's first bytes in base64 or hex. */
// oxlint-disable-next-line no-control-regex -- Control characters are what gives binary data away.
const NOT_A_TABLE = /[\0-\x08]|^\s*"?(\{|\[\s*\\?["{])|-----BEGIN|XqE[AQ]|5ea1[01]0/i

/** What may lie unread beside public parts. A quote has a backslash in JSON that was dumped twice. */
const PRIVATE_PARTS = [
  /"(q|lambda|mu|sk|priv\w*|secret\w*)\\*"\s*:/i,
  /-----BEGIN [\w ]*(PRIVATE|SECRET) KEY/,
  // A pickle in base64.
  /"gA[JKNOSW]/,
]

function hasPrivatePart(bytes: Uint8Array): boolean {
  if (bytes.length > MOST_TEXT_BYTES) return true
  const text = textOf(bytes)
  return PRIVATE_PARTS.some((part) => part.test(text))
}

/** An array of objects is a pickle. */
const isArrayOfNumbers = (bytes: Uint8Array): boolean =>
  /^\x93NUMPY[^]*'descr': *'[<>|=][biufc]\d/.test(String.fromCharCode(...bytes.subarray(0, 256)))

/** NumPy's arrays and Excel's workbooks are binary, and still only data. */
function isDataFile(bytes: Uint8Array): boolean {
  if (String.fromCharCode(bytes[0], bytes[1]) !== 'PK') return isArrayOfNumbers(bytes)
  const isData = attempt(() => {
    const archive = new Archive(bytes)
    const isArray = (path: string): boolean => isArrayOfNumbers(archive.read(path))
    return archive.paths.includes('xl/workbook.xml') || archive.paths.every(isArray)
  })
  return isData === true
}

/**
 * Whether a file must be handled as a secret key: it is one, has one among its parts, or cannot be
 * read well enough to rule that out.
 */
export function mayHoldSecretKey(bytes: Uint8Array): boolean {
  if (isDataFile(bytes)) return false
  const paillier = readPaillierFile(bytes, '')
  if (paillier && ('problem' in paillier || paillier.kind === 'secretKey')) return true
  const file = unpack(bytes)
  if (!(file instanceof FileFault)) {
    if (file.objects.some(({ content }) => kindsOf(content).includes('secretKey'))) return true
    return (file.encoding === 'JSON' || file.encoding === 'armoured') && hasPrivatePart(bytes)
  }
  if (paillier) return hasPrivatePart(bytes) || /"(XqE|p\\*"\s*:)/.test(textOf(bytes))
  const text = asUtf8(bytes)
  const head = String.fromCharCode(...text.subarray(0, HEAD_BYTES))
  // A damaged SEAL file, one of an old library, or a pickle.
  const isKnown = !/^(is not a SEAL file|is empty)/.test(file.message)
  return isKnown || NOT_A_TABLE.test(head)
}
