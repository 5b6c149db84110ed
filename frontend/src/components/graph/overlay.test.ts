import { expect, test } from "vitest";

import { markovBlanket, toArcs } from "./arcs";
import { countKinds, overlay, withoutKinds, type Structure } from "./overlay";

function network(variables: string, arcs: string): Structure {
  return { variables: [...variables], arcs: toArcs(arcs.split(" ").map((arc) => [...arc])) };
}

test("each arc gets one class, and a reversal is not also a deletion", () => {
  const arcs = overlay(network("abcde", "ab cb de"), network("abcde", "ab bc cd"));
  expect(arcs).toEqual([
    { from: "a", to: "b", kind: "correct" },
    { from: "c", to: "b", kind: "reversed", undecidable: false },
    { from: "d", to: "e", kind: "added" },
    { from: "c", to: "d", kind: "deleted" },
  ]);
  expect(withoutKinds(arcs, ["added", "deleted"])).toEqual(arcs.slice(0, 2));
});

test("reversing a whole chain is undecidable", () => {
  const arcs = overlay(network("abc", "cb ba"), network("abc", "ab bc"));
  expect(countKinds(arcs)).toEqual({
    correct: 0,
    reversed: 2,
    added: 0,
    deleted: 0,
    undecidable: 2,
  });
});

test("arcs at variables that only one side has are not compared", () => {
  expect(overlay(network("abx", "ab xb"), network("aby", "ab yb"))).toEqual([
    { from: "a", to: "b", kind: "correct" },
    { from: "x", to: "b" },
  ]);
});

test("a Markov blanket holds parents, children and their parents, but no deleted arc", () => {
  const arcs = overlay(network("abcdefg", "ab bc dc ce fa"), network("abcdefg", "gb"));
  expect([...markovBlanket("b", arcs)].sort()).toEqual(["a", "b", "c", "d"]);
});
