import { expect, test } from "vitest";

import { toArcs } from "../../components/graph/arcs";
import { moved, orderingOf, readOrdering, shuffled, writeOrdering } from "./ordering";

test("an ordering survives the address bar", () => {
  expect(readOrdering(writeOrdering([2, 0, 1]), 3)).toEqual([2, 0, 1]);
});

test.each([null, "", "0.1", "0.1.1", "0.1.3", "0.1.x", "0.1.-2"])(
  "%s is no ordering of three",
  (text) => {
    expect(readOrdering(text, 3)).toBeNull();
  },
);

test("a move puts the column at the place, and stops at the ends", () => {
  expect([-1, 0, 2, 9].map((place) => moved([5, 6, 7, 8], 6, place).join(""))).toEqual([
    "6578",
    "6578",
    "5768",
    "5786",
  ]);
});

test("a shuffle keeps every column", () => {
  expect(shuffled([0, 1, 2, 3]).toSorted()).toEqual([0, 1, 2, 3]);
});

test("a network's ordering has parents first", () => {
  const arcs = toArcs([
    ["c", "b"],
    ["b", "a"],
  ]);
  expect(orderingOf(["a", "b", "c"], arcs)).toEqual([2, 1, 0]);
});
