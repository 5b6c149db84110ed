import { ActionIcon, Anchor, Menu, Stack, Text } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import type { ReactElement } from "react";
import { Link } from "react-router";

import type { Run } from "../../api/runs";
import { ComparisonFigures } from "../../components/ComparisonFigures";
import { formatScore } from "../../components/format";
import type { GraphArc } from "../../components/graph/arcs";
import { DifferencesTable } from "../../components/graph/DifferencesTable";
import { ArcMenu } from "../knowledge/ArcMenu";
import { accuracyOf } from "./accuracy";

interface DifferencesTabProps {
  run: Run;
  arcs: readonly GraphArc[];
  /** Whether the arcs are those of the run's result. */
  final: boolean;
}

export function DifferencesTab({ run, arcs, final }: DifferencesTabProps): ReactElement {
  const { reference } = run;
  const stored = run.result?.comparison;
  const comparison = (final && stored) || { ...accuracyOf(arcs), uncompared: stored?.uncompared };
  return (
    <Stack gap="sm">
      {reference ? (
        <>
          <ComparisonFigures comparison={comparison} />
          <Text size="xs" c="dimmed">
            The structural Hamming distance (SHD) counts the arcs to add, delete or reverse to reach{" "}
            {reference.name}. CPDAG SHD compares equivalence classes instead, so it forgives
            directions that the data cannot decide. The reference scores{" "}
            {formatScore(reference.score)}.
          </Text>
        </>
      ) : (
        <Text size="sm" c="dimmed">
          There is no reference to compare with.{" "}
          <Anchor component={Link} to={`/datasets/${run.dataset_id}`} inherit>
            Add one to the dataset
          </Anchor>{" "}
          to see which arcs are correct, reversed, added and deleted.
        </Text>
      )}
      {arcs.length > 0 && (
        <DifferencesTable
          arcs={arcs}
          action={(arc) => (
            <Menu position="bottom-end">
              <Menu.Target>
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  size={24}
                  display="flex"
                  aria-label={`Require or forbid ${arc.from} → ${arc.to}`}
                >
                  <IconDots size={15} />
                </ActionIcon>
              </Menu.Target>
              <Menu.Dropdown>
                <ArcMenu run={run} arc={arc} />
              </Menu.Dropdown>
            </Menu>
          )}
        />
      )}
    </Stack>
  );
}
