import { expect, test } from "vitest";

import { toArcs } from "../../components/graph/arcs";
import type { Structure } from "../../components/graph/overlay";
import { differences, parseIds, scaffold, standingOf, wordMismatch, type Entry } from "./entries";

function network(variables: string, ...arcs: string[]): Structure {
  return { variables: [...variables], arcs: toArcs(arcs.map((arc) => [...arc])) };
}

function entry(variables: string, ...arcs: string[]): Entry {
  return { ...network(variables, ...arcs), reference: null } as Entry;
}

test("ids come once each", () => {
  expect(parseIds("b,,a,b")).toEqual(["b", "a"]);
});

test("scores on other data or under another formula are not comparable", () => {
  const bic = { digest: "x", formula: "bic" };
  expect(wordMismatch([bic, bic])).toBeNull();
  expect(wordMismatch([bic, { digest: "x", formula: "k2" }])).toContain(
    "differ in metric or arc cost,",
  );
  expect(wordMismatch([bic, { digest: "y", formula: "k2" }])).toContain("prepared data and metric");
});

test("runs are ranked within their scale, and equivalent networks tie", () => {
  const scored: [string, number | null][] = [
    ["x", -5],
    ["y", -1],
    ["x", -5 + 1e-10],
    ["x", -9],
    ["x", null],
  ];
  const entries = scored.map(
    ([digest, score], place) => ({ scale: { digest, formula: "bic" }, score, place }) as Entry,
  );

  const standings = entries.map((entry) => standingOf(entry, entries));

  expect(standings.map((standing) => standing?.rank)).toEqual([1, undefined, 1, 3, undefined]);
  expect(standings[0]?.among).toEqual(["A", "C", "D"]);
});

test("a reversal counts in the CPDAG distance only where it changes the class", () => {
  const chain = entry("abc", "ab", "bc");

  expect(differences(entry("abc", "ba", "bc"), chain)).toMatchObject({ shd: 1, cpdag_shd: 0 });
  expect(differences(entry("abc", "ab", "cb"), chain)).toMatchObject({ shd: 1, cpdag_shd: 2 });
  expect(differences(entry("abz", "ab", "zb"), chain)).toMatchObject({
    correct: 1,
    shd: 0,
    cpdag_shd: 0,
    uncompared: 2,
  });
});

test("there are no differences to count without a reference or two shared variables", () => {
  expect(differences(entry("ay", "ay"), entry("abc", "ab"))).toBeNull();
  expect(differences(entry("ab", "ab"), "reference")).toBeNull();
});

test("a variable is laid out by the first network that has it", () => {
  const networks = [network("ba", "ab"), network("abc", "ba", "bc")];

  expect(scaffold(networks)).toEqual(network("abc", "ab", "bc"));
});
