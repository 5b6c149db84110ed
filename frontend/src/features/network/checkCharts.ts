import type { LineSeriesOption } from "echarts";

import type { Schemas } from "../../api/client";
import type { ChartOption } from "../../components/chart/Chart";
import { scatterOption } from "../../components/chart/scatter";
import { nodeLabel } from "../../components/graph/labels";
import type { Palette } from "../../components/palette";

export type Validation = Schemas["Validation"];
export type Accuracy = Schemas["Accuracy"];

export interface CheckChart {
  title: string;
  option: ChartOption;
}

/** The network and the regression that it is set beside, by name. */
export function contenders(result: Validation): [string, Accuracy][] {
  const regression = result.states.length > 0 ? "Logistic regression" : "Least squares";
  return [
    ["Network", result],
    [regression, result.baseline],
  ];
}

export function checkCharts(result: Validation, palette: Palette): CheckChart[] {
  const both = contenders(result).map(([name, accuracy], place) => ({
    accuracy,
    look: { name, color: palette.series[place], z: 3 - place },
  }));
  const diagonal = (low: number, high: number): LineSeriesOption => ({
    type: "line",
    symbol: "none",
    lineStyle: { color: palette.muted, type: "dashed", width: 1 },
    data: [low, high].map((end) => [end, end]),
  });
  if (result.state === null) {
    const actual = (result.points ?? []).map(([value]) => value);
    const target = nodeLabel(result.target);
    const option = scatterOption({ name: `Actual ${target}` }, { name: "Predicted" }, [
      ...both.map(({ accuracy, look }) => ({
        ...look,
        type: "scatter" as const,
        symbolSize: 4,
        itemStyle: { opacity: 0.5 },
        data: accuracy.points ?? [],
      })),
      diagonal(Math.min(...actual), Math.max(...actual)),
    ]);
    return [{ title: "Predicted against actual", option }];
  }
  const shares = (
    x: string,
    y: string,
    line: (accuracy: Accuracy) => LineSeriesOption,
  ): ChartOption =>
    scatterOption({ name: x, shares: true }, { name: y, shares: true }, [
      ...both.map(({ accuracy, look }) => ({ ...look, type: "line" as const, ...line(accuracy) })),
      diagonal(0, 1),
    ]);
  const state = `${nodeLabel(result.target)} = ${nodeLabel(result.state)}`;
  return [
    {
      title: `ROC curve for ${state}`,
      option: shares("False positives", "True positives", ({ roc }) => ({
        symbol: "none",
        data: roc ?? [],
      })),
    },
    {
      title: `Calibration for ${state}`,
      option: shares("Predicted", "Observed", ({ calibration }) => ({
        symbol: "circle",
        data: (calibration ?? []).map(({ predicted, observed }) => [predicted, observed]),
      })),
    },
  ];
}
