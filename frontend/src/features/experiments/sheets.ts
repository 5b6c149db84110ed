import type { Schemas } from "../../api/client";
import type { Cell, Measure, RunRow } from "./queries";
import type { Sheet } from "./sheet";

const ERRORS = { added: "Added", deleted: "Deleted", reversed: "Reversed" } as const;
const ERROR_KINDS = Object.keys(ERRORS) as (keyof typeof ERRORS)[];

export function scoreSheet(cells: readonly Cell[], oneScale: boolean): Sheet {
  return {
    title: "Scores and costs",
    note:
      "Over each cell's finished runs. Costs are means; F.E. are factor evaluations." +
      (oneScale
        ? ""
        : " A run succeeds if it reaches its reference's score or, without one, the best on its table."),
    headings: [
      { label: "Cell" },
      { label: "Runs", digits: 0 },
      ...["Best", "Mean", "SD"].map((label) => ({ label, digits: 2 })),
      { label: "Evaluations", digits: 0 },
      { label: "F.E.", digits: 0 },
      { label: "Seconds", digits: 3 },
      { label: "Success, %", digits: 0 },
      { label: "Success per 10,000 F.E.", digits: 4 },
    ],
    rows: cells.map(({ label, scores, figures: f }) =>
      [
        ...[label, scores.length, f?.best, f?.mean, f?.deviation],
        ...[f?.evaluations, f?.factor_evaluations, f?.seconds],
        ...[f && 100 * f.success_rate, f?.success_per_effort],
      ].map((entry) => entry ?? null),
    ),
  };
}

export function arcSheet(cells: readonly Cell[], base: string): Sheet {
  const kinds = cells.some(({ figures }) => figures?.errors) ? ERROR_KINDS : [];
  return {
    title: "Arcs",
    note:
      kinds.length > 0
        ? `Mean differences from the reference, and their ratios to those of ${base}.`
        : "Give the dataset a reference to count added, deleted and reversed arcs too.",
    headings: [
      { label: "Cell" },
      { label: "Mean arcs", digits: 1 },
      { label: "Arcs of the best", digits: 0 },
      ...kinds.map((kind) => ({ label: ERRORS[kind], digits: 1 })),
      ...kinds.map((kind) => ({ label: `${ERRORS[kind]} ratio`, digits: 2 })),
    ],
    rows: cells.map(({ label, figures }) =>
      [
        ...[label, figures?.arcs, figures?.best_arcs],
        ...kinds.map((kind) => figures?.errors?.[kind]),
        ...kinds.map((kind) => figures?.normalised_errors?.[kind]),
      ].map((entry) => entry ?? null),
    ),
  };
}

const ACCURACY = ["shd", "cpdag_shd", "precision", "recall", "f1", "held_out"];

export function accuracySheet(cells: readonly Cell[], offered: readonly Measure[]): Sheet | null {
  const measures = ACCURACY.flatMap((name) => offered.filter((each) => each.name === name));
  if (measures.length === 0) return null;
  return {
    title: "Accuracy",
    note: "Means over each cell's finished runs. Precision, recall and F1 count edges, whatever their direction.",
    headings: [
      { label: "Cell" },
      ...measures.map(({ title, digits }) => ({ label: title, digits })),
    ],
    rows: cells.map(({ label, figures }) => [
      label,
      ...measures.map(({ name }) => figures?.measures[name]?.mean ?? null),
    ]),
  };
}

export function runSheet(runs: readonly RunRow[]): Sheet {
  return {
    title: "Runs",
    headings: Object.keys(runs[0] ?? {}).map((label) => ({ label })),
    rows: runs.map((run) => Object.values(run)),
  };
}

export function overallSheet(
  tests: Schemas["GroupTests"],
  { noun }: Measure,
  grouping: string,
): Sheet {
  const named = [
    ["Kruskal-Wallis", tests.kruskal_wallis],
    ["One-way ANOVA", tests.anova],
  ] as const;
  return {
    title: `Do the runs differ in ${noun} by ${grouping}?`,
    note: "Kruskal-Wallis compares ranks, and is the safer guide when values are skewed or their spreads differ.",
    headings: [
      { label: "Test" },
      { label: "Statistic", digits: 2 },
      { label: "p", digits: 4 },
      { label: "In words" },
    ],
    rows: named.map(([name, { statistic, p, sentence }]) => [
      name,
      statistic ?? null,
      p ?? null,
      sentence,
    ]),
  };
}

export function pairSheet(
  { pairs, pairs_sentence }: Schemas["GroupTests"],
  { digits }: Measure,
): Sheet {
  return {
    title: "Pairs",
    note: `Welch's t-tests with Bonferroni's correction. ${pairs_sentence} The effect is the chance that a run of the first beats one of the second.`,
    headings: [
      { label: "Ahead" },
      { label: "Behind" },
      { label: "Lead", digits },
      { label: "Effect", digits: 2 },
      { label: "Corrected p", digits: 4 },
      { label: "Differ" },
      { label: "In words" },
    ],
    rows: pairs.map((pair) => [
      pair.first,
      pair.second,
      pair.difference,
      pair.effect,
      pair.p,
      pair.significant ? "Yes" : "No",
      pair.sentence,
    ]),
  };
}

export function claimSheet(claims: readonly Schemas["Claim"][]): Sheet {
  const count = (verdict: string): number =>
    claims.filter((claim) => claim.verdict === verdict).length;
  const untested = count("not tested");
  return {
    title: "Claim by claim",
    note:
      `${count("reproduced")} reproduced, ${count("partly")} partly, ${count("not reproduced")} not${untested > 0 ? `, ${untested} untested` : ""}. ` +
      "A ranking is reproduced from a rank correlation ρ of 0.8, and partly from 0.5. A shared lead counts as partly.",
    headings: ["Claim", "Verdict", "In the paper", "Here"].map((label) => ({ label })),
    rows: claims.map(({ topic, verdict, published, ours }) => [topic, verdict, published, ours]),
  };
}
