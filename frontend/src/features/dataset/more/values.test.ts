import { expect, test } from "vitest";

import type { Dataset } from "../../../api/datasets";
import { targetsByName, targetsByNumber, valuesOf } from "./values";

test("a value may name the variables that were set", () => {
  expect(targetsByName(["none", "MEK", "mek + pkc"], ["Mek", "PKC"])).toEqual({
    MEK: ["Mek"],
    "mek + pkc": ["Mek", "PKC"],
  });
});

test("a value may count the file's columns, also those that are left out", () => {
  expect(targetsByNumber(["0", "1", "3", "9"], ["id", "a", "b"], ["a", "b"])).toEqual({ 3: ["b"] });
});

test("values are offered as the file has them", () => {
  const histogram = { low: 1999.5, least: 2000, rows: [4, 0, 2] };
  const states = [{ name: "ill" }, { name: "2" }];
  const columns = [
    { name: "year", kind: "measurement", histogram },
    { name: "outcome", kind: "category", states, labels: { 1: "ill" } },
  ];
  const profile = { columns } as unknown as Dataset["profile"];
  expect(valuesOf(profile, "year")).toEqual(["2000", "2002"]);
  expect(valuesOf(profile, "outcome")).toEqual(["1", "2"]);
});
