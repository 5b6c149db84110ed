import { searchLabel } from "./cells";
import type { Line } from "./LinePlot";
import type { Cell } from "./queries";

type Measured = Pick<Cell, "levels" | "search" | "figures">;

/** For each network that was sampled at several sizes, each search's mean against the rows. */
export function rowLines(cells: readonly Measured[], measure: string): Map<string, Line[]> {
  const sampled = cells.filter(({ levels }) => levels.rows);
  const plots = new Map<string, Line[]>();
  for (const [network = "", ofNetwork] of Map.groupBy(sampled, ({ levels }) => levels.data)) {
    const lines = [...Map.groupBy(ofNetwork, searchLabel)].map(([label, ofSearch]) => ({
      label,
      points: ofSearch
        .flatMap(({ levels, figures }): Line["points"] => {
          const mean = figures?.measures[measure]?.mean;
          return mean === undefined ? [] : [[Number(levels.rows), mean]];
        })
        .toSorted(([a], [b]) => a - b),
    }));
    if (lines.some(({ points }) => points.length > 1)) plots.set(network, lines);
  }
  return plots;
}
