import { useEffect, useRef, useState, type ReactNode } from 'react'
import uPlot from 'uplot'
import 'uplot/dist/uPlot.min.css'
import { formatBytes } from '../../src/model/figures.ts'
import { token } from '../editor/token.ts'
import { useTheme } from '../state/theme.ts'
import type { ChartData } from './chart-data.ts'
import { FIGURE_LOOKS, type Figure } from './figures.ts'

const PLOT_HEIGHT = 210
const LINE_HEIGHT = 17
const TILT_DEGREES = 40
const Y_AXIS_WIDTH = 58
/** Tilted labels need this much room each; more places than fit make the chart scroll. */
const NARROWEST_PLACE = 22

const colourOf = (style: number): string => (style === 0 ? '--accent' : `--published-${style}`)

const POWER_LABELS: Record<Figure, (power: number) => string> = {
  microseconds: (time) =>
    FIGURE_LOOKS.microseconds.format(time).replace(/[\d.]+/, (digits) => String(Number(digits))),
  error: (error) => error.toExponential(0).replace('+', ''),
  bytes: (bytes) => formatBytes(bytes).replace('.0', ''),
}

/** The powers of ten that enclose all values. */
function decades({ series, spreads }: ChartData): number[] {
  const values = [...series.flatMap((one) => one.values), ...spreads.flat()].filter(
    (x) => x !== null && x > 0,
  ) as number[]
  const exponents = values.length > 0 ? values.map(Math.log10) : [1]
  const low = Math.floor(Math.min(...exponents) - 0.05)
  const high = Math.ceil(Math.max(...exponents) + 0.05)
  return Array.from({ length: high - low + 1 }, (_, step) => Number(`1e${low + step}`))
}

function drawSpreads(plot: uPlot, { spreads }: ChartData): void {
  plot.ctx.fillStyle = `${token('--accent')}66`
  for (const [at, spread] of spreads.entries()) {
    if (!spread || spread[0] <= 0) continue
    const [bottom, top] = spread.map((time) => plot.valToPos(time, 'y', true))
    const width = 3 * devicePixelRatio
    plot.ctx.fillRect(plot.valToPos(at, 'x', true) - width / 2, top, width, bottom - top)
  }
}

interface Labels {
  texts: string[]
  degrees: number
  height: number
  /** How far they lean out to the left of the axis. */
  overhang: number
}

/** Level, a line to each part, where there is room; else tilted. */
function layOutLabels(ticks: string[], room: number, font: string): Labels {
  const ruler = new OffscreenCanvas(1, 1).getContext('2d')!
  ruler.font = font
  const widthOf = (text: string): number => ruler.measureText(text).width
  const parts = ticks.map((tick) => tick.split(', '))
  const place = Math.max(NARROWEST_PLACE, (room - Y_AXIS_WIDTH) / ticks.length)
  if (parts.flat().every((part) => widthOf(part) + 8 <= place)) {
    const height = 8 + LINE_HEIGHT * Math.max(...parts.map((lines) => lines.length))
    return { texts: parts.map((lines) => lines.join('\n')), degrees: 0, height, overhang: 0 }
  }
  const tilt = (TILT_DEGREES * Math.PI) / 180
  const reaches = ticks.map((tick, at) => widthOf(tick) * Math.cos(tilt) - at * NARROWEST_PLACE)
  return {
    texts: ticks,
    degrees: TILT_DEGREES,
    height: 20 + Math.max(...ticks.map(widthOf)) * Math.sin(tilt),
    overhang: Math.max(0, Math.max(...reaches) - Y_AXIS_WIDTH),
  }
}

function plotOptions(data: ChartData, room: number): uPlot.Options {
  const { ticks, series, figure } = data
  const font = `11px ${token('--font-text')}`
  const labels = layOutLabels(ticks, room, font)
  const powers = decades(data)
  const shown = powers.filter((_, at) => at % Math.ceil(powers.length / 9) === 0)
  const axis: uPlot.Axis = {
    stroke: token('--text-muted'),
    font,
    ticks: { show: false },
    grid: { stroke: token('--border'), width: 1 },
    gap: 6,
    filter: (_, splits) => splits,
  }
  return {
    width: Math.max(room, labels.overhang + Y_AXIS_WIDTH + NARROWEST_PLACE * ticks.length),
    height: PLOT_HEIGHT + labels.height,
    legend: { show: false },
    padding: [8, 4, 0, labels.overhang],
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: [-0.5, ticks.length - 0.5] },
      y: { distr: 3, range: () => [powers[0], powers[powers.length - 1]] },
    },
    axes: [
      {
        ...axis,
        size: labels.height,
        space: 1,
        rotate: labels.degrees,
        grid: { show: false },
        splits: () => [...ticks.keys()],
        values: () => labels.texts,
      },
      {
        ...axis,
        size: Y_AXIS_WIDTH,
        splits: () => shown,
        values: () => shown.map(POWER_LABELS[figure]),
      },
    ],
    series: [
      {},
      ...series.map(({ style }): uPlot.Series => {
        const stroke = token(colourOf(style))
        const look =
          style === 0 ? { size: 8, fill: stroke } : { size: 12, width: 1.5, fill: 'transparent' }
        return { stroke, paths: () => null, points: { show: true, ...look } }
      }),
    ],
    hooks: { drawAxes: [(plot): void => drawSpreads(plot, data)] },
  }
}

export function Chart({ data, label }: { data: ChartData; label: string }): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  const [hovered, setHovered] = useState<number | null>(null)
  const theme = useTheme((state) => state.theme)

  useEffect(() => {
    const element = host.current
    if (!element) return undefined
    let plot: uPlot | undefined
    let room = -1
    const draw = (): void => {
      if (element.clientWidth === room) return
      room = element.clientWidth
      const options = plotOptions(data, room)
      const setCursor = [({ cursor }: uPlot): void => setHovered(cursor.idx ?? null)]
      plot?.destroy()
      plot = new uPlot(
        { ...options, hooks: { ...options.hooks, setCursor } },
        [[...data.ticks.keys()], ...data.series.map(({ values }) => values)],
        element,
      )
      // The page must not jump between one drawing and the next.
      element.style.minHeight = `${options.height}px`
    }
    draw()
    const resizing = new ResizeObserver(() => requestAnimationFrame(() => room >= 0 && draw()))
    resizing.observe(element)
    return () => {
      room = -1
      resizing.disconnect()
      plot?.destroy()
    }
  }, [data, theme])

  const at = hovered !== null && hovered < data.names.length ? hovered : null
  return (
    <figure className="benchmark-chart" aria-label={label}>
      <div ref={host} className="benchmark-plot" />
      <figcaption className="muted small">
        {data.series.map(({ label: name, style, values }) => (
          <span key={name} className="chart-key" data-live={style === 0}>
            <i style={{ color: `var(${colourOf(style)})` }} />
            {name}
            {at !== null && values[at] !== null && (
              <b> {FIGURE_LOOKS[data.figure].format(values[at])}</b>
            )}
          </span>
        ))}
        {at !== null && <span>{data.names[at]}</span>}
      </figcaption>
    </figure>
  )
}
