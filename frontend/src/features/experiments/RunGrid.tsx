import { Group, Text } from "@mantine/core";
import { memo, useMemo, type CSSProperties, type MouseEvent, type ReactElement } from "react";
import { useNavigate } from "react-router";

import { formatScore } from "../../components/format";
import { Panel } from "../../components/Panel";
import { STATUSES } from "../../components/StatusBadge";
import { SHADES, shading, type Numbered } from "./cells";
import type { Cell } from "./queries";
import classes from "./RunGrid.module.css";

const UNFINISHED = ["queued", "running", "stopped", "failed"] as const;

const shaded = (shade: number | string | undefined): CSSProperties =>
  ({ "--shade": shade }) as CSSProperties;

export function RunGrid({ cells }: { cells: Numbered[] }): ReactElement {
  const navigate = useNavigate();
  const shade = useMemo(() => shading(cells.flatMap(({ scores }) => scores)), [cells]);

  // One handler for the grid: thousands of router links would make every refresh slow.
  function open(event: MouseEvent): void {
    const address = (event.target as Element).getAttribute("href");
    if (!address || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    void navigate(address);
  }

  return (
    <Panel
      title="Runs"
      description="A square for each run, and each cell's mean score. Click a square to open its run."
      actions={<Key cells={cells} />}
    >
      <div className={classes.cells} onClick={open}>
        {cells.map(({ number, label, figures, runs }) => (
          <CellRuns
            key={number}
            label={label}
            mean={figures?.mean}
            runs={runs}
            shades={runs.map(({ score }) => shade(score ?? -Infinity)).join("")}
          />
        ))}
      </div>
    </Panel>
  );
}

interface CellRunsProps {
  label: string;
  mean?: number;
  runs: Cell["runs"];
  /** A digit per run: as text, it is equal between refreshes that changed nothing here. */
  shades: string;
}

const CellRuns = memo(function CellRuns({ label, mean, runs, shades }: CellRunsProps) {
  return (
    <div role="group" aria-label={label}>
      <div className={classes.caption}>
        <span>{label}</span>
        <span className={classes.mean}>{mean !== undefined && formatScore(mean)}</span>
      </div>
      <div className={classes.runs}>
        {runs.map(({ id, status, score }, repeat) => (
          <a
            key={id}
            href={`/runs/${id}`}
            className={classes.run}
            data-status={status}
            style={shaded(shades[repeat])}
            title={`Repeat ${repeat + 1}: ${status}${score === null ? "" : `, ${score.toFixed(2)}`}`}
          />
        ))}
      </div>
    </div>
  );
});

function Key({ cells }: { cells: Numbered[] }): ReactElement {
  const present = new Set(cells.flatMap(({ runs }) => runs.map(({ status }) => status)));
  return (
    <Group gap="sm" aria-hidden>
      {UNFINISHED.filter((status) => present.has(status)).map((status) => (
        <Group key={status} gap={4}>
          <span className={classes.run} data-status={status} />
          <Text size="xs">{STATUSES[status].label}</Text>
        </Group>
      ))}
      <Group gap={2}>
        <Text size="xs" mr={2}>
          Worse
        </Text>
        {Array.from({ length: SHADES }, (_, shade) => (
          <span key={shade} className={classes.run} data-status="finished" style={shaded(shade)} />
        ))}
        <Text size="xs" ml={2}>
          Better
        </Text>
      </Group>
    </Group>
  );
}
