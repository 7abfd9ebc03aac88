import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/**
 * UTF-8, or UTF-16 with its byte order mark, as the web's standard decodes them. What a file has
 * in any other encoding becomes U+FFFD, which `isUndecoded` finds.
 */
export const textOf = (bytes: Uint8Array): string => legacyHookDecode(bytes)

export const isUndecoded = (text: string): boolean => text.includes('\ufffd')

/** For base64 and hex, which are read as bytes because a large key is longer than a string can be. */
export const asUtf8 = (bytes: Uint8Array): Uint8Array =>
  getBOMEncoding(bytes) ? new TextEncoder().encode(textOf(bytes)) : bytes

export const isBlank = (bytes: Uint8Array): boolean =>
  bytes.every((byte) => byte === 32 || (byte >= 9 && byte <= 13))

/** The start of a JSON object or list, which is inside a string where it was dumped twice. */
export const JSON_DOCUMENT = /^[\s"\\]*[[{]/
