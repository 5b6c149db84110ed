import { expect, test } from "vitest";

import { factorsOf, onlyWith, shading, type Factor } from "./cells";
import { firstDraft, toRequest, wordBudget } from "./draft";
import { heatTiles } from "./heat";
import type { Cell } from "./queries";
import { wordScoresAt } from "./scoreLines";

function cell(
  levels: Cell["levels"],
  ...scores: number[]
): Pick<Cell, "levels" | "scores" | "figures"> {
  const figures = {
    mean: scores.reduce((a, b) => a + b, 0) / scores.length,
    best: Math.max(...scores),
  };
  return { levels, scores, figures: scores.length > 0 ? (figures as Cell["figures"]) : null };
}

const CELLS = [
  cell({ algorithm: "GA", crossover: "cx", mutation_rate: "0.1", size: "4" }, -1, -2, -3),
  cell({ algorithm: "GA", crossover: "cx", mutation_rate: "0.1", size: "8" }, -10),
  cell({ algorithm: "GA", crossover: "ap", mutation_rate: "0.5", size: "4" }, -7),
  cell({ algorithm: "GA", crossover: "ap", mutation_rate: "0.1", size: "4" }),
];

test("a factor is what takes several values", () => {
  expect(factorsOf(CELLS).map(({ title }) => title)).toEqual([
    "Crossover",
    "Mutation rate",
    "Size",
  ]);
  expect(factorsOf(onlyWith(CELLS, { crossover: "cx" }))).toEqual([
    { name: "size", title: "Size", levels: ["4", "8"] },
  ]);
});

test("a tile pools runs, not cells", () => {
  const axes = factorsOf(CELLS).slice(0, 2) as [Factor, Factor];

  expect(heatTiles(CELLS, axes, "mean")).toEqual([
    [0, 0, -4],
    [1, 1, -7],
  ]);
  expect(heatTiles(CELLS, axes, "best")[0]).toEqual([0, 0, -1]);
});

test("shades go by rank, and equal scores share one", () => {
  const scores = [-1000, -4, -3, -2, -1];

  expect(scores.map(shading(scores))).toEqual([0, 1, 2, 3, 4]);
  expect([-5, -5 + 1e-11].map(shading([-5, -5 + 1e-11]))).toEqual([4, 4]);
});

test("a curve that has ended keeps its last score in the tooltip", () => {
  const lines = [
    { label: "A", costs: [1, 5], scores: [-9, -2], best: 0 },
    { label: "B", costs: [20], scores: [-1], best: 0 },
  ];

  expect(wordScoresAt(lines, 10)).toEqual(["A: −2.00"]);
});

test("an option without values is left out of the request", () => {
  const arm = { key: 1, algorithm: "k2ga", label: "", options: { population: ["10"], stall: [] } };

  expect(toRequest({ ...firstDraft("d"), arms: [arm] })).toMatchObject({
    dataset_id: "d",
    repeats: 10,
  });
  expect(toRequest({ ...firstDraft("d"), arms: [arm] }).arms[0]?.options).toEqual({
    population: ["10"],
  });
});

test("budgets in words", () => {
  expect(wordBudget({})).toBe("");
  expect(wordBudget({ max_evaluations: 5000 })).toBe("at most 5,000 evaluations");
  expect(wordBudget({ time_limit: 2, equal_budgets: true })).toBe("equal budgets of 2.0 s");
});
