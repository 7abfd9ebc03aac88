import { formatError, formatSize, formatTime } from '../../src/labs/benchmarks/notation.ts'
import { isMeasured } from '../../src/labs/benchmarks/report.ts'
import type { Figures, Outline, Reference } from '../../src/labs/benchmarks/suite.ts'
import type { Results } from './state.ts'

export type Figure = keyof Figures

export const FIGURE_LOOKS: Record<Figure, { title: string; format: (x: number) => string }> = {
  microseconds: { title: 'Time', format: formatTime },
  error: { title: 'Relative error', format: formatError },
  bytes: { title: 'Size', format: formatSize },
}

export function formatFigure(figure: Figure, figures: Figures | undefined): string {
  const value = figures?.[figure]
  return value === undefined ? '' : FIGURE_LOOKS[figure].format(value)
}

export interface FigureColumns {
  figure: Figure
  /** Those that published this figure. */
  references: Reference[]
}

/** The figures that the suite has anything to show for. */
export function figuresOf({ references, groups }: Outline, results: Results): FigureColumns[] {
  const rows = groups.flatMap((group) => group.rows)
  const measured = [...results.values()].filter(isMeasured)
  return (Object.keys(FIGURE_LOOKS) as Figure[])
    .map((figure) => ({
      figure,
      references: references.filter(({ id }) =>
        rows.some((row) => row.published?.[id]?.[figure] !== undefined),
      ),
    }))
    .filter(
      ({ figure, references: publishers }) =>
        figure === 'microseconds' ||
        publishers.length > 0 ||
        measured.some((row) => row[figure] !== undefined),
    )
}
