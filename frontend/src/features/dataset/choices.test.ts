import { expect, test } from "vitest";

import {
  choicesOf,
  describeChange,
  markerRemedy,
  parseCuts,
  withColumn,
  withGapPolicy,
  withRemedy,
  withTable,
} from "./choices";

const marker = (column: string) => ({
  text: "",
  column,
  remedies: [{ label: "Treat as gaps", change: { gap_markers: ["?"] } }],
});

test("a column's choices add up, and null forgets them", () => {
  const twice = withColumn(withColumn({ gaps: "drop" }, "age", { bins: 5 }), "age", { cuts: [1] });
  expect(twice).toEqual({ gaps: "drop", columns: { age: { bins: 5, cuts: [1] } } });
  expect(withColumn(twice, "age", null).columns).toEqual({});
});

test("a column may be named like a member of every object", () => {
  expect(choicesOf({ columns: {} }, "constructor")).toEqual({});
  const { columns } = withColumn({}, "__proto__", { include: false });
  expect(JSON.stringify(columns)).toBe('{"__proto__":{"include":false}}');
});

test("only choices that can rename columns drop the columns' choices", () => {
  const preparation = { header_row: 3, columns: { age: { bins: 5 } } };
  expect(withTable(preparation, { held_out: 0.2 }).columns).toEqual({ age: { bins: 5 } });
  expect(withTable(preparation, { sheet: "B" })).toEqual({
    sheet: "B",
    header_row: null,
    columns: {},
  });
});

test("a remedy changes the note's column, or else the table", () => {
  expect(withRemedy({}, marker("vote"), "Treat as gaps")).toEqual({
    columns: { vote: { gap_markers: ["?"] } },
  });
  const remedies = [{ label: "Keep", change: { keep_all_rows: true } }];
  expect(withRemedy({}, { text: "", column: null, remedies }, "Keep").keep_all_rows).toBe(true);
});

test("gap markers are offered for all columns at once when there are several", () => {
  const other = { text: "", column: "c", remedies: [] };
  expect(markerRemedy([marker("a"), other])).toBeNull();
  expect(markerRemedy([marker("a"), other, marker("b")])?.notes).toHaveLength(2);
});

test("the table's gap policy replaces the columns' own", () => {
  expect(withGapPolicy({ columns: { age: { gaps: "drop", bins: 4 } } }, "fill")).toEqual({
    gaps: "fill",
    columns: { age: { gaps: null, bins: 4 } },
  });
});

test("cut points", () => {
  expect(parseCuts("60, 12;18.5 −3")).toEqual([-3, 12, 18.5, 60]);
  expect(parseCuts("12, adult")).toBeNull();
  expect(parseCuts(" ")).toBeNull();
});

test("a version is described by what changed", () => {
  const before = { held_out: 0, columns: { age: { bins: 4 }, sex: { include: false } } };
  const after = { held_out: 0.2, columns: { age: { bins: 4 } } };
  expect(describeChange(undefined, before)).toBe("As imported");
  expect(describeChange(before, after)).toBe("Changed held out, sex");
});
