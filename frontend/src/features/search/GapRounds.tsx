import { Table, Text, Title } from "@mantine/core";
import { useMemo, type ReactNode } from "react";

import type { Snapshot } from "../../api/runs";
import { formatNumber, formatScore } from "../../components/format";
import { roundsOf } from "./rounds";

interface GapRoundsProps {
  snapshots: readonly Snapshot[];
  step: number;
}

export function GapRounds({ snapshots, step }: GapRoundsProps): ReactNode {
  const rounds = useMemo(() => roundsOf(snapshots.slice(0, step + 1)), [snapshots, step]);
  if (rounds.length === 0) return null;
  return (
    <div>
      <Title order={3}>Filling gaps</Title>
      <Table aria-label="Rounds" fz="xs" ta="right" verticalSpacing={2}>
        <Table.Thead>
          <Table.Tr>
            {["Round", "Arcs", "Edges changed", "Score"].map((heading) => (
              <Table.Th key={heading} ta="right">
                {heading}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rounds.map(({ round, arcs, changed, score }) => (
            <Table.Tr key={round}>
              <Table.Td>{round}</Table.Td>
              <Table.Td>{formatNumber(arcs)}</Table.Td>
              <Table.Td>{changed === null ? "–" : formatNumber(changed)}</Table.Td>
              <Table.Td>{formatScore(score)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Text size="xs" c="dimmed" mt={4}>
        Each round draws the gaps afresh from the network before it, so scores compare only within a
        round. The last round is the search that you chose.
      </Text>
    </div>
  );
}
