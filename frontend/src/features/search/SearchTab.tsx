import { Button, Group, Stack, Title, UnstyledButton } from "@mantine/core";
import { useMemo, type ReactElement, type ReactNode } from "react";
import { TbArrowsShuffle } from "react-icons/tb";
import { Link } from "react-router";

import { DataTable } from "../../components/DataTable";
import { EmptyState } from "../../components/EmptyState";
import { formatNumber, formatScore, orDash, plural } from "../../components/format";
import { nodeLabel } from "../../components/graph/labels";
import { Hint, Section } from "../../components/text";
import type { RunTabProps, SearchStep } from "../run/tabs";
import { writeOrdering } from "../workbench/ordering";
import { Children, ChildShares } from "./Children";
import { InsideSearcher } from "./InsideSearcher";
import classes from "./OrderingStrip.module.css";
import { roundsOf } from "./rounds";

const MOST_CHIPS = 100;

export function SearchTab(props: RunTabProps & SearchStep): ReactElement {
  const { run, selected, onSelect, snapshots, step } = props;
  const ordering = snapshots[step]?.ordering;
  if (!ordering) {
    return (
      <EmptyState title="Nothing to show yet">The search appears here once it starts.</EmptyState>
    );
  }
  const names = ordering.slice(0, MOST_CHIPS).map((variable) => run.variables[variable] ?? "");
  return (
    <Stack>
      <GapRounds {...props} />
      <ChildShares snapshots={snapshots.slice(0, step + 1)} />
      <InsideSearcher {...props} />
      <Stack gap={6}>
        <Group justify="space-between">
          <Title order={3}>Best ordering</Title>
          <Button
            component={Link}
            to={`/runs/${run.id}/workbench?ordering=${writeOrdering(ordering)}`}
            size="compact-sm"
            variant="light"
            leftSection={<TbArrowsShuffle size={15} />}
          >
            Open in the workbench
          </Button>
        </Group>
        <ol className={classes.strip} aria-label="Best ordering">
          {names.map((name) => (
            <li key={name}>
              <UnstyledButton
                aria-pressed={name === selected}
                onClick={() => onSelect(name === selected ? null : name)}
              >
                {nodeLabel(name)}
              </UnstyledButton>
            </li>
          ))}
        </ol>
        <Hint>
          {ordering.length > MOST_CHIPS &&
            `And ${plural(ordering.length - MOST_CHIPS, "more variable")}. `}
          A variable's parents all come before it, so an ordering rules out every cycle.
        </Hint>
      </Stack>
      <Children {...props} />
    </Stack>
  );
}

function GapRounds({ snapshots, step }: SearchStep): ReactNode {
  const rounds = useMemo(() => roundsOf(snapshots.slice(0, step + 1)), [snapshots, step]);
  if (rounds.length === 0) return null;
  return (
    <Section
      title="Filling gaps"
      help="Each round draws the gaps afresh from the network before it, so scores compare only within a round. The last round is the search that you chose."
    >
      <DataTable
        label="Rounds"
        fz="xs"
        verticalSpacing={2}
        rows={rounds}
        columns={[
          { head: "Round", right: true, cell: ({ round }) => round },
          { head: "Arcs", right: true, cell: ({ arcs }) => formatNumber(arcs) },
          {
            head: "Edges changed",
            right: true,
            cell: ({ changed }) => orDash(changed, formatNumber),
          },
          { head: "Score", right: true, cell: ({ score }) => formatScore(score) },
        ]}
      />
    </Section>
  );
}
