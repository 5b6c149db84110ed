import { expect, test } from "vitest";

import { formatCompact, formatGain, formatNumber, formatScore } from "./format";
import { readNumber, readNumbers } from "./numbers";

test.each([
  ["10,000", 10_000],
  ["1e5", 100_000],
  ["2.5E−3", 0.0025],
  [" −33,512.44 ", -33_512.44],
  [".5", 0.5],
  ["5.", 5],
  ["1.1K", 1100],
])("%s is read", (text, number) => expect(readNumber(text)).toBe(number));

test.each(["", "-", ".", "22,5", "0,125", "1,00,000", "1.000,5", "1 5", "5 min", "0x10", "1e999"])(
  "“%s” is refused",
  (text) => expect(readNumber(text)).toBeNaN(),
);

test("what the pages print is read back", () => {
  for (const number of [0, 7, -1250, 999_000, 1_230_000, -45_600_000_000]) {
    for (const print of [formatNumber, formatScore, formatGain, formatCompact]) {
      expect(readNumber(print(number))).toBe(number);
    }
  }
});

test.each([
  ["1,500 2,500", [1500, 2500]],
  ["1,500, 2,500,", [1500, 2500]],
  ["10,000", [10_000]],
  ["10,20,30", [10, 20, 30]],
  ["0.1,0.5", [0.1, 0.5]],
  ["−1; 2", [-1, 2]],
  ["", []],
])("the list “%s” is read", (text, numbers) =>
  expect(readNumbers(text)).toEqual({ numbers, problem: null }),
);

test.each(["22,5; 27,5", "10,20", "50,100", "100,200,300", "1,000,2,000", "1 two"])(
  "the list “%s” is refused",
  (text) => expect(readNumbers(text)).toEqual({ numbers: [], problem: expect.any(String) }),
);

test("a column with decimal commas takes them, and points too", () => {
  expect(readNumbers("22,5; 27,5", ",").numbers).toEqual([22.5, 27.5]);
  expect(readNumbers("22.5, 27.5", ",").numbers).toEqual([22.5, 27.5]);
  expect(readNumbers("1,500; 2,500", ",").problem).toContain("1,500");
});
