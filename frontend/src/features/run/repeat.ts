import type { Run, RunRequest } from "../../api/runs";

type Source = Pick<Run, "dataset_id" | "preparation_id" | "settings" | "result">;

export function sameSettings({ dataset_id, preparation_id, settings }: Source): RunRequest {
  return { ...settings, dataset_id, preparation_id };
}

/**
 * The request that gives this run's network again. The clock and Stop never cut a search at the
 * same place twice, so the count of evaluations stands in for them.
 */
export function repeatOf(run: Source): RunRequest {
  const { result } = run;
  const cut = result?.stop_reason === "time" || result?.stop_reason === "requested";
  if (!cut || result.evaluations === 0) return sameSettings(run);
  return { ...sameSettings(run), time_limit: null, max_evaluations: result.evaluations };
}
