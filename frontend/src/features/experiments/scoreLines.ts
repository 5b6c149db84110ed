import type { LineSeriesOption } from "echarts";

import type { ChartOption } from "../../components/chart/Chart";
import { formatCompact, formatNumber, formatScore } from "../../components/format";
import type { Palette } from "../../components/palette";
import { X_AXES, xAxisOption, type XAxis } from "../search/axes";
import { gapTo, SMALLEST_GAP } from "../search/curves";

/** The best score so far against its cost, of one run or as the median of several. */
export interface ScoreLine {
  label: string;
  costs: number[];
  scores: number[];
  /** The two edges of a band round the line. */
  band?: [number[], number[]];
  /** What the gap view measures from. */
  best: number;
}

export interface ScoreView {
  axis: XAxis;
  gap: boolean;
  logCosts: boolean;
  /** Of the plot, in pixels. */
  width: number;
  /** A level to draw across the plot. */
  mark: { label: string; score: number } | null;
}

// With colour, these tell eight lines apart in grey print too.
const DASHES = ["solid", "solid", "solid", [8, 3], [8, 3], [8, 3], [2, 2], [2, 2]] as const;
const SMALLEST_COST = 1e-4;

export function scoreAxis(): object {
  return {
    type: "value",
    scale: true,
    axisLabel: {
      formatter: (value: number) => formatNumber(value, Number.isInteger(value) ? 0 : 2),
    },
  };
}

/** The legend wraps instead of scrolling, so that a saved picture names every line. */
export function legendHeight(lines: readonly ScoreLine[], { mark, width }: ScoreView): number {
  let [rows, used] = [1, 0];
  for (const { label } of mark ? [...lines, mark] : lines) {
    const needed = 44 + 5.8 * label.length;
    if (used > 0 && used + needed > width) [rows, used] = [rows + 1, 0];
    used += needed;
  }
  return 12 + 22 * rows;
}

export function scoreLinesOption(
  lines: ScoreLine[],
  view: ScoreView,
  palette: Palette,
): ChartOption {
  const { axis, gap, logCosts, mark } = view;
  const across = (cost: number): number => (logCosts ? Math.max(cost, SMALLEST_COST) : cost);
  const up = (score: number, best: number): number =>
    gap ? gapTo(Math.max(best, mark?.score ?? best), score) : score;

  const series = lines.flatMap(
    ({ label, costs, scores, band, best }, place): LineSeriesOption[] => {
      const shared = {
        type: "line",
        name: label,
        step: "end",
        color: palette.series[place],
        silent: true,
      } as const;
      const points = (heights: number[]): number[][] =>
        costs.map((cost, index) => [across(cost), heights[index] ?? NaN]);
      const line: LineSeriesOption = {
        ...shared,
        data: points(scores.map((score) => up(score, best))),
        showSymbol: costs.length < 3,
        symbol: "circle",
        symbolSize: 7,
        lineStyle: { width: 2, type: DASHES[place] as "solid" },
        z: 3,
      };
      if (!band) return [line];
      // ECharts draws a band as an unseen line with its thickness stacked on top.
      const [floor = [], ceiling = []] = (gap ? band.toReversed() : band).map((edge) =>
        edge.map((score) => up(score, best)),
      );
      const edge = {
        ...shared,
        stack: label,
        stackStrategy: "all",
        symbol: "none",
        lineStyle: { opacity: 0 },
      } as const;
      const thickness = ceiling.map((height, index) => height - (floor[index] ?? height) + 1e-9);
      return [
        line,
        { ...edge, data: points(floor) },
        { ...edge, data: points(thickness), areaStyle: { opacity: 0.16 } },
      ];
    },
  );
  const costs = lines.flatMap((line) => line.costs.map(across));
  if (mark && costs.length > 0) {
    const height = up(mark.score, Math.max(...lines.map(({ best }) => best)));
    series.push({
      type: "line",
      name: mark.label,
      color: palette.text,
      symbol: "none",
      silent: true,
      lineStyle: { type: "dashed", width: 1 },
      data: [Math.min(...costs), Math.max(...costs)].map((cost) => [cost, height]),
    });
  }

  const gapAxis = {
    type: "log",
    axisLabel: {
      formatter: (value: number) => (value <= SMALLEST_GAP ? `≤ ${value}` : formatCompact(value)),
    },
  };
  return {
    grid: {
      left: 4,
      right: 16,
      top: 24,
      bottom: legendHeight(lines, view),
      outerBoundsMode: "same",
      outerBoundsContain: "all",
    },
    legend: { bottom: 0, itemGap: 10, itemStyle: { opacity: 0 }, itemWidth: 26 },
    tooltip: {
      trigger: "axis",
      formatter(hovered) {
        const [cost = 0] = ([hovered].flat()[0]?.value ?? []) as number[];
        return [`${X_AXES[axis]}: ${formatCompact(cost)}`, ...wordScoresAt(lines, cost)].join("\n");
      },
    },
    xAxis: { ...xAxisOption(axis), ...(logCosts && { type: "log" }) },
    yAxis: {
      ...(gap ? gapAxis : scoreAxis()),
      name: gap ? "Gap to best" : "Score",
      nameLocation: "middle",
    },
    series,
  };
}

export function wordScoresAt(lines: readonly ScoreLine[], cost: number): string[] {
  return lines.flatMap(({ label, costs, scores }) => {
    const score = scores[costs.findLastIndex((each) => each <= cost)];
    return score === undefined ? [] : `${label}: ${formatScore(score)}`;
  });
}
