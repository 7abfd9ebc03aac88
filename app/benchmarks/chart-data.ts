// Which rows a chart shows, and their figures.
import { isMeasured } from '../../src/labs/benchmarks/report.ts'
import { rowKey } from '../../src/labs/benchmarks/selection.ts'
import type { Outline } from '../../src/labs/benchmarks/suite.ts'
import type { Figure, FigureColumns } from './figures.ts'
import type { Results } from './state.ts'

/** One operation under all parameters, or all operations under one set. */
export interface Cut {
  by: 'operation' | 'parameters'
  name: string
}

interface ChartSeries {
  label: string
  /** 0 for this machine; a reference keeps its number in every chart of the suite. */
  style: number
  values: (number | null)[]
}

export interface ChartData {
  figure: Figure
  /** The short and the full name of each place on x. */
  ticks: string[]
  names: string[]
  series: ChartSeries[]
  /** The quartiles of this machine's times. */
  spreads: ([number, number] | null)[]
}

/** The names that a cut may have: those with a figure to show, or for times, all. */
export function cutNames(
  suite: Outline,
  results: Results,
  columns: FigureColumns,
  by: Cut['by'],
): string[] {
  const names = suite.groups.flatMap(({ parameters, rows }) =>
    by === 'parameters' ? [parameters] : rows.map(({ operation }) => operation),
  )
  return [...new Set(names)].filter(
    (name) => chartData(suite, results, columns, { by, name }).ticks.length > 0,
  )
}

export function chartData(
  suite: Outline,
  results: Results,
  { figure, references }: FigureColumns,
  { by, name }: Cut,
): ChartData {
  const places = suite.groups
    .flatMap(({ parameters, rows }) => rows.map((row) => ({ parameters, ...row })))
    .filter((row) => row[by] === name)
    .map((row) => {
      const result = results.get(rowKey(row))
      // The time of a call that gave a wrong value is not one to compare.
      const live = result && isMeasured(result) && result.verdict !== 'wrong' ? result : undefined
      const figures = [live, ...references.map(({ id }) => row.published?.[id])]
      // A logarithmic axis has no zero.
      return { row, live, values: figures.map((other) => other?.[figure] || null) }
    })
    .filter(({ values }) => figure === 'microseconds' || values.some((value) => value !== null))

  const names = places.map(({ row }) => (by === 'operation' ? row.parameters : row.operation))
  const heads = names.map((full) => full.split(',')[0])
  const series = [
    { label: 'This machine', style: 0 },
    ...references.map((reference) => ({
      label: `${reference.label} (published)`,
      style: 1 + suite.references.indexOf(reference),
    })),
  ]
  return {
    figure,
    names,
    ticks:
      new Set(heads).size === names.length
        ? heads
        : names.map((full, at) => shortened(full, at, names)),
    series: series.map((one, column) => ({
      ...one,
      values: places.map(({ values }) => values[column]),
    })),
    spreads: places.map(({ live }) => (figure === 'microseconds' && live ? live.spread : null)),
  }
}

/** The first part of a name, and those that tell it from the others with that first part. */
function shortened(name: string, at: number, names: string[]): string {
  const [head, ...rest] = name.split(', ')
  const kin = names.filter((other, place) => place !== at && other.split(', ')[0] === head)
  return [head, ...rest.filter((part) => kin.some((other) => !other.includes(part)))].join(', ')
}
