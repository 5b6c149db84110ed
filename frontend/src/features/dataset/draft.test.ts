import { expect, test } from "vitest";

import type { Column } from "../../api/datasets";
import { changeOf, draftOf } from "./draft";

const age = {
  kind: "number",
  cuts: [23, 34],
  decimal: ".",
  gap_markers: ["NA"],
  gap_policy: "state",
} as Column;

test("an untouched form makes no choice", () => {
  const start = draftOf(age, {}, false);
  expect(changeOf(start, { ...start })).toEqual({});
});

test("own cut points start from the present ones", () => {
  const start = draftOf(age, {}, false);
  expect(changeOf(start, { ...start, binning: "own" })).toEqual({ cuts: [23, 34] });
  expect(changeOf(start, { ...start, binning: "own", cuts: "60 18" })).toEqual({ cuts: [18, 60] });
});

test("leaving own cut points clears them", () => {
  const start = draftOf(age, { cuts: [23, 34] }, false);
  expect(changeOf(start, { ...start, binning: "width", bins: 5 })).toEqual({
    cuts: [],
    binning: "width",
    bins: 5,
  });
  expect(changeOf(start, { ...start, kind: "category" })).toEqual({ kind: "category", cuts: [] });
});
