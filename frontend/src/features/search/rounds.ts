import type { Snapshot } from "../../api/runs";

export interface Round {
  round: number;
  arcs: number;
  /** Edges that came or went since the round before. */
  changed: number | null;
  score: number;
}

/** How each round of filling gaps ended, or stands. None for a complete table. */
export function roundsOf(snapshots: readonly Snapshot[]): Round[] {
  const lasts = [...new Map(snapshots.map((snapshot) => [snapshot.round ?? 0, snapshot]))];
  const rounds = lasts.filter(([round]) => round > 0);
  const edges = rounds.map(([, { arcs }]) => new Set(arcs.map((arc) => arc.toSorted().join())));
  return rounds.map(([round, { arcs, score }], place) => {
    const [before, now = new Set()] = [edges[place - 1], edges[place]];
    const changed = before ? 2 * new Set([...before, ...now]).size - before.size - now.size : null;
    return { round, arcs: arcs.length, changed, score };
  });
}
