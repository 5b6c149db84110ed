import type { GraphArc } from "./arcs";
import { bounds, NODE_HEIGHT, type Box, type Point } from "./geometry";

const [TIGHT_GAP, ROOMY_GAP, ROOMY_NODES] = [12, 44, 15];
const CROSSING_COST = 70;
const LEVEL_COST = 100;
const HIDDEN_COST = 130;
const [HOT, COLD] = [160, 1.5];
const ROW_STEPS = [-2, -1, 0, 0, 1, 2];
const MOVES_PER_NODE = 1500;
const MOST_WORK = 5_000_000;

interface Node extends Box {
  links: Link[];
}

interface Link {
  from: Node;
  to: Node;
  /** Only the reference has it: it counts for less, and may point upwards. */
  faint: boolean;
}

/**
 * Anneals a layered drawing towards short arcs that cross few others and pass behind few nodes.
 * Packing into a pane undoes some of dagre's care, which also assumes arcs that bend at each layer.
 * Nodes keep to the drawing's rows and frame, parents stay above, and the result never varies.
 */
export function untangle(boxes: Map<string, Box>, arcs: readonly GraphArc[]): Map<string, Box> {
  const named = new Map(
    [...boxes].map(([name, box]): [string, Node] => [
      name,
      { x: box.x, y: box.y, width: box.width, links: [] },
    ]),
  );
  const links = arcs.flatMap((arc): Link[] => {
    const [from, to] = [named.get(arc.from), named.get(arc.to)];
    return from && to ? [{ from, to, faint: arc.kind === "deleted" || from.y >= to.y }] : [];
  });
  for (const link of links) for (const end of [link.from, link.to]) end.links.push(link);
  const nodes = [...named.values()];
  const movable = nodes.filter((node) => node.links.length > 0);
  const rows = [...new Set(movable.map(({ y }) => y))].sort((a, b) => a - b);
  const frame = bounds(nodes);
  const gap = nodes.length <= ROOMY_NODES ? ROOMY_GAP : TIGHT_GAP;
  const random = seeded();
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
  const place = (node: Node, x: number, y: number): void => {
    node.x = Math.max(
      frame.x + node.width / 2,
      Math.min(x, frame.x + frame.width - node.width / 2),
    );
    node.y = y;
  };
  const cost = (node: Node | undefined): number => (node ? costAt(node, nodes, links) : 0);

  const moves = Math.min(
    MOVES_PER_NODE * movable.length,
    MOST_WORK / (nodes.length + links.length),
  );
  for (let move = 0; move < moves; move++) {
    const node = pick(movable);
    const { x, y } = node;
    const reach = random() < 0.4 ? frame.width : 50;
    place(node, x + (random() - 0.5) * reach, rows[rows.indexOf(y) + pick(ROW_STEPS)] ?? y);
    // A node that is in the way changes places with it.
    const other = movable.find((each) => collide(each, node, gap));
    const [newX, newY, otherX] = [node.x, node.y, other?.x ?? 0];
    if (other) place(other, x, y);
    const after =
      fits(node, nodes, gap) && (!other || fits(other, nodes, gap))
        ? cost(node) + cost(other)
        : null;
    place(node, x, y);
    if (other) place(other, otherX, newY);
    const temperature = HOT * (COLD / HOT) ** (move / moves);
    if (after === null || after - cost(node) - cost(other) > -temperature * Math.log(random()))
      continue;
    place(node, newX, newY);
    if (other) place(other, x, y);
  }
  return new Map([...named].map(([name, { x, y, width }]) => [name, { x, y, width }]));
}

function collide(a: Box, b: Box, gap: number): boolean {
  return a !== b && a.y === b.y && Math.abs(a.x - b.x) < (a.width + b.width) / 2 + gap;
}

function fits(node: Node, nodes: Node[], gap: number): boolean {
  return (
    node.links.every(({ from, to, faint }) => faint || from.y < to.y) &&
    nodes.every((other) => !collide(node, other, gap))
  );
}

function costAt(node: Node, nodes: Node[], links: Link[]): number {
  let cost = 0;
  for (const link of node.links) {
    const dx = link.to.x - link.from.x;
    const dy = link.to.y - link.from.y;
    cost +=
      weight(link) *
      (0.6 * Math.sqrt(dx * dx + dy * dy) + (dx * dx) / 600 + (dy === 0 ? LEVEL_COST : 0));
    for (const other of links)
      if (cross(link, other)) cost += weight(link) * weight(other) * CROSSING_COST;
    for (const other of nodes) if (hides(other, link)) cost += weight(link) * HIDDEN_COST;
  }
  for (const link of links) if (hides(node, link)) cost += weight(link) * HIDDEN_COST;
  return cost;
}

function weight({ faint }: Link): number {
  return faint ? 0.5 : 1;
}

function side({ from, to }: Link, { x, y }: Point): number {
  return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

function cross(a: Link, b: Link): boolean {
  return side(a, b.from) * side(a, b.to) < 0 && side(b, a.from) * side(b, a.to) < 0;
}

function hides(node: Node, link: Link): boolean {
  const { from, to } = link;
  if (node === from || node === to || (node.y - from.y) * (node.y - to.y) > 0) return false;
  const halfWidth = node.width / 2 + 4;
  const halfHeight = NODE_HEIGHT / 2 + 4;
  if (Math.abs(2 * node.x - from.x - to.x) > Math.abs(to.x - from.x) + 2 * halfWidth) return false;
  return (
    Math.abs(side(link, node)) <
    Math.abs(to.x - from.x) * halfHeight + Math.abs(to.y - from.y) * halfWidth
  );
}

/** Park and Miller's generator. */
function seeded(): () => number {
  let state = 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
