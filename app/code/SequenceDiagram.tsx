import { Eye, Repeat } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  formatLines,
  type Exchange,
  type Message,
  type Protocol,
} from '../../src/emit/halves/protocol.ts'
import { formatBytes } from '../../src/model/figures.ts'
import { select } from '../state/view.ts'

const MOST_ITEMS = 6

const exactly = (bytes: number): string => `${bytes.toLocaleString('en')} bytes`

/** Time runs downwards, between the client's line on the left and the server's on the right. */
export function SequenceDiagram({ protocol }: { protocol: Protocol }): ReactNode {
  const { keys, passages, finalLines } = protocol
  return (
    <section className="sequence" aria-label="What crosses the wire">
      <p className="sequence-heads eyebrow" aria-hidden>
        <span>Client</span>
        <span>Server</span>
      </p>
      <ol className="plain-list sequence-lines">
        {keys && <Arrow message={keys} badge="once" />}
        {passages.map(({ times, exchanges }, index) => {
          const turns = exchanges.map((exchange, i) => <Turns key={i} exchange={exchange} />)
          if (times === 1) return turns
          return (
            <li key={index} className="sequence-loop">
              <p className="row sequence-times">
                <Repeat aria-hidden />
                {times} times
              </p>
              <ol className="plain-list">{turns}</ol>
            </li>
          )
        })}
        {finalLines.length > 0 && (
          <Note side="client">
            Computes <Lines lines={finalLines} /> in the clear
          </Note>
        )}
      </ol>
    </section>
  )
}

function Turns({ exchange }: { exchange: Exchange }): ReactNode {
  const { clientLines, request, serverLines, keptBytes, response, seen } = exchange
  return (
    <>
      {clientLines.length > 0 && (
        <Note side="client">
          Computes <Lines lines={clientLines} /> in the clear
        </Note>
      )}
      <Arrow message={request} />
      <Note side="server">
        {serverLines.length > 0 ? (
          <>
            Computes <Lines lines={serverLines} /> on ciphertexts
          </>
        ) : (
          'Passes ciphertexts on'
        )}
        {keptBytes > 0 && (
          <span className="small muted" title={exactly(keptBytes)}>
            Holds {formatBytes(keptBytes)} until the next message
          </span>
        )}
      </Note>
      <Arrow message={response} />
      {seen.length > 0 && (
        <Note side="client">
          <Eye aria-hidden /> Sees {seen.join(', ')}
        </Note>
      )}
    </>
  )
}

function Note({ side, children }: { side: Message['from']; children: ReactNode }): ReactNode {
  return (
    <li className="sequence-note" data-side={side}>
      <span className="visually-hidden">The {side}: </span>
      {children}
    </li>
  )
}

export function Lines({ lines }: { lines: number[] }): ReactNode {
  return (
    <button
      type="button"
      className="sequence-link"
      title="Show in the program"
      onClick={() => select(lines[0])}
    >
      {formatLines(lines)}
    </button>
  )
}

function Arrow({ message, badge }: { message: Message; badge?: string }): ReactNode {
  const { title, from, items, bytes } = message
  return (
    <li className="sequence-message" data-from={from}>
      <p className="row">
        <strong>{title}</strong>
        <span className="visually-hidden">from the {from},</span>
        {badge && <span className="badge">{badge}</span>}
        <strong className="sequence-size" title={exactly(bytes)}>
          {formatBytes(bytes)}
        </strong>
      </p>
      <div className="sequence-arrow" />
      <ul className="plain-list small muted">
        {items.length === 0 && <li>This program needs none.</li>}
        {items.slice(0, MOST_ITEMS).map(({ name, detail, bytes: own, unreducedBytes }) => (
          <li key={name} className="row">
            <span className="grow">
              {name}: {detail}
            </span>
            <span className="sequence-size" title={exactly(own)}>
              {formatBytes(own)}
              {unreducedBytes > own && ` of ${formatBytes(unreducedBytes)}`}
            </span>
          </li>
        ))}
        {items.length > MOST_ITEMS && <li>and {items.length - MOST_ITEMS} more</li>}
      </ul>
    </li>
  )
}
