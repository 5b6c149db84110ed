import { expect, test } from "vitest";

import type { GraphArc } from "./arcs";
import { bendAround, contains, fitViewport, NODE_HEIGHT, type Box } from "./geometry";
import { quickLayers } from "./layers";
import { pack } from "./pack";
import { untangle } from "./untangle";

const PANE = { width: 760, height: 560 };

function scattered(count: number): { widths: Map<string, number>; arcs: GraphArc[] } {
  const names = Array.from({ length: count }, (_, place) => `v${place}`);
  return {
    widths: new Map(names.map((name, place) => [name, 40 + ((place * 37) % 90)])),
    arcs: names.flatMap((to, place) =>
      [7919, 104_729]
        .slice(0, place && 1 + (place % 2))
        .map((prime) => ({ from: `v${prime % place}`, to })),
    ),
  };
}

test.each([1, 2, 37, 700])("%i nodes: parents are above children and none overlap", (count) => {
  const request = scattered(count);
  const boxes = untangle(pack(quickLayers(request), PANE), request.arcs);
  const y = (name: string): number => Number(boxes.get(name)?.y);
  expect(boxes.size).toBe(count);
  expect(request.arcs.filter(({ from, to }) => !(y(from) < y(to)))).toEqual([]);
  const all = [...boxes.values()];
  const overlap = (a: Box, b: Box): boolean =>
    a !== b && Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < NODE_HEIGHT;
  expect(all.filter((a) => all.some((b) => overlap(a, b)))).toEqual([]);
});

test("crossed arcs are untangled", () => {
  const corners = { a: [0, 0], b: [200, 0], c: [0, 60], d: [200, 60] } as const;
  const boxes = new Map(
    Object.entries(corners).map(([name, [x, y]]) => [name, { x, y, width: 40 }]),
  );
  const arcs = [
    { from: "a", to: "d" },
    { from: "b", to: "c" },
  ];
  const x = (name: string): number => Number(untangle(boxes, arcs).get(name)?.x);
  expect(x("a") < x("b")).toBe(x("d") < x("c"));
});

test("a long layer folds, so that its labels stay at full size", () => {
  const names = Array.from({ length: 40 }, (_, place) => `v${place}`);
  const widths = new Map(names.map((name) => [name, 90]));
  const arcs = names.slice(1).map((to) => ({ from: "v0", to }));
  const boxes = pack(quickLayers({ widths, arcs }), PANE);
  expect(fitViewport([...boxes.values()], PANE).zoom).toBeGreaterThanOrEqual(1);
});

test("the union of two networks is laid out although it has a cycle", () => {
  const widths = new Map([..."abc"].map((name) => [name, 40]));
  const arcs = ["ab", "bc", "ca"].map(([from = "", to = ""]) => ({ from, to }));
  expect(
    new Set([...pack(quickLayers({ widths, arcs }), PANE).values()].map(({ y }) => y)).size,
  ).toBe(3);
});

test("an arc bends only where a node is in its way", () => {
  const [top, middle, bottom] = [0, 60, 120].map((y) => ({ x: 0, y, width: 60 })) as [
    Box,
    Box,
    Box,
  ];
  const boxes = [top, middle, bottom];
  expect(bendAround(top, middle, boxes)).toBe(0);
  const apex = { x: bendAround(top, bottom, [...boxes, { x: 200, y: 0, width: 60 }]) / 2, y: 60 };
  expect(contains(middle, apex, 0)).toBe(false);
});
