import { expect, test } from "vitest";

import { arranged, parseEvidence, shift, toggled } from "./evidence";

const STATES = { "a&b": ["<5", "x=1"], age: ["old", "young"] };

test("evidence survives the address, whatever its names", () => {
  const text = toggled(new Map([["age", "old"]]), "a&b", "x=1");
  expect(Object.fromEntries(parseEvidence(text, STATES))).toEqual({ age: "old", "a&b": "x=1" });
});

test("a second click takes a state back, and another state replaces it", () => {
  const evidence = new Map([["age", "old"]]);
  expect(toggled(evidence, "age", "old")).toBeNull();
  expect(toggled(evidence, "age", "young")).toBe("age=young");
});

test("unknown variables and states are passed over", () => {
  expect(parseEvidence("age=ancient&constructor=x&%", STATES).size).toBe(0);
});

test("the shift is the total variation distance", () => {
  expect(shift({ a: 0.5, b: 0.3, c: 0.2 }, { a: 0.2, b: 0.4, c: 0.4 })).toBeCloseTo(0.3);
  expect(shift({ a: 1 })).toBe(0);
});

test("the selected variable leads, then rank and name decide", () => {
  const rank = (name: string): number => (name === "x3" ? 0.5 : 0);
  expect(arranged(["x10", "y", "X2", "x3", "x9"], " x", "x9", rank)).toEqual([
    "x9",
    "x3",
    "X2",
    "x10",
  ]);
});
