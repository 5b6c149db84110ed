import { expect, test } from "vitest";

import type { Column } from "../../api/datasets";
import { barsOf, commonest, cutPlaces } from "./bars";

test("a histogram's bars take the tone of their bin", () => {
  const column = { histogram: { low: 0, high: 40, rows: [10, 5, 0, 20] } } as Column;
  const bars = barsOf(column, [10, 30]);
  expect(bars.map(({ tone }) => tone)).toEqual(["even", "odd", "odd", "even"]);
  expect(bars.map(({ height }) => height)).toEqual([0.5, 0.25, 0, 1]);
  expect(bars[1]?.title).toBe("10 to 20: 5");
  expect(cutPlaces(column, [-5, 10, 30])).toEqual([0.25, 0.75]);
});

test("a rare state stays visible, and gaps stand apart", () => {
  const states = [
    { name: "yes", rows: 1000 },
    { name: "(missing)", rows: 1 },
  ];
  const [, gap] = barsOf({ histogram: null, states } as Column, []);
  expect(gap).toMatchObject({ tone: "gap", height: 0.04, title: "(missing): 1 row" });
});

test("the commonest states keep their order", () => {
  const states = [2, 1, 9].map((rows) => ({ name: `s${rows}`, rows }));
  expect(commonest({ states } as Column, 2).map(({ name }) => name)).toEqual(["s2", "s9"]);
});
