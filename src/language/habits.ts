import { didYouMean, nearest, plainly } from './spelling.ts'
import type { Token } from './tokens.ts'

// What people write out of habit from Python, JavaScript, SEAL and TenSEAL, and how it is said here.

const AFTER_A_TOKEN = new Map([
  ['* *', 'A power is written x ^ 2.'],
  ['/ /', 'A comment starts with #, and division is /.'],
])

const TOKENS = new Map([
  ['.', 'There are no methods: write sum(x), not x.sum().'],
  ['%', 'There is no remainder. For arithmetic modulo the plain modulus, write "wrap allow".'],
  [';', 'Write one statement to a line.'],
  ['if', 'Encrypted code cannot branch. With c of 0 or 1, write c * a + (1 - c) * b.'],
  ['in', 'Only data takes a range. For a computed value, write within(x, low, high).'],
  ['and', 'For values of 0 or 1, "and" is a * b.'],
  ['or', 'For values of 0 or 1, "or" is a + b - a * b.'],
])

/** A sentence for a token that the parser did not expect, with its leading space; or nothing. */
export function hintOnToken(previous: Token, token: Token, next: Token): string {
  const updates = '+-*/'.includes(token.text) && next.text === '=' && previous.kind === 'word'
  if (
    previous.kind === 'number' &&
    previous.end === token.start &&
    (token.kind === 'word' || token.text === '(')
  ) {
    return ` A product needs its sign: write ${previous.text} * ${token.text}${token.kind === 'word' ? '' : '…)'}.`
  }
  const hint = updates
    ? `Write ${previous.text} = ${previous.text} ${token.text} ….`
    : (AFTER_A_TOKEN.get(`${previous.text} ${token.text}`) ?? TOKENS.get(token.text))
  const method = token.text === '.' ? habitOf(next.text) : undefined
  return [hint, method].map((sentence) => (sentence ? ` ${sentence}` : '')).join('')
}

const FUNCTIONS: [name: string, hint: string][] = [
  ['std', 'Write sqrt(variance(x)), or take the root after decrypting, which costs nothing.'],
  ['pow', 'A power is written x ^ 2.'],
  ['matmul', 'A matrix product is written m @ x.'],
  ['range', 'The whole numbers from 0 to 9 are 0..9.'],
  ['zeros', 'Write fill(0, count).'],
  ['ones', 'Write fill(1, count).'],
  ['norm', 'Write sqrt(dot(x, x)), or compare the squares.'],
]

const ENCRYPTING = 'A secret line encrypts its data: secret x = [1, 2, 3].'
const SETTING_UP = 'Parameters are setting lines, such as "scheme ckks" and "degree 8192".'
const MAKING_KEYS = 'Keys are made as the program needs them.'

/** Calls of SEAL, TenSEAL and Pyfhel that are said in another way here. */
const LIBRARY_CALLS: [names: string, hint: string][] = [
  ['add_many', 'Write a + b + c to add ciphertexts, or sum(x) to add up the values of one.'],
  ['multiply_many', 'Write a * b * c; the factors are paired for the least depth.'],
  ['sum_elements cumul_add sum_batch', 'Write sum(x).'],
  ['dot_product dot_product_plain scalar_prod scalar_prod_plain dot_plain', 'Write dot(a, b).'],
  ['mm matmul_plain enc_matmul_plain', 'A matrix product is written m @ x.'],
  ['mul mul_plain', 'Write a * b, or the raw call multiply or multiplyPlain.'],
  ['neg', 'Write -x, or the raw call negate.'],
  ['power', 'A power is written x ^ 2, or with the raw call exponentiate.'],
  ['polyval', 'Write poly(x, [c0, c1, c2]), with the constant term first.'],
  ['pack_vectors', 'Write concat(a, b).'],
  ['conv2d conv1d conv2d_im2col im2col_encoding', 'A convolution is written conv(x, kernel).'],
  ['ckks_vector bfv_vector ckks_tensor bfv_tensor encrypt_int encrypt_frac', ENCRYPTING],
  ['plain_tensor', 'Clear data goes on a public line: public w = [1, 2, 3].'],
  ['decrypt_int decrypt_frac', 'An output line decrypts: output y.'],
  ['context context_gen SEALContext EncryptionParameters', SETTING_UP],
  ['set_poly_modulus_degree set_coeff_modulus set_plain_modulus', SETTING_UP],
  ['KeyGenerator key_gen create_public_key create_relin_keys create_galois_keys', MAKING_KEYS],
  ['generate_relin_keys generate_galois_keys relin_key_gen rotate_key_gen', MAKING_KEYS],
  ['invariant_noise_budget noise_level', 'A run shows the noise budget after every line.'],
  ['serialize save', 'Values are saved after a run, with Save or with --save.'],
  ['bootstrap', 'SEAL cannot bootstrap. The key holder refreshes a value with: client x = x.'],
]

/** Calls of those libraries that take the same operands as one of ours. */
const RENAMED: [names: string, ours: string][] = [
  ['transform_to_ntt plain_transform_to_ntt cipher_transform_to_ntt', 'toNtt'],
  ['transform_from_ntt cipher_transform_from_ntt', 'fromNtt'],
  ['cipher_mod_switch_to_next plain_mod_switch_to_next mod_switch', 'modSwitchToNext'],
  ['cipher_mod_switch_to plain_mod_switch_to', 'modSwitchTo'],
  ['rescale', 'rescaleToNext'],
  ['relin', 'relinearize'],
  ['encrypt_zero_symmetric', 'encryptZero'],
  ['conjugate', 'complexConjugate'],
]

const byName = (rows: [names: string, value: string][]): Map<string, string> =>
  new Map(rows.flatMap(([names, value]) => names.split(' ').map((name) => [plainly(name), value])))

const HABITS = byName([...FUNCTIONS, ...LIBRARY_CALLS])
const OUR_NAMES = byName(RENAMED)

const stemOf = (name: string): string => plainly(name).replace(/inplace$/, '')
const habitOf = (name: string): string | undefined => HABITS.get(stemOf(name))

/** For a function that does not exist: a sentence with its leading space, and the name that is meant. */
export function helpWithFunction(
  name: string,
  known: string[],
): { hint: string; meant: string | null } {
  const stem = stemOf(name)
  const ours = known.find((other) => plainly(other) === stem) ?? OUR_NAMES.get(stem)
  const habit = ours ? undefined : habitOf(name)
  if (habit) return { hint: ` ${habit}`, meant: null }
  const candidates = ours ? [ours] : known
  return { hint: didYouMean(ours ?? stem, candidates), meant: nearest(ours ?? stem, candidates) }
}
