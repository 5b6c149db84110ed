import { expect, test } from "vitest";

import type { Column } from "../../api/datasets";
import { changeOf, draftOf, readCuts } from "./draft";

const age = {
  name: "age",
  kind: "number",
  cuts: [23, 34],
  decimal: ".",
  states: [{ name: "<=23", rows: 1 }],
  gap_markers: ["NA"],
  gap_policy: "state",
} as Column;

test("an untouched form makes no choice", () => {
  const start = draftOf(age, {});
  expect(changeOf(age, start, { ...start })).toEqual({});
});

test("own cut points start from the present ones", () => {
  const start = draftOf(age, {});
  expect(changeOf(age, start, { ...start, binning: "own" })).toEqual({ cuts: [23, 34] });
  expect(changeOf(age, start, { ...start, binning: "own", cuts: "60 18" })).toEqual({
    cuts: [18, 60],
  });
});

test("leaving own cut points clears them", () => {
  const start = draftOf(age, { columns: { age: { cuts: [23, 34] } } });
  expect(changeOf(age, start, { ...start, binning: "width", bins: 5 })).toEqual({
    cuts: [],
    binning: "width",
    bins: 5,
  });
  expect(changeOf(age, start, { ...start, kind: "category" })).toEqual({
    kind: "category",
    cuts: [],
  });
});

test("cut points are read as the column writes its numbers, or refused", () => {
  expect(readCuts({ cuts: "27,5; 22,5", decimal: "," }).numbers).toEqual([22.5, 27.5]);
  expect(readCuts({ cuts: "60, 12;18.5 −3", decimal: "." }).numbers).toEqual([-3, 12, 18.5, 60]);
  for (const cuts of ["22,5; 27,5", "12, adult", " "]) {
    expect(readCuts({ cuts, decimal: "." }).problem).not.toBeNull();
  }
  expect(readCuts({ cuts: "1.500; 2.500", decimal: "," }).problem).toContain("1500 or 1,5000");
  const shown = draftOf({ ...age, cuts: [1.125, 1500], decimal: "," }, {});
  expect(readCuts(shown).numbers).toEqual([1.125, 1500]);
});

test("a state that is renamed again is still known by its values", () => {
  const states = ["healthy", "2", "(missing)"].map((name) => ({ name, rows: 1 }));
  const column: Column = { ...age, kind: "category", states, labels: { 0: "healthy" } };
  const start = draftOf(column, {});
  const renamed = [
    { state: "2", name: "ill " },
    { state: "healthy", name: "well" },
  ];
  expect(changeOf(column, start, { ...start, states: start.states.toReversed() })).toEqual({
    order: ["2", "healthy"],
  });
  expect(changeOf(column, start, { ...start, states: renamed })).toEqual({
    order: ["ill", "well"],
    labels: { 0: "well", 2: "ill" },
  });
});

test("states that were merged by name stay together when it changes", () => {
  const column: Column = { ...age, kind: "category", states: [] };
  const start = draftOf(column, {});
  const states = ["a", "b"].map((state) => ({ state, name: "b" }));
  expect(changeOf(column, start, { ...start, states }).labels).toEqual({ a: "b", b: "b" });
});
