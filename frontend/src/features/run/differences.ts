import { formatGain, formatNumber } from "../../components/format";
import { toArcs, type ArcKind } from "../../components/graph/arcs";
import { overlay } from "../../components/graph/overlay";

const MOST_NAMED = 6;
const VERBS: [ArcKind, string][] = [
  ["added", "Added"],
  ["deleted", "Deleted"],
  ["reversed", "Reversed to"],
];

interface Scored {
  score: number;
  arcs: string[][];
}

/** The arcs that differ between two networks of one table, and the change in score. */
export function wordDifferences(before: Scored, after: Scored): string {
  const variables = [...new Set([...before.arcs, ...after.arcs].flat())];
  const arcs = overlay(
    { variables, arcs: toArcs(after.arcs) },
    { variables, arcs: toArcs(before.arcs) },
  );
  const changes = VERBS.flatMap(([wanted, verb]) => {
    const names = arcs
      .filter(({ kind }) => kind === wanted)
      .map(({ from, to }) => `${from} → ${to}`);
    const more =
      names.length > MOST_NAMED ? ` and ${formatNumber(names.length - MOST_NAMED)} more` : "";
    return names.length > 0 ? `${verb} ${names.slice(0, MOST_NAMED).join(", ")}${more}.` : [];
  });
  if (changes.length === 0) return "Nothing: the network is the same.";
  return `${changes.join(" ")} Change in score: ${formatGain(after.score - before.score)}.`;
}
