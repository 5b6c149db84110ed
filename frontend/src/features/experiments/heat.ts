import type { Factor } from "./cells";
import type { Cell, Measure } from "./queries";

type Figures = NonNullable<Cell["figures"]>;

export interface HeatFigure {
  name: "mean" | "best" | "success_rate";
  title: string;
  digits: number;
  read: (figures: Figures) => number | undefined;
}

export function heatFigures(measure: Measure): [HeatFigure, ...HeatFigure[]] {
  const mean: HeatFigure = {
    name: "mean",
    title: `Mean ${measure.noun}`,
    digits: measure.name === "score" ? 1 : measure.digits,
    read: ({ measures }) => measures[measure.name]?.mean,
  };
  const best: HeatFigure = { name: "best", title: "Best score", digits: 1, read: (f) => f.best };
  return [
    mean,
    ...(measure.name === "score" ? [best] : []),
    { name: "success_rate", title: "Success rate", digits: 2, read: (f) => f.success_rate },
  ];
}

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
          ? scores.flatMap(() => figure.read(figures) ?? [])
          : [],
      );
      if (values.length === 0) return [];
      const mean = values.reduce((sum, value) => sum + value) / values.length;
      return [[column, row, figure.name === "best" ? Math.max(...values) : mean]];
    }),
  );
}
