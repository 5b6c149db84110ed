import type { ReactNode } from "react";

import type { Run } from "../../api/runs";

export function ExportMenu({ run }: { run: Run }): ReactNode {
  return run.result && "Export";
}
