import { wordEntry, type Sheet } from "./sheet";

const SYMBOLS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "$<$",
  ">": "$>$",
  "|": "$|$",
  "−": "$-$",
  "–": "--",
  "·": "$\\cdot$",
  "×": "$\\times$",
  "±": "$\\pm$",
  "²": "$^2$",
  "\n": " ",
  ρ: "$\\rho$",
  χ: "$\\chi$",
  // After the \\ that ends a row, these would be read as its arguments.
  "[": "{[}",
  "*": "{*}",
};

function escaped(text: string): string {
  return text.replace(/[^]/g, (mark) => SYMBOLS[mark] ?? mark.replace(/[&%$#_{}]/, "\\$&"));
}

/** A booktabs table, with numbers rounded as the page shows them. */
export function toLatex({ title, note, headings, rows }: Sheet): string {
  const line = (entries: string[]): string => `    ${entries.map(escaped).join(" & ")} \\\\`;
  return [
    "% Needs \\usepackage{booktabs}",
    "\\begin{table}",
    "  \\centering",
    `  \\caption{${escaped(note ? `${title.replace(/(?<![.?])$/, ".")} ${note}` : title)}}`,
    `  \\begin{tabular}{${headings.map(({ digits }) => (digits == null ? "l" : "r")).join("")}}`,
    "    \\toprule",
    line(headings.map(({ label }) => label)),
    "    \\midrule",
    ...rows.map((row) => line(headings.map((each, place) => wordEntry(row[place] ?? null, each)))),
    "    \\bottomrule",
    "  \\end{tabular}",
    "\\end{table}",
    "",
  ].join("\n");
}
