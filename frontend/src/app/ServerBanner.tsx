import { Alert, Code, Loader } from "@mantine/core";
import { IconPlugConnectedX } from "@tabler/icons-react";
import type { ReactNode } from "react";

import { useHealth } from "../api/health";

/** Says so when runs cannot go ahead, and why. */
export function ServerBanner(): ReactNode {
  const health = useHealth().data;
  const banner = (color: string, message: ReactNode): ReactNode => (
    <Alert
      color={color}
      py="xs"
      mb="md"
      icon={color === "brand" ? <Loader size={16} /> : <IconPlugConnectedX size={18} />}
    >
      {message}
    </Alert>
  );
  if (health === undefined) return null;
  if (health === null) {
    return banner(
      "red",
      "The server does not answer. This page carries on by itself once it is back.",
    );
  }
  if (!health.database) {
    return banner(
      "red",
      "The database does not answer. This page carries on by itself once it is back.",
    );
  }
  if (health.disk_full) {
    return banner(
      "red",
      "The server's disk is full, so nothing new is saved. Delete datasets or runs, or free some space.",
    );
  }
  if (health.workers === 0) {
    return banner(
      "yellow",
      <>
        No worker is alive, so runs wait in the queue. Start one with <Code>antecede worker</Code>.
      </>,
    );
  }
  if (!health.compiling) return null;
  return banner(
    "brand",
    "Compiling the searches for this machine, once. Meanwhile a run takes longer to begin.",
  );
}
