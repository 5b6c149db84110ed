import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";
import type { Run } from "../../api/runs";
import { writeOrdering, type Ordering } from "./ordering";

export type Explanation = Schemas["K2Explanation"];

/** K2 on an ordering, and its steps for `variable`. The last answer stays up until the next. */
export function useExplanation(
  run: Run,
  ordering: Ordering,
  variable: string | null,
): UseQueryResult<Explanation> {
  return useQuery({
    queryKey: ["workbench", run.id, writeOrdering(ordering), variable],
    queryFn: () =>
      unwrap(
        api.POST("/api/runs/{run_id}/workbench", {
          params: { path: { run_id: run.id } },
          body: { ordering: ordering.map((column) => run.variables[column] ?? ""), variable },
        }),
      ),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}
