import { PICTURE_FONT } from "../palette";
import { arrange, type LayoutRequest } from "./arrange";
import { FONT_SIZE, type Box, type Size } from "./geometry";
import { quickLayers } from "./layers";
import { nodeLabel } from "./look";
import type { Structure } from "./overlay";

const DEADLINE_MS = 4000;
const MOST_ARCS_WITH_CARE = 300;
const LABEL_PADDING = 12;

/** Layered positions that fill the pane: made with care where there is time, else quickly. */
export async function layOut(network: Structure, pane: Size): Promise<Map<string, Box>> {
  const widths = measure(network.variables);
  const arcs = network.arcs.filter(({ from, to }) => widths.has(from) && widths.has(to));
  const request = { widths, arcs, pane };
  const worthCare = arcs.length > 0 && arcs.length <= MOST_ARCS_WITH_CARE;
  return (worthCare && (await inWorker(request))) || arrange(request, quickLayers);
}

function measure(variables: readonly string[]): Map<string, number> {
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.font = `${FONT_SIZE}px ${PICTURE_FONT}`;
  const width = (name: string): number => context.measureText(nodeLabel(name)).width;
  return new Map(variables.map((name) => [name, Math.max(28, width(name) + LABEL_PADDING)]));
}

/** Null where dagre fails or misses the deadline: it can take minutes on a dense graph. */
function inWorker(request: LayoutRequest): Promise<Map<string, Box> | null> {
  const worker = new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
  return new Promise<Map<string, Box> | null>((resolve) => {
    setTimeout(() => resolve(null), DEADLINE_MS);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve(null);
    };
    worker.onmessage = ({ data }: MessageEvent<Map<string, Box>>) => resolve(data);
    worker.postMessage(request);
  }).finally(() => worker.terminate());
}
