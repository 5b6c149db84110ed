import { expect, test } from "vitest";

import { toLatex } from "./latex";
import { sortedRows, toCsv, type Sheet } from "./sheet";

function sheet(...rows: Sheet["rows"]): Sheet {
  return { title: "", headings: [{ label: "Cell" }, { label: "Mean, ln", digits: 1 }], rows };
}

test("a CSV file keeps numbers whole and text as text", () => {
  const rows = [
    ['a "b",\nc', -32400.123456],
    ["=HYPERLINK(1)", null],
    [" @x", 0],
    ["-1+2", 1e-9],
    ["-12.5", 2],
  ];

  expect(toCsv(sheet(...rows)).split("\r\n")).toEqual([
    '\uFEFF"Cell","Mean, ln"',
    '"a ""b"",\nc",-32400.123456',
    `"'=HYPERLINK(1)",`,
    `"' @x",0`,
    `"'-1+2",1e-9`,
    '"-12.5",2',
    "",
  ]);
});

test("a LaTeX table rounds as the page does, and keeps text as text", () => {
  const lines = toLatex(sheet(["[a_b] 5% & \\input{x} · ρ", -32400.16], ["$#~^", null])).split(
    "\n",
  );

  expect(lines.map((line) => line.trim()).slice(4, 11)).toEqual([
    "\\begin{tabular}{lr}",
    "\\toprule",
    "Cell & Mean, ln \\\\",
    "\\midrule",
    "{[}a\\_b] 5\\% \\& \\textbackslash{}input\\{x\\} $\\cdot$ $\\rho$ & $-$32,400.2 \\\\",
    "\\$\\#\\textasciitilde{}\\textasciicircum{} & -- \\\\",
    "\\bottomrule",
  ]);
});

test("sorting reads numbers in labels, and keeps gaps last either way", () => {
  const table = sheet(["size 10", null], ["size 9", -5], ["size 100", -20]);

  expect(sortedRows(table, null)).toEqual([0, 1, 2]);
  expect(sortedRows(table, { column: 0, descending: false })).toEqual([1, 0, 2]);
  expect(sortedRows(table, { column: 1, descending: true })).toEqual([1, 2, 0]);
  expect(sortedRows(table, { column: 1, descending: false })).toEqual([2, 1, 0]);
});
