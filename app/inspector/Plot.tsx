import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react'
import uPlot from 'uplot'
import 'uplot/dist/uPlot.min.css'
import { token } from '../editor/token.ts'
import { useTheme } from '../state/theme.ts'

export interface Series {
  label: string
  /** Null leaves a gap. */
  values: (number | null)[]
  /** The name of a colour token. */
  colour: string
  mark: 'line' | 'dashes' | 'dots' | 'rings' | 'bars'
}

export interface PlotData {
  x: number[]
  series: Series[]
  /** Whether x counts things, and so has no ticks between whole numbers. */
  counted: boolean
  /** A stretch of x to shade. */
  band?: { ends: [number, number]; colour: string }
  /** The text of a tick on x. */
  xLabel?: (x: number) => string
  yLabel?: (y: number) => string
}

interface PlotProps {
  /** A new object draws the plot anew. */
  data: PlotData
  height: number
  /** What the plot shows, for a screen reader. */
  label: string
  /** Shown below the plot while the pointer is elsewhere. The default is a legend. */
  caption?: ReactNode
  describe: (index: number) => string
  onPick?: (index: number) => void
}

const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((ten) => [ten, 2 * ten, 5 * ten])

function formatTick(value: number): string {
  const size = Math.abs(value)
  const short = Number(value.toPrecision(4))
  return size !== 0 && (size < 1e-2 || size >= 1e5)
    ? short.toExponential().replace('+', '')
    : String(short)
}

function seriesOptions({ colour, mark }: Series): uPlot.Series {
  const stroke = token(colour)
  switch (mark) {
    case 'bars':
      return {
        fill: stroke,
        width: 0,
        points: { show: false },
        paths: uPlot.paths.bars?.({ size: [0.72, 22, 1] }),
      }
    case 'dots':
      return { stroke, paths: () => null, points: { show: true, size: 5, fill: stroke } }
    case 'rings':
      return {
        stroke,
        paths: () => null,
        points: { show: true, size: 10, width: 1.25, fill: token('--surface') },
      }
    case 'line':
      return { stroke, width: 1.25, points: { show: false } }
    case 'dashes':
      return { stroke, width: 2.5, dash: [4, 5], points: { show: false } }
  }
}

function plotOptions({
  x,
  series,
  counted,
  band,
  xLabel = formatTick,
  yLabel = formatTick,
}: PlotData): Partial<uPlot.Options> {
  const axis: uPlot.Axis = {
    stroke: token('--text-muted'),
    font: `11px ${token('--font-text')}`,
    ticks: { show: false },
    grid: { stroke: token('--border'), width: 1 },
    gap: 4,
  }
  const margin = counted ? Math.max(0.5, x.length / 100) : 0
  const hasBars = series.some(({ mark }) => mark === 'bars')
  const shadeBand = (plot: uPlot): void => {
    if (!band) return
    const [left, right] = band.ends.map((end) => plot.valToPos(end, 'x', true))
    plot.ctx.fillStyle = `${token(band.colour)}24`
    plot.ctx.fillRect(left, plot.bbox.top, right - left, plot.bbox.height)
  }
  return {
    legend: { show: false },
    padding: [8, 10, 0, 0],
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: [x[0] - margin, x[x.length - 1] + margin] },
      y: hasBars ? { range: (_, low, high) => [Math.min(0, low), high > 0 ? high * 1.05 : 1] } : {},
    },
    axes: [
      {
        ...axis,
        size: 20,
        grid: { show: false },
        space: counted ? 28 : 50,
        values: (_, ticks) =>
          ticks.map(xLabel).map((text, i, all) => (text === all[i - 1] ? '' : text)),
        ...(counted && { incrs: WHOLE_STEPS }),
      },
      { ...axis, size: 46, space: 22, values: (_, ticks) => ticks.map(yLabel) },
    ],
    series: [{}, ...series.map(seriesOptions)],
    hooks: { drawClear: [shadeBand] },
  }
}

export function Plot({ data, height, label, caption, describe, onPick }: PlotProps): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  const [hovered, setHovered] = useState<number | null>(null)
  const theme = useTheme((state) => state.theme)
  const pick = useEffectEvent((index: number) => onPick?.(index))

  useEffect(() => {
    const element = host.current
    if (!element) return undefined
    const options = plotOptions(data)
    const setCursor = [({ cursor }: uPlot): void => setHovered(cursor.idx ?? null)]
    const plot = new uPlot(
      {
        series: [],
        ...options,
        hooks: { ...options.hooks, setCursor },
        width: element.clientWidth,
        height,
      },
      [
        data.x,
        ...data.series.map(({ values }) => values.map((y) => (Number.isFinite(y) ? y : null))),
      ],
      element,
    )
    plot.over.addEventListener('pointerup', ({ offsetX }) => pick(plot.posToIdx(offsetX)))
    const resizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height }))
    resizing.observe(element)
    return () => {
      resizing.disconnect()
      plot.destroy()
    }
  }, [data, height, theme])

  const legend = data.series.map(({ label: name, colour, mark }) => (
    <span key={name} className="plot-key" data-mark={mark}>
      <i style={{ color: `var(${colour})` }} />
      {name}
    </span>
  ))
  return (
    <figure className="plot" aria-label={label} data-pickable={onPick !== undefined}>
      <div ref={host} className="plot-area" style={{ height }} />
      <figcaption className="muted small clip">
        {hovered !== null && hovered < data.x.length ? describe(hovered) : (caption ?? legend)}
      </figcaption>
    </figure>
  )
}
