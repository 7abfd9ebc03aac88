/** Stated limits, well above real use. Past one, the answer is the diagnostic `limit`. */
export const LIMITS = {
  programCharacters: 8_000_000,
  /** Names, numbers, signs and line ends. */
  programTokens: 1_500_000,
  /** After this many, the rest of the text is not read. */
  syntaxErrors: 1000,
  /** Brackets, calls and blocks inside one another. */
  nesting: 200,
  /** Statements and function calls, after unrolling loops. */
  unrolledSteps: 100_000,
  sealCalls: 500_000,
  axes: 6,
  /** Numbers in one value that is made in the program. */
  dataLength: 2_000_000,
  /** Numbers in one public value from a file. */
  fileDataLength: 20_000_000,
  /** Numbers in one encrypted value. */
  secretLength: 4_000_000,
  /** Numbers in all the clear values of one program. */
  totalData: 50_000_000,
  /** Numbers in all its encrypted values, each of which is checked in the clear. */
  totalSecretData: 1_000_000_000,
  polynomialDegree: 4096,
  keySets: 256,
  integerBits: 65_536,
  primes: 64,
  /** One file, after decompression. */
  fileBytes: 1024 * 2 ** 20,
  /** Keys and ciphertexts look random, so no true file unpacks to more than `times` its size `plus`. */
  unpacked: { times: 16, plus: 32 * 2 ** 20 },
  paillierBytes: 64 * 2 ** 20,
  /** A CSV file. The rows are twice those of a sheet in Excel. */
  tableBytes: 256 * 2 ** 20,
  tableRows: 2_100_000,
  tableCells: 21_000_000,
  /** The sheets of a workbook, unpacked. */
  workbookBytes: 128 * 2 ** 20,
  /** Keys and live ciphertexts together, as estimated before a run. */
  memoryBytes: 2048 * 2 ** 20,
} as const
