import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";
import type { Run } from "../../api/runs";

export type Family = Schemas["FamilyDetail"];

export const ROWS_PER_PAGE = 40;

export function useFamily(
  run: Run,
  variable: string,
  seenOnly: boolean,
  page: number,
): UseQueryResult<Family> {
  const query = {
    variable,
    seen_only: seenOnly,
    limit: ROWS_PER_PAGE,
    offset: (page - 1) * ROWS_PER_PAGE,
  };
  return useQuery({
    // The score changes exactly when a running search has a new network.
    queryKey: ["family", run.id, run.result?.score, query],
    queryFn: () =>
      unwrap(api.GET("/api/runs/{run_id}/family", { params: { path: { run_id: run.id }, query } })),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}
