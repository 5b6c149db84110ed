import { Checkbox, Group, UnstyledButton, VisuallyHidden } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { TbArrowDown, TbArrowUp, TbPencil, TbPlayerStop } from "react-icons/tb";

import {
  isLive,
  runTitle,
  titleOf,
  useAlgorithms,
  useMetrics,
  useStopRun,
  type RunSummary,
  type SortKey,
} from "../../api/runs";
import { IconButton } from "../../components/buttons";
import { wordShares, wordUncompared } from "../../components/ComparisonFigures";
import { DataTable, type TableColumn } from "../../components/DataTable";
import {
  formatNumber,
  formatScore,
  formatSeconds,
  formatTime,
  orDash,
} from "../../components/format";
import { StatusBadge } from "../../components/StatusBadge";
import { Hint, RowLink } from "../../components/text";
import { changeUrl, useUrlChoice } from "../../components/useUrlState";
import { renameRun } from "./changes";

type Column = TableColumn<RunSummary>;
type Cell = Column["cell"];

const WORDS = ["name", "algorithm", "status"] as const;
const SORT_KEYS = ["created_at", ...WORDS, "score", "arc_count", "seconds"] as const;

/** What a click on a column's head has put in the address. */
export function useSorting(): { sort: SortKey; order: "asc" | "desc" } {
  const [sort] = useUrlChoice("sort", SORT_KEYS);
  const [order] = useUrlChoice("order", ["desc", "asc"]);
  return { sort, order };
}

interface RunRowsProps {
  runs: RunSummary[];
  chosen: readonly string[];
  onChoose: (ids: string[]) => void;
}

export function RunRows({ runs, chosen, onChoose }: RunRowsProps): ReactElement {
  const { sort, order } = useSorting();
  const descending = order === "desc";
  const algorithms = useAlgorithms().data;
  const metrics = useMetrics().data;
  const stop = useStopRun();
  const title = (run: RunSummary): string => runTitle(run, algorithms);
  function tick(label: string, some: RunSummary[]): ReactElement {
    const ids = some.map(({ id }) => id);
    const on = ids.every((id) => chosen.includes(id));
    const flip = (): void =>
      onChoose([...chosen.filter((id) => !ids.includes(id)), ...(on ? [] : ids)]);
    return <Checkbox size="xs" radius="sm" aria-label={label} checked={on} onChange={flip} />;
  }
  function onSort(key: SortKey): void {
    const ascending = key === sort ? descending : WORDS.some((each) => each === key);
    changeUrl({ sort: key, order: ascending ? "asc" : null, page: null });
  }
  const Arrow = descending ? TbArrowDown : TbArrowUp;
  const sorted = (head: string, key: SortKey, cell: Cell, right?: boolean): Column => ({
    head: (
      <UnstyledButton fz="inherit" fw="inherit" onClick={() => onSort(key)}>
        {head} {key === sort && <Arrow size={12} />}
      </UnstyledButton>
    ),
    sort: key === sort ? (descending ? "descending" : "ascending") : undefined,
    ...{ cell, right },
  });
  const name: Cell = (run) => (
    <>
      <RowLink to={`/runs/${run.id}`} maw={300}>
        {title(run)}
      </RowLink>
      {(run.name || run.preparation_version > 1) && (
        <Hint maw={300} truncate>
          {run.dataset_name}, version {run.preparation_version}
        </Hint>
      )}
    </>
  );
  const score: Cell = (run) => (
    <>
      {orDash(run.score, formatScore)}{" "}
      <Hint span display="inline-block" miw={30} ta="left">
        {titleOf(metrics, run.metric)}
      </Hint>
    </>
  );
  const actions: Cell = (run) => (
    <Group gap={0} wrap="nowrap" justify="flex-end">
      {isLive(run) && (
        <IconButton
          icon={TbPlayerStop}
          label={`Stop ${title(run)}`}
          onClick={() => stop.mutate(run.id)}
        />
      )}
      <IconButton icon={TbPencil} label={`Rename ${title(run)}`} onClick={() => renameRun(run)} />
    </Group>
  );
  const columns: Column[] = [
    {
      head: tick("Select all on this page", runs),
      look: { w: 32 },
      cell: (run) => tick(`Select ${title(run)}`, [run]),
    },
    sorted("Run", "name", name),
    sorted("Algorithm", "algorithm", (run) => titleOf(algorithms, run.algorithm)),
    sorted("Status", "status", (run) => <StatusBadge status={run.status} />),
    sorted("Score", "score", score, true),
    sorted("Arcs", "arc_count", (run) => orDash(run.arc_count, formatNumber), true),
    { head: "SHD", right: true, cell: shd },
    { head: "F1", right: true, cell: f1 },
    sorted("Time", "seconds", (run) => orDash(run.seconds, formatSeconds), true),
    sorted("Created", "created_at", (run) => <Hint size="sm">{formatTime(run.created_at)}</Hint>),
    { head: <VisuallyHidden>Actions</VisuallyHidden>, look: { w: 40 }, cell: actions },
  ];
  return (
    <DataTable
      label="Runs"
      wide
      highlightOnHover
      rows={runs}
      rowLook={({ id }) => ({ key: id })}
      columns={columns}
    />
  );
}

function shd({ comparison }: RunSummary): ReactNode {
  const caveat = comparison?.uncompared ? wordUncompared(comparison.uncompared) : undefined;
  return (
    <div title={caveat}>
      {orDash(comparison?.shd, formatNumber)}
      {caveat && <Hint>partial</Hint>}
    </div>
  );
}

function f1({ comparison }: RunSummary): ReactNode {
  if (!comparison) return "–";
  return <div title={wordShares(comparison)}>{formatNumber(comparison.f1, 2)}</div>;
}
