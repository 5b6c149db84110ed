import { Menu } from "@mantine/core";
import type { ReactNode } from "react";

import type { Run } from "../../api/runs";
import type { GraphArc } from "../../components/graph/arcs";

export function ArcMenu({ arc }: { run: Run; arc: GraphArc }): ReactNode {
  return (
    <Menu.Label>
      {arc.from} → {arc.to}
    </Menu.Label>
  );
}
