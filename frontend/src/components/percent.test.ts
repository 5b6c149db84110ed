import { expect, test } from "vitest";

import { formatPercent } from "./percent";

test("rounding never makes a chance look impossible or certain", () => {
  const shown = [0, 0.0001, 0.1234, 0.9999, 1].map((share) => formatPercent(share));
  expect(shown).toEqual(["0%", "<0.1%", "12.3%", ">99.9%", "100%"]);
  expect(formatPercent(0.996, 0)).toBe(">99%");
});
