import type { Factor } from "./cells";
import type { Cell } from "./queries";

export const HEAT_FIGURES = {
  mean: { title: "Mean score", digits: 1 },
  best: { title: "Best score", digits: 1 },
  success_rate: { title: "Success rate", digits: 2 },
  evaluations: { title: "Evaluations", digits: 0 },
  factor_evaluations: { title: "Factor evaluations", digits: 0 },
  seconds: { title: "Seconds", digits: 3 },
} as const;

export type HeatFigure = keyof typeof HEAT_FIGURES;

export type Tile = [column: number, row: number, value: number];

/** The figure for each pair of levels, over all finished runs of the cells that have that pair. */
export function heatTiles(
  cells: readonly Pick<Cell, "levels" | "scores" | "figures">[],
  [columns, rows]: [Factor, Factor],
  figure: HeatFigure,
): Tile[] {
  return columns.levels.flatMap((across, column) =>
    rows.levels.flatMap((down, row): Tile[] => {
      const values = cells.flatMap(({ levels, scores, figures }) =>
        figures && levels[columns.name] === across && levels[rows.name] === down
          ? scores.map(() => figures[figure])
          : [],
      );
      if (values.length === 0) return [];
      const mean = values.reduce((sum, value) => sum + value) / values.length;
      return [[column, row, figure === "best" ? Math.max(...values) : mean]];
    }),
  );
}
