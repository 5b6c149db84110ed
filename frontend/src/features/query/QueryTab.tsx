import type { ReactNode } from "react";

import type { RunTabProps } from "../run/tabs";

export function QueryTab({ run }: RunTabProps): ReactNode {
  return run.name;
}
