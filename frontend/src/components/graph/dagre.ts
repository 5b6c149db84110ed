import { Graph, layout } from "@dagrejs/dagre";

import { inRows, type LayerRequest, type Layers } from "./layers";

export function dagreLayers({ sizes, arcs }: LayerRequest): Layers {
  // Numbers stand in for names, since dagre keeps its nodes in a plain object.
  const ids = new Map([...sizes.keys()].map((name, place) => [name, `n${place}`]));
  const id = (name: string): string => ids.get(name) ?? "";
  const graph = new Graph().setGraph({ nodesep: 16, edgesep: 8 });
  for (const [name, { width }] of sizes) graph.setNode(id(name), { width, height: 1 });
  for (const { from, to } of arcs) graph.setEdge(id(from), id(to), {});
  layout(graph);
  const nodes = [...sizes].map(([name, size]) => {
    const { x, y } = graph.node(id(name)) as { x: number; y: number };
    return { ...size, name, x, y };
  });
  const left = Math.min(...nodes.map((node) => node.x));
  const span = Math.max(...nodes.map((node) => node.x)) - left;
  for (const node of nodes) node.x = span ? (node.x - left) / span : 0.5;
  return inRows(nodes, (node) => node.y);
}
