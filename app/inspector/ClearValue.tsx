import type { ReactNode } from 'react'
import { describeShape, lengthOf } from '../../src/model/values.ts'
import type { Variable } from '../../src/session/protocol.ts'
import { previewOf } from './figures.ts'
import { Section } from './Section.tsx'

/** A value that no ciphertext holds as it is. */
export function ClearValue({ variable }: { variable: Variable }): ReactNode {
  const { preview, texts, shape, encoding } = variable
  const isCut = ((texts ?? preview)?.length ?? 0) < lengthOf(shape)
  return (
    <Section title="Values">
      {preview && <p className="mono">{previewOf(preview, shape, preview.length)}</p>}
      {texts && (
        <p className="mono">
          {texts.map((text) => `"${text}"`).join(', ')}
          {isCut && ', …'}
        </p>
      )}
      <p className="muted">
        This is {texts && 'text, as '}
        {describeShape(shape)}
        {encoding
          ? ', which the client encodes and encrypts'
          : !texts && ' that stays in the clear'}
        .{isCut && !texts && ' Make it an output to see every value.'}
      </p>
    </Section>
  )
}

/** How a query's input travels. */
export function Encoding({ variable: { encoding, texts } }: { variable: Variable }): ReactNode {
  return (
    <details className="inspector-section">
      <summary className="eyebrow">Encoding</summary>
      <p className="muted">
        {texts && 'Each text is hashed to 64 bits. '}The server gets each value as {encoding},
        encrypted. Select the line of the query, and then one of its <code>encrypt</code> calls, to
        see those slots.
      </p>
    </details>
  )
}
