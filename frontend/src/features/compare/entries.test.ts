import { expect, test } from "vitest";

import type { Run } from "../../api/runs";
import { toArcs } from "../../components/graph/arcs";
import type { Structure } from "../../components/graph/overlay";
import { differences, parseIds, scaffold, standingOf, wordMismatch, type Entry } from "./entries";

function network(variables: string, ...arcs: string[]): Structure {
  return { variables: [...variables], arcs: toArcs(arcs.map((arc) => [...arc])) };
}

function run(digest: string, metric: Run["metric"], ess = 1): Run {
  return { digest, metric, settings: { ess } } as Run;
}

test("ids come once each", () => {
  expect(parseIds("b,,a,b")).toEqual(["b", "a"]);
});

test("the sample size of the prior matters for BDeu only", () => {
  expect(wordMismatch([run("x", "bic"), run("x", "bic", 10)])).toBeNull();
  expect(wordMismatch([run("x", "bdeu"), run("x", "bdeu", 10)])).toContain("differ in metric,");
  expect(wordMismatch([run("x", "bic"), run("y", "k2")])).toContain("prepared data and metric");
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
    ([digest, score], place) => ({ run: run(digest, "bic"), score, place }) as Entry,
  );

  const standings = entries.map((entry) => standingOf(entry, entries));

  expect(standings.map((standing) => standing?.rank)).toEqual([1, undefined, 1, 3, undefined]);
  expect(standings[0]?.among).toEqual(["A", "C", "D"]);
});

test("a reversal counts in the CPDAG distance only where it changes the class", () => {
  const chain = network("abc", "ab", "bc");

  expect(differences(network("abc", "ba", "bc"), chain)).toMatchObject({ shd: 1, cpdagShd: 0 });
  expect(differences(network("abc", "ab", "cb"), chain)).toMatchObject({ shd: 1, cpdagShd: 2 });
  expect(differences(network("abz", "ab", "zb"), chain)).toMatchObject({
    correct: 1,
    shd: 0,
    cpdagShd: 0,
  });
  expect(differences(network("xy", "xy"), chain)).toBeNull();
});

test("a variable is laid out by the first network that has it", () => {
  const networks = [network("ba", "ab"), network("abc", "ba", "bc")];

  expect(scaffold(networks)).toEqual(network("abc", "ab", "bc"));
});
