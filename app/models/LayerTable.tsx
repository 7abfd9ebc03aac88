import { Laptop, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeRow, SIDE_LABELS, type Line } from '../../src/import/lines.ts'

/** A model as a column of layers, each with its shape and who computes it. */
export function LayerTable({ lines }: { lines: Line[] }): ReactNode {
  return (
    <div className="layer-table" tabIndex={0}>
      <table aria-label="Layers">
        <thead>
          <tr>
            {['Layer', 'Operator', 'Each row', 'Runs on', 'Weights'].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.name} data-side={line.side}>
              <th scope="row">
                <code>{line.name}</code>
              </th>
              <td>{line.operator}</td>
              <td>{describeRow(line)}</td>
              <td>
                <span className="row">
                  {line.side === 'server' ? <Server aria-hidden /> : <Laptop aria-hidden />}
                  {SIDE_LABELS[line.side]}
                </span>
              </td>
              <td>{line.weightCount > 0 && line.weightCount.toLocaleString('en-US')}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
