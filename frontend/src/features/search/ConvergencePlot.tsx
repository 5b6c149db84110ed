import { Center, Group, NativeSelect, Paper, SegmentedControl, Text, Title } from "@mantine/core";
import { useMemo, type ReactElement } from "react";

import type { Snapshot } from "../../api/runs";
import { Chart } from "../../components/chart/Chart";
import { formatScore, plural } from "../../components/format";
import { usePalette } from "../../components/palette";
import { useUrlChoice } from "../../components/useUrlState";
import { X_AXES, X_AXIS_NAMES } from "./axes";
import { convergenceOption } from "./convergence";
import { plotted } from "./curves";

const HEIGHT = 210;

interface ConvergencePlotProps {
  snapshots: readonly Snapshot[];
  referenceScore: number | null;
  cursor: Snapshot | null;
  /** Said in place of the plot until there is a point. */
  whileEmpty: string;
}

export function ConvergencePlot(props: ConvergencePlotProps): ReactElement {
  const { snapshots, referenceScore, cursor, whileEmpty } = props;
  const palette = usePalette();
  const [axis, setAxis] = useUrlChoice("axis", X_AXIS_NAMES);
  const [scale, setScale] = useUrlChoice("scale", ["score", "gap"]);
  const option = useMemo(
    () =>
      convergenceOption({ snapshots, axis, gap: scale === "gap", referenceScore, cursor }, palette),
    [snapshots, axis, scale, referenceScore, cursor, palette],
  );
  const points = plotted(snapshots);
  const [first, last] = [points[0], points.at(-1)];
  return (
    <Paper component="section" aria-label="Convergence" withBorder p="sm" pt="xs">
      <Group justify="space-between" gap="xs" mb="xs">
        <Title order={2} fz="sm">
          Convergence
        </Title>
        <Group gap="xs">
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
        </Group>
      </Group>
      {first && last ? (
        <Chart
          key={axis}
          option={option}
          label={`Convergence plot of ${plural(points.length, "point")}, from ${formatScore(first.score)} to ${formatScore(last.score)}`}
          fileName="convergence"
          height={HEIGHT}
          zoomable
        />
      ) : (
        <Center h={HEIGHT}>
          <Text c="dimmed" size="sm">
            {whileEmpty}
          </Text>
        </Center>
      )}
    </Paper>
  );
}
