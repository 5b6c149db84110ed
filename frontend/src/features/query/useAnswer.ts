import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";
import type { Run } from "../../api/runs";
import { valuesOf, type Question } from "./question";

export type Answer = Schemas["Answer"];

export function useAnswer(run: Run, question: Question): UseQueryResult<Answer> {
  const observed = valuesOf(question, "observed").map(([name, value]) => [name, String(value)]);
  const body = { evidence: Object.fromEntries(observed) };
  const asked = JSON.stringify(observed);
  return useQuery({
    // The score changes exactly when a running search has a new network.
    queryKey: ["answer", run.id, run.result?.score, asked],
    queryFn: () =>
      unwrap(api.POST("/api/runs/{run_id}/query", { params: { path: { run_id: run.id } }, body })),
    // A running search's last answer may stay up, but never an answer to other evidence.
    placeholderData: (previous, query) => (query?.queryKey[3] === asked ? previous : undefined),
    staleTime: Infinity,
  });
}
