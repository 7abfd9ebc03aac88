import { largestMagnitude } from '../../math/scalar.ts'
import { modulusBitsAtLevel, topLevel } from '../../model/parameters.ts'
import type { Line } from '../dialect.ts'
import { linesOf, paragraphs } from '../lines.ts'
import type { Outline } from '../outline.ts'
import { KERNELS } from './kernels.ts'
import { list, mentions, WIDTH } from './syntax.ts'

// The functions that generated code may call, by name, each after those that it calls.
// A file gets those that it mentions.

type Library = Record<string, (outline: Outline) => string>

const isCkks = ({ plan }: Outline): boolean => plan.parameters.scheme === 'ckks'

const INTEGER_CODING: Library = {
  random_where: () => `// A fresh random residue for each 1 of the mask.
std::vector<std::int64_t> random_where(std::vector<std::int64_t> mask)
{
    seal::RandomToStandardAdapter engine(seal::UniformRandomGeneratorFactory::DefaultFactory()->create());
    std::uniform_int_distribution<std::int64_t> residues(0, plain_modulus - 1);
    for (std::int64_t &value : mask)
    {
        value *= residues(engine);
    }
    return mask;
}`,
  residue: () => `std::uint64_t residue(std::int64_t value)
{
    return static_cast<std::uint64_t>((value % plain_modulus + plain_modulus) % plain_modulus);
}`,
  encode: () => `// The values go in the first slots, and zeros in the rest.
seal::Plaintext encode(const Tools &tools, const std::vector<std::int64_t> &values)
{
    std::vector<std::uint64_t> residues(values.size());
    std::transform(values.begin(), values.end(), residues.begin(), residue);
    seal::Plaintext plain;
    tools.encoder.encode(residues, plain);
    return plain;
}`,
  encode_polynomial: () => `// Lowest power first.
seal::Plaintext encode_polynomial(const std::vector<std::int64_t> &coefficients)
{
    seal::Plaintext plain(coefficients.size());
    std::transform(coefficients.begin(), coefficients.end(), plain.data(), residue);
    return plain;
}`,
  encode_scalar: () => `// The constant polynomial, which has the value in every slot.
seal::Plaintext encode_scalar(std::int64_t value)
{
    seal::Plaintext plain(1);
    plain[0] = residue(value);
    return plain;
}`,
  decode: () => `// The first slots, as residues from 0.
std::vector<std::int64_t> decode(
    const Tools &tools, const seal::Plaintext &plain, std::size_t count)
{
    std::vector<std::uint64_t> slots;
    tools.encoder.decode(plain, slots);
    slots.resize(count);
    return std::vector<std::int64_t>(slots.begin(), slots.end());
}`,
  decode_polynomial: () => `// The first coefficients, as residues from 0.
std::vector<std::int64_t> decode_polynomial(const seal::Plaintext &plain, std::size_t count)
{
    std::vector<std::int64_t> coefficients(plain.data(), plain.data() + plain.coeff_count());
    coefficients.resize(count);
    return coefficients;
}`,
  to_signed: () => `// Reads the upper half of the residues as negative numbers.
std::vector<std::int64_t> to_signed(std::vector<std::int64_t> values)
{
    for (std::int64_t &value : values)
    {
        value -= value > plain_modulus / 2 ? plain_modulus : 0;
    }
    return values;
}`,
}

/** SEAL's encoder asks for more room on a level than switching down to that level does. */
function isCramped({ plan: { steps, inputs, parameters } }: Outline): boolean {
  return steps.some(({ op, data, scale = 1, level = topLevel(parameters) }) => {
    if (op !== 'encode' || level === topLevel(parameters)) return false
    if (!data) return true
    const range = data.input && inputs[data.input.index].range
    const largest = largestMagnitude(
      range ? [range.low, range.high] : [...data.values, data.blind ?? 0],
    )
    return Math.log2(scale * Math.max(1, largest)) + 3 >= modulusBitsAtLevel(parameters, level)
  })
}

