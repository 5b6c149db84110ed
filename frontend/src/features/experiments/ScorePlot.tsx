import { NativeSelect, SegmentedControl, Switch } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useMemo, type ReactElement, type ReactNode } from "react";

import { Chart } from "../../components/chart/Chart";
import { EmptyState } from "../../components/EmptyState";
import { plural } from "../../components/format";
import { usePalette } from "../../components/palette";
import { Panel } from "../../components/Panel";
import { useUrlChoice } from "../../components/useUrlState";
import { X_AXES, X_AXIS_NAMES } from "../search/axes";
import { legendHeight, scoreLinesOption, type ScoreLine, type ScoreView } from "./scoreLines";

interface ScorePlotProps {
  title: string;
  description: string;
  /** Against the axis that the address names under "axis". */
  lines: ScoreLine[];
  mark: ScoreView["mark"];
  children?: ReactNode;
}

export function ScorePlot({
  title,
  description,
  lines,
  mark,
  children,
}: ScorePlotProps): ReactElement {
  const palette = usePalette();
  const [axis, setAxis] = useUrlChoice("axis", X_AXIS_NAMES);
  const [scale, setScale] = useUrlChoice("scale", ["score", "gap"]);
  const [costs, setCosts] = useUrlChoice("costs", ["log", "linear"]);
  const { ref, width } = useElementSize();
  const view = useMemo(
    () => ({ axis, gap: scale === "gap", logCosts: costs === "log", mark, width }),
    [axis, scale, costs, mark, width],
  );
  const option = useMemo(() => scoreLinesOption(lines, view, palette), [lines, view, palette]);
  const drawn = lines.filter((line) => line.costs.length > 0).length;
  const controls = (
    <>
      <SegmentedControl
        size="xs"
        aria-label="Vertical axis"
        value={scale}
        onChange={setScale}
        data={[
          { value: "score", label: "Score" },
          { value: "gap", label: "Gap to best" },
        ]}
      />
      <NativeSelect
        size="xs"
        aria-label="Horizontal axis"
        value={axis}
        onChange={(event) => setAxis(event.currentTarget.value)}
        data={X_AXIS_NAMES.map((value) => ({ value, label: X_AXES[value] }))}
      />
      <Switch
        size="xs"
        label="Logarithmic"
        checked={costs === "log"}
        onChange={(event) => setCosts(event.currentTarget.checked ? "log" : "linear")}
      />
    </>
  );
  return (
    <Panel title={title} description={description} actions={controls}>
      {children}
      <div ref={ref}>
        {drawn > 0 ? (
          <Chart
            key={axis + costs}
            option={option}
            label={`${plural(drawn, "curve")} of the score against ${X_AXES[axis].toLowerCase()}`}
            fileName={title}
            height={330 + legendHeight(lines, view)}
            zoomable
          />
        ) : (
          <EmptyState title="No curves yet">
            They appear as the runs report their scores.
          </EmptyState>
        )}
      </div>
    </Panel>
  );
}
