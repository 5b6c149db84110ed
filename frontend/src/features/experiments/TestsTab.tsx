import type { ReactElement } from "react";

import { Loaded } from "../../components/Loaded";
import { Notes } from "./Notes";
import { useTests } from "./queries";
import { wordTinyP } from "./sheet";
import { SheetPanel } from "./SheetPanel";
import { overallSheet, pairSheet } from "./sheets";
import type { TabProps } from "./useSelection";

export function TestsTab({ experiment, selection: { cells, by } }: TabProps): ReactElement {
  const { measure } = experiment;
  return (
    <Loaded query={useTests(experiment, cells, by?.name ?? null)}>
      {(tests) => (
        <>
          <Notes notes={tests.notes} />
          <SheetPanel
            sheet={overallSheet(tests, measure, by?.title.toLowerCase() ?? "cell")}
            decorate={wordTinyP}
          />
          <SheetPanel sheet={pairSheet(tests, measure)} decorate={wordTinyP} />
        </>
      )}
    </Loaded>
  );
}
