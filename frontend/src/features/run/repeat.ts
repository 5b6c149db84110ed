import type { Run, RunRequest } from "../../api/runs";

type Source = Pick<Run, "dataset_id" | "preparation_id" | "settings">;

export function sameSettings({ dataset_id, preparation_id, settings }: Source): RunRequest {
  return { ...settings, dataset_id, preparation_id };
}

/** The request that gives this run's network again, where one can. */
export function repeatOf(run: Run): RunRequest {
  return sameSettings({ ...run, settings: run.replay ?? run.settings });
}

export function wordRepeat({ replay }: Run): string {
  return replay
    ? "The same data, settings and seed: the same network"
    : "The same settings. This run was cut too early to be repeated exactly";
}
