import type { Schemas } from "../../api/client";
import type { Measure } from "./queries";
import type { Sheet } from "./sheet";

type Across = Schemas["Across"];

export function meanSheet({ searches, blocks, means, ranking }: Across, measure: Measure): Sheet {
  const rankOf = (search: string): string | null =>
    ranking?.ranks.find(({ label }) => label === search)?.rank.toFixed(2) ?? null;
  return {
    title: `Mean ${measure.noun} by data`,
    note: `${measure.help} ${measure.lower_is_better ? "Lower" : "Higher"} is better.`,
    headings: [{ label: "Data" }, ...searches.map((label) => ({ label, digits: measure.digits }))],
    rows: [
      ...blocks.map((block, place) => [block, ...(means[place] ?? [])]),
      ...(ranking ? [["Mean rank", ...searches.map(rankOf)]] : []),
    ],
  };
}

export function pairedSheet({ pairs, pairs_sentence }: Schemas["Ranking"], digits: number): Sheet {
  return {
    title: "Pairs across data",
    note:
      `Wilcoxon's signed-rank tests with Holm's correction. ${pairs_sentence} ` +
      "The effect is the rank-biserial correlation: 1 where the first wins everywhere, 0 where neither leads.",
    headings: [
      { label: "Ahead" },
      { label: "Behind" },
      ...["Wins", "Ties", "Losses"].map((label) => ({ label, digits: 0 })),
      { label: "Median lead", digits },
      { label: "Effect", digits: 2 },
      { label: "Corrected p", digits: 4 },
      { label: "Differ" },
    ],
    rows: pairs.map((pair) => [
      ...[pair.first, pair.second, pair.wins, pair.ties, pair.losses],
      ...[pair.median_lead, pair.effect, pair.p, pair.significant ? "Yes" : "No"],
    ]),
  };
}
