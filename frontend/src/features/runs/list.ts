import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { isLive, type RunSummary } from "../../api/runs";
import type { operations } from "../../api/schema.gen";

export type RunFilter = NonNullable<operations["list_runs"]["parameters"]["query"]>;
export type SortKey = NonNullable<RunFilter["sort"]>;

export function useRunList(
  query: RunFilter,
): UseQueryResult<{ items: RunSummary[]; total: number }> {
  return useQuery({
    queryKey: ["runs", "list", query],
    queryFn: () => unwrap(api.GET("/api/runs", { params: { query } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.items.some(isLive) ? 1000 : 10_000),
  });
}

export function comparable(runs: readonly Pick<RunSummary, "digest" | "scoring">[]): boolean {
  return new Set(runs.map(({ digest, scoring }) => `${digest} ${scoring}`)).size <= 1;
}
