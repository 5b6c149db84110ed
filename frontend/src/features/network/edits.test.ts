import { expect, test } from "vitest";

import type { Pair } from "../../api/networks";
import { applyEdits, connection, readEdits, writeEdits, type Edit } from "./edits";

const VARIABLES = ["a", "b.1", "c-2"];
const ARCS: Pair[] = [["a", "b.1"]];
const EDITS: Edit[] = [
  { action: "add", from: "b.1", to: "c-2" },
  { action: "reverse", from: "b.1", to: "c-2" },
  { action: "delete", from: "a", to: "b.1" },
];

test("edits survive the address, and nonsense in it is passed over", () => {
  expect(readEdits(writeEdits(EDITS, VARIABLES), VARIABLES)).toEqual(EDITS);
  expect(readEdits("a0-9.x1-2", VARIABLES)).toEqual([]);
});

test("edits apply in turn", () => {
  expect(applyEdits(ARCS, EDITS)).toEqual([["c-2", "b.1"]]);
});

test("drawing against an arc reverses it, and along it does nothing", () => {
  expect(connection(ARCS, "b.1", "a")).toEqual({ action: "reverse", from: "a", to: "b.1" });
  expect(connection(ARCS, "a", "b.1")).toBeNull();
  expect(connection(ARCS, "a", "c-2")?.action).toBe("add");
});
