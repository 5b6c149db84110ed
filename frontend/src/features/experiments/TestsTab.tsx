import type { ReactElement } from "react";

import { Loaded } from "../../components/Loaded";
import { useTests } from "./queries";
import { SheetPanel } from "./SheetPanel";
import { overallSheet, pairSheet } from "./sheets";
import type { TabProps } from "./useSelection";

function wordTinyP(text: string): string {
  return text === "0.0000" ? "< 0.0001" : text;
}

export function TestsTab({ experiment, selection: { cells, by } }: TabProps): ReactElement {
  const query = useTests(
    experiment,
    cells.map(({ number }) => number),
    by?.name ?? null,
  );
  return (
    <Loaded query={query}>
      {(tests) => (
        <>
          <SheetPanel
            sheet={overallSheet(tests, by?.title.toLowerCase() ?? "cell")}
            decorate={wordTinyP}
          />
          <SheetPanel sheet={pairSheet(tests)} decorate={wordTinyP} />
        </>
      )}
    </Loaded>
  );
}
