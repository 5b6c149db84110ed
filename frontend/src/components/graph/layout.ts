import { PICTURE_FONT } from "../palette";
import { FONT_SIZE, type Box, type Size } from "./geometry";
import { quickLayers, spreadEvenly, type LayerRequest, type Layers } from "./layers";
import { nodeLabel } from "./look";
import type { Structure } from "./overlay";
import { pack } from "./pack";

const DAGRE_DEADLINE_MS = 2000;
const DAGRE_MOST_ARCS = 400;
const LABEL_PADDING = 12;

/** Layered positions that fill the pane. Variables without arcs go in rows at the bottom. */
export async function layOut(network: Structure, pane: Size): Promise<Map<string, Box>> {
  const widths = measure(network.variables);
  const arcs = network.arcs.filter(({ from, to }) => widths.has(from) && widths.has(to));
  const linked = new Set(arcs.flatMap(({ from, to }) => [from, to]));
  const request = { widths: new Map([...widths].filter(([name]) => linked.has(name))), arcs };
  const suitsDagre = arcs.length > 0 && arcs.length <= DAGRE_MOST_ARCS;
  const layers = (suitsDagre && (await dagreLayers(request))) || quickLayers(request);
  const loose = [...widths]
    .filter(([name]) => !linked.has(name))
    .map(([name, width]) => ({ name, width, x: 0 }));
  spreadEvenly(loose);
  return pack(loose.length ? [...layers, loose] : layers, pane);
}

function measure(variables: readonly string[]): Map<string, number> {
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.font = `${FONT_SIZE}px ${PICTURE_FONT}`;
  const width = (name: string): number => context.measureText(nodeLabel(name)).width;
  return new Map(variables.map((name) => [name, Math.max(28, width(name) + LABEL_PADDING)]));
}

/** Null where dagre fails or misses its deadline: it can take minutes on a dense graph. */
function dagreLayers(request: LayerRequest): Promise<Layers | null> {
  const worker = new Worker(new URL("./dagre.worker.ts", import.meta.url), { type: "module" });
  return new Promise<Layers | null>((resolve) => {
    setTimeout(() => resolve(null), DAGRE_DEADLINE_MS);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve(null);
    };
    worker.onmessage = ({ data }: MessageEvent<Layers>) => resolve(data);
    worker.postMessage(request);
  }).finally(() => worker.terminate());
}