function realEncoder(name: string, type: string, about: string): (outline: Outline) => string {
  const value = type.endsWith('&') ? 'values' : 'value'
  const direct = `tools.encoder.encode(${value}, parms_id, scale, plain);`
  const lowered = `// The encoder would refuse a level on which the values leave as little room as some do here.
    tools.encoder.encode(${value}, scale, plain);
    tools.evaluator.mod_switch_to_inplace(plain, parms_id);`
  return (outline) => `// ${about}
${list(`seal::Plaintext ${name}(`, ['const Tools &tools', type + value, 'seal::parms_id_type parms_id', 'double scale'], ')', WIDTH)}
{
    seal::Plaintext plain;
    ${isCramped(outline) ? lowered : direct}
    return plain;
}`
}

const realDecoder = (name: string, type: string) => (): string =>
  `std::vector<${type}> ${name}(${name === 'decode' ? '' : '\n    '}const Tools &tools, const seal::Plaintext &plain, std::size_t count)
{
    std::vector<${type}> values;
    tools.encoder.decode(plain, values);
    values.resize(count);
    return values;
}`

const FIRST_SLOTS = 'The values go in the first slots, and zeros in the rest.'
const EVERY_SLOT = 'The value goes in every slot.'
const COMPLEX = 'std::complex<double>'

const REAL_CODING: Library = {
  random_where: () => `// A fresh random number within the bound for each 1 of the mask.
std::vector<double> random_where(std::vector<double> mask, double bound)
{
    seal::RandomToStandardAdapter engine(seal::UniformRandomGeneratorFactory::DefaultFactory()->create());
    std::uniform_real_distribution<double> reals(-bound, bound);
    for (double &value : mask)
    {
        value *= reals(engine);
    }
    return mask;
}`,
  parms_id_at: () => `// A level is SEAL's chain index, which each rescaling lowers by one.
seal::parms_id_type parms_id_at(const Tools &tools, std::size_t level)
{
    auto context_data = tools.context.first_context_data();
    while (context_data->chain_index() > level)
    {
        context_data = context_data->next_context_data();
    }
    return context_data->parms_id();
}`,
  encode: realEncoder('encode', 'const std::vector<double> &', FIRST_SLOTS),
  encode_scalar: realEncoder('encode_scalar', 'double ', EVERY_SLOT),
  encode_complex: realEncoder('encode_complex', `const std::vector<${COMPLEX}> &`, FIRST_SLOTS),
  encode_complex_scalar: realEncoder('encode_complex_scalar', `${COMPLEX} `, EVERY_SLOT),
  decode: realDecoder('decode', 'double'),
  decode_complex: realDecoder('decode_complex', COMPLEX),
}

const NOISE_WARNING = `
    if (decryptor.invariant_noise_budget(encrypted) == 0)
    {
        std::cerr << "A result has no noise budget left, or another key: its values may be wrong.\\n";
    }`

const boundType = (outline: Outline): string => (isCkks(outline) ? 'double' : 'std::int64_t')

const hasComplexArgument = (outline: Outline): boolean =>
  [...outline.arguments.values()].some(({ input }) =>
    input.values.some((x) => typeof x === 'object'),
  )

const CHECK_COMPLEX = `

void check_value(const std::string &name, std::complex<double> value, double low, double high)
{
    check_value(name + ".real()", value.real(), low, high);
    check_value(name + ".imag()", value.imag(), low, high);
}`

const ANY_SCHEME: Library = {
  values_of: () => `template <typename T, std::size_t N>
std::vector<T> values_of(const T (&table)[N])
{
    return std::vector<T>(table, table + N);
}`,
  slice: () => `template <typename T>
std::vector<T> slice(const std::vector<T> &values, std::ptrdiff_t start, std::ptrdiff_t count)
{
    return std::vector<T>(values.begin() + start, values.begin() + start + count);
}`,
  append: () => `template <typename T>
void append(std::vector<T> &values, const std::vector<T> &more)
{
    values.insert(values.end(), more.begin(), more.end());
}`,
  repeat: () => `// The values and then zeros, starting again every \`period\` slots.
template <typename T>
std::vector<T> repeat(std::vector<T> values, std::size_t period)
{
    values.resize(slot_count);
    for (std::size_t slot = period; slot < slot_count; slot++)
    {
        values[slot] = values[slot - period];
    }
    return values;
}`,
  release:
    () => `// Returns the memory of ciphertexts and plaintexts to SEAL's pool after their last use.
template <typename... T>
void release(T &...objects)
{
    (objects.release(), ...);
}`,
  decrypt: (
    outline,
  ) => `seal::Plaintext decrypt(seal::Decryptor &decryptor, const seal::Ciphertext &encrypted)
{${isCkks(outline) ? '' : NOISE_WARNING}
    seal::Plaintext plain;
    decryptor.decrypt(encrypted, plain);
    return plain;
}`,
  check_value: (outline) => {
    const type = boundType(outline)
    return `// Nothing can see a value once it is encrypted, so this is the place to refuse a wrong one.
void check_value(const std::string &name, ${type} value, ${type} low, ${type} high)
{
    if (${isCkks(outline) ? '!(value >= low && value <= high)' : 'value < low || value > high'})
    {
        std::ostringstream message;
        message << ${isCkks(outline) ? 'std::setprecision(15) << ' : ''}name << " must be from " << low << " to " << high;
        throw std::out_of_range(message.str());
    }
}${hasComplexArgument(outline) ? CHECK_COMPLEX : ''}`
  },
  check_values: (outline) => `template <typename T>
void check_values(
    const std::string &name, const std::vector<T> &values, std::size_t count, ${boundType(outline)} low,
    ${boundType(outline)} high)
{
    if (values.size() != count)
    {
        throw std::invalid_argument(name + " must have " + std::to_string(count) + " values");
    }
    for (std::size_t i = 0; i < count; i++)
    {
        check_value(name + "[" + std::to_string(i) + "]", values[i], low, high);
    }
}`,
  save: () => `// Uncompressed, so that the receiver knows the size to expect.
template <typename T>
std::string save(const T &object)
{
    std::ostringstream stream;
    object.save(stream, seal::compr_mode_type::none);
    return stream.str();
}`,
  from_base64: () => `// Skips all that is no base64 digit, such as line breaks and padding.
std::string from_base64(const std::string &text)
{
    const std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    std::size_t bits = 0, bit_count = 0;
    for (char c : text)
    {
        const std::size_t digit = digits.find(c == '-' ? '+' : c == '_' ? '/' : c);
        if (digit == std::string::npos)
        {
            continue;
        }
        bits = bits << 6 | digit;
        if ((bit_count += 6) >= 8)
        {
            bytes += static_cast<char>(bits >> (bit_count -= 8));
        }
    }
    return bytes;
}`,
  load_file: () => `// Reads a SEAL object from a file, binary or base64.
template <typename T, typename... Context>
T load_file(const std::string &path, const Context &...context)
{
    try
    {
        std::ifstream file(path, std::ios::binary);
        if (!file)
        {
            throw std::runtime_error("cannot be opened");
        }
        std::string bytes(std::istreambuf_iterator<char>(file), {});
        if (bytes.rfind("\\x5E\\xA1", 0) != 0)
        {
            // Text in UTF-16 has zeros between its letters. SEAL's header in base64 is "XqEQ".
            bytes.erase(std::remove(bytes.begin(), bytes.end(), '\\0'), bytes.end());
            bytes = from_base64(bytes.erase(0, bytes.find("XqEQ")));
        }
        std::istringstream stream(bytes);
        T object;
        object.load(context..., stream);
        return object;
    }
    catch (const std::exception &error)
    {
        throw std::runtime_error(path + ": " + error.what());
    }
}`,
}

const ALL = { ...INTEGER_CODING, ...REAL_CODING, ...ANY_SCHEME, ...KERNELS }
export const LIBRARY_NAMES = Object.keys(ALL)

/** The library's functions that `code` mentions, and those that they mention. */
export function supportFor(outline: Outline, code: Line[]): Line[] {
  const library = { ...(isCkks(outline) ? REAL_CODING : INTEGER_CODING), ...ANY_SCHEME, ...KERNELS }
  const chosen = new Map<string, Line[]>()
  const wanted = mentions(code)
  for (const name of wanted) {
    if (!Object.hasOwn(library, name)) continue
    chosen.set(name, linesOf(library[name](outline)))
    for (const other of mentions(chosen.get(name)!)) wanted.add(other)
  }
  return paragraphs(...Object.keys(library).map((name) => chosen.get(name) ?? []))
}
