/** What all plots of several lines share: their dashes, and a legend that wraps below them. */

import type { ChartOption } from "../../components/chart/Chart";
import { PICTURE_FONT } from "../../components/palette";

// With colour, these tell eight lines apart in grey print too.
const DASHES = ["solid", "solid", "solid", [8, 3], [8, 3], [8, 3], [2, 2], [2, 2]] as const;
export const MOST_LINES = DASHES.length;

export const LEGEND = { bottom: 0, itemGap: 10, itemStyle: { opacity: 0 }, itemWidth: 26 };
const LEGEND_ROW = 21;
const SAMPLE_WIDTH = LEGEND.itemWidth + LEGEND.itemGap + 5;

export function dashOf(place: number): "solid" {
  return DASHES[place % MOST_LINES] as "solid";
}

/** The legend wraps instead of scrolling, so that a saved picture names every line. */
export function legendHeight(lines: readonly { label: string }[], width: number): number {
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  if (ruler) ruler.font = `11px ${PICTURE_FONT}`;
  let [rows, used] = [1, 0];
  for (const { label } of lines) {
    const needed = SAMPLE_WIDTH + (ruler?.measureText(label).width ?? 0);
    if (used > 0 && used + needed > width) [rows, used] = [rows + 1, 0];
    used += needed;
  }
  return 6 + LEGEND_ROW * rows;
}

export function plotGrid(legend: number): ChartOption["grid"] {
  return {
    left: 4,
    right: 16,
    top: 24,
    bottom: legend,
    outerBoundsMode: "same",
    outerBoundsContain: "all",
  };
}
