import { Alert, Code, Loader } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { TbPlugConnectedX } from "react-icons/tb";

import { ApiError, client, type Schemas } from "../api/client";
import { queryClient } from "../api/queryClient";

/** Says so when runs cannot go ahead, and why. */
export function ServerBanner(): ReactNode {
  const trouble = troubleOf(useHealth().data);
  if (!trouble) return null;
  const [color, message] = trouble;
  const icon = color === "brand" ? <Loader size={16} /> : <TbPlugConnectedX size={18} />;
  return (
    <Alert color={color} py="xs" mb="md" icon={icon}>
      {message}
    </Alert>
  );
}

function troubleOf(health: Health | null | undefined): [color: string, message: ReactNode] | null {
  const silent = "does not answer. This page carries on by itself once it is back.";
  const full =
    "The server's disk is full, so nothing new is saved. Delete datasets or runs, or free some space.";
  const idle = "No worker is alive, so runs wait in the queue. Start one with ";
  const slow =
    "Compiling the searches for this machine, once. Meanwhile a run takes longer to begin.";
  if (health === undefined) return null;
  if (!health?.database) return ["red", `The ${health ? "database" : "server"} ${silent}`];
  if (health.disk_full) return ["red", full];
  if (health.workers === 0) return ["yellow", [idle, <Code key="">antecede worker</Code>, "."]];
  return health.compiling ? ["brand", slow] : null;
}

type Health = Schemas["Health"];

/** Null while the server does not answer. When it is back, whatever failed meanwhile loads again. */
function useHealth(): UseQueryResult<Health | null> {
  return useQuery({
    queryKey: ["health"],
    async queryFn() {
      const answer = await client.GET("/api/health").catch(() => null);
      // A database that is down gives an error status with the usual body.
      const health = answer?.data ?? answer?.error;
      if (typeof health !== "object" || !("database" in health)) return null;
      if (health.database)
        void queryClient.refetchQueries({
          type: "active",
          predicate: ({ state }) => outage(state.error),
        });
      return health;
    },
    refetchInterval: ({ state: { data } }) => (data?.workers && !data.starting ? 5000 : 1500),
  });
}

function outage(error: Error | null): boolean {
  return error instanceof ApiError && [0, 502, 503, 504].includes(error.status);
}
