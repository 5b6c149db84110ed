import { Group, NativeSelect, NumberInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import type { ReactElement } from "react";

import { formatScore } from "../../components/format";
import { useUrlState } from "../../components/useUrlState";
import { bestRun } from "./cells";
import { SaveCsv, SheetPanel } from "./SheetPanel";
import { arcSheet, runSheet, scoreSheet } from "./sheets";
import type { TabProps } from "./useSelection";

const TARGET_SOURCES = {
  request: "the score that you typed",
  design: "the experiment's target",
  reference: "the reference's score",
  best: "the best score of any run",
};

export function TablesTab({ experiment, selection: { cells } }: TabProps): ReactElement {
  const [typed, setTarget] = useUrlState("target");
  const [base, setBase] = useUrlState("base");
  const changeTarget = useDebouncedCallback(
    (value: string | number) => setTarget(String(value) || null),
    400,
  );
  const { target } = experiment;
  const links = cells.map(bestRun).map((id) => id && `/runs/${id}`);
  return (
    <>
      <SheetPanel sheet={scoreSheet(cells)} links={links}>
        <Group justify="space-between" align="flex-end" mb="sm" gap="xs">
          <NumberInput
            size="xs"
            label="Target score"
            description={
              target &&
              `A success reaches ${formatScore(target.score)}, ${TARGET_SOURCES[target.source]}.`
            }
            placeholder={target?.score.toFixed(2)}
            defaultValue={typed ?? ""}
            onChange={changeTarget}
            hideControls
          />
          <SaveCsv sheet={() => runSheet(cells)}>Every run as CSV</SaveCsv>
        </Group>
      </SheetPanel>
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
