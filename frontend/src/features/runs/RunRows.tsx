import {
  ActionIcon,
  Anchor,
  Checkbox,
  Group,
  Table,
  Text,
  UnstyledButton,
  VisuallyHidden,
} from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconPencil, IconPlayerStop } from "@tabler/icons-react";
import type { ReactElement } from "react";
import { Link } from "react-router";

import {
  isLive,
  runTitle,
  titleOf,
  useAlgorithms,
  useMetrics,
  useStopRun,
  type RunSummary,
} from "../../api/runs";
import { wordShares, wordUncompared } from "../../components/ComparisonFigures";
import { formatNumber, formatScore, formatSeconds, formatTime } from "../../components/format";
import { StatusBadge } from "../../components/StatusBadge";
import { useRenameRun } from "./changes";
import type { SortKey } from "./list";

const COLUMNS: { title: string; key?: SortKey; numeric?: boolean }[] = [
  { title: "Run", key: "name" },
  { title: "Algorithm", key: "algorithm" },
  { title: "Status", key: "status" },
  { title: "Score", key: "score", numeric: true },
  { title: "Arcs", key: "arc_count", numeric: true },
  { title: "SHD", numeric: true },
  { title: "F1", numeric: true },
  { title: "Time", key: "seconds", numeric: true },
  { title: "Created", key: "created_at" },
];

interface RunRowsProps {
  runs: RunSummary[];
  sort: SortKey;
  descending: boolean;
  onSort: (key: SortKey) => void;
  chosen: readonly string[];
  onChoose: (ids: string[]) => void;
}

export function RunRows({
  runs,
  sort,
  descending,
  onSort,
  chosen,
  onChoose,
}: RunRowsProps): ReactElement {
  const algorithms = useAlgorithms().data;
  const metrics = useMetrics().data;
  const rename = useRenameRun();
  const stop = useStopRun();
  const ids = runs.map(({ id }) => id);
  const choose = (some: string[], on: boolean): void =>
    onChoose([...chosen.filter((id) => !some.includes(id)), ...(on ? some : [])]);
  const Arrow = descending ? IconArrowDown : IconArrowUp;
  return (
    <Table.ScrollContainer type="native" minWidth={860} pos="relative">
      <Table aria-label="Runs" highlightOnHover style={{ whiteSpace: "nowrap" }}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={32}>
              <Checkbox
                size="xs"
                radius="sm"
                aria-label="Select all on this page"
                checked={ids.every((id) => chosen.includes(id))}
                onChange={(event) => choose(ids, event.currentTarget.checked)}
              />
            </Table.Th>
            {COLUMNS.map(({ title, key, numeric }) => (
              <Table.Th
                key={title}
                ta={numeric ? "right" : undefined}
                aria-sort={key === sort ? (descending ? "descending" : "ascending") : undefined}
              >
                {key ? (
                  <UnstyledButton fz="inherit" fw="inherit" onClick={() => onSort(key)}>
                    {title} {key === sort && <Arrow size={12} />}
                  </UnstyledButton>
                ) : (
                  title
                )}
              </Table.Th>
            ))}
            <Table.Th w={40}>
              <VisuallyHidden>Actions</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {runs.map((run) => {
            const title = runTitle(run, algorithms);
            return (
              <Table.Tr key={run.id}>
                <Table.Td>
                  <Checkbox
                    size="xs"
                    radius="sm"
                    aria-label={`Select ${title}`}
                    checked={chosen.includes(run.id)}
                    onChange={(event) => choose([run.id], event.currentTarget.checked)}
                  />
                </Table.Td>
                <Table.Td>
                  <Anchor
                    component={Link}
                    to={`/runs/${run.id}`}
                    size="sm"
                    fw={550}
                    display="block"
                    maw={300}
                    truncate
                  >
                    {title}
                  </Anchor>
                  {(run.name || run.preparation_version > 1) && (
                    <Text size="xs" c="dimmed" maw={300} truncate>
                      {run.dataset_name}, version {run.preparation_version}
                    </Text>
                  )}
                </Table.Td>
                <Table.Td>{titleOf(algorithms, run.algorithm)}</Table.Td>
                <Table.Td>
                  <StatusBadge status={run.status} />
                </Table.Td>
                <Table.Td ta="right">
                  {run.score === null ? "–" : formatScore(run.score)}{" "}
                  <Text span size="xs" c="dimmed" display="inline-block" miw={30} ta="left">
                    {titleOf(metrics, run.metric)}
                  </Text>
                </Table.Td>
                <Table.Td ta="right">
                  {run.arc_count === null ? "–" : formatNumber(run.arc_count)}
                </Table.Td>
                <ComparisonCells comparison={run.comparison} />
                <Table.Td ta="right">
                  {run.seconds === null ? "–" : formatSeconds(run.seconds)}
                </Table.Td>
                <Table.Td c="dimmed">{formatTime(run.created_at)}</Table.Td>
                <Table.Td>
                  <Group gap={0} wrap="nowrap" justify="flex-end">
                    {isLive(run) && (
                      <ActionIcon
                        variant="subtle"
                        color="gray"
                        aria-label={`Stop ${title}`}
                        title="Stop"
                        onClick={() => stop.mutate(run.id)}
                      >
                        <IconPlayerStop size={16} />
                      </ActionIcon>
                    )}
                    <ActionIcon
                      variant="subtle"
                      color="gray"
                      aria-label={`Rename ${title}`}
                      title="Rename"
                      onClick={() => rename(run.id, run.name)}
                    >
                      <IconPencil size={16} />
                    </ActionIcon>
                  </Group>
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

function ComparisonCells({ comparison }: Pick<RunSummary, "comparison">): ReactElement {
  const caveat = comparison?.uncompared ? wordUncompared(comparison.uncompared) : undefined;
  return (
    <>
      <Table.Td ta="right" title={caveat}>
        {comparison ? formatNumber(comparison.shd) : "–"}
        {caveat && (
          <Text size="xs" c="dimmed">
            partial
          </Text>
        )}
      </Table.Td>
      <Table.Td ta="right" title={comparison ? wordShares(comparison) : undefined}>
        {comparison ? formatNumber(comparison.f1, 2) : "–"}
      </Table.Td>
    </>
  );
}
