import type { ReactElement } from "react";

import { EmptyState } from "../../components/EmptyState";
import { Loaded } from "../../components/Loaded";
import { Panel } from "../../components/Panel";
import { BOX_PLOT_KEY, BoxPlot } from "./BoxPlot";
import { HeatMap } from "./HeatMap";
import { MedianCurves } from "./MedianCurves";
import { useTests } from "./queries";
import type { TabProps } from "./useSelection";

export function PlotsTab({ experiment, selection }: TabProps): ReactElement {
  const { cells, by } = selection;
  const tests = useTests(
    experiment,
    cells.map(({ number }) => number),
    by?.name ?? null,
  );
  const title = `Final scores by ${by?.title.toLowerCase() ?? "cell"}`;
  return (
    <>
      <Panel title={title} description={BOX_PLOT_KEY}>
        <Loaded query={tests}>
          {({ boxes }) =>
            boxes.length > 0 ? (
              <BoxPlot boxes={boxes} title={title} />
            ) : (
              <EmptyState title="No scores yet">Boxes appear as runs finish.</EmptyState>
            )
          }
        </Loaded>
      </Panel>
      <MedianCurves experiment={experiment} cells={cells} />
      <HeatMap selection={selection} />
    </>
  );
}
