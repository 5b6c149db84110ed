import { expect, test } from "vitest";

import type { Snapshot } from "../../api/runs";
import { roundsOf } from "./rounds";

function snapshot(round: number, score: number, ...arcs: string[]): Snapshot {
  return { round, score, arcs: arcs.map((arc) => [...arc].map(Number)) } as Snapshot;
}

test("a round is its last network, and a reversal is no change of edges", () => {
  const rounds = [snapshot(1, -9), snapshot(1, -5, "01", "12"), snapshot(2, -6, "10", "23")];
  expect(roundsOf(rounds)).toEqual([
    { round: 1, arcs: 2, changed: null, score: -5 },
    { round: 2, arcs: 2, changed: 2, score: -6 },
  ]);
  expect(roundsOf([snapshot(0, -5, "01")])).toEqual([]);
});
