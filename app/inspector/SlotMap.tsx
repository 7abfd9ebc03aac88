import { useEffect, useMemo, useRef, useState, type PointerEvent, type ReactNode } from 'react'
import { plural } from '../../src/model/figures.ts'
import { indicesBySlot } from '../../src/model/placement.ts'
import { describeShape, lengthOf } from '../../src/model/values.ts'
import type { StepDetail } from '../../src/session/protocol.ts'
import { placeOf } from '../outputs/places.ts'
import { Section } from './Section.tsx'

interface SlotMapProps {
  layout: NonNullable<StepDetail['layout']>
  slotCount: number
}

const FEWEST_COLUMNS = 32
/** From blue for the first value to orange for the last. */
const [FIRST_HUE, LAST_HUE] = [250, 50]

/** A square for each slot up to the last in use, coloured by which value it holds. */
export function SlotMap({ layout, slotCount }: SlotMapProps): ReactNode {
  const { shape, placement, part, parts } = layout
  const indices = useMemo(() => indicesBySlot(placement), [placement])
  const [pointed, setPointed] = useState<number | null>(null)
  const canvas = useRef<HTMLCanvasElement>(null)
  const length = lengthOf(shape)
  const columns = Math.max(FEWEST_COLUMNS, 2 ** Math.ceil(Math.log2(indices.length) / 2 + 1))
  const rows = Math.ceil(indices.length / columns)
  useEffect(() => {
    const context = canvas.current?.getContext('2d')
    if (!context) return
    context.clearRect(0, 0, columns, rows)
    indices.forEach((index, slot) => {
      if (index < 0) return
      const hue = FIRST_HUE + ((LAST_HUE - FIRST_HUE) * index) / Math.max(1, length - 1)
      context.fillStyle = `oklch(0.68 0.14 ${hue})`
      context.fillRect(slot % columns, Math.floor(slot / columns), 1, 1)
    })
  }, [indices, columns, rows, length])

  function point({ currentTarget, clientX, clientY }: PointerEvent): void {
    const { left, top, width } = currentTarget.getBoundingClientRect()
    const cell = (distance: number): number => Math.floor((distance * columns) / width)
    setPointed(cell(clientY - top) * columns + cell(clientX - left))
  }
  const used = indices.filter((index) => index >= 0)
  const distinct = new Set(used).size
  const held = pointed === null ? -1 : (indices.at(pointed) ?? -1)
  return (
    <Section title="Slot map">
      <canvas
        ref={canvas}
        className="slot-map"
        width={columns}
        height={rows}
        aria-hidden
        onPointerMove={point}
        onPointerLeave={() => setPointed(null)}
      />
      <p className="muted small">
        {pointed === null
          ? `A row is ${columns} slots. The first value is blue and the last is orange.`
          : `Slot ${pointed} holds ${held < 0 ? 'no value' : `value [${placeOf(held, shape)}]`}.`}
      </p>
      <p className="muted small">
        {parts > 1 ? `Part ${part + 1} of ${parts} holds` : 'It holds'} {plural(distinct, 'value')}{' '}
        of {describeShape(shape)}
        {used.length > distinct && ', with repeats,'} in {used.length} of {slotCount} slots.
      </p>
    </Section>
  )
}
