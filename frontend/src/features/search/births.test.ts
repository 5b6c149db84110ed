import { expect, test } from "vitest";

import type { Snapshot } from "../../api/runs";
import { childrenOf, wordStage, type Birth, type Stage } from "./births";

const BIRTH: Birth = {
  parents: [
    [0, 1, 2],
    [2, 1, 0],
  ],
  parent_values: [-5, -9],
  crossed: true,
  unmutated: [0, 1, 2],
  sources: [0, 1, 0],
  copied: true,
  mutated: false,
  child: [0, 1, 2],
  value: -5,
  worst: -9,
  admitted: false,
};

const word = (stage: Stage, changes: Partial<Birth> = {}): string =>
  wordStage(stage, { ...BIRTH, ...changes }, { crossover: "cx", mutation: "em" });

test("each stage says what happened in it", () => {
  expect(word("Crossover")).toBe(
    "The crossover cx took 2 from A and 1 from B. The result is a copy of a parent: nothing new.",
  );
  expect(word("Mutation", { mutated: true, child: [1, 0, 2] })).toContain("in 2 positions");
  expect(word("Mutation", { child: [1, 0, 2] })).toContain("The knowledge changed 2 positions");
  expect(word("Selection")).toContain("is already a member");
  expect(word("Selection", { value: -9 })).toContain("is no better");
});

test("a child that two snapshots caught is listed once", () => {
  const snapshots = [null, 1, 4, 4].map((children) => ({
    breeding: children && { children, latest: BIRTH },
  })) as Snapshot[];

  expect(childrenOf(snapshots).map(({ number, step }) => [number, step])).toEqual([
    [1, 1],
    [4, 2],
  ]);
});
