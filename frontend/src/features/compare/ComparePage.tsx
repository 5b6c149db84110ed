import { Alert, Group, Title } from "@mantine/core";
import { useMutation, useQueries } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { TbAlertTriangle } from "react-icons/tb";

import { storeNetwork, useNetworkList, type NetworkSummary } from "../../api/networks";
import { useAlgorithms, useMetrics } from "../../api/runs";
import { Picker } from "../../components/inputs";
import { ErrorAlert, Waiting } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { Panel } from "../../components/Panel";
import { Hint } from "../../components/text";
import { changeUrl, useUrlState } from "../../components/useUrlState";
import { confidenceQuery } from "../confidence/useConfidence";
import { SheetPanel } from "../experiments/SheetPanel";
import { RunsTable } from "../runs/RunsTable";
import { CompareCurves, CompareGraphs } from "./CompareGraphs";
import { MOST_RUNS, parseIds, wordMismatch, type Against, type Entry } from "./entries";
import { differencesSheet, scoreSheet, settingsSheet } from "./sheets";
import { useEntries } from "./useEntries";

const NO_BASE = "none";

export function ComparePage(): ReactElement {
  const ids = {
    runs: parseIds(useUrlState("runs")[0]),
    networks: parseIds(useUrlState("networks")[0]),
  };
  const { pending, errors, entries, snapshots } = useEntries(
    ids.runs.slice(0, MOST_RUNS),
    ids.networks.slice(0, Math.max(MOST_RUNS - ids.runs.length, 0)),
  );
  const [wanted, setBase] = useUrlState("base");
  const referenced = entries.some(({ reference }) => reference);
  const against: Against =
    wanted === NO_BASE
      ? null
      : (entries.find(({ id }) => id === wanted) ??
        (referenced ? "reference" : (entries[0] ?? null)));
  const settings = settingsSheet(entries, useAlgorithms().data, useMetrics().data);
  const mismatch = wordMismatch(entries.flatMap(({ scale }) => scale ?? []));
  const links = entries.map(({ link }) => link);
  const searches = entries.filter(({ run }) => run);
  const without = (some: string[], id: string): string | null =>
    some.filter((other) => other !== id).join() || null;
  const remove = (id: string): void =>
    changeUrl({ runs: without(ids.runs, id), networks: without(ids.networks, id) });
  const add = (parameter: keyof typeof ids, id: string): void =>
    changeUrl({ [parameter]: [...ids[parameter], id].join() });

  return (
    <Page
      title="Compare runs"
      subtitle={[...new Set(entries.flatMap(({ run }) => run?.dataset_name ?? []))].join(" · ")}
      trail={[{ label: "Runs", to: "/runs" }]}
      actions={entries.length < MOST_RUNS && <AddNetwork entries={entries} onAdd={add} />}
      wide
    >
      {errors.map((error, place) => (
        <ErrorAlert key={place} error={error} />
      ))}
      {ids.runs.length + ids.networks.length > MOST_RUNS && (
        <Alert>Only the first {MOST_RUNS} are shown.</Alert>
      )}
      {pending ? (
        <Waiting />
      ) : entries.length === 0 ? (
        <Panel
          title="Choose the runs"
          description={`Select 2 to ${MOST_RUNS} runs, running or ended.`}
        >
          <RunsTable />
        </Panel>
      ) : (
        <>
          {entries.length === 1 && <Alert>Add a network to compare this one with.</Alert>}
          {mismatch && (
            <Alert
              color="yellow"
              icon={<TbAlertTriangle size={18} />}
              title="These scores are not comparable"
            >
              {mismatch}
            </Alert>
          )}
          {snapshots.some((own) => own.at(-1)?.round) && (
            <Alert color="yellow">
              The data has gaps, and each network is scored with gaps drawn from itself. Small
              differences in score are therefore chance.
            </Alert>
          )}
          <SheetPanel sheet={scoreSheet(entries)} links={links} />
          {against && <SheetPanel sheet={differencesSheet(entries, against)} links={links} />}
          {searches.length > 0 && <CompareCurves entries={entries} snapshots={snapshots} />}
          <Group justify="space-between" gap="xs">
            <div>
              <Title order={2}>Networks</Title>
              <Hint size="sm">Drag, pan or zoom in one, and the others follow.</Hint>
            </div>
            <Picker
              label="Base of the overlay"
              size="xs"
              maw="100%"
              choices={[
                ...(referenced ? [{ name: "reference", title: "Each one's reference" }] : []),
                ...entries.map(({ id, title }) => ({ name: id, title })),
                { name: NO_BASE, title: "No overlay" },
              ]}
              value={against === "reference" ? against : (against?.id ?? NO_BASE)}
              onChange={setBase}
            />
          </Group>
          <CompareGraphs
            entries={entries}
            against={against}
            onRemove={entries.length > 1 ? remove : undefined}
          />
          {searches.length > 1 && (
            <SheetPanel sheet={settings} whenEmpty="The runs have the same data and settings." />
          )}
        </>
      )}
    </Page>
  );
}

const THRESHOLD = 0.5;
const MOST_LISTED = 100;

interface AddNetworkProps {
  entries: readonly Entry[];
  onAdd: (parameter: "runs" | "networks", id: string) => void;
}

/** Offers the stored networks, those of the same datasets first, and each run's averaged one. */
function AddNetwork({ entries, onAdd }: AddNetworkProps): ReactElement {
  const runs = entries.filter(({ run }) => run);
  const bootstraps = useQueries({ queries: runs.map(({ id }) => confidenceQuery(id)) });
  const measured = runs.filter((_, place) => bootstraps[place]?.data?.progress.finished);
  const average = useMutation({
    mutationFn: (run_id: string) => storeNetwork({ run_id, threshold: THRESHOLD }),
    onSuccess: ({ id }) => onAdd("networks", id),
  });
  const idOf = ({ origin, run_id, id }: NetworkSummary): string =>
    (origin === "run" && run_id) || id;
  const related = ({ dataset_id }: NetworkSummary): number =>
    Number(entries.some(({ datasetId }) => datasetId === dataset_id));
  const stored = (useNetworkList({ limit: MOST_LISTED }).data?.items ?? [])
    .filter((network) => !entries.some(({ id }) => id === idOf(network)))
    .sort((a, b) => related(b) - related(a));

  function add(value: string): void {
    const network = stored.find(({ id }) => id === value);
    if (network) onAdd(network.origin === "run" ? "runs" : "networks", idOf(network));
    else average.mutate(value);
  }

  return (
    <Picker
      aria-label="Add a network"
      w={260}
      disabled={average.isPending}
      choices={[
        { name: "", title: "Add a network…", disabled: true },
        ...measured.map(({ id, title }) => ({
          name: id,
          title: `${title}, averaged at ${100 * THRESHOLD}%`,
        })),
        ...stored.map(({ id, name }) => ({ name: id, title: name })),
      ]}
      value=""
      onChange={add}
    />
  );
}
