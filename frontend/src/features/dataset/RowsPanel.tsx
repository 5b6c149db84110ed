import { Anchor, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { formatNumber, plural } from "../../components/format";
import { Panel } from "../../components/Panel";
import {
  GAP_POLICIES,
  markerRemedy,
  withGapPolicy,
  withRemedy,
  withTable,
  type GapPolicy,
} from "./choices";
import { Notes } from "./Notes";
import type { PreparingProps } from "./usePreparing";

const SHARES = [0, 0.1, 0.2, 0.3, 0.5];

/** The decisions that concern the whole table. */
export function RowsPanel({ dataset, change }: PreparingProps): ReactElement {
  const { preparation, profile } = dataset;
  const withGaps = profile.file_rows - profile.complete_rows;
  const seen = profile.rows < profile.file_rows ? `${formatNumber(profile.rows)} of` : "all";
  const heldOut = preparation.held_out ?? 0;
  const notes = profile.notes.filter(({ column }) => column === null);
  const markers = markerRemedy(profile.notes);
  const policies = Object.entries(GAP_POLICIES).map(([value, label]) => ({
    value,
    label: value === "drop" ? `${label} (${formatNumber(profile.complete_rows)} remain)` : label,
  }));
  const shares = [...new Set([...SHARES, heldOut])].sort().map((share) => ({
    value: String(share),
    label: share ? `${formatNumber(share * 100)}% of the rows` : "None",
  }));
  return (
    <Panel
      title="Rows"
      description={`The search sees ${seen} ${plural(profile.file_rows, "row")}.`}
    >
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 1, sm: 2 }} style={{ alignItems: "end" }}>
          <NativeSelect
            label="Rows with gaps"
            description={withGaps ? `${plural(withGaps, "row")} with a gap.` : "No row has a gap."}
            data={policies}
            value={preparation.gaps}
            onChange={({ target }) =>
              change.mutate(withGapPolicy(preparation, target.value as GapPolicy))
            }
          />
          <NativeSelect
            label="Held-out rows"
            description="Hidden from the search, to judge how well a network predicts new cases."
            data={shares}
            value={String(heldOut)}
            onChange={({ target }) =>
              change.mutate(withTable(preparation, { held_out: Number(target.value) }))
            }
          />
        </SimpleGrid>
        {notes.length > 0 && (
          <Notes
            notes={notes}
            onRemedy={(note, label) => change.mutate(withRemedy(preparation, note, label))}
          />
        )}
        {markers && (
          <Text fz={13} c="dimmed">
            {markers.notes.length} columns have a state such as ? or NA that may mean a gap.{" "}
            <Anchor
              component="button"
              inherit
              fw={550}
              onClick={() =>
                change.mutate(
                  markers.notes.reduce(
                    (edited, note) => withRemedy(edited, note, markers.label),
                    preparation,
                  ),
                )
              }
            >
              Treat them all as gaps
            </Anchor>
          </Text>
        )}
      </Stack>
    </Panel>
  );
}
