import type { ReactNode } from 'react'
import { range } from '../../src/labs/ring/integers.ts'
import type { Ring } from '../../src/labs/ring/ring.ts'
import { power } from './notation.ts'

/** Beyond this index the labels would touch. */
const LARGEST_WHEEL = 32
const RADIUS = 78

/** The m powers of ω around a circle. With `k`, an arrow shows where each slot's value goes. */
export function RootWheel({ ring, k }: { ring: Ring; k?: number }): ReactNode {
  const { m, units, slotOf } = ring
  if (m > LARGEST_WHEEL) return null
  const at = (i: number, radius: number): { x: number; y: number } => ({
    x: radius * Math.cos((2 * Math.PI * i) / m),
    y: -radius * Math.sin((2 * Math.PI * i) / m),
  })
  const arrows = k === undefined ? [] : units.map((to) => [(to * k) % m, to])
  return (
    <figure className="ring-wheel">
      <svg viewBox="-110 -106 220 212" aria-hidden>
        <marker
          id="ring-arrow"
          viewBox="0 0 6 6"
          refX="5"
          refY="3"
          markerWidth="6"
          markerHeight="6"
          orient="auto"
        >
          <path d="M0 0L6 3L0 6z" />
        </marker>
        <circle r={RADIUS} />
        {arrows
          .filter(([from, to]) => from !== to)
          .map(([from, to]) => {
            const [start, end] = [at(from, RADIUS - 6), at(to, RADIUS - 6)]
            const bend = `${(start.x + end.x) / 3} ${(start.y + end.y) / 3}`
            return (
              <path
                key={to}
                className="arrow"
                d={`M${start.x} ${start.y}Q${bend} ${end.x} ${end.y}`}
              />
            )
          })}
        {range(m).map((i) => (
          <g key={i} data-slot={slotOf[i] >= 0}>
            <circle cx={at(i, RADIUS).x} cy={at(i, RADIUS).y} r={slotOf[i] >= 0 ? 4.5 : 2.5} />
            <text {...at(i, RADIUS + 18)}>{power('ω', i)}</text>
          </g>
        ))}
      </svg>
      <figcaption className="muted small">
        {k === undefined
          ? 'The powers of ω. The filled ones are the roots of Φ, and each is a slot.'
          : 'Each arrow carries a value to its new slot.'}
      </figcaption>
    </figure>
  )
}
