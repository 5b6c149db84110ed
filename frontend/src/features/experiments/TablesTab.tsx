import { Group, NativeSelect } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState, type ReactElement } from "react";

import { download } from "../../components/download";
import { formatScore } from "../../components/format";
import { NumberField } from "../../components/NumberField";
import { useUrlState } from "../../components/useUrlState";
import { bestRun } from "./cells";
import { useRunTable, type Experiment } from "./queries";
import { SaveButton, saveCsv, SheetPanel } from "./SheetPanel";
import { accuracySheet, arcSheet, runSheet, scoreSheet } from "./sheets";
import type { TabProps } from "./useSelection";

const TARGET_SOURCES = {
  request: "the score that you typed",
  design: "the experiment's target",
  reference: "the reference's score",
  best: "the best score of any run",
};

const STORED_ID = /^[0-9a-f]{16}$/;

export function TablesTab({ experiment, selection: { cells } }: TabProps): ReactElement {
  const [base, setBase] = useUrlState("base");
  const runs = useRunTable(experiment.id);
  const links = cells.map(bestRun).map((id) => id && `/runs/${id}`);
  const accuracy = accuracySheet(cells, experiment.measures);
  return (
    <>
      <SheetPanel sheet={scoreSheet(cells, experiment.one_scale)} links={links}>
        <Group align="flex-end" mb="sm" gap="xs">
          {experiment.one_scale && <TargetField target={experiment.target} />}
          <Group gap="xs" ml="auto">
            <SaveButton onClick={() => saveDesign(experiment)}>The design as JSON</SaveButton>
            <SaveButton
              loading={runs.isPending}
              onClick={() => runs.mutate(undefined, { onSuccess: (all) => saveCsv(runSheet(all)) })}
            >
              Every run as CSV
            </SaveButton>
          </Group>
        </Group>
      </SheetPanel>
      {accuracy && <SheetPanel sheet={accuracy} links={links} />}
      <SheetPanel
        sheet={arcSheet(cells, experiment.cells[Number(base)]?.label ?? "")}
        links={links}
      >
        {cells.some(({ figures }) => figures?.errors) && (
          <NativeSelect
            size="xs"
            mb="sm"
            maw={400}
            label="Normalise to"
            value={base ?? "0"}
            onChange={(event) => setBase(event.currentTarget.value)}
            data={experiment.cells.map(({ label }, number) => ({ value: String(number), label }))}
          />
        )}
      </SheetPanel>
    </>
  );
}

function TargetField({ target }: { target: Experiment["target"] }): ReactElement {
  const [inAddress, setInAddress] = useUrlState("target");
  const [typed, setTyped] = useState(inAddress ? Number(inAddress) : undefined);
  const apply = useDebouncedCallback((score?: number) => {
    if (!Number.isNaN(score)) setInAddress(score === undefined ? null : String(score));
  }, 400);
  return (
    <NumberField
      size="xs"
      label="Target score"
      description={
        target &&
        `A success reaches ${formatScore(target.score)}, ${TARGET_SOURCES[target.source]}.`
      }
      placeholder={target ? formatScore(target.score) : undefined}
      value={typed}
      onChange={(score) => {
        setTyped(score);
        apply(score);
      }}
    />
  );
}

/** For `antecede experiment`, which knows datasets and own networks by their files' names. */
function saveDesign({ name, design, dataset_name }: Experiment): void {
  const { labels = {}, datasets = [], networks = [], ...rest } = design;
  const named = datasets.length + networks.length > 0 ? datasets : [dataset_name];
  const portable = {
    ...rest,
    datasets: named.map((key) => labels[key] ?? key),
    networks: networks.map((key) => (STORED_ID.test(key) ? labels[key] : key)),
  };
  const text = JSON.stringify(portable, null, 2);
  download(new Blob([text], { type: "application/json" }), `${name}.json`);
}
