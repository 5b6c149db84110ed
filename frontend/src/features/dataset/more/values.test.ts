import { expect, test } from "vitest";

import { targetsByName, targetsByNumber } from "./values";

test("a value may name the variables that were set", () => {
  expect(targetsByName(["none", "MEK", "mek + pkc"], ["Mek", "PKC"])).toEqual({
    MEK: ["Mek"],
    "mek + pkc": ["Mek", "PKC"],
  });
});

test("a value may count the file's columns, also those that are left out", () => {
  expect(targetsByNumber(["0", "1", "3", "9"], ["id", "a", "b"], ["a", "b"])).toEqual({ 3: ["b"] });
});
