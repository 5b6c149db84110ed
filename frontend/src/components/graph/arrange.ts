import type { GraphArc } from "./arcs";
import type { Box, Size } from "./geometry";
import { spreadEvenly, type LayerRequest, type Layers } from "./layers";
import { pack } from "./pack";

export interface LayoutRequest {
  widths: Map<string, number>;
  arcs: readonly GraphArc[];
  pane: Size;
}

/** Packs the layers that `layer` makes into the pane. Variables without arcs go at the bottom. */
export function arrange(
  { widths, arcs, pane }: LayoutRequest,
  layer: (request: LayerRequest) => Layers,
): Map<string, Box> {
  const own = arcs.filter((arc) => arc.kind !== "deleted");
  const linked = new Set(arcs.flatMap(({ from, to }) => [from, to]));
  const layers = layer({
    widths: new Map([...widths].filter(([name]) => linked.has(name))),
    arcs: own,
  });
  const loose = [...widths]
    .filter(([name]) => !linked.has(name))
    .map(([name, width]) => ({ name, width, x: 0 }));
  spreadEvenly(loose);
  return pack(loose.length ? [...layers, loose] : layers, pane);
}
