import { Group, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";

import type { Schemas } from "../api/client";
import { Figure } from "./Figure";
import { formatNumber, plural } from "./format";

export type Accuracy = Pick<Schemas["Comparison"], "shd" | "precision" | "recall" | "f1"> &
  Partial<Pick<Schemas["Comparison"], "cpdag_shd" | "uncompared">>;

export function wordUncompared(count: number): string {
  return `Leaves out ${plural(count, "variable")} that only one of the two networks has.`;
}

export function wordShares({ precision, recall, f1 }: Accuracy): string {
  const [first, second, third] = [precision, recall, f1].map((share) => formatNumber(share, 2));
  return `Precision ${first}, recall ${second}, F1 ${third}.`;
}

/** How near a network is to a reference. */
export function ComparisonFigures({ comparison }: { comparison: Accuracy }): ReactElement {
  const { shd, cpdag_shd, precision, recall, f1, uncompared = 0 } = comparison;
  return (
    <Stack gap={2}>
      <Group gap="4px 20px">
        <Figure label="SHD" help="The arcs to add, delete or reverse to reach the reference.">
          {formatNumber(shd)}
        </Figure>
        <Figure label="CPDAG SHD" help="The same, but for directions that the data cannot decide.">
          {cpdag_shd === undefined ? "–" : formatNumber(cpdag_shd)}
        </Figure>
        <Figure label="Precision" help="The share of its edges that the reference has too.">
          {formatNumber(precision, 2)}
        </Figure>
        <Figure label="Recall" help="The share of the reference's edges that it has.">
          {formatNumber(recall, 2)}
        </Figure>
        <Figure label="F1" help="The harmonic mean of precision and recall.">
          {formatNumber(f1, 2)}
        </Figure>
      </Group>
      {uncompared > 0 && (
        <Text size="xs" c="var(--mantine-color-yellow-light-color)">
          {wordUncompared(uncompared)}
        </Text>
      )}
    </Stack>
  );
}
