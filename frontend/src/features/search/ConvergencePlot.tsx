import {
  Center,
  Group,
  NativeSelect,
  Paper,
  SegmentedControl,
  Switch,
  Text,
  Title,
} from "@mantine/core";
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
  const [spacing, setSpacing] = useUrlChoice("spacing", ["log", "linear"]);
  const option = useMemo(
    () =>
      convergenceOption(
        {
          snapshots,
          axis,
          stretched: spacing === "log",
          gap: scale === "gap",
          referenceScore,
          cursor,
        },
        palette,
      ),
    [snapshots, axis, spacing, scale, referenceScore, cursor, palette],
  );
  const points = plotted(snapshots);
  const [first, last] = [points[0], points.at(-1)];
  return (
    <Paper component="section" aria-label="Convergence" withBorder p="sm" pt="xs">
      <Group justify="space-between" gap="xs" mb={6}>
        <Title order={2} fz="sm">
          Convergence
        </Title>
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
      </Group>
      {first && last ? (
        <Chart
          key={axis + spacing}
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
      <Group justify="center" gap="sm" mt={2}>
        <NativeSelect
          size="xs"
          aria-label="Horizontal axis"
          value={axis}
          onChange={(event) => setAxis(event.currentTarget.value)}
          data={X_AXIS_NAMES.map((value) => ({ value, label: X_AXES[value] }))}
        />
        <Switch
          size="xs"
          label="Log scale"
          checked={spacing === "log"}
          onChange={(event) => setSpacing(event.currentTarget.checked ? "log" : "linear")}
        />
      </Group>
    </Paper>
  );
}
