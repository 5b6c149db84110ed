import { expect, test } from "vitest";

import { wordChange, wordShortfall } from "./change";

const network = (score: number, arcs: string): Parameters<typeof wordChange>[0] => ({
  score,
  arcs: arcs.split(" ").map((arc) => [...arc]),
});

test("a move is told by its gain and the arcs that it changed", () => {
  expect(wordChange(network(-100, "ab bc"), network(-112.5, "ba bc ac ad"))).toBe(
    "Last move: score −12.50, with 1 arc reversed, 2 arcs added.",
  );
  expect(wordChange(network(-100, "ab"), network(-100, "ab"))).toContain("the same network");
});

test("K2's shortfall on the run's own ordering is explained", () => {
  expect(wordShortfall(-1321, -1000)).toContain("321.00 below the run");
  expect(wordShortfall(-1000 - 1e-9, -1000)).toBeNull();
});
