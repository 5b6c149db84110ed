import { Button, Menu } from "@mantine/core";
import type { ReactElement } from "react";

import { useRun } from "../../api/runs";
import type { GraphArc } from "../../components/graph/arcs";
import { ArcMenu } from "../knowledge/ArcMenu";

/** Makes an arc a rule for the search that found the network, and runs that again. */
export function RuleMenu({ runId, arc }: { runId: string; arc: GraphArc }): ReactElement {
  const run = useRun(runId).data;
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button size="xs" variant="default" disabled={!run}>
          Run again with this rule…
        </Button>
      </Menu.Target>
      <Menu.Dropdown>{run && <ArcMenu run={run} arc={arc} />}</Menu.Dropdown>
    </Menu>
  );
}
