import { Graph, layout } from "@dagrejs/dagre";

import { arrange, type LayoutRequest } from "./arrange";
import { NODE_HEIGHT } from "./geometry";
import { inRows, type LayerRequest, type Layers } from "./layers";
import { untangle } from "./untangle";

function dagreLayers({ widths, arcs }: LayerRequest): Layers {
  // Numbers stand in for names, since dagre keeps its nodes in a plain object.
  const ids = new Map([...widths.keys()].map((name, place) => [name, `n${place}`]));
  const id = (name: string): string => ids.get(name) ?? "";
  const graph = new Graph().setGraph({ nodesep: 16, edgesep: 8 });
  for (const [name, width] of widths) graph.setNode(id(name), { width, height: NODE_HEIGHT });
  for (const { from, to } of arcs) graph.setEdge(id(from), id(to), {});
  layout(graph);
  const nodes = [...widths].map(([name, width]) => {
    const { x, y } = graph.node(id(name)) as { x: number; y: number };
    return { name, width, x, y };
  });
  const left = Math.min(...nodes.map((node) => node.x));
  const span = Math.max(...nodes.map((node) => node.x)) - left;
  for (const node of nodes) node.x = span ? (node.x - left) / span : 0.5;
  return inRows(nodes, (node) => node.y);
}

self.onmessage = ({ data }: MessageEvent<LayoutRequest>) =>
  self.postMessage(untangle(arrange(data, dagreLayers), data.arcs));
