import { Alert, Badge, Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";

import { Loaded } from "../../components/Loaded";
import { Panel } from "../../components/Panel";
import { BOX_PLOT_KEY, BoxPlot } from "./BoxPlot";
import { useFindings } from "./queries";
import { SheetPanel } from "./SheetPanel";
import { claimSheet } from "./sheets";
import type { TabProps } from "./useSelection";

const VERDICT_COLUMN = 1;
const VERDICT_COLOURS: Record<string, string> = {
  reproduced: "teal",
  partly: "yellow",
  "not reproduced": "red",
  "not tested": "gray",
};

function verdictBadge(text: string, column: number): ReactNode {
  if (column !== VERDICT_COLUMN) return undefined;
  return (
    <Badge color={VERDICT_COLOURS[text]} miw="max-content">
      {text}
    </Badge>
  );
}

export function PaperTab({ experiment }: TabProps): ReactElement {
  return (
    <Loaded query={useFindings(experiment)}>
      {({ notes, claims, sheets, figures }) => (
        <>
          <Alert>
            {notes.map((note) => (
              <Text key={note} size="sm">
                {note}
              </Text>
            ))}
          </Alert>
          {claims.length > 0 && <SheetPanel sheet={claimSheet(claims)} decorate={verdictBadge} />}
          {sheets.map((sheet, place) => (
            <SheetPanel key={place} sheet={sheet} />
          ))}
          {figures.map(({ title, boxes }, place) => (
            <Panel key={place} title={title} description={BOX_PLOT_KEY}>
              <BoxPlot boxes={boxes} title={title} />
            </Panel>
          ))}
        </>
      )}
    </Loaded>
  );
}
