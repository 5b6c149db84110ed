import { Badge, Loader } from "@mantine/core";
import type { ReactElement } from "react";

import type { Status } from "../api/runs";

export const STATUSES: Record<Status, { label: string; color: string }> = {
  queued: { label: "Queued", color: "gray" },
  running: { label: "Running", color: "brand" },
  finished: { label: "Finished", color: "teal" },
  stopped: { label: "Stopped", color: "yellow" },
  failed: { label: "Failed", color: "red" },
};

export function StatusBadge({ status }: { status: Status }): ReactElement {
  const { label, color } = STATUSES[status];
  return (
    <Badge
      color={color}
      miw="max-content"
      leftSection={status === "running" && <Loader size={10} color="currentColor" />}
    >
      {label}
    </Badge>
  );
}
