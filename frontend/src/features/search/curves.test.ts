import { expect, test } from "vitest";

import type { Snapshot } from "../../api/runs";
import { curves, gapTo, plotted } from "./curves";
import { heatCells } from "./insides";
import { phasesOf, turns } from "./phases";

const phases = phasesOf([
  { name: "start", title: "Start", provisional: true },
  { name: "chain", title: "Chains", provisional: true },
  { name: "k2", title: "K2" },
]);

function snapshot(phase: Snapshot["phase"], score: number, more: Partial<Snapshot> = {}): Snapshot {
  const counts = { evaluations: 0, factor_evaluations: 0, seconds: 0, restart: 0 };
  return { ...counts, phase, found_in: phase, score, ordering: [], arcs: [], ...more };
}

const chainSearch = [
  snapshot("start", -900),
  snapshot("chain", -700, { fitness: -700, mean: -750, spread: 20 }),
  snapshot("chain", -650, { fitness: -650, mean: -700, spread: 10 }),
  snapshot("k2", -500, { fitness: -500, mean: -520, spread: 5 }),
  snapshot("chain", -500, { fitness: -720, mean: -760, spread: 9, found_in: "k2", restart: 1 }),
];

test("chain scores and network scores never share a line", () => {
  expect(curves(plotted(chainSearch), phases)).toEqual([
    { name: "Best network", values: [null, null, -500, -500] },
    { name: "Best chain", values: [-700, -650, null, -720] },
    { name: "Mean chain", values: [-750, -700, null, -760], spreads: [20, 10, null, 9] },
  ]);
});

test("the empty network is plotted only while there is nothing else", () => {
  expect(curves(plotted(chainSearch.slice(0, 1)), phases)).toEqual([
    { name: "Best network", values: [-900] },
  ]);
});

test("changes of phase and restarts are marked, but not the start", () => {
  expect(turns(chainSearch, phases).map(({ label }) => label)).toEqual(["K2", "Restart"]);
});

test("gaps stay above zero", () => {
  expect([-530, -500, -490].map((score) => gapTo(-500, score))).toEqual([30, 0.1, 0.1]);
});

test("a population that agrees on the ordering is a diagonal", () => {
  const cells = btoa(String.fromCharCode(0, 255, 0, 0, 0, 255, 255, 0, 0));
  expect(heatCells({ kind: "population", cells }, [2, 0, 1])).toEqual([
    [0, 0, 100],
    [1, 1, 100],
    [2, 2, 100],
  ]);
});

test("pheromone along the ordering lies just above the diagonal", () => {
  const cells = btoa(String.fromCharCode(0, 255, 0, 0, 0, 0, 51, 0, 0));
  expect(heatCells({ kind: "pheromone", cells }, [2, 0, 1])).toEqual([
    [1, 0, 20],
    [2, 1, 100],
  ]);
});
