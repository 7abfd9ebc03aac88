import {
  FolderDown,
  Laptop,
  Server,
  ShieldCheck,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react'
import { useCallback, type ReactNode } from 'react'
import {
  formatSeconds,
  type Message,
  type Party,
  type Protocol,
} from '../../src/emit/halves/protocol.ts'
import { formatBytes, plural } from '../../src/model/figures.ts'
import type { Source } from '../../src/session/protocol.ts'
import { Button } from '../ui/Button.tsx'
import { Field } from '../ui/Field.tsx'
import { Select } from '../ui/Select.tsx'
import { describeProtocol } from '../worker/coder.ts'
import { isFailure } from '../worker/connection.ts'
import {
  chooseTarget,
  downloadProject,
  TARGET_OPTIONS,
  targetOf,
  useDeployment,
} from './deployment.ts'
import { NoCode } from './NoCode.tsx'
import { Lines, SequenceDiagram } from './SequenceDiagram.tsx'
import { useAnswer } from './useAnswer.ts'
import './code.css'
import './protocol.css'

const HALVES: Record<Message['from'], { title: string; Icon: LucideIcon }> = {
  client: { title: 'Client', Icon: Laptop },
  server: { title: 'Server', Icon: Server },
}
const SIDES = ['client', 'server'] as const

/** What it would mean to run the program as a client and a server. */
export function ProtocolPanel(): ReactNode {
  const choices = useDeployment()
  const [target, serverTarget] = SIDES.map((side) => targetOf(choices, side))
  const ask = useCallback(
    (source: Source) => describeProtocol(source, { target, serverTarget }),
    [target, serverTarget],
  )
  const { answer, pending } = useAnswer(ask)
  const refusing = answer && 'side' in answer ? answer.side : undefined

  return (
    <div className="protocol">
      <div className="protocol-sides">
        {SIDES.map((side) => {
          const { title, Icon } = HALVES[side]
          const label = (
            <span className="row">
              <Icon aria-hidden />
              {title}
            </span>
          )
          return (
            <Field key={side} label={label}>
              {(id) => (
                <Select
                  id={id}
                  value={targetOf(choices, side)}
                  options={TARGET_OPTIONS}
                  onChange={(chosen) => chooseTarget(side, chosen)}
                />
              )}
            </Field>
          )
        })}
        <Button
          icon={FolderDown}
          disabled={pending || !answer || !('protocol' in answer)}
          onClick={() => void downloadProject(true)}
        >
          Download client and server
        </Button>
      </div>
      {answer &&
        (isFailure(answer) || !answer.ok ? (
          <NoCode
            problem={answer}
            stale={pending}
            onChoose={(able) => chooseTarget(refusing ?? 'client', able)}
          />
        ) : (
          <Story protocol={answer.protocol} stale={pending} />
        ))}
    </div>
  )
}

function Story({ protocol, stale }: { protocol: Protocol; stale: boolean }): ReactNode {
  const parties = (title: string, what: keyof Party): ReactNode => (
    <div className="protocol-sides">
      {SIDES.map((side) => (
        <section key={side} aria-label={`${HALVES[side].title} ${title}`}>
          <h3 className="eyebrow">
            {HALVES[side].title} {title}
          </h3>
          <ul>
            {protocol[side][what].map((item) => (
              <li key={item}>{item}</li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  )
  return (
    <div className="protocol-story" data-stale={stale}>
      <Traffic protocol={protocol} />
      <SequenceDiagram protocol={protocol} />
      {protocol.guards.length > 0 && (
        <section className="stack protocol-section" aria-label="Guards">
          <h3 className="eyebrow">Guards</h3>
          <p className="muted">When one fails, the client raises an error and gives no outputs.</p>
          {protocol.guards.map(({ line, checks, shows }, index) => (
            <div key={index} className="protocol-remark">
              <ShieldCheck aria-hidden />
              <p>
                <Lines lines={[line]} />: {checks} <span className="muted">{shows}</span>
              </p>
            </div>
          ))}
        </section>
      )}
      {parties('holds', 'holds')}
      {parties('can learn', 'learns')}
      <section className="stack protocol-section" aria-label="Before you deploy">
        <h3 className="eyebrow">Before you deploy</h3>
        {protocol.warnings.map(({ title, text }) => (
          <div key={title} className="protocol-remark protocol-warning">
            <TriangleAlert aria-hidden />
            <p>
              <strong>{title}.</strong> {text}
            </p>
          </div>
        ))}
      </section>
    </div>
  )
}

function Traffic({ protocol: { total, timings, keys } }: { protocol: Protocol }): ReactNode {
  return (
    <section className="protocol-traffic" aria-label="Time on the line">
      <p>
        A request is <strong>{plural(total.trips, 'trip')}</strong>, with{' '}
        <strong>{formatBytes(total.sent)}</strong> to the server and{' '}
        <strong>{formatBytes(total.received)}</strong> back.
      </p>
      <table>
        <thead className="small muted">
          <tr>
            <th scope="col">Time without computing</th>
            {keys && <th scope="col">Keys, once</th>}
            <th scope="col">A request</th>
          </tr>
        </thead>
        <tbody>
          {timings.map((timing) => (
            <tr key={timing.line}>
              <th scope="row">
                {timing.line} <span className="small muted">{timing.speed}</span>
              </th>
              {timing.keys !== null && <td>{formatSeconds(timing.keys)}</td>}
              <td>{formatSeconds(timing.request)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  )
}
