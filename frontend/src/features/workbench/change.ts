import { formatGain, plural } from "../../components/format";
import { toArcs } from "../../components/graph/arcs";
import { countKinds, overlay } from "../../components/graph/overlay";

interface Scored {
  score: number;
  arcs: string[][];
}

/** What a change of ordering did to K2's network. */
export function wordChange(before: Scored, after: Scored): string {
  const variables = [...new Set([...before.arcs, ...after.arcs].flat())];
  const counts = countKinds(
    overlay({ variables, arcs: toArcs(after.arcs) }, { variables, arcs: toArcs(before.arcs) }),
  );
  const changes = (["reversed", "added", "deleted"] as const)
    .filter((kind) => counts[kind] > 0)
    .map((kind) => `${plural(counts[kind], "arc")} ${kind}`);
  if (changes.length === 0) return "Last move: the same network. Many orderings give the same one.";
  return `Last move: score ${formatGain(after.score - before.score)}, with ${changes.join(", ")}.`;
}
