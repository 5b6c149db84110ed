import { Alert, Group, NativeSelect, Text, Title } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useMemo, type ReactElement } from "react";

import { useAlgorithms, useMetrics } from "../../api/runs";
import { toArcs } from "../../components/graph/arcs";
import { ErrorAlert, Waiting } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { Panel } from "../../components/Panel";
import { useUrlState } from "../../components/useUrlState";
import { SheetPanel } from "../experiments/SheetPanel";
import { RunsTable } from "../runs/RunsTable";
import { CompareCurves } from "./CompareCurves";
import { CompareGraphs } from "./CompareGraphs";
import { MOST_RUNS, parseIds, wordMismatch, type Base, type Entry } from "./entries";
import { scoreSheet, settingsSheet } from "./sheets";
import { useEntries } from "./useEntries";

const NO_BASE = "none";

export function ComparePage(): ReactElement {
  const [named, setNamed] = useUrlState("runs");
  const ids = parseIds(named);
  const { pending, errors, entries, snapshots } = useEntries(ids.slice(0, MOST_RUNS));
  const [wanted, setBase] = useUrlState("base");
  const bases = useMemo(() => listBases(entries), [entries]);
  const base =
    wanted === NO_BASE ? null : (bases.find(({ key }) => key === wanted) ?? bases[0] ?? null);
  const scores = useMemo(() => scoreSheet(entries, base), [entries, base]);
  const settings = settingsSheet(entries, useAlgorithms().data, useMetrics().data);
  const mismatch = wordMismatch(entries.map(({ run }) => run));
  const remove = (id: string): void => setNamed(ids.filter((other) => other !== id).join());

  return (
    <Page
      title="Compare runs"
      subtitle={[...new Set(entries.map(({ run }) => run.dataset_name))].join(" · ")}
      trail={[{ label: "Runs", to: "/runs" }]}
      wide
    >
      {errors.map((error, place) => (
        <ErrorAlert key={place} error={error} />
      ))}
      {ids.length > MOST_RUNS && <Alert>Only the first {MOST_RUNS} runs are shown.</Alert>}
      {pending ? (
        <Waiting />
      ) : entries.length < 2 ? (
        <Panel
          title="Choose the runs"
          description={`Select 2 to ${MOST_RUNS} runs, running or ended.`}
        >
          <RunsTable />
        </Panel>
      ) : (
        <>
          {mismatch && (
            <Alert
              color="yellow"
              icon={<IconAlertTriangle size={18} />}
              title="These scores are not comparable"
            >
              {mismatch}
            </Alert>
          )}
          <SheetPanel sheet={scores} links={entries.map(({ run }) => `/runs/${run.id}`)} />
          <CompareCurves entries={entries} snapshots={snapshots} />
          <Group justify="space-between" gap="xs">
            <div>
              <Title order={2}>Networks</Title>
              <Text c="dimmed" size="sm">
                Drag, pan or zoom in one, and the others follow.
              </Text>
            </div>
            <NativeSelect
              label="Base of the overlay"
              size="xs"
              maw="100%"
              value={base?.key ?? NO_BASE}
              onChange={(event) => setBase(event.currentTarget.value)}
              data={[
                ...bases.map(({ key, title }) => ({
                  value: key,
                  label: key === "reference" ? `Reference: ${title}` : title,
                })),
                { value: NO_BASE, label: "No overlay" },
              ]}
            />
          </Group>
          <CompareGraphs
            entries={entries}
            base={base}
            onRemove={entries.length > 2 ? remove : undefined}
          />
          <SheetPanel sheet={settings} whenEmpty="The runs have the same data and settings." />
        </>
      )}
    </Page>
  );
}

function listBases(entries: readonly Entry[]): Base[] {
  const reference = entries.find(({ run }) => run.reference)?.run.reference;
  const runs = entries.map(({ run, title, network }) => ({ key: run.id, title, network }));
  if (!reference) return runs;
  const network = { variables: reference.variables, arcs: toArcs(reference.arcs) };
  return [{ key: "reference", title: reference.name, network }, ...runs];
}
