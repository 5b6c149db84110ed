import { NativeSelect } from "@mantine/core";
import type { ReactElement } from "react";

import { Chart, type ChartOption } from "../../components/chart/Chart";
import { EmptyState } from "../../components/EmptyState";
import { formatNumber } from "../../components/format";
import { usePalette, type Palette } from "../../components/palette";
import { Panel } from "../../components/Panel";
import { useUrlState } from "../../components/useUrlState";
import { mostLevelsFirst, type Factor } from "./cells";
import { heatFigures, heatTiles, type HeatFigure, type Tile } from "./heat";
import type { TabProps } from "./useSelection";
import { useWidth } from "./useWidth";

const LABEL_WIDTH = 75;

export function HeatMap({ experiment, selection: { cells, varying } }: TabProps): ReactElement {
  const palette = usePalette();
  const { ref, width } = useWidth();
  const [wanted, setFigure] = useUrlState("heat");
  const figures = heatFigures(experiment.measure);
  const figure = figures.find(({ name }) => name === wanted) ?? figures[0];
  const [across, setAcross] = useUrlState("across");
  const [down, setDown] = useUrlState("down");
  const factors = mostLevelsFirst(varying);
  const columns = factors.find(({ name }) => name === across) ?? factors[0];
  const others = factors.filter((factor) => factor !== columns);
  const rows = others.find(({ name }) => name === down) ?? others[0];
  if (!columns || !rows) {
    return (
      <Panel title="Heat map">
        <EmptyState title="A heat map needs two things that vary">
          Give two options, or the algorithm and one option, several values each.
        </EmptyState>
      </Panel>
    );
  }

  const select = (
    label: string,
    value: string,
    change: (name: string) => void,
    data: { name: string; title: string }[],
  ): ReactElement => (
    <NativeSelect
      size="xs"
      label={label}
      value={value}
      onChange={(event) => change(event.currentTarget.value)}
      data={data.map(({ name, title }) => ({ value: name, label: title }))}
    />
  );
  const tiles = heatTiles(cells, [columns, rows], figure);
  const labelled = width > LABEL_WIDTH * (columns.levels.length + 1);
  const name = `${figure.title} by ${columns.title.toLowerCase()} and ${rows.title.toLowerCase()}`;
  return (
    <Panel
      title="Heat map"
      description="A tile pools the runs that have both its values."
      actions={
        <>
          {select("Colour", figure.name, setFigure, figures)}
          {select("Across", columns.name, setAcross, factors)}
          {select("Down", rows.name, setDown, others)}
        </>
      }
    >
      <div ref={ref}>
        {tiles.length > 0 ? (
          <Chart
            option={heatOption(tiles, [columns, rows], figure, labelled, palette)}
            label={name}
            fileName={name}
            height={110 + 36 * rows.levels.length}
          />
        ) : (
          <EmptyState title="No tiles yet">No finished run has a value for both.</EmptyState>
        )}
      </div>
    </Panel>
  );
}

function heatOption(
  tiles: Tile[],
  [columns, rows]: [Factor, Factor],
  figure: HeatFigure,
  labelled: boolean,
  palette: Palette,
): ChartOption {
  const { title, digits } = figure;
  const values = tiles.map(([, , value]) => value);
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const word = (value: number): string => formatNumber(value, digits);
  const axis = ({ title: name, levels }: Factor): object => ({
    type: "category",
    name,
    nameLocation: "middle",
    data: levels,
    axisLabel: { color: palette.text, width: 120, overflow: "truncate" },
  });
  // Rounding noise between equal scores must not be stretched over the whole scale.
  const span = Math.max(max - min, 10 ** -digits);
  return {
    grid: {
      left: 4,
      right: 8,
      top: 24,
      bottom: 40,
      outerBoundsMode: "same",
      outerBoundsContain: "all",
    },
    xAxis: { ...axis(columns), nameGap: 24 },
    yAxis: { ...axis(rows), inverse: true },
    visualMap: {
      min,
      max: min + span,
      orient: "horizontal",
      left: "center",
      bottom: 0,
      itemWidth: 10,
      itemHeight: 90,
      text: [word(max), `${title}  ${word(min)}`],
      inRange: { color: palette.heat },
    },
    tooltip: {
      formatter(hovered) {
        const [column, row, value] = [hovered].flat()[0]?.value as Tile;
        return `${columns.levels[column]} and ${rows.levels[row]}\n${title}: ${word(value)}`;
      },
    },
    series: {
      type: "heatmap",
      itemStyle: { borderColor: palette.background, borderWidth: 2 },
      data: tiles.map((tile) => ({
        value: tile,
        label: {
          show: labelled,
          formatter: word(tile[2]),
          color: (tile[2] - min) / span > 0.49 ? palette.background : palette.text,
        },
      })),
    },
  };
}
