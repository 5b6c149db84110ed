import { Button, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { EmptyState } from "../../components/EmptyState";
import { parentsOf, type GraphArc } from "../../components/graph/arcs";

interface ReplayedTabProps {
  /** The network at this step of the replay. */
  arcs: readonly GraphArc[];
  selected: string | null;
  onEnd: () => void;
}

/** Stands in for the tabs that describe the run's result, while the graph shows another network. */
export function ReplayedTab({ arcs, selected, onEnd }: ReplayedTabProps): ReactElement {
  const parents = [...(parentsOf(arcs).get(selected ?? "") ?? [])];
  const end = (
    <Button size="xs" variant="default" onClick={onEnd}>
      End the replay
    </Button>
  );
  return (
    <Stack gap={0}>
      {selected !== null && (
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          Parents of <b>{selected}</b> at this step: {parents.join(", ") || "none"}.
        </Text>
      )}
      <EmptyState title="The graph shows an earlier network" action={end}>
        Probabilities and confidence belong to the run's best one.
      </EmptyState>
    </Stack>
  );
}
