import { Group, Select, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { TbUpload } from "react-icons/tb";

import type { Schemas } from "../../api/client";
import type { Dataset } from "../../api/datasets";
import { runTitle, useAlgorithms, useRunList } from "../../api/runs";
import { SmallButton } from "../../components/buttons";
import { confirmDelete } from "../../components/confirm";
import { DataTable } from "../../components/DataTable";
import { FileDrop } from "../../components/FileDrop";
import { formatTime, plural } from "../../components/format";
import { ErrorAlert } from "../../components/Loaded";
import { Panel } from "../../components/Panel";
import { useExamples } from "../home/datasets";
import { useReferenceEdit } from "./changes";

const MOST_UNMATCHED = 50;

export function ReferenceTab({ dataset }: { dataset: Dataset }): ReactElement {
  const { id, reference, stamps } = dataset;
  const edit = useReferenceEdit(id);
  const examples = useExamples().data ?? [];
  const algorithms = useAlgorithms().data;
  const runs = useRunList({ limit: 200 }).data?.items.filter(({ score }) => score !== null) ?? [];
  const remove = (): void =>
    confirmDelete(
      "the reference",
      "Runs will no longer be compared with it, and the names that you paired are forgotten.",
      () => edit.mutate(null),
    );
  return (
    <Stack>
      <ErrorAlert error={edit.error} />
      {reference && (
        <Panel
          title={`Reference: ${reference.name}`}
          description={`${plural(reference.variable_count, "variable")} and ${plural(reference.arc_count, "arc")}. Every run on this dataset is compared with it.`}
          actions={<SmallButton onClick={remove}>Remove</SmallButton>}
        >
          {notesOf(reference).map((note) => (
            <Text key={note} size="sm" mb="xs">
              {note}
            </Text>
          ))}
          <Pairing
            reference={reference}
            busy={edit.isPending}
            onChange={(pairing) => edit.mutate({ pairing, based_on: stamps.pairing })}
          />
        </Panel>
      )}
      <Panel
        title={reference ? "Use another reference" : "Add a reference"}
        description="A network to compare with, such as the true one or an expert's. It never steers a search."
      >
        <FileDrop
          label="Reference file"
          title="Drop a network file here, or click to choose one"
          hint="BIF, Hugin, GeNIe, Netica, Tetrad, DOT, GraphML, dagitty, a list of arcs, an adjacency matrix or a bnlearn model string"
          icon={<TbUpload size={24} />}
          py="xl"
          loading={edit.isPending}
          onFile={(file) => edit.mutate({ file })}
        />
        <SimpleGrid cols={{ base: 1, sm: 2 }} mt="md">
          <Select
            label="Or a run's network"
            placeholder={runs.length ? "Choose a run" : "There are no runs yet"}
            searchable
            disabled={runs.length === 0}
            data={runs.map((run) => ({
              value: run.id,
              label: `${runTitle(run, algorithms)}, ${formatTime(run.created_at)}`,
            }))}
            value={null}
            onChange={(run_id) => run_id && edit.mutate({ choice: { run_id } })}
          />
          <Select
            label="Or a built-in network"
            placeholder="Choose a network"
            data={examples.map(({ name, title }) => ({ value: name, label: title }))}
            value={null}
            onChange={(example) => example && edit.mutate({ choice: { example } })}
          />
        </SimpleGrid>
      </Panel>
    </Stack>
  );
}

function notesOf({ undirected_count, notes = [] }: Schemas["DatasetReference"]): string[] {
  const open = `It leaves ${plural(undirected_count ?? 0, "edge")} without a direction: either is correct there.`;
  return undirected_count ? [open, ...notes] : notes;
}

interface PairingProps {
  reference: Schemas["DatasetReference"];
  busy: boolean;
  onChange: (pairing: Record<string, string>) => void;
}

function Pairing({ reference, busy, onChange }: PairingProps): ReactElement {
  const { matched, variable_count, unmatched, absent } = reference;
  const pairs = new Map(Object.entries(reference.pairing));
  const names = [...pairs.keys(), ...unmatched.slice(0, MOST_UNMATCHED)].sort();

  function pair(name: string, variable: string | null): void {
    const others = [...pairs].filter(([other]) => other !== name);
    onChange(Object.fromEntries(variable === null ? others : [...others, [name, variable]]));
  }

  const choice = (name: string): ReactElement => (
    <Select
      size="xs"
      aria-label={`Variable for ${name}`}
      placeholder="Not paired"
      readOnly={busy}
      clearable
      clearButtonProps={{ "aria-label": `Unpair ${name}`, "aria-hidden": false, tabIndex: 0 }}
      searchable
      limit={100}
      data={[pairs.get(name) ?? [], absent].flat()}
      value={pairs.get(name) ?? null}
      nothingFoundMessage="Every variable is paired"
      onChange={(variable) => pair(name, variable)}
    />
  );
  return (
    <Stack gap="sm">
      <Text size="sm" role="status">
        {unmatched.length === 0
          ? "Each of its variables matches one of the data's."
          : `${matched} of its ${variable_count} variables match the data's. Pair the others below; arcs of unpaired variables are not compared.`}
      </Text>
      {names.length > 0 && (
        <DataTable
          maw={640}
          layout="fixed"
          rows={names}
          rowLook={(key) => ({ key })}
          columns={[
            { head: "In the reference", cell: (name) => name },
            { head: "In the data", cell: choice },
          ]}
        />
      )}
      {absent.length > 0 && (
        <Group gap={4} fz="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
          Only in the data: {absent.slice(0, MOST_UNMATCHED).join(", ")}
          {absent.length > MOST_UNMATCHED && ` and ${absent.length - MOST_UNMATCHED} more`}
        </Group>
      )}
    </Stack>
  );
}
