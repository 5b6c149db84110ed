import type { GraphArc } from "./arcs";
import { overlap, type Box } from "./geometry";
import { arcLabel } from "./look";
import { pointAt, type Route } from "./routes";

export interface PlacedLabel extends Box {
  arc: GraphArc;
  text: string;
}

const SHARES = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8];

/** Each label goes as near the middle of its arc as it can without covering a node or a label. */
export function placeLabels(
  routed: readonly { arc: GraphArc; route: Route }[],
  nodes: readonly Box[],
  strengthLabels: boolean,
): PlacedLabel[] {
  const labels: PlacedLabel[] = [];
  const taken = [...nodes];
  for (const { arc, route } of routed) {
    const text = arcLabel(arc, strengthLabels);
    if (!text) continue;
    const size = { width: 6 * text.length + 5, height: 11 };
    const at = (share: number): Box => ({ ...pointAt(route, share), ...size });
    const free = SHARES.find((share) => {
      const box = at(share);
      return !(arc.cut && share === 0.5) && !taken.some((other) => overlap(box, other));
    });
    const label = { ...at(free ?? 0.5), arc, text };
    labels.push(label);
    taken.push(label);
  }
  return labels;
}
