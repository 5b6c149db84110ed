import type { Snapshot } from "../../api/runs";

export const PHASES: Record<Snapshot["phase"], string> = {
  start: "Start",
  chain: "Chains",
  k2: "K2",
  anneal: "Annealing",
  exact: "Exact",
  tabu: "Tabu",
  polish: "Polish",
};

export interface Turn {
  snapshot: Snapshot;
  label: string;
}

/** Where the search restarts or changes phase. */
export function turns(snapshots: readonly Snapshot[]): Turn[] {
  return snapshots.flatMap((snapshot, place) => {
    const before = snapshots[place - 1];
    if (!before || before.phase === "start") return [];
    if (snapshot.restart !== before.restart) return [{ snapshot, label: "Restart" }];
    return snapshot.phase === before.phase ? [] : [{ snapshot, label: PHASES[snapshot.phase] }];
  });
}
