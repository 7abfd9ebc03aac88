import * as z from 'zod'
import type { Given } from '../../src/bridge/inputs.ts'
import { TARGETS, type Target } from '../../src/emit/targets.ts'
import { fromBase64 } from '../../src/formats/base64.ts'
import { complex } from '../../src/math/scalar.ts'
import { COMPRESSIONS } from '../../src/model/files.ts'
import { KEY_KINDS } from '../../src/model/keys.ts'
import { LIMITS } from '../../src/model/limits.ts'
import { ERRORS, RpcError } from './rpc.ts'

// Otherwise zod tries `new Function`, which the content security policy reports.
z.config({ jitless: true })

const bytes = z.string().transform((text, context) => {
  const decoded = fromBase64(new TextEncoder().encode(text))
  if (decoded instanceof Uint8Array) return decoded
  context.addIssue(`This is not base64, from character ${decoded.badOffset + 1} on`)
  return z.NEVER
})

const scalar: z.ZodType<Given['values'][number]> = z.union([
  z
    .number()
    .refine(
      (x) => !Number.isInteger(x) || Number.isSafeInteger(x),
      'Send an integer beyond 2^53 as a decimal string',
    ),
  z.string(),
  z.object({ re: z.number(), im: z.number() }).transform(({ re, im }) => complex(re, im)),
])
const arrayOf = (item: z.ZodType<Given>): z.ZodType<Given> =>
  z
    .array(item)
    .min(1)
    .refine(
      (items) => items.every(({ shape }) => String(shape) === String(items[0].shape)),
      'The rows differ in length',
    )
    .transform((items) => ({
      shape: [items.length, ...items[0].shape],
      values: items.flatMap(({ values }) => values),
    }))

const withAxes = (most: number): z.ZodType<Given> => {
  const one = scalar.transform((value): Given => ({ shape: [], values: [value] }))
  if (most === 0) return one
  return z.union([one, arrayOf(withAxes(most - 1))], 'Expected a number, a text, or lists of those')
}
const tensor = withAxes(LIMITS.axes)

const source = { program: z.string(), files: z.record(z.string(), bytes).default({}) }
const party = { ...source, publicKeyOnly: z.boolean().default(false) }
const handle = z.string()
const name = z.string().nullable().default(null)

const PARAMS = {
  run: z.strictObject({ ...source, trace: z.boolean().default(true) }),
  emit: z.strictObject({ ...source, target: z.enum(Object.keys(TARGETS) as Target[]) }),
  generateKeys: z.strictObject(party),
  loadKeys: z.strictObject({ ...party, keys: z.partialRecord(z.enum(KEY_KINDS), bytes) }),
  encrypt: z.strictObject({ keys: handle, values: tensor, name }),
  evaluate: z.strictObject({ keys: handle, inputs: z.record(z.string(), handle) }),
  decrypt: z.strictObject({ keys: handle, handle }),
  save: z.strictObject({
    handle,
    kind: z.enum(['parameters', ...KEY_KINDS]).optional(),
    compression: z.enum(COMPRESSIONS).default('zstd'),
  }),
  load: z.strictObject({
    keys: handle,
    data: z.union(
      [bytes.transform((part) => [part]), z.array(bytes).min(1)],
      'Expected base64, or a list of it',
    ),
    name,
  }),
  free: z.strictObject({ handle }),
  cancel: z.strictObject({ id: z.union([z.string(), z.number()]) }),
}

export type Method = keyof typeof PARAMS
export type Params<Name extends Method> = z.output<(typeof PARAMS)[Name]>

export function paramsOf(method: string, params: unknown): Params<Method> {
  if (!Object.hasOwn(PARAMS, method)) {
    throw new RpcError(
      ERRORS.methodNotFound,
      `There is no method ${method}. The methods are ${Object.keys(PARAMS).join(', ')}.`,
    )
  }
  const parsed = PARAMS[method as Method].safeParse(params)
  if (parsed.success) return parsed.data
  const [{ path, message }] = parsed.error.issues
  throw new RpcError(
    ERRORS.invalidParams,
    `${['params', ...path.map(String)].join('.')}: ${message}.`,
  )
}
