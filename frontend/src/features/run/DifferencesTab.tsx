import { Alert, Stack } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { TbDots } from "react-icons/tb";

import { useRun, type Run } from "../../api/runs";
import { Dropdown, IconButton } from "../../components/buttons";
import { ComparisonFigures } from "../../components/ComparisonFigures";
import { formatScore } from "../../components/format";
import type { GraphArc } from "../../components/graph/arcs";
import { DifferencesTable } from "../../components/graph/DifferencesTable";
import { accuracyOf } from "../../components/graph/overlay";
import { Hint, TextLink } from "../../components/text";
import { ArcMenu } from "../knowledge/ArcMenu";
import { wordDifferences } from "./differences";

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
  function menuOf(arc: GraphArc): ReactElement {
    const label = `Require or forbid ${arc.from} → ${arc.to}`;
    return (
      <Dropdown button={<IconButton icon={TbDots} label={label} size={24} display="flex" />}>
        <ArcMenu run={run} arc={arc} />
      </Dropdown>
    );
  }
  return (
    <Stack gap="sm">
      {reference ? (
        <>
          <ComparisonFigures comparison={comparison} />
          <Hint>
            The structural Hamming distance (SHD) counts the arcs to add, delete or reverse to reach{" "}
            {reference.name}. CPDAG SHD compares equivalence classes instead, so it forgives
            directions that the data cannot decide. The reference scores{" "}
            {formatScore(reference.score)}.
          </Hint>
        </>
      ) : (
        <Hint size="sm">
          There is no reference to compare with.{" "}
          <TextLink to={`/datasets/${run.dataset_id}`}>Add one to the dataset</TextLink> to see
          which arcs are correct, reversed, added and deleted.
        </Hint>
      )}
      {arcs.length > 0 && <DifferencesTable arcs={arcs} action={menuOf} />}
    </Stack>
  );
}

interface ChangesSinceProps {
  run: Run;
  /** The run that this one repeats with another rule. */
  since: string;
  onClose: () => void;
}

export function ChangesSince({ run, since, onClose }: ChangesSinceProps): ReactNode {
  const before = useRun(since).data?.result;
  if (!before || !run.result) return null;
  return (
    <Alert
      title="What the rule changed"
      py={8}
      withCloseButton
      closeButtonLabel="Dismiss"
      onClose={onClose}
      style={{ overflowWrap: "anywhere" }}
    >
      {wordDifferences(before, run.result)}{" "}
      <TextLink to={`/compare?runs=${since},${run.id}&base=${since}`}>
        See both side by side
      </TextLink>
    </Alert>
  );
}
