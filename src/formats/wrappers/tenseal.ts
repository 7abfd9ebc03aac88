// TenSEAL's protobuf messages, by the field numbers of tensealcontext.proto and tensors.proto.
import { PbfWriter } from 'pbf'
import type { KeyKind } from '../../model/keys.ts'
import { damaged } from '../fault.ts'
import { startsWithHeader } from '../seal/header.ts'
import { Message } from './protobuf.ts'
import { scaleIfSet, type Unwrapped, type Wrapper } from './wrapper.ts'

const CONTEXT = { parameters: 1, public: 2, private: 3 }
const PUBLIC = { publicKey: 1, flags: 2, scale: 3, relinKeys: 4, galoisKeys: 5 }
const PRIVATE = { secretKey: 1, makeRelinKeys: 2, makeGaloisKeys: 3 }
const VECTOR = { lengths: 1, ciphertexts: 2, scale: 3 }
/** A tensor has its shape in place of the lengths, and then the size of its batch. */
const TENSOR = { bfvBatch: 3, ckksBatch: 4 }

/** Relinearize, rescale and switch moduli automatically, as a new context does. */
const DEFAULT_FLAGS = 7
const UNSET_SCALE = -1

/** The tags of field 1, packed or not, and of field 2, with which a tensor of no axes opens. */
const OPENING_TAGS = [0x0a, 0x08, 0x12]

/** Every message reaches a SEAL header soon: one of 16 bytes, or of SEAL 3.4, which has a zero there. */
export function isTenseal(bytes: Uint8Array): boolean {
  if (!OPENING_TAGS.includes(bytes[0])) return false
  const head = bytes.subarray(0, 512)
  return head.some((_, at) => startsWithHeader(head.subarray(at)) && [16, 0].includes(head[at + 2]))
}

/** A vector has a length for each ciphertext, and a tensor a ciphertext for each element. */
function valuesWrapper(message: Message, ciphertexts: number): Wrapper {
  const sizes = message.integers(VECTOR.lengths)
  const scale = scaleIfSet(message.double(VECTOR.scale))
  const batch = message.integer(TENSOR.ckksBatch) || message.integer(TENSOR.bfvBatch) || null
  const isTensor = batch !== null || sizes.reduce((count, size) => count * size, 1) === ciphertexts
  if (isTensor && ciphertexts > 1)
    return { library: 'TenSEAL', holds: 'tensor', scale, shape: sizes, batch }
  // A tensor of one ciphertext is as good as a vector.
  const length = isTensor ? (batch ?? 1) : sizes.reduce((sum, part) => sum + part, 0)
  return { library: 'TenSEAL', holds: 'vector', scale, length }
}

export function unwrapTenseal(bytes: Uint8Array): Unwrapped {
  const message = new Message(bytes)
  const parameters = message.bytes(CONTEXT.parameters).filter(startsWithHeader)
  if (parameters.length > 0) {
    const [open, secret] = [message.message(CONTEXT.public), message.message(CONTEXT.private)]
    const keys = [PUBLIC.publicKey, PUBLIC.relinKeys, PUBLIC.galoisKeys].flatMap((field) =>
      open.bytes(field),
    )
    return {
      wrapper: {
        library: 'TenSEAL',
        holds: 'context',
        scale: scaleIfSet(open.double(PUBLIC.scale)),
      },
      streams: [...parameters, ...secret.bytes(PRIVATE.secretKey), ...keys].filter(
        ({ length }) => length > 0,
      ),
    }
  }
  const streams = message.bytes(VECTOR.ciphertexts)
  if (streams.length === 0) throw damaged('it is neither a context nor a vector of TenSEAL')
  return { wrapper: valuesWrapper(message, streams.length), streams }
}

export interface ContextContent {
  parameters: Uint8Array
  scale: number | null
  keys: Partial<Record<KeyKind, Uint8Array>>
  /** With a secret key, TenSEAL ignores stored switching keys and makes these anew. */
  regenerate?: readonly KeyKind[]
}

/** What `tenseal.context_from` reads. */
export function tensealContext({
  parameters,
  scale,
  keys,
  regenerate = [],
}: ContextContent): Uint8Array {
  const writer = new PbfWriter()
  writer.writeBytesField(CONTEXT.parameters, parameters)
  writer.writeMessage(
    CONTEXT.public,
    () => {
      if (keys.publicKey) writer.writeBytesField(PUBLIC.publicKey, keys.publicKey)
      writer.writeVarintField(PUBLIC.flags, DEFAULT_FLAGS)
      writer.writeDoubleField(PUBLIC.scale, scale ?? UNSET_SCALE)
      if (keys.relinKeys) writer.writeBytesField(PUBLIC.relinKeys, keys.relinKeys)
      if (keys.galoisKeys) writer.writeBytesField(PUBLIC.galoisKeys, keys.galoisKeys)
    },
    null,
  )
  if (keys.secretKey) {
    writer.writeMessage(
      CONTEXT.private,
      (secretKey) => {
        writer.writeBytesField(PRIVATE.secretKey, secretKey)
        writer.writeBooleanField(PRIVATE.makeRelinKeys, regenerate.includes('relinKeys'))
        writer.writeBooleanField(PRIVATE.makeGaloisKeys, regenerate.includes('galoisKeys'))
      },
      keys.secretKey,
    )
  }
  return writer.finish()
}

/** What `bfv_vector_from` and `ckks_vector_from` read. */
export function tensealVector(
  ciphertext: Uint8Array,
  length: number,
  scale: number | null,
): Uint8Array {
  const writer = new PbfWriter()
  writer.writePackedVarint(VECTOR.lengths, [length])
  writer.writeBytesField(VECTOR.ciphertexts, ciphertext)
  if (scale !== null) writer.writeDoubleField(VECTOR.scale, scale)
  return writer.finish()
}
