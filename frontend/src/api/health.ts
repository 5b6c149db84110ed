import { useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";

import { api, ApiError, type Schemas } from "./client";

type Health = Schemas["Health"];

/** Null while the server does not answer. When it is back, whatever failed meanwhile loads again. */
export function useHealth(): UseQueryResult<Health | null> {
  const client = useQueryClient();
  return useQuery({
    queryKey: ["health"],
    async queryFn() {
      const answer = await api.GET("/api/health").catch(() => null);
      // A database that is down gives an error status with the usual body.
      const health = answer?.data ?? answer?.error;
      if (typeof health !== "object" || !("database" in health)) return null;
      if (health.database)
        void client.refetchQueries({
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
